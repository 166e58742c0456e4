import type { CrowdChoice } from '../analysis/choose/crowd.js';
import type { Contention, MeasuredSetup, SetupResult } from '../analysis/count/contention.js';
import { counted, whole } from '../base/numbers.js';
import { isMeasured } from '../recording/crowd.js';
import { REFERENCE_TOKENIZER } from '../recording/format.js';
import { type Block, chartsIn, list, section } from './document.js';
import { lineChart, type Panel } from './render/line-chart.js';
import { toMarkdown } from './render/markdown.js';
import { contentionFindings, throughput } from './sections/contention-findings.js';
import { CERTIFICATES_CAUTION, originText } from './sections/machine.js';

const DATA_FILE = 'contention.json';
const REPORT_FILE = 'report.md';
const CHART_FILE = 'contention.svg';
export const CONTENTION_FILES = [DATA_FILE, REPORT_FILE, CHART_FILE];

const COLUMNS: Record<string, (result: MeasuredSetup) => string> = {
  'Wrong pages': ({ wrongPages, tasks }) => `${whole(wrongPages)}/${whole(tasks)}`,
  Errors: ({ errors }) => whole(errors),
  'Leaked cookies': ({ leakedCookies }) => whole(leakedCookies),
  'Tokens wasted': ({ tokens }) => `${whole(tokens.wasted)}/${whole(tokens.total)}`,
  'Wait, ms': ({ lock, waitingMs }) => whole(waitingMs.total) + (lock ? ` (lock ${whole(waitingMs.lock)})` : ''),
  'Pages/s': throughput,
  'PSS, MiB': ({ memoryMiB }) => (memoryMiB === undefined ? 'unknown' : whole(memoryMiB)),
};

const PANELS: Record<string, (result: MeasuredSetup) => number | undefined> = {
  'Wrong pages, % of tasks': ({ wrongPages, tasks }) => (100 * wrongPages) / tasks,
  'Errors, % of tasks': ({ errors, tasks }) => (100 * errors) / tasks,
  'Leaked cookies, % of tasks': ({ leakedCookies, tasks }) => (100 * leakedCookies) / tasks,
  'Tokens wasted, for each task': ({ tokens, tasks }) => tokens.wasted / tasks,
  'Waiting, seconds for each task': ({ waitingMs }) => waitingMs.total / 1000,
  'Throughput, right pages a second': ({ rightPagesPerSecond }) => rightPagesPerSecond,
  'Memory (PSS), MiB': ({ memoryMiB }) => memoryMiB,
};

function crowdsOf({ results }: Contention): number[] {
  return [...new Set(results.map(({ agents }) => agents))].sort((a, b) => b - a);
}

/** One result for each set-up. */
function distinct<T extends SetupResult>(results: T[]): T[] {
  return [...new Map(results.map((result) => [result.label, result])).values()];
}

function tableAt({ figures: { results }, safe }: CrowdChoice, agents: number): Block {
  const rows = results
    .filter((result) => result.agents === agents)
    .map((result) => {
      if (!isMeasured(result)) return [result.label, result.status.replace('-', ' '), ...Object.keys(COLUMNS).fill('')];
      const verdict = safe.includes(result) ? (agents > 1 ? 'yes' : 'alone') : 'no';
      return [result.label, verdict, ...Object.values(COLUMNS).map((cell) => cell(result))];
    });
  return { table: { head: ['Set-up', 'Safe', ...Object.keys(COLUMNS)], rows, textColumns: 2 } };
}

function chartBlocks(run: Contention): Block[] {
  const measured = run.results.filter(isMeasured).toSorted((a, b) => a.agents - b.agents);
  if (new Set(measured.map(({ agents }) => agents)).size < 2) return [];
  const panels = Object.entries(PANELS).map(([title, figure]): Panel => {
    const lines = distinct(measured).map(({ label }) => ({
      name: label,
      points: measured.flatMap((result): [number, number][] => {
        const y = result.label === label ? figure(result) : undefined;
        return y === undefined ? [] : [[result.agents, y]];
      }),
    }));
    return { title, xLabel: 'Agents', lines };
  });
  return [
    ...lineChart(CHART_FILE, 'Each set-up as agents are added', panels),
    { paragraph: 'Set-ups with equal figures hide each other in the chart. The tables have them all.' },
  ];
}

function errorBlocks({ results }: Contention): Block[] {
  const firstOf = (result: MeasuredSetup): string | undefined => result.firstError ?? result.staggered.firstError;
  const errors = distinct(results.filter(isMeasured).filter(firstOf)).map(
    (result) => `${result.label}, ${counted(result.agents, 'agent')}: ${firstOf(result)}`,
  );
  return list(errors);
}

function setupTable({ results }: Contention): Block {
  const rows = distinct(results).map(({ label, driver, version, description = '' }) => [
    label,
    [driver, version].filter(Boolean).join(' '),
    description,
  ]);
  return { table: { head: ['Set-up', 'Driver', 'What it is'], rows, textColumns: 3 } };
}

function methodList(run: Contention): Block {
  const { machine, rounds } = run;
  return {
    list: [
      originText(run),
      ...(machine.extraCertificates ? [CERTIFICATES_CAUTION] : []),
      `The agents sign in one after another, each for a cookie of its own. In a task an agent opens its own page and then looks. In each of ${counted(rounds, 'timed round')}, all navigate at once and then all look; behind the lock, each does both in its turn. In one more round, staggered and not in the tables, they navigate one after another.`,
      "A wrong page is a snapshot that holds another agent's text. A leaked cookie is a task whose page the server was asked for with another agent's cookie. Errors are tasks in which something failed. Safe means none of these in any round.",
      `Tokens wasted are the requests and replies of tasks that did not read their page, out of those of all tasks, in ${REFERENCE_TOKENIZER}. Up-front text and retries are not counted.`,
      "Wait is a task's mean time in calls, the lock's commands included. The agents take no time to think, which favours the lock. Pages/s counts right pages alone. Times are from one run, and have no interval.",
      "PSS is the most that the tool's processes and browsers held after any round.",
    ],
  };
}

/** What the terminal shows. */
export function contentionDigest(choice: CrowdChoice): Block[] {
  const agents = choice.mostAgents;
  return [{ list: contentionFindings(choice) }, ...section(counted(agents, 'agent'), [tableAt(choice, agents)])];
}

/** Everything that a contention run's folder holds, by file name. */
export function contentionFiles(choice: CrowdChoice): Record<string, string> {
  const run = choice.figures;
  const blocks: Block[] = [
    { heading: 'Several agents at once', level: 1 },
    { list: contentionFindings(choice) },
    ...chartBlocks(run),
    ...crowdsOf(run).flatMap((agents) => section(counted(agents, 'agent'), [tableAt(choice, agents)])),
    ...section('The first error of each set-up', errorBlocks(run)),
    ...section('Set-ups', [setupTable(run)]),
    ...section('Method', [methodList(run)]),
  ];
  return {
    [DATA_FILE]: `${JSON.stringify(run, null, 2)}\n`,
    [REPORT_FILE]: toMarkdown(blocks),
    ...Object.fromEntries(chartsIn(blocks).map(({ file, svg }) => [file, svg])),
  };
}
