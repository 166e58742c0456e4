/** `gate --against REF`: the baseline is a run of that commit, in a temporary checkout. */
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';
import { execa } from 'execa';
import type { CommitRun } from '../../analysis/gate/commit.js';
import { cannot, type Finding } from '../../analysis/gate/verdict.js';
import { UserError } from '../../base/errors.js';
import { stringsIn } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import type { Config } from '../../spec/config.js';
import { loadScenario } from '../../spec/scenario/load.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import { checkOut, findCommit, withoutRepository } from '../../system/checkout.js';
import { copyWithoutLinks } from '../../system/folders.js';
import { isUnder, shippedPath } from '../../system/paths.js';
import { Sandbox } from '../../system/sandbox.js';
import { OutputTail } from '../../system/servers.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import type { Bench } from '../run/options.js';
import { measureStored } from '../../store/runs.js';

interface CommitRequest {
  ref: string;
  plan: Bench;
  config: Config;
  /** Those that the command line named. */
  drivers: string[] | undefined;
}

/** The checkout, and the way from a path of the working tree to the same one there. */
class Checkout {
  readonly dir: string;
  private readonly copies: string[] = [];

  constructor(
    readonly root: string,
    private readonly sandbox: Sandbox,
    private readonly context: CommandContext,
  ) {
    // A server may print the name of its folder.
    this.dir = join(sandbox.workDir, basename(root));
  }

  /** toolmeter's own files are often inside the project, and are the same for both runs. */
  holds(path: string): boolean {
    return isUnder(path, this.root) && !(isUnder(path, shippedPath()) && shippedPath().length > this.root.length);
  }

  pathOf(given: string): string {
    const path = existsSync(given) ? realpathSync(given) : given;
    return this.holds(path) ? this.dir + path.slice(this.root.length) : given;
  }

  /** Copies a file of the working tree, and returns the copy's path. */
  bring(path: string, isReplaced = false): string {
    const copy = this.pathOf(path);
    if (copy === path || (existsSync(copy) && !isReplaced)) return copy;
    copyWithoutLinks(path, copy);
    this.copies.push(copy);
    return copy;
  }

  /** Whether the checkout's version of a path was copied from the working tree. */
  isBrought(path: string): boolean {
    return this.copies.some((copy) => isUnder(this.pathOf(path), copy));
  }

  /** Returns the exit code, and the end of the output as a sentence. */
  async run([command = '', ...args]: string[], dir: string): Promise<{ exitCode?: number; said: string }> {
    const { env, signal } = this.context;
    // npx and npm run put the working tree's programs on the PATH, and those are what is being compared.
    const PATH = env.PATH?.split(delimiter).flatMap((each) => (basename(each) === '.bin' ? this.pathOf(each) : each));
    const cwd = this.pathOf(dir);
    mkdirSync(cwd, { recursive: true });
    const own = {
      PATH: PATH?.join(delimiter),
      PWD: cwd,
      npm_config_local_prefix: undefined,
      ...this.sandbox.markVariable,
    };
    const options = { cwd, env: { ...withoutRepository(env), ...own }, extendEnv: false, cancelSignal: signal };
    const child = execa(command, args, { ...options, stdin: 'ignore', buffer: false, reject: false });
    const output = new OutputTail();
    for (const stream of [child.stdout, child.stderr]) output.follow(stream);
    const { exitCode } = await child;
    signal.throwIfAborted();
    return { exitCode, said: await output.sentence('Its output') };
  }
}

function jobOf({ name, task, outline, volatile }: Scenario): string {
  return JSON.stringify([name, task, outline, volatile]);
}

function siteFolderOf({ site }: Scenario): string | undefined {
  return site?.kind === 'static' ? site.dir : undefined;
}

interface ScenarioAt {
  file: string;
  /** The commit lacks it, or has it with other steps. */
  isNew: boolean;
  findings: Finding[];
}

