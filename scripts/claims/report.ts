/** reports/claims.md, as blocks. */
import type { Contention } from '../../src/analysis/count/contention.js';
import type { MeasuredRun } from '../../src/analysis/measure.js';
import { isMeasured } from '../../src/recording/crowd.js';
import { type Block, type Inline, section } from '../../src/report/document.js';
import { machineText } from '../../src/report/sections/machine.js';
import type { Era, Evidence } from './evidence.js';
import { share } from './figures.js';
import { CROWD } from './runs.js';
import { LEEWAY, MARGIN } from './threshold.js';
import { type Claim, type Finding, type Judged, type Reading, verdictOf } from './verdict.js';

function tally(findings: Finding[], era: Era): string {
  const unknown = findings.filter((finding) => finding[era].met === undefined).length;
  if (unknown === findings.length) return 'not measured';
  const met = findings.filter((finding) => finding[era].met).length;
  return `${met} of ${findings.length} parts${unknown > 0 ? `, ${unknown} not measured` : ''}`;
}

function headline(parts: Finding[], era: Era): string {
  const only = parts.length === 1 ? parts[0]?.[era] : undefined;
  return only?.met === undefined ? tally(parts, era) : only.shown;
}

function conditionsMet({ claim, conditions }: Judged): string {
  const met = (era: Era): number => conditions.filter((finding) => finding[era].met).length;
  if (conditions.every(({ past, now }) => past.met === undefined && now.met === undefined)) return '';
  if (claim.isOnStandIn) return `${met('now')} of ${conditions.length}`;
  return `${met('past')} then, ${met('now')} now, of ${conditions.length}`;
}

/** A stand-in cannot show that the authors' own figure was right or wrong. */
function verdictText({ claim, verdict }: Judged): string {
  return claim.isOnStandIn && verdict !== 'not measured' ? `${verdict} on git` : verdict;
}

export function overview(all: Judged[]): Block {
  const rows = all.map((judged): Inline[] => {
    const { claim, parts } = judged;
    const figures = [claim.isOnStandIn ? '' : headline(parts, 'past'), headline(parts, 'now')];
    return [String(claim.number), claim.title, { strong: verdictText(judged) }, ...figures, conditionsMet(judged)];
  });
  return { table: { head: ['No.', 'Claim', 'Verdict', 'Then', 'Now', 'Other conditions met'], rows, textColumns: 6 } };
}

function shown(reading: Reading): Inline {
  if (reading.met === undefined) return 'not measured';
  const figure = `${reading.shown}${reading.detail ? ` (${reading.detail})` : ''}`;
  return reading.met ? [{ strong: 'met' }, `: ${figure}`] : `not met: ${figure}`;
}

function findingsTable(first: string, findings: Finding[], withVerdicts: boolean, { isOnStandIn }: Claim): Block {
  const head = [
    first,
    'Threshold',
    ...(isOnStandIn ? ['Result'] : ['Then', 'Now']),
    ...(withVerdicts ? ['Verdict'] : []),
  ];
  const rows = findings.map((finding) => {
    const { check, past, now } = finding;
    return [
      check.what,
      check.threshold.words,
      ...(isOnStandIn ? [] : [shown(past)]),
      shown(now),
      ...(withVerdicts ? [verdictOf([finding])] : []),
    ];
  });
  return { table: { head, rows, textColumns: head.length } };
}

function claimBlocks(judged: Judged): Block[] {
  const { claim, parts, conditions } = judged;
  const readings = [...parts, ...conditions].flatMap(({ past, now }) => [past, now]);
  const reasons = new Set(readings.flatMap((reading) => (reading.met === undefined ? [reading.reason] : [])));
  return section(`Claim ${claim.number}. ${claim.title}: ${verdictText(judged)}`, [
    { paragraph: [{ strong: 'The claim.' }, ` ${claim.words} Source: ${claim.source}.`] },
    { paragraph: [{ strong: 'The test.' }, ` ${claim.method}`] },
    findingsTable('Measured', parts, parts.length > 1, claim),
    ...(conditions.length > 0 ? [findingsTable('Under other conditions', conditions, false, claim)] : []),
    ...(reasons.size > 0 ? [{ list: [...reasons].map((reason) => `Not measured: ${reason}`) }] : []),
  ]);
}

