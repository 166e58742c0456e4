import { appendFileSync, existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { baselineOf, baselineText } from '../analysis/gate/baseline.js';
import { judge, objectionsToUpdate } from '../analysis/gate/judge.js';
import { type GateResult, verdictOf } from '../analysis/gate/verdict.js';
import { ROUNDS_FOR_INTERVAL } from '../analysis/latency.js';
import type { MeasuredRun } from '../analysis/measure.js';
import { UserError } from '../base/errors.js';
import type { Block } from '../report/document.js';
import { toMarkdown } from '../report/render/markdown.js';
import { toTerminal } from '../report/render/terminal.js';
import { findingList, toBenchmarkJson, verdictBlocks } from '../report/sections/gate.js';
import { type Config, loadConfig } from '../spec/config.js';
import { needsNoBaseline } from '../spec/gate-rules.js';
import { writeAtomically, writing } from '../system/files.js';
import { stopIfAsked } from '../system/signals.js';
import { shownPath } from '../system/text-files.js';
import { type CommandContext, EXIT } from './context.js';
import { type Action, benchOptions, type MatrixFlags, repeatable, withMatrix } from './flags.js';
import { readBaseline, refuseToReplace } from './run/baseline-file.js';
import { type Bench, planBench, runBench } from './run/options.js';
import { pricingOf } from './run/pricing.js';
import { measureStored } from './run/stored.js';

const EXIT_CODES = { pass: EXIT.ok, regression: EXIT.failed, 'cannot-compare': EXIT.cannotCompare };
/** Two rounds are the fewest that can show that a cell is unstable. */
const TOKEN_ROUNDS = 2;
const DEFAULT_BASELINE = 'reports/baseline.json';
const MOST_JOBS = 4;
const RUN_FLAGS = ['scenario', 'driver', 'tag', 'rounds', 'observe', 'jobs', 'timeout', 'out'] as const;

interface GateFlags extends MatrixFlags {
  scenario?: string[];
  baseline?: string;
  update?: boolean;
  json?: boolean;
  markdown?: string;
  junit?: string;
  benchmarkJson?: string;
}

/** What one gate command works with. `path` is the baseline's. */
interface Gate {
  context: CommandContext;
  flags: GateFlags;
  config: Config;
  path: string;
}

/** Trials that run side by side would collide in a user's own site, or on a server's fixed port. */
function sharesAServer({ scenarios, drivers }: Bench): boolean {
  return (
    scenarios.some(({ site }) => site?.kind === 'url') ||
    drivers.some(({ settings: { url } }) => url && !url.includes('{{port}}'))
  );
}

async function runToJudge(runs: string[], { context, flags, config, path }: Gate): Promise<MeasuredRun> {
  if (runs.length > 0) {
    const scenario = runs.find((dir) => /\.ya?ml$/i.test(dir));
    if (scenario)
      throw new UserError(`The gate takes a run's folder here. For a scenario, use --scenario ${scenario}.`);
    const idle = RUN_FLAGS.find((flag) => flags[flag] !== undefined);
    if (idle)
      throw new UserError(`--${idle} is for the run that the gate makes itself, and has no effect on a stored one.`);
    const paths = runs.map((dir) => resolve(context.cwd, dir));
    return measureStored(paths, pricingOf(flags, config), context.signal);
  }
  const options = benchOptions(flags.scenario, flags);
  const timed = config.gate?.latency !== undefined;
  options.rounds ??= timed ? Math.max(config.rounds ?? 0, ROUNDS_FOR_INTERVAL) : (config.rounds ?? TOKEN_ROUNDS);
  const plan = await planBench(options, config, context);
  if (plan.out === path) {
    throw new UserError(`The run would replace its own baseline, ${shownPath(plan.out)}. Give it another --out.`);
  }
  const jobs = flags.jobs ?? (timed || sharesAServer(plan) ? 1 : Math.min(availableParallelism(), MOST_JOBS));
  const { dir, run } = await runBench({ ...plan, jobs }, context);
  context.say(`The run is in ${shownPath(dir)}.`);
  return run;
}

function refuseOutputOnto({ context, flags, path: baseline }: Gate): void {
  const outputs = Object.entries({
    markdown: flags.markdown,
    junit: flags.junit,
    'benchmark-json': flags.benchmarkJson,
  });
  const [flag] = outputs.find(([, path]) => path && resolve(context.cwd, path) === baseline) ?? [];
  if (flag) throw new UserError(`--${flag} would replace the baseline, ${shownPath(baseline)}. Give it another file.`);
}

async function writeForCi(
  result: GateResult,
  blocks: Block[],
  run: MeasuredRun,
  { context, flags }: Gate,
): Promise<void> {
  const markdown = toMarkdown(blocks);
  const wanted = [
    [flags.markdown, markdown],
    [flags.junit, flags.junit ? (await import('../report/render/junit.js')).toJUnit(result) : ''],
    [flags.benchmarkJson, toBenchmarkJson(run)],
  ] as const;
  writeAtomically(
    Object.fromEntries(wanted.flatMap(([path, content]) => (path ? [[resolve(context.cwd, path), content]] : []))),
  );
  const stepSummary = context.env.GITHUB_STEP_SUMMARY;
  if (stepSummary) writing(stepSummary, () => appendFileSync(stepSummary, `\n${markdown}`));
}

async function update(run: MeasuredRun, gate: Gate): Promise<number> {
  const { context, flags, config, path } = gate;
  const findings = objectionsToUpdate(run, config.gate ?? {});
  const verdict = verdictOf(findings);
  if (verdict === 'pass') {
    // There may be none yet, or a damaged one.
    const earlier = await readBaseline(path).catch(() => undefined);
    for (const { scenario, driver, status } of judge(run, earlier, {}).cells) {
      if (status === 'vanished')
        findings.push({ kind: 'note', scenario, driver, message: 'It is no longer in the baseline.' });
    }
    await stopIfAsked(context.signal);
    writeAtomically({ [path]: baselineText(baselineOf(run)) });
  }
  const news =
    verdict === 'pass' ? `Wrote the baseline to ${shownPath(path)}. Commit it.` : 'The baseline was not updated:';
  const result = { ...judge(run, baselineOf(run), {}), verdict, findings };
  await writeForCi(result, verdictBlocks(result, { canUpdate: verdict === 'pass' }), run, gate);
  if (flags.json) context.printJson(result);
  else context.print(toTerminal([{ paragraph: news }, ...findingList(findings)]));
  return EXIT_CODES[verdict];
}

async function gateCommand(context: CommandContext, runs: string[], flags: GateFlags): Promise<number> {
  const config = loadConfig(context.cwd, flags.config);
  const rules = config.gate ?? {};
  const path = flags.baseline
    ? resolve(context.cwd, flags.baseline)
    : resolve(config.dir, rules.baseline ?? DEFAULT_BASELINE);
  const gate = { context, flags, config, path };
  refuseOutputOnto(gate);
  if (flags.update) {
    refuseToReplace(path);
    return update(await runToJudge(runs, gate), gate);
  }
  const budgetsAlone = !flags.baseline && !rules.baseline && !existsSync(path) && needsNoBaseline(rules);
  const baseline = budgetsAlone ? undefined : await readBaseline(path);
  const run = await runToJudge(runs, gate);
  const result = judge(run, baseline, rules);
  const message = `There is no baseline at ${shownPath(path)}, so only the fixed limits were checked.`;
  if (budgetsAlone) result.findings.push({ kind: 'note', message });
  const blocks = verdictBlocks(result, { canUpdate: verdictOf(objectionsToUpdate(run, rules)) === 'pass' });
  await writeForCi(result, blocks, run, gate);
  if (flags.json) context.printJson(result);
  else context.show(blocks);
  return EXIT_CODES[result.verdict];
}

export const EXAMPLES = ['gate --update', 'gate', 'gate reports/branch --baseline reports/main --junit gate.xml'];

export function define(command: Command, action: Action): void {
  withMatrix(command)
    .argument('[run-dir...]', 'a stored run, or its shards; without one, the gate runs the bench first')
    .option('--scenario <scenario>', 'a scenario to run; may be repeated', repeatable)
    .option('--baseline <file-or-run-dir>', 'what to compare with (default: reports/baseline.json)')
    .option('--update', 'write the baseline from this run')
    .option('--json', 'print the verdict and its causes as JSON')
    .option('--markdown <file>', 'write a pull-request comment')
    .option('--junit <file>', 'write JUnit XML')
    .option('--benchmark-json <file>', 'write the JSON that github-action-benchmark reads')
    .action(action(gateCommand));
}
