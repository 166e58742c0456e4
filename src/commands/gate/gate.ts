import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Command } from 'commander';
import { type Baseline, baselineText } from '../../analysis/gate/baseline.js';
import { judgeAgainst } from '../../analysis/gate/commit.js';
import { judge } from '../../analysis/gate/judge.js';
import { type Scope, unmatchedCells } from '../../analysis/gate/matching.js';
import { judgeUpdate, objectionsToUpdate, updatedBaseline } from '../../analysis/gate/update.js';
import { accepted, type GateResult, verdictOf, withoutRun } from '../../analysis/gate/verdict.js';
import { ROUNDS_FOR_INTERVAL } from '../../analysis/count/latency.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { messageOf, UserError } from '../../base/errors.js';
import { textIn } from '../../base/json.js';
import { sum } from '../../base/lists.js';
import { counted } from '../../base/numbers.js';
import { toTerminal } from '../../report/render/terminal.js';
import { type Acceptance, findingList, verdictBlocks, warningBlocks } from '../../report/sections/gate.js';
import { type Config, loadConfig } from '../../spec/config.js';
import { needsNoBaseline } from '../../spec/gate-rules.js';
import { writeAtomically } from '../../system/files.js';
import { stopIfAsked } from '../../system/signals.js';
import { isUnder, shippedPath } from '../../system/paths.js';
import { isFolder, readStart, shownPath } from '../../system/text-files.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { type Action, benchOptions, type MatrixFlags, repeatable, withMatrix } from '../flags.js';
import { type Bench, planBench, runBench } from '../run/options.js';
import { pricingOf } from '../run/pricing.js';
import { measureStored } from '../../store/runs.js';
import { readBaseline, refuseToReplace } from '../../store/baseline-file.js';
import type { CommentFlags } from './comment.js';
import { findingFor, refuseEmptySecrets } from './missing-secrets.js';
import { type OutputFlags, refuseOutputOnto, withdrawVerdict, writeError, writeVerdict } from './outputs.js';

const EXIT_CODES = { pass: EXIT.ok, regression: EXIT.failed, 'cannot-compare': EXIT.cannotCompare };
/** Two rounds are the fewest that can show that a cell is unstable. */
const TOKEN_ROUNDS = 2;
const DEFAULT_BASELINE = 'reports/baseline.json';
const PROJECT_BASELINE = 'reports/project-baseline.json';
const MOST_JOBS = 4;
const RUN_FLAGS = ['scenario', 'driver', 'tag', 'rounds', 'observe', 'style', 'jobs', 'timeout', 'out'] as const;

interface GateFlags extends MatrixFlags, OutputFlags, CommentFlags {
  against?: string;
  accept?: boolean;
  scenario?: string[];
  baseline?: string;
  update?: boolean;
  project?: boolean;
  json?: boolean;
}

/** What one gate command works with. `path` is the baseline's. */
interface Gate {
  context: CommandContext;
  flags: GateFlags;
  config: Config;
  path: string;
  scope: Scope;
}

/** Only a shipped driver is known to keep its state in the trial's folder. Another tool may have one data file, or one port. */
function mayCollide({ scenarios, drivers }: Bench): boolean {
  return (
    scenarios.some(({ site }) => site?.kind === 'url') ||
    drivers.some(({ files }) => files.some((file) => !isUnder(file, shippedPath('drivers'))))
  );
}

async function planRun({ context, flags, config, path }: Gate): Promise<Bench> {
  const options = benchOptions(flags.scenario, flags);
  const timed = config.gate?.latency !== undefined;
  options.rounds ??= timed ? Math.max(config.rounds ?? 0, ROUNDS_FOR_INTERVAL) : (config.rounds ?? TOKEN_ROUNDS);
  const plan = await planBench(options, config, context);
  refuseEmptySecrets(context);
  if (plan.out === path) {
    throw new UserError(`The run would replace its own baseline, ${shownPath(plan.out)}. Give it another --out.`);
  }
  const jobs = flags.jobs ?? (timed || mayCollide(plan) ? 1 : Math.min(availableParallelism(), MOST_JOBS));
  return { ...plan, jobs, alsoFluent: false, timesOneCall: false };
}

async function makeRun(plan: Bench, { context }: Gate): Promise<MeasuredRun> {
  const { dir, run } = await runBench(plan, context);
  context.say(`The run is in ${shownPath(dir)}.`);
  return run;
}

