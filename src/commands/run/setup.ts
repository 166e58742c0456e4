/** `setup.from` in toolmeter.yaml: the start of a session, as one of the user's transcripts or live runs shows it. */
import { basename, resolve } from 'node:path';
import { REFERENCE_METER } from '../../analysis/count/trial.js';
import { cacheIn, setupOfRun } from '../../analysis/price/agents/own-setup.js';
import { UserError } from '../../base/errors.js';
import type { AgentRun } from '../../recording/agent-run.js';
import { RECORDING_FILE } from '../../recording/format.js';
import type { CatalogOverrides } from '../../spec/catalog/catalog.js';
import type { StoredSetup } from '../../spec/catalog/forecast.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import type { Config } from '../../spec/config.js';
import { measureStored } from '../../store/runs.js';
import { withHome } from '../../system/paths.js';
import { isFolder, shownPath } from '../../system/text-files.js';
import { contextOf, NO_USAGE } from '../../wire/usage.js';

function setupIn({ host, turns }: AgentRun): StoredSetup['transcript'] {
  const usages = turns.filter(({ subagent, usage }) => !subagent && contextOf(usage) > 0).map(({ usage }) => usage);
  const [first = NO_USAGE] = usages;
  return { host, firstRequest: contextOf(first), warmTokens: first.cacheRead, cache: cacheIn(usages) };
}

async function setupInRun(path: string, signal: AbortSignal): Promise<StoredSetup['transcript']> {
  const setup = setupOfRun(await measureStored([path], {}, { signal }));
  if (setup) return setup;
  throw new UserError(`${shownPath(path)} is no run of live --host. Name such a run, or one transcript.`);
}

/** The config's overrides, with the set-up of the transcript that it names. */
export async function overridesOf(
  { overrides, setupFrom, dir }: Config,
  signal: AbortSignal,
): Promise<CatalogOverrides | undefined> {
  if (setupFrom === undefined) return overrides;
  const { readAgentRun } = await import('../../import/transcripts/source.js');
  const path = resolve(dir, withHome(setupFrom));
  const settings = { catalog: loadCatalog(overrides), meter: REFERENCE_METER, signal };
  try {
    const isRun = isFolder(path) || basename(path) === RECORDING_FILE;
    const transcript = isRun ? await setupInRun(path, signal) : setupIn(await readAgentRun(path, settings));
    return { ...overrides, setup: { ...overrides?.setup, transcript } };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`setup.from: ${error.message}`) : error;
  }
}