const RULES: Inline[] = [
  [
    { strong: 'holds' },
    ": every part meets its threshold on today's releases, which are those that the driver files pin. ",
    { strong: 'held then' },
    ': every part did on the releases that the claim was made about, and one misses now. ',
    { strong: 'does not hold' },
    ': a part misses then, and a part misses now. ',
    { strong: 'not measured' },
    ': a figure that the verdict needs is missing. A scenario that failed gives no figure.',
  ],
  `Thresholds come from the claim's words. A round figure gets a factor of ${LEEWAY} where it depends on the task or the machine, and ${share(MARGIN)} where it is a property of a release. A stated bound is taken as it stands. A cost, saving or speed that goes further than claimed counts for the claim.`,
  'Other conditions are other tasks, settings and ways of counting, most of them chosen to favour the claim. They show where it is true, and never move the verdict.',
  'Our tasks and pages are not those of the authors, and our agent is a script that takes the shortest path and looks only when it must. A model that explores spends more.',
  'Tokens are reference tokens, unless a model is named: text in o200k_base, and images by their pixels.',
];

function runRow([name, { header, cells, partial }]: [string, MeasuredRun]): Inline[] {
  const passed = cells.filter(({ status }) => status === 'passed').length;
  return [
    { code: name },
    header.startedAt.slice(0, 10),
    header.scenarios.map((scenario) => scenario.name).join(', '),
    header.drivers.map((driver) => [driver.name, driver.version].filter(Boolean).join(' ')).join(', '),
    header.observe,
    String(header.rounds),
    `${passed} of ${cells.length}${partial ? ', then cut off' : ''}`,
  ];
}

function contentionRow({ startedAt, rounds, results }: Contention): Inline[] {
  const distinct = (names: string[]): string => [...new Set(names)].join(', ');
  return [
    { code: CROWD.name },
    startedAt.slice(0, 10),
    distinct(results.map(({ setup }) => setup)),
    distinct(results.map(({ driver, version }) => `${driver} ${version}`)),
    '',
    String(rounds),
    `${results.filter(isMeasured).length} of ${results.length}`,
  ];
}

function provenance({ runs, contention }: Evidence): Block[] {
  const stored = Object.entries(runs);
  const machines = stored.flatMap(([, { header }]) =>
    header.machine.browser ? [`toolmeter ${header.toolmeter}, ${machineText(header.machine)}.`] : [],
  );
  const head = ['Run', 'Date', 'Scenarios', 'Drivers', 'Policy', 'Rounds', 'Cells done'];
  return [
    {
      paragraph: [
        { code: 'npm run claims' },
        ' makes these runs and writes this page. After ',
        { code: '--' },
        ', add ',
        { code: '--only RUN' },
        ' to make one run again, or ',
        { code: '--stored' },
        ' to write the page from the recordings in ',
        { code: 'reports/claims-runs/' },
        '. Set ',
        { code: 'BROWSER_CLI_DIR' },
        ' to measure a checkout of Browser CLI.',
      ],
    },
    {
      table: {
        head,
        rows: [...stored.map(runRow), ...(contention ? [contentionRow(contention)] : [])],
        textColumns: 5,
      },
    },
    ...[...new Set(machines)].map((machine) => ({ paragraph: machine })),
  ];
}

export function claimsBlocks(all: Judged[], evidence: Evidence): Block[] {
  return [
    { heading: 'Published claims, measured again', level: 1 },
    {
      paragraph:
        "Each claim is measured on the releases that it was made about (then) and on today's (now). Those about hosted services are measured on git instead.",
    },
    overview(all),
    ...section('How to read this', [{ list: RULES }]),
    ...all.flatMap(claimBlocks),
    ...section('Runs', provenance(evidence)),
  ];
}
