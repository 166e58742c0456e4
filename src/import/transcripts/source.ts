/**
 * import: reads what others wrote, which is transcripts and traces, and is the one writer of drafts. It assumes that a
 * log may be damaged, huge or of a newer release, so it reads a stream, and names whatever it has to leave out.
 */

import { UserError } from '../../base/errors.js';
import { counted, listed, listedUpTo } from '../../base/numbers.js';
import { Recogniser } from '../../capture/recognise/recogniser.js';
import { bareScenario, type Source } from '../../capture/source.js';
import type { AgentRun } from '../../recording/agent-run.js';
import { type DriverInfo, emptyTrial, type Header, type ScenarioInfo, type Trial } from '../../recording/format.js';
import type { SessionUses } from '../../recording/uses.js';
import { warnIf, type Warning } from '../../recording/warning.js';
import type { Context } from '../../system/context.js';
import { shownPath } from '../../system/text-files.js';
import { contextOf } from '../../wire/usage.js';
import { Draft } from '../drafts/transcript.js';
import { inReadingOrder, isLargeImport, type TranscriptFile, transcriptFiles } from './files.js';
import { KEEP_LIMITS, KEEP_NOTHING } from './kept-calls.js';
import { Ledger } from './ledger.js';
import { LENGTH_METER } from './length-meter.js';
import { NoTranscript, readTranscript } from './read.js';
import type { ImportSettings } from './settings.js';
import { Uses } from './uses.js';

const MOST_NAMED = 3;

export interface Imported {
  scenario: ScenarioInfo;
  driver: DriverInfo;
  trial: Trial & { agent: AgentRun };
  uses?: SessionUses;
}

/** Earlier files of the import have all its requests. */
class OnlyCopies extends UserError {}

async function importOne(path: string, name: string, settings: ImportSettings): Promise<Imported> {
  const recogniser = new Recogniser(settings.dialects);
  settings.ledger?.startFile();
  const transcript = await readTranscript(path, recogniser, settings);
  const agent = { ...transcript.finish(), byLength: settings.meter === LENGTH_METER || undefined };
  settings.ledger?.closeFile();
  const { task, failure, unfinished, calls, folder } = transcript;
  if (transcript.isCopy && !agent.unlisted) throw new OnlyCopies(path);
  if (!failure && !agent.unlisted && agent.turns.every(({ usage }) => contextOf(usage) === 0))
    throw new NoTranscript(`${shownPath(path)}: no turn in it has the provider's usage, so there is nothing to count.`);
  const tools = recogniser.names.join('+');
  const label = tools ? `${tools} in ${agent.host}` : agent.host;
  const transport = recogniser.used[0]?.transport ?? 'cli';
  const reason = failure ?? (unfinished && `the run did not finish: ${unfinished}.`);
  const own = agent.turns.filter(({ subagent, repeated }) => !subagent && !repeated);
  const model = agent.models[own.at(-1)?.model ?? 0]?.id ?? '';
  const { host, startedAt } = agent;
  return {
    scenario: bareScenario(name, task),
    driver: { name: tools || host, label, transport, tree: [], syntax: recogniser.syntax },
    trial: { ...emptyTrial(name, label, reason ? 'failed' : 'passed', reason), calls: calls.kept.calls, agent },
    uses: settings.uses && { host, model, turns: own.length, startedAt, folder, used: settings.uses.keys },
  };
}

/** For the usage alone, so no tool is recognised. */
export async function readAgentRun(
  path: string,
  settings: Omit<ImportSettings, 'dialects' | 'limits'>,
): Promise<AgentRun> {
  const { agent } = (await importOne(path, '', { ...settings, dialects: [], limits: KEEP_LIMITS })).trial;
  if (agent.turns.some(({ usage }) => contextOf(usage) > 0)) return agent;
  throw new UserError(`${shownPath(path)}: it does not give the size of a first request.`);
}

function withOwnNames(runs: Imported[]): Imported[] {
  const names = new Set<string>();
  for (const { scenario, trial } of runs) {
    const stem = scenario.name;
    for (let copy = 2; names.has(scenario.name); copy++) scenario.name = `${stem}#${copy}`;
    names.add((trial.scenario = scenario.name));
  }
  return runs;
}

function leftOutNote(code: string, paths: string[], why: string): Warning[] {
  const files = `${counted(paths.length, 'file')} ${why} (${listedUpTo(MOST_NAMED, paths.toSorted().map(shownPath))})`;
  return warnIf(paths.length, code, `This import leaves out ${files}.`);
}

/** One run for each transcript, named after its file. A file that cannot be read spares the rest, and is in `faults`. */
export async function importTranscripts(
  given: string[],
  options: ImportSettings & Pick<Context, 'secrets' | 'progress'> & { findsUses?: boolean },
): Promise<{ runs: Imported[]; faults: string[] }> {
  const files = await transcriptFiles(given, options.signal);
  const { characters, calls } = options.limits;
  const isLarge = characters === 0 || isLargeImport(files);
  const shared = { characters: characters / files.length, calls: calls / files.length };
  const settings = {
    ...options,
    ledger: new Ledger(),
    ...(isLarge ? { limits: KEEP_NOTHING, meter: LENGTH_METER } : { limits: shared }),
  };
  const read = new Map<TranscriptFile, Imported>();
  const faults: string[] = [];
  const others: string[] = [];
  const copies: string[] = [];
  for (const [index, file] of inReadingOrder(files).entries()) {
    const { path, name, isFound } = file;
    options.progress?.(index, files.length, name, 'terminal only');
    // With no text kept, there is none in which a typed password must be found.
    const draft = options.draft ?? (isLarge ? undefined : new Draft(options.secrets, 'to a browser'));
    const uses = options.findsUses ? new Uses() : undefined;
    try {
      read.set(file, await importOne(path, name, { ...settings, draft, uses, showsCopies: !isFound }));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error instanceof OnlyCopies) copies.push(path);
      else if (isFound && error instanceof NoTranscript) others.push(path);
      else faults.push(error.message);
    }
  }
  options.progress?.(files.length, files.length, '', 'terminal only');
  const runs = withOwnNames(files.flatMap((file) => read.get(file) ?? []));
  if (!runs[0])
    throw new UserError(faults.join('\n') || `There is no transcript with usage in ${listed(given.map(shownPath))}.`);
  // A recording has notes only on its trials, so those on the whole import go with the first.
  runs[0].trial.agent.notes.push(
    ...faults.map((fault) => ({ code: 'file-left-out', message: `This import leaves out ${fault}` })),
    ...leftOutNote('not-a-transcript', others, 'with no transcript or no usage'),
    ...leftOutNote('copied', copies, 'whose requests are all in other files'),
  );
  return { runs, faults };
}

/** The trials are handed over one by one, so that their memory can be freed. */
export function importSource(runs: Imported[], pricing: Header['pricing']): Source {
  const scenarios = runs.map(({ scenario }) => scenario);
  const drivers = [...new Map(runs.map(({ driver }) => [driver.label, driver])).values()];
  const unasked = { model: pricing.models[0] ?? '', host: pricing.hosts[0] ?? '' };
  return {
    // An imported run has no times, so it must not remove those of a run that it is merged with.
    header: { kind: 'import', observe: 'needed', rounds: 1, timed: true, pricing, scenarios, drivers },
    needsBrowser: false,
    async capture(run) {
      for (const { trial } of runs.splice(0)) run.add({ ...trial, agent: { ...trial.agent, unasked } });
    },
  };
}
