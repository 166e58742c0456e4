/**
 * `npm run session -- HOST...` plays one long working session through real hosts, with each tool of reports/core and
 * with none, and prints the tables of docs/internals/accuracy.md. It exits 1 when our arithmetic is more than 1% from
 * the wire, or when a host compacts elsewhere than the catalog says.
 */
import { markdownTable } from 'markdown-table';
import type { Cell } from '../src/analysis/cell.js';
import { inOneConfiguration } from '../src/analysis/choose/configuration.js';
import { sessionPlans } from '../src/analysis/choose/spend.js';
import { usageOf } from '../src/analysis/price/cache.js';
import { asSent, playable } from '../src/analysis/price/calibration/comparison.js';
import { longText, NO_TOOL, probeCall } from '../src/analysis/price/calibration/samples.js';
import { type Exchange, hostedCall } from '../src/analysis/price/hosted-call.js';
import { openingOf } from '../src/analysis/price/opening.js';
import { promptTokens } from '../src/analysis/price/prompt.js';
import { costOfSession, type SessionPlan, spreadOut } from '../src/analysis/price/session.js';
import { type Terms, termsOf } from '../src/analysis/price/terms.js';
import { turnSize } from '../src/analysis/price/turns.js';
import { UserError } from '../src/base/errors.js';
import { largest, recordOf, sum } from '../src/base/lists.js';
import { dollars, whole } from '../src/base/numbers.js';
import { Secrets } from '../src/base/secrets/secrets.js';
import { installHost } from '../src/capture/hosts/install.js';
import { hostRunner, type HostSettings } from '../src/capture/hosts/session.js';
import { EXIT } from '../src/commands/exit-codes.js';
import { byDriver } from '../src/recording/groups.js';
import type { Subject } from '../src/recording/host-run.js';
import { signedPercent } from '../src/report/sections/calibration.js';
import type { Pairing } from '../src/spec/catalog/catalog.js';
import type { Habits } from '../src/spec/catalog/forecast.js';
import { launchOf } from '../src/spec/catalog/launch.js';
import { loadCatalog } from '../src/spec/catalog/load.js';
import { measureStored } from '../src/store/runs.js';
import { shippedPath } from '../src/system/paths.js';
import { NO_USAGE } from '../src/wire/usage.js';
import { runScript } from './run-script.js';

const TARGET = 0.01;
const SESSION = { turns: 120, tasks: { login: 1, screenshot: 10 } as Record<string, number> };
/** With this much in each turn of other work, the session ends before any host compacts. */
const WORK = probeCall('shell', 0, longText(2000));
/** A host compacts only a history that is longer than what it would keep. */
const LONG_WORK = probeCall('shell', 0, longText(28_000));
const CALLS_TO_COMPACT = 5;
/** A host's threshold must be within this many tokens of the catalog's. */
const BRACKET = 5000;

/** The scripted model makes no mistakes and writes no prose, in a host with nothing added. */
function exactTerms({ model, host }: Pairing): Terms {
  const none = recordOf(Object.keys(host.forecast.habits), () => 0) as Habits;
  const setup = { ...host.forecast.setup, firstRequest: host.systemPromptTokens, warmTokens: 0, cache: host.cache };
  const forecast = { habits: { ...none, turnsPerCall: 1 }, setup, checks: [] };
  return termsOf({ model, host: { ...host, forecast } }, new Date());
}

/** The size of every request, as the host sent it. */
function play(settings: HostSettings, subject: Subject, moves: Exchange[]): Promise<number[]> {
  return hostRunner(settings)(subject, async (host) => {
    const sizes = [settings.count(host.first.api, host.first.prompt)];
    for (const { written, call } of moves) {
      const { api, prompt } = await host.make(written, call);
      sizes.push(settings.count(api, prompt));
    }
    return sizes;
  });
}

function usdOnWire(sizes: number[], moves: Exchange[], terms: Terms): number {
  const outputs = moves.map((move) => turnSize([move], terms).output);
  const usages = sizes.map((context, at) =>
    usageOf({ context, shared: sizes[at - 1] ?? 0, output: outputs[at] ?? 0 }, terms),
  );
  return sum(usages.map(terms.usdOf));
}