async function runToJudge(runs: string[], gate: Gate): Promise<MeasuredRun> {
  const { context, flags, config } = gate;
  if (runs.length === 0) return makeRun(await planRun(gate), gate);
  const scenario = runs.find((dir) => /\.ya?ml$/i.test(dir));
  if (scenario) throw new UserError(`The gate takes a run's folder here. For a scenario, use --scenario ${scenario}.`);
  const idle = RUN_FLAGS.find((flag) => flags[flag] !== undefined);
  if (idle)
    throw new UserError(`--${idle} is for the run that the gate makes itself, and has no effect on a stored one.`);
  const paths = runs.map((dir) => resolve(context.cwd, dir));
  return measureStored(paths, pricingOf(flags, config), context);
}

async function announce(
  judged: GateResult,
  acceptance: Acceptance,
  cells: MeasuredRun['cells'],
  { context, flags }: Pick<Gate, 'context' | 'flags'>,
): Promise<number> {
  const result = flags.accept ? accepted(judged) : judged;
  await writeVerdict(result, acceptance, cells, flags, context);
  if (flags.json) context.printJson(result);
  else context.show(verdictBlocks(result, acceptance));
  return EXIT_CODES[result.verdict];
}

/** A damaged baseline may be replaced whole, but not in part: the other cells would be lost. */
async function baselineToUpdate({ context, path, scope }: Gate): Promise<Baseline | undefined> {
  refuseToReplace(path);
  if (readStart(path, 1) === '') return undefined;
  return readBaseline(path, context.secrets).catch((error: unknown) => {
    if (!scope.scenarios && !scope.drivers) return undefined;
    throw new UserError(`${messageOf(error)} To replace all of it, delete it first.`);
  });
}

async function update(runs: string[], gate: Gate): Promise<number> {
  const { context, flags, config, path, scope } = gate;
  const earlier = await baselineToUpdate(gate);
  const run = await runToJudge(runs, gate);
  const findings = objectionsToUpdate(run, earlier, config.gate ?? {}, scope);
  const verdict = verdictOf(findings);
  const next = updatedBaseline(run, earlier, scope);
  if (verdict === 'pass') {
    for (const { scenario, label: driver, status } of earlier ? unmatchedCells(run, earlier, scope).gone : []) {
      if (status === 'passed')
        findings.push({ kind: 'note', scenario, driver, message: 'It is no longer in the baseline.' });
    }
    await stopIfAsked(context.signal);
    writeAtomically({ [path]: baselineText(next) });
  }
  const result = { ...judgeUpdate(run, next, scope), verdict, findings };
  const tokens = sum(result.cells.map(({ after = 0 }) => after));
  const news =
    verdict === 'pass'
      ? `Wrote the baseline to ${shownPath(path)}, with ${counted(tokens, 'token')} from this run. Commit it.`
      : 'The baseline was not updated:';
  await writeVerdict(result, 'update-later', run.cells, flags, context);
  if (flags.json) context.printJson(result);
  else context.print(toTerminal([{ paragraph: news }, ...findingList(findings), ...warningBlocks(result.warnings)]));
  return EXIT_CODES[verdict];
}

async function compare(runs: string[], gate: Gate): Promise<number> {
  const { context, flags, config, path, scope } = gate;
  const rules = config.gate ?? {};
  const budgetsAlone = !flags.baseline && !rules.baseline && !existsSync(path) && needsNoBaseline(rules);
  const baseline = budgetsAlone ? undefined : await readBaseline(path, context.secrets);
  const run = await runToJudge(runs, gate);
  const result = judge(run, baseline, rules, scope);
  const message = `There is no baseline at ${shownPath(path)}, so only the fixed limits were checked.`;
  if (budgetsAlone) result.findings.push({ kind: 'note', message });
  const mayReplace = (earlier?: Baseline): boolean => objectionsToUpdate(run, earlier, rules, scope).length === 0;
  const byUpdate = mayReplace(baseline) ? 'update' : mayReplace() ? 'update-all' : 'update-later';
  // Another run's folder cannot be updated.
  return announce(result, isFolder(path) ? 'accept' : byUpdate, run.cells, gate);
}

