/**
 * `npm run host-logs -- HOST...` checks `toolmeter import` against the logs that real hosts write. Each host is played
 * as `calibrate` plays it, with a usage for every request, and its log must then give the same usage, calls and
 * failures. It exits with 1 on a difference.
 */
import { isDeepStrictEqual } from 'node:util';
import { unavailableIn } from '../src/analysis/price/price.js';
import { hostedCall } from '../src/analysis/price/hosted-call.js';
import { openingOf } from '../src/analysis/price/opening.js';
import { promptTokens } from '../src/analysis/price/prompt.js';
import { longText, probeCall, SHORT_TEXT, SKILL, serverWith } from '../src/analysis/price/calibration/samples.js';
import { REFERENCE_METER } from '../src/analysis/count/trial.js';
import { UserError } from '../src/base/errors.js';
import { Secrets } from '../src/base/secrets/secrets.js';
import { installHost } from '../src/capture/hosts/install.js';
import { hostRunner } from '../src/capture/hosts/session.js';
import { KEEP_LIMITS } from '../src/import/transcripts/kept-calls.js';
import { importTranscripts } from '../src/import/transcripts/source.js';
import { EXIT } from '../src/commands/exit-codes.js';
import type { Conversation } from '../src/recording/call.js';
import type { Pairing } from '../src/spec/catalog/catalog.js';
import { launchOf } from '../src/spec/catalog/launch.js';
import { loadCatalog } from '../src/spec/catalog/load.js';
import { contextOf, NO_USAGE, type Usage } from '../src/wire/usage.js';
import { runScript } from './run-script.js';

const FAILURE = { isError: true };
const CONVERSATIONS: Record<string, Conversation> = {
  server: {
    ...serverWith(40, 'Check each item once.'),
    calls: [
      probeCall('tool', 1, SHORT_TEXT),
      probeCall('tool', 2, 'There is no such item.', FAILURE),
      probeCall('tool', 3, longText(120_000)),
    ],
  },
  skill: {
    ...SKILL,
    calls: [
      probeCall('shell', 1, SHORT_TEXT),
      probeCall('shell', 2, 'There is no such item.', FAILURE),
      probeCall('shell', 3, longText(120_000)),
      probeCall('read', 4, longText(1000)),
    ],
  },
};

const { signal } = new AbortController();
const context = { cwd: process.cwd(), env: process.env, signal, say: console.error, secrets: new Secrets() };
const importing = {
  catalog: loadCatalog(),
  dialects: [],
  meter: REFERENCE_METER,
  limits: KEEP_LIMITS,
  signal,
  secrets: context.secrets,
};

/** What was played, and what the host's log says of it. */
async function play(pairing: Pairing, conversation: Conversation): Promise<Record<'played' | 'logged', object>> {
  const { model } = pairing;
  const launch = launchOf(pairing.host.id);
  const usages: Usage[] = [];
  const run = hostRunner({
    host: await installHost(launch, launch.version, context),
    model,
    timeoutMs: 120_000,
    signal,
    count: (api, prompt) => Math.round(promptTokens(prompt, { model, api })),
    usageOf: ({ api, prompt }) => {
      const cacheRead = contextOf(usages.at(-1) ?? NO_USAGE);
      const fresh = Math.round(promptTokens(prompt, { model, api })) - cacheRead;
      const cacheWrite = model.cache.chargesWrites ? fresh - 3 : 0;
      const usage = { ...NO_USAGE, input: fresh - cacheWrite, cacheWrite, cacheRead, output: 40 + usages.length };
      usages.push(usage);
      return usage;
    },
  });
  const moves = [
    ...openingOf(conversation, pairing).loading,
    ...conversation.calls.map((call) => hostedCall(call, conversation, pairing)),
  ];
  const { runs } = await run(conversation, async (host) => {
    for (const { written, call } of moves) await host.make(written, call);
    return importTranscripts([await host.finish()], importing);
  });
  const trial = runs[0]?.trial;
  return {
    played: { runs: 1, status: 'passed', usages, failures: moves.map(({ result }) => !!result.isError), notes: [] },
    logged: {
      runs: runs.length,
      status: trial?.status,
      usages: trial?.agent.turns.map(({ usage }) => usage),
      failures: trial?.calls.map(({ isError }) => !!isError),
      // The host's home has settings files too.
      notes: trial?.agent.notes.filter(({ code }) => code !== 'not-a-transcript'),
    },
  };
}

await runScript(async () => {
  const hosts = process.argv.slice(2);
  if (hosts.length === 0) throw new UserError('Usage: npm run host-logs -- HOST...');
  let exitCode: number = EXIT.ok;
  for (const pairing of hosts.map((host) => importing.catalog.pairing(host))) {
    for (const [name, conversation] of Object.entries(CONVERSATIONS)) {
      if (unavailableIn(pairing, conversation)) continue;
      const { played, logged } = await play(pairing, conversation);
      const isSame = isDeepStrictEqual(played, logged);
      console.log(`${pairing.host.id}, a ${name}: ${isSame ? 'the log reads as it was played' : 'different'}.`);
      if (isSame) continue;
      console.log(JSON.stringify({ played, logged }));
      exitCode = EXIT.failed;
    }
  }
  return exitCode;
});