async function sessionRows(
  settings: HostSettings,
  all: Cell[],
  terms: Terms,
): Promise<{ row: string[]; error: number }[]> {
  const work = hostedCall(WORK, NO_TOOL, terms);
  const session = { ...SESSION, tokensPerTurn: turnSize([work], terms).history };
  const alone = Array.from({ length: SESSION.turns }, () => work);
  const without = await play(settings, { ...NO_TOOL, task: asSent((all[0] as Cell).conversation).task }, alone);
  const rows = [];
  for (const [tool, own] of byDriver(inOneConfiguration(all))) {
    const cells = own.map((cell) => {
      const conversation = asSent(cell.conversation);
      const calls = conversation.calls.map((call) => ({
        ...call,
        request: playable(call.request, conversation.upfront),
      }));
      return { ...cell, conversation: { ...conversation, calls } };
    });
    const together = {
      ...(cells[0] as Cell).conversation,
      calls: cells.flatMap(({ conversation }) => conversation.calls),
    };
    const runs = spreadOut<Cell | undefined>([
      [undefined, SESSION.turns],
      ...cells.map((cell): [Cell, number] => [cell, SESSION.tasks[cell.scenario.name] ?? 0]),
    ]);
    const moves = runs.flatMap((run, index) => [
      ...(index === runs.findIndex(Boolean) ? openingOf(together, terms).loading : []),
      ...(run?.conversation.calls.map((call) => hostedCall(call, together, terms)) ?? [work]),
    ]);
    const sent = await play(settings, together, moves);
    const ours = costOfSession(sessionPlans(cells, session, terms).get('needed') as SessionPlan, terms.setup, terms);
    const pairs = [
      [sent.at(-1) ?? 0, ours.peakContext],
      [usdOnWire(sent, moves, terms) - usdOnWire(without, alone, terms), ours.addedUsd],
    ] as const;
    const [[wire], [usd]] = pairs;
    const errors = pairs.map(([real, billed]) => billed / real - 1);
    const [ofSize = '', ofUsd = ''] = errors.map(
      (error) => signedPercent(error) + (Math.abs(error) > TARGET ? ' **missed**' : ''),
    );
    const row = [terms.host.id, terms.model.id, tool, whole(sent.length), whole(wire), ofSize, dollars(usd), ofUsd];
    rows.push({ row, error: largest(errors, Math.abs) ?? 0 });
  }
  return rows;
}

/** Whether the host compacts once the provider has reported a context of this size. */
function compactsAt(settings: HostSettings, input: number, terms: Terms): Promise<boolean> {
  const { written, call } = hostedCall(LONG_WORK, NO_TOOL, terms);
  const reported = { ...NO_USAGE, input, output: 1 };
  return hostRunner({ ...settings, usageOf: () => reported })(NO_TOOL, async (host) => {
    for (let calls = 0; calls < CALLS_TO_COMPACT; calls++) {
      // Codex asks for its summary by an item that no other request has.
      if ((await host.make(written, call)).notes.length > host.first.notes.length) return true;
    }
    return false;
  }).catch((error: unknown) => {
    // The scripted model writes no summary, so a host may also end there.
    if (error instanceof UserError && /rewrote its history|compaction failed/.test(error.message)) return true;
    throw error;
  });
}

async function compactsWhereSaid(settings: HostSettings, at: number, terms: Terms): Promise<boolean> {
  const pending = turnSize([hostedCall(LONG_WORK, NO_TOOL, terms)], terms).history;
  return !(await compactsAt(settings, at - pending - BRACKET, terms)) && compactsAt(settings, at + BRACKET, terms);
}

await runScript(async () => {
  const names = process.argv.slice(2);
  if (names.length === 0) throw new UserError('Usage: npm run session -- HOST...');
  const { signal } = new AbortController();
  const context = { cwd: process.cwd(), env: process.env, signal, say: console.error, secrets: new Secrets() };
  const catalog = loadCatalog();
  const { cells } = await measureStored([shippedPath('reports/core')], { hosts: ['api'] });
  const used = cells.filter(({ scenario }) => scenario.name in SESSION.tasks);
  const sessions: { row: string[]; error: number }[] = [];
  const thresholds: { row: string[]; holds: boolean }[] = [];
  for (const name of names) {
    const launch = launchOf(name);
    const host = await installHost(launch, launch.version, context);
    for (const pairing of catalog.measuredPairings().filter((each) => each.host.id === name)) {
      const { model } = pairing;
      const terms = exactTerms(pairing);
      const count: HostSettings['count'] = (api, prompt) => Math.round(promptTokens(prompt, { model, api }));
      const settings = { host, model, timeoutMs: 120_000, signal, count };
      if (model.id === catalog.usualModel(name)) sessions.push(...(await sessionRows(settings, used, terms)));
      const { window, compaction } = pairing.host.context;
      if (!compaction) continue;
      const holds = await compactsWhereSaid(settings, compaction.at, terms);
      thresholds.push({ row: [name, model.id, whole(window), whole(compaction.at), holds ? 'yes' : '**no**'], holds });
    }
  }
  const print = (head: string[], rows: { row: string[] }[], textColumns: number): void =>
    console.log(
      `${markdownTable([head, ...rows.map(({ row }) => row)], { align: head.map((_, at) => (at < textColumns ? 'l' : 'r')) })}\n`,
    );
  print(['Host', 'Model', 'Tool', 'Requests', 'Last request', 'Error', 'The tool adds', 'Error'], sessions, 3);
  print(['Host', 'Model', 'Window', 'Compacts at', 'Seen there'], thresholds, 2);
  const isRight = sessions.every(({ error }) => Math.abs(error) <= TARGET) && thresholds.every(({ holds }) => holds);
  return isRight ? EXIT.ok : EXIT.failed;
});