async function compareAgainst(ref: string, gate: Gate): Promise<number> {
  const { context, flags, config } = gate;
  const { measureBoth } = await import('./against.js');
  const plan = await planRun(gate);
  const pricing = pricingOf(flags, config);
  const comparison = { ref, plan, config, drivers: flags.driver, pricing, isAccepted: !!flags.accept };
  const { commit, run } = await measureBoth(comparison, () => makeRun(plan, gate), context);
  return announce(judgeAgainst(run, commit, config.gate ?? {}, gate.scope), 'accept', run.cells, gate);
}

async function compareProject(runs: string[], gate: Gate): Promise<number> {
  const idle = RUN_FLAGS.find((flag) => flag !== 'timeout' && gate.flags[flag] !== undefined);
  if (idle || runs.length > 0)
    throw new UserError(`--project runs no scenario, so it takes no ${idle ? `--${idle}` : "run's folder"}.`);
  const { result, acceptance } = await (await import('./project.js')).gateProject(gate);
  return announce(result, acceptance, [], gate);
}

function baselinePath({ baseline, project }: GateFlags, { dir, gate }: Config, cwd: string): string {
  if (baseline) return resolve(cwd, baseline);
  return resolve(dir, project ? (gate?.project?.baseline ?? PROJECT_BASELINE) : (gate?.baseline ?? DEFAULT_BASELINE));
}

async function gateCommand(context: CommandContext, runs: string[], flags: GateFlags): Promise<number> {
  withdrawVerdict(flags, context);
  try {
    const config = loadConfig(context.cwd, flags.config);
    const path = baselinePath(flags, config, context.cwd);
    refuseOutputOnto(path, flags, context);
    if (flags.against !== undefined && (runs.length > 0 || flags.update || flags.baseline))
      throw new UserError("--against makes both runs itself, so it takes no run's folder, --baseline or --update.");
    if (flags.update && flags.accept)
      throw new UserError('--update accepts every change by itself, so it takes no --accept.');
    const scope = { scenarios: !!(flags.scenario ?? flags.tag), drivers: !!flags.driver };
    const gate = { context, flags, config, path, scope };
    if (flags.project) return await compareProject(runs, gate);
    if (flags.against !== undefined) return await compareAgainst(flags.against, gate);
    return await (flags.update ? update : compare)(runs, gate);
  } catch (error) {
    const finding = findingFor(error, context);
    if (finding) return announce(withoutRun(finding), 'accept', [], { context, flags });
    await writeError(error, flags, context);
    throw error;
  }
}

/** A mistyped flag stops the command before it starts, and must not leave an earlier verdict either. */
export function onBadUsage(context: CommandContext, args: string[]): void {
  const file = { type: 'string' } as const;
  const { values } = parseArgs({
    args,
    strict: false,
    options: { markdown: file, junit: file, 'benchmark-json': file, badge: file },
  });
  const [markdown, junit, benchmarkJson, badge] = [
    values.markdown,
    values.junit,
    values['benchmark-json'],
    values.badge,
  ].map(textIn);
  withdrawVerdict({ markdown, junit, benchmarkJson, badge }, context);
}

export const EXAMPLES = [
  'gate --update',
  'gate',
  'gate --against origin/main --comment',
  'gate --project --against origin/main',
  'gate reports/branch --baseline reports/main --junit gate.xml',
];

export function define(command: Command, action: Action): void {
  withMatrix(command)
    .argument('[run-dir...]', 'a stored run, or its shards; without one, the gate runs the bench first')
    .option('--scenario <scenario>', 'a scenario to run; may be repeated', repeatable)
    .option('--project', "gate the project's instructions, skills and servers, and start those servers")
    .option('--baseline <file-or-run-dir>', 'what to compare with (default: reports/baseline.json)')
    .option('--against <git-ref>', 'compare with this commit, measured in a temporary checkout')
    .option('--accept', 'report growth and removed tools, and pass; failures and budgets still fail')
    .option('--update', 'write the baseline from this run')
    .option('--json', 'print the verdict and its causes as JSON')
    .option('--markdown <file>', 'write a pull-request comment')
    .option('--comment', 'in GitHub Actions: post that comment, or update it; needs GITHUB_TOKEN')
    .option('--badge <file>', 'write the JSON that a shields.io endpoint badge reads')
    .option('--junit <file>', 'write JUnit XML')
    .option('--benchmark-json <file>', 'write the JSON that github-action-benchmark reads')
    .action(action(gateCommand));
}
