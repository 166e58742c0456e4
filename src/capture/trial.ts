/** The one trial runner. Every kind of agent gets the same sandbox, checks and clean-up. */

import { homedir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  explanationOf,
  Failure,
  ForeseenError,
  messageOf,
  NotMeasuredError,
  UnsupportedError,
} from '../base/errors.js';
import { stringsIn } from '../base/json.js';
import type { Secret } from '../base/secrets/mask.js';
import { emptyTrial, type Status, type Trial } from '../recording/format.js';
import { warnIf, type Warning } from '../recording/warning.js';
import type { Driver } from '../spec/driver/driver.js';
import { writing } from '../system/files.js';
import { findUpwards } from '../system/paths.js';
import { verify } from './checks/verify.js';
import { runBefore } from './outside.js';
import { savedStates, secretsIn } from './saved-states.js';
import { type Agent, TrialContext, type TrialSetup } from './trial-context.js';

export interface TrialResult {
  trial: Trial;
  /** The values in the states that this trial saved or loaded. */
  secrets?: Secret[];
  /** What ended the trial, if it did not pass. */
  error?: unknown;
  /** The harness reached the browser after its first page had begun to load. */
  wasLate?: boolean;
  /** The text of the last state that the steps saved, if it is in Playwright's format. */
  savedState?: string;
}

/** The result of a trial that has no calls. */
export function resultWith({ scenario, driver }: TrialSetup, status: Status, reason?: string): TrialResult {
  const notInstalled = driver.absent ? true : undefined;
  return { trial: { ...emptyTrial(scenario?.name ?? '', driver.label, status, reason), notInstalled } };
}

/** The folders of this machine that the trial's text names. They differ on the next machine, and the gate allows for that. */
function foldersNamedIn({ upfront, calls }: Trial, { files, packageDir, settings }: Driver): string[] | undefined {
  const texts = stringsIn([upfront, calls]).map(({ text }) => text);
  const repository = findUpwards(process.cwd(), '.git');
  const own = [
    ...[...files, repository ?? ''].map((file) => dirname(file)),
    process.cwd(),
    settings.cwd,
    packageDir,
    homedir(),
  ];
  const folders = [
    ...new Set(own.flatMap((dir) => (dir && isAbsolute(dir) ? [dir, pathToFileURL(dir).pathname] : []))),
  ].filter((dir) => dir.length > 1 && texts.some((text) => text.includes(dir)));
  return folders.length > 0 ? folders : undefined;
}

function verdictOn(error: unknown, { sessions, sandbox, signal }: TrialContext): [Status, string?] {
  const cause = messageOf(error);
  if (error === undefined) return ['passed'];
  if (signal.aborted) return ['not-measured', 'not measured: the run was stopped.'];
  if (error instanceof UnsupportedError) return ['unsupported', cause];
  if (error instanceof NotMeasuredError) return ['not-measured', `not measured: ${cause}`];
  if (!(error instanceof ForeseenError)) return ['not-measured', `not measured: ${explanationOf(error)}`];
  if (sessions.length > 0) return ['failed', cause];
  const hint = cause.includes(`${sandbox.workDir}/`)
    ? ' (it runs in the trial\'s own folder, so name your files through {{driverDir}}, or set "cwd")'
    : '';
  return ['failed', `the tool did not start${hint}: ${cause}`];
}

function watchNotes({ watch, sessions }: TrialContext): Warning[] {
  const cause = watch?.isConnected ? 'its first page loaded too early' : 'the driver does not start {{browser}}';
  return warnIf(
    watch && (watch.wasLate || !watch.isConnected) && sessions[0]?.calls.some(({ isError }) => !isError),
    'page-unwatched',
    `toolmeter could not tell when the page had settled, because ${cause}. A page may have been read half loaded.`,
  );
}

/** A signed-out page says nothing about the tool, whether or not the steps passed on it. */
function signInProblem({ watch, sessions }: TrialContext): NotMeasuredError | undefined {
  if (!watch?.signIn || !sessions[0]?.calls.some(({ isError }) => !isError)) return undefined;
  const missed = watch.isConnected
    ? watch.wasLate && 'the first page loaded too early.'
    : 'the driver does not start {{browser}}.';
  const problem = watch.signIn.problem ?? missed;
  return problem ? new NotMeasuredError(`the state could not be loaded: ${problem}`) : undefined;
}

/** The page met something else than the scenario says, so neither a pass nor a failure is about that scenario. */
function mockProblem(thrown: unknown, { watch }: TrialContext): UnsupportedError | undefined {
  const problem = (thrown === undefined || thrown instanceof Failure) && watch?.mocks.problem;
  return problem ? new UnsupportedError(`its mock was not honoured: ${problem}.`) : undefined;
}

/** A run does not go on after an error of toolmeter's own, since its report would compare what is left. */
export function throwOwnFault({ error }: TrialResult): void {
  if (error !== undefined && !(error instanceof ForeseenError)) throw error;
}

async function attempt(agent: Agent, context: TrialContext): Promise<void> {
  await agent.act(context);
  await context.sessions[0]?.connection.awaitDefinitions?.();
  if (context.setup.scenario) await verify(context.setup.scenario, context);
}

/** Runs one trial, and leaves nothing of it running. A failure is a result. Only a failure of `before` is thrown. */
export async function runTrial(setup: TrialSetup, agent: Agent): Promise<TrialResult> {
  const { scenario, site, driver } = setup;
  if (driver.absent) return resultWith(setup, 'not-measured', driver.absent);
  const context = new TrialContext(setup);
  try {
    writing("the trial's inputs", () => context.copyInputs());
    if (scenario) await runBefore(scenario, context);
    site?.log?.splice(0);
    const thrown = await attempt(agent, context).catch((cause: unknown) => cause);
    const error = signInProblem(context) ?? mockProblem(thrown, context) ?? thrown;
    const { trial } = resultWith(setup, ...verdictOn(error, context));
    const [session] = context.sessions;
    const { upfront = trial.upfront, version, notes: ofServer = [], connectMs = 0 } = session?.connection ?? {};
    const notes = [...ofServer, ...watchNotes(context), ...context.notes];
    Object.assign(trial, { version, upfront, connectMs, calls: session?.calls ?? [] });
    Object.assign(trial, { notes: notes.length > 0 ? notes : undefined, folders: foldersNamedIn(trial, driver) });
    const states = savedStates(scenario?.steps ?? [], context.sandbox.workDir);
    return {
      trial: { ...trial, ...agent.evidence?.(trial, context) },
      secrets: secretsIn([scenario?.state, ...states.map(({ state }) => state)]),
      error,
      wasLate: context.watch?.wasLate,
      savedState: states.findLast(({ isSaved }) => isSaved)?.text,
    };
  } finally {
    await context.disconnect();
    await context.sandbox.dispose();
  }
}
