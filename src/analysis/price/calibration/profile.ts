/** Measures a host's profile. The host is run through a function that `commands` hands in. */
import type { RunHost } from '../../../recording/host-run.js';
import type { Launch } from '../../../spec/catalog/launch.js';
import type { Model } from '../../../spec/catalog/model.js';
import type { Profile } from '../../../spec/catalog/profile.js';
import { measureDefinitions } from './definitions.js';
import { ProfileDraft } from './draft.js';
import { measureLimit } from './limits.js';
import { measureOwnTools, measureToolResults } from './results.js';
import { NO_TOOL } from './samples.js';

/** Returns what could not be counted in the host's request. */
function measureFirstRequest(draft: ProfileDraft): Promise<string[]> {
  const { fields, launch } = draft;
  const { shell, code } = launch.tools;
  return draft.run(NO_TOOL, ({ first }) => {
    const names = first.prompt.tools.map(({ name }) => name);
    // A host that scripts only a server's tools offers no tool for scripts until it has a server.
    if (code && (!code.calls.shell || (names.includes(code.name) && !names.includes(shell.name))))
      Object.assign(fields, { calling: 'code', code });
    else draft.expect(names.includes(shell.name), `offer its tool ${shell.name}. It offered ${names.join(', ')}`);
    fields.systemPromptTokens += Math.round(draft.excessInFirst(first, NO_TOOL));
    return first.notes;
  });
}

export async function measureProfile(
  launch: Launch,
  model: Model,
  run: RunHost,
  say: (progress: string) => void,
): Promise<Omit<Profile, 'date'>> {
  let sideRequests = 0;
  const counting: RunHost = (subject, use) =>
    run(subject, async (running) => {
      const result = await use(running);
      sideRequests = Math.max(sideRequests, running.sideRequests());
      return result;
    });
  const draft: ProfileDraft = new ProfileDraft(launch, model, counting);
  say('Measuring the first request, the shell, files, images and skills.');
  for (const note of await measureFirstRequest(draft)) say(`In the first request, ${note}.`);
  const cacheMarks = await measureOwnTools(draft);
  draft.fields.cache = cacheMarks[0] ?? 'none';
  if (launch.server) {
    say("Measuring a server's definitions and results.");
    await measureDefinitions(draft);
    await measureToolResults(draft);
  }
  say('Measuring the limits on long replies.');
  if (launch.server) await measureLimit(draft, 'tool');
  await measureLimit(draft, 'shell');
  if (!launch.tools.read.imagesOnly) await measureLimit(draft, 'read');
  const { host, version } = launch;
  return {
    format: 1,
    host,
    version,
    model: model.id,
    cacheMarks: cacheMarks.length,
    sideRequests,
    fields: draft.fields,
  };
}
