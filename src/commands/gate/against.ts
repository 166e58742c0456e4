/** `gate --against REF`: the baseline is a run of that commit, in a temporary checkout. */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { CommitRun } from '../../analysis/gate/commit.js';
import { cannot, type Finding } from '../../analysis/gate/verdict.js';
import type { MeasuredRun } from '../../analysis/measure.js';
import { UserError } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import { styleOf } from '../../recording/format.js';
import { type Config, loadConfig } from '../../spec/config.js';
import { loadScenario } from '../../spec/scenario/load.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import { measureStored, type PricingChoice } from '../../store/runs.js';
import { changedFiles, checkOut, type Commit, copyWorkingTree, findCommit } from '../../system/checkout.js';
import { shippedPath } from '../../system/paths.js';
import { shownPath } from '../../system/text-files.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { type Bench, planBench } from '../run/options.js';
import { Checkout } from './checkout.js';
import { sameCodeIn } from './same-code.js';

const WORKING_TREE = 'the working tree';

export interface Comparison {
  ref: string;
  plan: Bench;
  config: Config;
  /** Those that the command line named. */
  drivers: string[] | undefined;
  pricing: PricingChoice;
  /** The commit need not be measurable. */
  isAccepted: boolean;
}

interface SideRun {
  run: MeasuredRun;
  newScenarios: string[];
  /** Those of the new scenarios that the checkout has with other steps. */
  changedScenarios: string[];
  sameCode: Finding[];
}

function jobOf({ name, task, outline, volatile }: Scenario): string {
  return JSON.stringify([name, task, outline, volatile]);
}

