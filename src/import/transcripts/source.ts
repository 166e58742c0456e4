/**
 * import: reads what others wrote, which is transcripts and traces, and is the one writer of drafts. It assumes that a
 * log may be damaged, huge or of a newer release, so it reads a stream, and names whatever it has to leave out.
 */

import { UserError } from '../../base/errors.js';
import { counted, listed } from '../../base/numbers.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { Recogniser } from '../../capture/recognise/recogniser.js';
import { bareScenario, type Source } from '../../capture/source.js';
import type { AgentRun } from '../../recording/agent-run.js';
import { type DriverInfo, emptyTrial, type Header, type ScenarioInfo, type Trial } from '../../recording/format.js';
import { warnIf } from '../../recording/warning.js';
import { shownPath } from '../../system/text-files.js';
import { contextOf } from '../../wire/usage.js';
import { Draft } from '../drafts/transcript.js';
import { transcriptFiles } from './files.js';
import { KEEP_LIMITS } from './kept-calls.js';
import { NoTranscript, readTranscript } from './read.js';
import type { ImportSettings } from './settings.js';

const MOST_NAMED = 3;

export interface Imported {
  scenario: ScenarioInfo;
  driver: DriverInfo;
  trial: Trial & { agent: AgentRun };
}

async function importOne(path: string, name: string, settings: ImportSettings): Promise<Imported> {
  const recogniser = new Recogniser(settings.dialects);
  const transcript = await readTranscript(path, recogniser, settings);
  const agent = transcript.finish();
  const { task, failure, unfinished, calls } = transcript;
  if (!failure && !agent.unlisted && agent.turns.every(({ usage }) => contextOf(usage) === 0))
    throw new NoTranscript(`${shownPath(path)}: no turn in it has the provider's usage, so there is nothing to count.`);
  const tools = recogniser.used.map((dialect) => dialect.name).join('+');
  const label = tools ? `${tools} in ${agent.host}` : agent.host;
  const transport = recogniser.used[0]?.transport ?? 'cli';
  const reason = failure ?? (unfinished && `the run did not finish: ${unfinished}.`);
  return {
    scenario: bareScenario(name, task),
    driver: { name: tools || agent.host, label, transport, tree: [], syntax: recogniser.syntax },
    trial: { ...emptyTrial(name, label, reason ? 'failed' : 'passed', reason), calls: calls.kept.calls, agent },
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

/** One run for each transcript, named after its file. A file that cannot be read spares the rest, and is in `faults`. */
export async function importTranscripts(
  given: string[],
  options: ImportSettings & { secrets: Secrets },
): Promise<{ runs: Imported[]; faults: string[] }> {
  const files = await transcriptFiles(given, options.signal);
  const { characters, calls } = options.limits;
  const limits = { characters: characters / files.length, calls: calls / files.length };
  const runs: Imported[] = [];
  const faults: string[] = [];
  const others: string[] = [];
  const names = new Set<string>();
  const firstSeenIn = new Map<string, symbol>();
  for (const { path, name: stem, isFound } of files) {
    let name = stem;
    for (let copy = 2; names.has(name); copy++) name = `${stem}#${copy}`;
    const draft = options.draft ?? new Draft(options.secrets, 'to a browser');
    try {
      runs.push(
        await importOne(path, name, { ...options, draft, limits, firstSeenIn: isFound ? firstSeenIn : undefined }),
      );
      names.add(name);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (isFound && error instanceof NoTranscript) others.push(shownPath(path));
      else faults.push(error.message);
    }
  }
  if (!runs[0])
    throw new UserError(faults.join('\n') || `There is no transcript with usage in ${listed(given.map(shownPath))}.`);
  const examples = listed([...others.slice(0, MOST_NAMED), ...(others.length > MOST_NAMED ? ['others'] : [])]);
  // A recording has notes only on its trials, so those on the whole import go with the first.
  runs[0].trial.agent.notes.push(
    ...faults.map((fault) => ({ code: 'file-left-out', message: `This import leaves out ${fault}` })),
    ...warnIf(
      others.length,
      'not-a-transcript',
      `This import leaves out ${counted(others.length, 'file')} with no transcript or no usage (${examples}).`,
    ),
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
