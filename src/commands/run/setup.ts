/** `setup.from` in toolmeter.yaml: the start of a session, as one of the user's transcripts shows it. */
import { resolve } from 'node:path';
import { REFERENCE_METER } from '../../analysis/count/trial.js';
import { UserError } from '../../base/errors.js';
import type { AgentRun } from '../../recording/agent-run.js';
import type { CatalogOverrides } from '../../spec/catalog/catalog.js';
import type { StoredSetup } from '../../spec/catalog/forecast.js';
import { loadCatalog } from '../../spec/catalog/load.js';
import type { Config } from '../../spec/config.js';
import { withHome } from '../../system/paths.js';
import { contextOf, NO_USAGE } from '../../wire/usage.js';

function setupIn({ host, turns }: AgentRun): StoredSetup['transcript'] {
  const usages = turns.filter(({ subagent, usage }) => !subagent && contextOf(usage) > 0).map(({ usage }) => usage);
  const [first = NO_USAGE] = usages;
  const writes = usages.some(({ cacheWrite }) => cacheWrite > 0) ? '5m' : undefined;
  const cache = usages.some(({ cacheWrite1h }) => cacheWrite1h > 0) ? '1h' : writes;
  return { host, firstRequest: contextOf(first), warmTokens: first.cacheRead, cache };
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
    return { ...overrides, setup: { ...overrides?.setup, transcript: setupIn(await readAgentRun(path, settings)) } };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`setup.from: ${error.message}`) : error;
  }
}