/** Both sides must do the same job. The commit's own file is used if it does, since its site may be what has changed. */
function scenarioAt(scenario: Scenario, checkout: Checkout): { file: string; state: 'same' | 'new' | 'changed' } {
  const { file = '', fixtures, inputs, stateFile, site } = scenario;
  for (const path of [fixtures, stateFile, site?.kind === 'static' && site.dir, ...Object.values(inputs)])
    if (path) checkout.bring(path);
  const ownFile = checkout.pathOf(file);
  if (!existsSync(ownFile)) return { file: checkout.bring(file), state: 'new' };

  let own: Scenario | undefined;
  try {
    own = loadScenario(ownFile, checkout.context);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  const isChanged = !own || jobOf(own) !== jobOf(scenario);
  return { file: checkout.bring(file, isChanged), state: isChanged ? 'changed' : 'same' };
}

export function hintFor({ gate }: Config): string {
  return gate?.prepare ? '' : ' If it must be installed or built first, set gate.prepare in toolmeter.yaml.';
}

export async function prepare(checkout: Checkout, name: string, { gate, dir }: Config): Promise<void> {
  if (!gate?.prepare) return;
  checkout.context.say(`Preparing ${name}: ${excerpt(gate.prepare, 200)}`);
  checkout.noteFiles();
  const { exitCode, said } = await checkout.run(['/bin/sh', '-c', gate.prepare], dir);
  if (exitCode !== 0) throw new UserError(`gate.prepare failed in the checkout of ${name}.${said}`);
}

async function measureIn(
  checkout: Checkout,
  { name, out, changed }: { name: string; out: string; changed: string[] },
  { plan, config, drivers: named, pricing }: Comparison,
  outside: CommandContext,
): Promise<SideRun> {
  await prepare(checkout, name, config);
  const { context } = checkout;
  const scenarios = plan.scenarios.map((scenario) => ({ name: scenario.name, ...scenarioAt(scenario, checkout) }));
  // A driver, and the config that lists it, may pin the release that is measured, so the commit's own are used.
  for (const file of plan.drivers.flatMap(({ files }) => files)) checkout.bring(file);
  const configFile = config.file && checkout.bring(config.file);
  const files = scenarios.map(({ file }) => file);
  const drivers = named?.map((each) =>
    existsSync(resolve(outside.cwd, each)) ? checkout.pathOf(resolve(outside.cwd, each)) : each,
  );
  const { rounds, observe, jobs, timeoutSeconds: timeout } = plan;
  const style = styleOf(observe);
  const flags = { config: configFile, driver: drivers, rounds, observe, style, jobs, timeout, out };
  const args = Object.entries(flags).flatMap(([flag, values]) =>
    [values ?? []].flat().map((value) => `--${flag}=${value}`),
  );
  context.say(`Measuring ${name}.`);
  const bench = [process.execPath, shippedPath('dist', 'cli', 'bin.js'), 'bench', ...args, ...files];
  const { exitCode, said } = await checkout.run(bench, outside.cwd);
  if (exitCode !== EXIT.ok && exitCode !== EXIT.failed)
    throw new UserError(`${name} could not be measured.${hintFor(config)}${said}`);

  const ran = await planBench({ scenarios: files, drivers }, loadConfig(context.cwd, configFile), context);
  const namesOf = (...states: string[]): string[] =>
    scenarios.filter(({ state }) => states.includes(state)).map((scenario) => scenario.name);
  return {
    run: await measureStored([out], pricing, outside),
    newScenarios: namesOf('new', 'changed'),
    changedScenarios: namesOf('changed'),
    sameCode: await sameCodeIn({
      checkout,
      scenarios: ran.scenarios,
      drivers: ran.drivers,
      today: plan.drivers,
      changed,
    }),
  };
}

export async function inCheckout<T>(
  { root }: Commit,
  config: Config,
  context: CommandContext,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  const checkout = new Checkout(root, !!config.gate?.prepare, context);
  try {
    return await work(checkout);
  } finally {
    await checkout.sandbox.dispose();
  }
}

async function measureCommit(commit: Commit, comparison: Comparison, context: CommandContext): Promise<CommitRun> {
  const { ref, config, isAccepted } = comparison;
  const changed = await changedFiles(commit, context);
  const known = { ref, hint: hintFor(config) };
  try {
    const { changedScenarios, ...side } = await inCheckout(commit, config, context, async (checkout) => {
      await checkOut(commit, checkout.dir, context);
      return measureIn(checkout, { name: ref, out: join(checkout.sandbox.root, 'run'), changed }, comparison, context);
    });
    const message = `The scenario has changed, so ${ref} was measured with the new one.`;
    return { ...known, ...side, findings: changedScenarios.map((scenario) => ({ kind: 'note', scenario, message })) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (!isAccepted)
      throw new UserError(`${error.message}\nIf ${ref} cannot be measured, --accept checks only failures and limits.`);
    return { ...known, newScenarios: [], sameCode: [], findings: [cannot(error.message, 'accept')] };
  }
}

/**
 * With `gate.prepare`, the working tree is copied and built as the commit is, so its own build may be stale or absent.
 * Without it, `inPlace` measures the working tree as it is.
 */
export async function measureBoth(
  comparison: Comparison,
  inPlace: () => Promise<MeasuredRun>,
  context: CommandContext,
): Promise<{ commit: CommitRun; run: MeasuredRun }> {
  const found = await findCommit(comparison.ref, context);
  const commit = await measureCommit(found, comparison, context);
  if (!comparison.config.gate?.prepare) return { commit, run: await inPlace() };
  const { run, sameCode } = await inCheckout(found, comparison.config, context, async (checkout) => {
    await copyWorkingTree(found.root, checkout.dir, context);
    return measureIn(checkout, { name: WORKING_TREE, out: comparison.plan.out, changed: [] }, comparison, context);
  });
  context.say(`The run is in ${shownPath(comparison.plan.out)}.`);
  // The working tree's own fault stays, whatever is accepted of the commit's.
  const isSamePlace = (a: Finding, b: Finding): boolean => a.scenario === b.scenario && a.driver === b.driver;
  const own = sameCode.filter((each) => each.kind !== 'note' && (!commit.run || !each.scenario || !each.driver));
  const others = commit.sameCode.filter((each) => !own.some((fault) => isSamePlace(fault, each)));
  return { commit: { ...commit, sameCode: [...own.map((each) => ({ ...each, remedy: undefined })), ...others] }, run };
}
