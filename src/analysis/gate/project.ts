/**
 * The gate for a project's files and servers. Each host is one cell, and each file or tool that it reads is one text.
 * Growth is judged on what is written, before a host's limits: text that a host cuts costs nothing, and is still a fault.
 */
import { sum } from '../../base/lists.js';
import { didYouMean } from '../../base/nearest.js';
import { counted, dollars, isPriced, listedUpTo, whole } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { REFERENCE_TOKENIZER } from '../../recording/format.js';
import type { ListedServer, Unmeasured } from '../../spec/client-config/server.js';
import type { Budgets, ProjectRules } from '../../spec/gate-rules.js';
import type { Project } from '../../spec/project-files/project.js';
import type { Texts } from '../count/counts.js';
import { jsonLines, type Line, linesOf } from '../count/lines.js';
import { countTokens } from '../count/text.js';
import { shortDiff } from '../count/text-diff.js';
import { exceeds, type Tolerance } from '../count/tolerance.js';
import { notesFor } from '../explain/inspection.js';
import { droppedIn } from '../explain/ranking.js';
import type { Month } from '../price/month.js';
import { sectionsFor, sentBy, serversIn, standingIn } from '../price/project.js';
import type { Terms } from '../price/terms.js';
import { billerFor, startingCost } from '../price/upfront.js';
import type { Baseline, BaselineCell } from './baseline.js';
import { type Budget, budgetsIn } from './budgets.js';
import { numbered, type TextChange } from './changes.js';
import { cannot, type Finding, type GateResult, regression, type Remark, verdictOf } from './verdict.js';

/** It stands where a scenario's name and the agent's policy would. */
export const PROJECT = 'project';
/** Files have no noise, and one skill is often less than 1% of a project. */
const TOLERANCE: Tolerance = { percent: 0, tokens: 5 };
/** The cell of the servers that only an editor or another client reads. */
const OTHER_CLIENTS = 'other clients';
const MOST_NAMED = 5;
const PROJECT_BUDGETS: (keyof Budgets)[] = ['total', 'upfront', 'tools', 'usd'];

export interface MeasuredProject {
  project: Project;
  servers: (ListedServer | Unmeasured)[];
}

export interface ProjectCheck {
  rules: ProjectRules;
  /** The budgets are a scenario's too, so one that names nothing here is no fault. */
  sharesBudgets: boolean;
  terms: Terms[];
  month: Month;
}

function listedIn({ servers }: MeasuredProject): ListedServer[] {
  return servers.filter((server) => 'upfront' in server);
}

function textsOf(host: string, measured: MeasuredProject): Texts {
  const record = (text: string, lines: Line[]): Texts[string] => ({ tokens: countTokens(text), lines });
  const { project } = measured;
  const isOthers = ({ listings = [] }: ListedServer): boolean =>
    !listings.some(({ config }) => project.views.some(({ configs }) => configs.includes(config)));
  const servers = listedIn(measured).filter((server) => host !== OTHER_CLIENTS || isOthers(server));
  const files = (host === OTHER_CLIENTS ? [] : sectionsFor(host, project))
    .flatMap(({ entries }) => entries)
    .map(({ path, uncut, text }) => [path, record(uncut, linesOf(text))] as const);
  const definitions = serversIn(servers, host, project).flatMap(({ server, upfront }) => [
    ...(upfront.tools ?? []).map(
      (tool) => [`${server}: ${tool.name}`, record(JSON.stringify(tool), jsonLines(tool))] as const,
    ),
    ...[upfront.instructions]
      .filter(Boolean)
      .map((text) => [`${server}: ${INSTRUCTIONS}`, record(text, linesOf(text))] as const),
  ]);
  return Object.fromEntries([...files, ...definitions]);
}

function cellOf(host: string, measured: MeasuredProject): BaselineCell {
  const tools = textsOf(host, measured);
  const upfrontTokens = sum(Object.values(tools).map(({ tokens }) => tokens));
  const names = { scenario: PROJECT, driver: host, label: host, upfront: host, version: '' };
  return { ...names, status: 'passed', upfrontTokens, taskTokens: 0, tools, steps: {} };
}