/** Both sides must do the same job. The commit's own file is used if it does, since its site may be what has changed. */
function scenarioAt(scenario: Scenario, ref: string, checkout: Checkout, context: CommandContext): ScenarioAt {
  const { name, file = '', fixtures, inputs, stateFile } = scenario;
  for (const path of [fixtures, stateFile, siteFolderOf(scenario), ...Object.values(inputs)])
    if (path) checkout.bring(path);
  const ownFile = checkout.pathOf(file);
  if (!existsSync(ownFile)) return { file: checkout.bring(file), isNew: true, findings: [] };

  let own: Scenario | undefined;
  try {
    own = loadScenario(ownFile, context);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  const isChanged = !own || jobOf(own) !== jobOf(scenario);
  const findings: Finding[] = [];
  if (isChanged)
    findings.push({
      kind: 'note',
      scenario: name,
      message: `The scenario has changed, so ${ref} was measured with the new one.`,
    });
  // A build's output is not in the commit, and a copy of today's would hide every change in it.
  const site = siteFolderOf(own && !isChanged ? own : scenario);
  if (site && checkout.isBrought(site))
    findings.push({
      scenario: name,
      ...cannot(`Its site's folder is not in ${ref}, so both runs used the same files. Build it with gate.prepare.`),
    });
  return { file: checkout.bring(file, isChanged), isNew: isChanged, findings };
}

/** Where both runs would meet the same program, no change in it can show. */
function sharedWithBoth({ scenarios, drivers }: Bench, { root }: Checkout): Finding[] {
  const namesTree = (value: unknown): boolean =>
    stringsIn(value).some(({ text }) => `${text}${sep}`.includes(root + sep));
  const running = (what: string): string =>
    `Both runs reach the same running ${what}. Give it a "command" that starts it.`;
  const fixed = 'It names the working tree by its full path, so both runs use the same files. Write a relative path.';
  const ofScenarios = scenarios.flatMap(({ name: scenario, site, steps }) => {
    const problem =
      site?.kind === 'url' && !site.command ? running('site') : namesTree(steps.map(({ args }) => args)) && fixed;
    return problem ? [{ scenario, ...cannot(problem) }] : [];
  });
  const ofDrivers = drivers.flatMap(({ label: driver, settings: { command }, written }) => {
    const problem = command ? namesTree(written) && fixed : running('server');
    return problem ? [{ driver, ...cannot(problem) }] : [];
  });
  return [...ofScenarios, ...ofDrivers];
}

async function measureAt(
  checkout: Checkout,
  { ref, plan, config, drivers }: CommitRequest,
  context: CommandContext,
): Promise<CommitRun> {
  const { prepare } = config.gate ?? {};
  if (prepare) {
    context.say(`Preparing ${ref}: ${excerpt(prepare, 200)}`);
    const { exitCode, said } = await checkout.run(['/bin/sh', '-c', prepare], config.dir);
    if (exitCode !== 0) throw new UserError(`gate.prepare failed in the checkout of ${ref}.${said}`);
  }
  const scenarios = plan.scenarios.map((scenario) => scenarioAt(scenario, ref, checkout, context));
  // A driver, and the config that lists it, may pin the release that is measured, so the commit's own are used.
  for (const file of plan.drivers.flatMap(({ files }) => files)) checkout.bring(file);
  const driverAt = (name: string): string =>
    existsSync(resolve(context.cwd, name)) ? checkout.pathOf(resolve(context.cwd, name)) : name;
  const out = join(dirname(checkout.dir), '..', 'run');
  const flags = {
    config: config.file && checkout.bring(config.file),
    driver: drivers?.map(driverAt),
    rounds: plan.rounds,
    observe: plan.observe,
    jobs: plan.jobs,
    timeout: plan.timeoutSeconds,
    out,
  };
  const args = Object.entries(flags).flatMap(([flag, values]) =>
    [values ?? []].flat().map((value) => `--${flag}=${value}`),
  );
  context.say(`Measuring ${ref}.`);
  const bench = [
    process.execPath,
    shippedPath('dist', 'cli', 'bin.js'),
    'bench',
    ...args,
    ...scenarios.map(({ file }) => file),
  ];
  const { exitCode, said } = await checkout.run(bench, context.cwd);
  const hint = prepare ? '' : ' If it must be installed or built first, set gate.prepare in toolmeter.yaml.';
  if (exitCode !== EXIT.ok && exitCode !== EXIT.failed)
    throw new UserError(`${ref} could not be measured.${hint}${said}`);

  return {
    ref,
    hint,
    run: await measureStored([out], {}, context),
    newScenarios: plan.scenarios.filter((_, index) => scenarios[index]?.isNew).map(({ name }) => name),
    findings: [...sharedWithBoth(plan, checkout), ...scenarios.flatMap(({ findings }) => findings)],
  };
}

export async function measureAgainst(request: CommitRequest, context: CommandContext): Promise<CommitRun> {
  const commit = await findCommit(request.ref, context);
  // The gate gives a trial's folder and a project's different fixed costs, and this must count as a project's.
  const sandbox = new Sandbox(undefined, 'tm-commit');
  try {
    const checkout = new Checkout(commit.root, sandbox, context);
    await checkOut(commit, checkout.dir, context);
    return await measureAt(checkout, request, context);
  } finally {
    await sandbox.dispose();
  }
}