/** It has every known host, so that it serves whichever is gated later. */
export function projectBaseline(measured: MeasuredProject, terms: Terms[]): Baseline {
  const hosts = new Set([
    ...measured.project.views.map(({ host }) => host),
    ...terms.map(({ host }) => host.id),
    OTHER_CLIENTS,
  ]);
  const cells = [...hosts].map((host) => cellOf(host, measured));
  return { observe: PROJECT, tokenizer: REFERENCE_TOKENIZER, scenarios: {}, cells };
}

/** What is not measured would pass as a saving. */
export function faultsIn({ servers, project }: MeasuredProject): Finding[] {
  const advice = ' To leave a server out, list it under gate.project.skip in toolmeter.yaml.';
  const failed = servers.filter((server) => 'status' in server).filter(({ status }) => status === 'failed');
  return [
    // A config that cannot be read stands for all its servers, under its own name.
    ...failed.map(
      ({ name, config, reason }): Finding => ({
        kind: 'regression',
        message: `${name} failed: ${reason}${name === config ? '' : advice}`,
      }),
    ),
    ...project.unread.map((cause) => cannot(`A file could not be counted: ${cause}`)),
  ];
}

function changesBetween(before: BaselineCell, after: BaselineCell): TextChange[] {
  const was = new Map(Object.entries(before.tools));
  const is = new Map(Object.entries(after.tools));
  return [...new Set([...is.keys(), ...was.keys()])].flatMap((subject) => {
    const tokens = (is.get(subject)?.tokens ?? 0) - (was.get(subject)?.tokens ?? 0);
    if (tokens === 0) return [];
    const diff = is.has(subject) ? shortDiff(was.get(subject), is.get(subject)) : [];
    const place = { scenario: PROJECT, driver: after.driver, label: after.label, step: 0, part: 'upfront', subject };
    return { ...place, tokens, diff, identity: `${subject} ${tokens > 0}` };
  });
}

function growthOf(before: BaselineCell, after: BaselineCell, changes: TextChange[], tolerance: Tolerance): Remark[] {
  const change = after.upfrontTokens - before.upfrontTokens;
  if (!exceeds(Math.abs(change), before.upfrontTokens, tolerance)) return [];
  const names = changes
    .filter(({ tokens }) => tokens * change > 0)
    .sort((a, b) => Math.abs(b.tokens) - Math.abs(a.tokens))
    .map(({ subject }) => (Object.hasOwn(before.tools, subject) ? subject : `${subject} (new)`));
  const message = `What it reads ${change > 0 ? 'grew' : 'fell'} by ${counted(Math.abs(change), 'token')}, in ${listedUpTo(MOST_NAMED, names)}.`;
  return [change > 0 ? regression(message, 'accept') : { kind: 'improvement', message }];
}

/** A budget in `tools` names a file, a server, or a tool of any server. */
function sizesNamed(subject: string, { tools }: BaselineCell): number[] {
  const all = Object.entries(tools);
  const ofServer = all.filter(([key]) => key.startsWith(`${subject}: `)).map(([, { tokens }]) => tokens);
  const own = all.filter(([key]) => key === subject || key.endsWith(`: ${subject}`)).map(([, { tokens }]) => tokens);
  return ofServer.length > 0 ? [sum(ofServer), ...own] : own;
}

function overBudget(
  { name, kind, subject, limit }: Budget,
  cell: BaselineCell,
  sent: number,
  sessionUsd: number,
): Remark[] {
  const over = (what: string, shownLimit: string): Remark[] => [
    regression(`Over the budget "${name}": ${what}, and the limit is ${shownLimit}.`, 'limit'),
  ];
  if (kind === 'usd' && !isPriced(sessionUsd))
    return [cannot('The budget "usd" cannot be checked, because the model has no price.', 'rules')];
  if (kind === 'usd')
    return sessionUsd > limit ? over(`the project adds ${dollars(sessionUsd)} to a session`, dollars(limit)) : [];
  const tokens = kind === 'tools' ? Math.max(0, ...sizesNamed(subject, cell)) : sent;
  const what = kind === 'tools' ? `${subject} has` : 'every request grows by';
  return tokens > limit ? over(`${what} ${counted(tokens, 'token')}`, whole(limit)) : [];
}

export function projectBudgets({ budgets }: ProjectRules): Budget[] {
  return budgetsIn(budgets).filter(({ kind }) => PROJECT_BUDGETS.includes(kind));
}

function idleChecks(cells: BaselineCell[], hasBaseline: boolean, { rules, sharesBudgets }: ProjectCheck): Finding[] {
  const names = cells.flatMap(({ tools }) => Object.keys(tools));
  if (names.length === 0 && !hasBaseline)
    return [cannot('The hosts read nothing in this project, so nothing was checked.', 'rules')];
  const budgets = projectBudgets(rules);
  const idle = budgets.filter(
    ({ kind, subject }) => kind === 'tools' && cells.every((cell) => sizesNamed(subject, cell).length === 0),
  );
  return (sharesBudgets && (hasBaseline || idle.length < budgets.length) ? [] : idle).map(({ name, subject }) =>
    cannot(
      `The budget "${name}" applies to nothing: no host reads a file, server or tool of that name.${didYouMean(subject, names)} If it is for your scenarios, give the project budgets of its own under gate.project.`,
      'rules',
    ),
  );
}

export function judgeProject(
  measured: MeasuredProject,
  baseline: Baseline | undefined,
  check: ProjectCheck,
): GateResult {
  const { project } = measured;
  const { rules, terms, month } = check;
  const faults = faultsIn(measured);
  const tolerance = { ...TOLERANCE, ...rules.tolerance };
  const hosts = [...new Set(terms.map(({ host }) => host.id))];
  const hasOthers = cellOf(OTHER_CLIENTS, measured).upfrontTokens > 0;
  const judged = [...hosts, ...(hasOthers ? [OTHER_CLIENTS] : [])].map((host) => {
    const after = cellOf(host, measured);
    const before = baseline?.cells.find(({ driver }) => driver === host);
    const changes = before ? changesBetween(before, after) : [];
    const growth = before ? growthOf(before, after, changes, tolerance) : [];
    const missing = baseline && !before ? [cannot('The baseline does not have this host.', 'accept')] : [];
    const remarks = [...growth.filter(({ kind }) => kind !== 'improvement' || faults.length === 0), ...missing];
    const isCause = ({ tokens }: TextChange): boolean => tokens > 0 && growth[0]?.kind === 'regression';
    return {
      host,
      before,
      after,
      remarks,
      causes: changes.filter(isCause),
      moved: changes.filter((each) => !isCause(each)),
    };
  });
  const billed = terms.map((each) => {
    const sent = sentBy(each, listedIn(measured), project);
    return { host: each.host.id, name: each.name, sent, cost: startingCost(billerFor(each, month)(standingIn(sent))) };
  });
  const ofBudgets = billed.map(({ host, cost }) => {
    const { after } = judged[hosts.indexOf(host)] as (typeof judged)[number];
    const remarks = projectBudgets(rules).flatMap((budget) =>
      overBudget(budget, after, cost.tokens, cost.monthUsd / month.sessions),
    );
    return { host, remarks };
  });
  const findings = [
    ...faults,
    ...[...judged, ...ofBudgets].flatMap(({ host, remarks }) =>
      remarks.map((remark) => ({ scenario: PROJECT, driver: host, ...remark })),
    ),
    ...(faults.length > 0
      ? []
      : idleChecks(
          judged.map(({ after }) => after),
          judged.some(({ before }) => before?.upfrontTokens),
          check,
        )),
  ];
  const skipped = measured.servers.flatMap((server) =>
    'status' in server && server.status === 'skipped' ? `${server.name} is not counted: ${server.reason}` : [],
  );
  return {
    verdict: verdictOf(findings),
    findings,
    causes: numbered(judged.flatMap(({ causes }) => causes)),
    moved: numbered(judged.flatMap(({ moved }) => moved)),
    warnings: [
      ...droppedIn(billed, project).map(({ host, paths, message }) => {
        return {
          scenario: PROJECT,
          driver: host,
          code: 'text-dropped',
          message: `${listedUpTo(MOST_NAMED, paths)}: ${message}`,
        };
      }),
      ...[...skipped, ...notesFor(hosts, project)].map((message) => ({ code: 'not-counted', message })),
    ],
    cells: judged.map(({ host, before, after }) => {
      return {
        scenario: PROJECT,
        driver: host,
        status: 'passed',
        before: before?.upfrontTokens,
        after: after.upfrontTokens,
      };
    }),
    sent: billed.map(({ name, cost }) => ({ name, ...cost })),
  };
}
