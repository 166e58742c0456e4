import { describe, expect, it } from 'vitest';
import { shippedCatalogData } from '../../../src/spec/catalog/load.js';
import { shippedPath } from '../../../src/system/paths.js';
import { analysed, type Settings, shellCall, type Tools } from '../../support/made-run.js';
import { workspace } from '../../support/workspace.js';

const words = (count: number) => 'word '.repeat(count);
const cli = (reply: number, more = {}) => ({ calls: [shellCall(words(reply))], ...more });
const skill = (body: number) => ({
  upfront: { instructions: `---\nname: a\ndescription: Lists.\n---\n${words(body)}` },
});

async function inSession(tool: Tools[string], turns: number, tasks: Record<string, number>, settings: Settings = {}) {
  const session = { turns, tasks, perDay: 6, tokensPerTurn: 500 };
  return (await analysed({ tool }, { session, ...settings })).summary.perSession![0]!;
}

describe('a working session', () => {
  it('pays for a listing on every turn, used or not', async () => {
    const tools = [{ name: 't', description: words(2000), input_schema: {} }];
    const overrides = { setup: { firstRequest: 10_000, warmTokens: 0 } };
    const idle = await inSession(
      { a: { upfront: { instructions: '', tools } } },
      100,
      {},
      { hosts: ['api'], overrides },
    );
    expect(idle.tokens).toBeGreaterThan(2000);
    expect(idle.addedUsd).toBeCloseTo((idle.tokens * (3.75 + 100 * 0.3)) / 1e6, 6);
    expect(idle.monthUsd).toBeCloseTo(idle.addedUsd * 6 * 30, 6);
    expect(idle.windowShare).toBeCloseTo(idle.tokens / 1e6);
  });

  it('loads a skill and a guide once, whichever task is first', async () => {
    const guided = (size: number) => ({
      ...skill(size),
      calls: [shellCall(words(size), { verb: 'guide' }), shellCall()],
    });
    const tokensWith = async (size: number) =>
      (await inSession({ a: guided(size), b: guided(size) }, 20, { a: 5, b: 5 })).tokens;
    expect((await tokensWith(1010)) - (await tokensWith(10))).toBeCloseTo(2000, -2.5);
  });

  it('pays for a reply on every later turn', async () => {
    const short = await inSession({ a: cli(10) }, 100, { a: 1 });
    const long = await inSession({ a: cli(3010) }, 100, { a: 1 });
    // It is written once, for an hour, and read in the half of the session that follows.
    expect((long.addedUsd - short.addedUsd) / (((long.tokens - short.tokens) * (6 + 50 * 0.3)) / 1e6)).toBeCloseTo(
      1,
      1,
    );
    expect(long.compactions).toBe(0);
  });

  it('stops paying for it when the host compacts, and counts the compactions that the tool adds', async () => {
    const compacted = await inSession({ a: cli(5000) }, 100, { a: 60 });
    const never = await inSession(
      { a: cli(5000) },
      100,
      { a: 60 },
      { overrides: { hosts: { 'claude-code': { compacts: null } } } },
    );
    expect(compacted.compactions).toBeGreaterThanOrEqual(2);
    expect(compacted.compactions).toBeLessThanOrEqual(3);
    expect(compacted.addedUsd).toBeLessThan(never.addedUsd * 0.7);
    expect(compacted.warnings).toEqual([]);
    expect(never.warnings).toMatchObject([{ code: 'over-window' }]);
  });

  it('gives each tool the same bill without it, though they move the compactions', async () => {
    const { comparison } = await analysed(
      { short: { a: cli(10) }, long: { a: cli(5000) } },
      { session: { turns: 120, tasks: { a: 10 } } },
    );
    const [one, other] = comparison.choices[0]!.field.leaders.map(({ spend }) => spend!.usd - spend!.addedUsd);
    expect(one).toBeCloseTo(other!, 6);
  });

  it('has the extra calls of finding the way only in the first run of a task', async () => {
    const usdFor = async (a: number) => (await inSession({ a: cli(10) }, 0, { a }, { hosts: ['codex'] })).addedUsd;
    expect(await usdFor(2)).toBeLessThan(1.5 * (await usdFor(1)));
  });

  it('is one new session when it has no other work', async () => {
    const { perSession, results } = (
      await analysed(
        { tool: { a: cli(900, skill(900)) } },
        { hosts: ['codex'], session: { turns: 0, tasks: { a: 1 } } },
      )
    ).summary;
    expect(perSession?.[0]?.addedUsd).toBeCloseTo(results[0]!.bills[0]!.forecast!.addedUsd, 8);
  });

  it('gives no figure for a tool that lacks one of its tasks, and names a task that was not run', async () => {
    const { summary } = await analysed(
      { able: { a: 1, b: 1 }, weak: { a: 1 } },
      { session: { turns: 9, tasks: { a: 1, b: 1, z: 1 } } },
    );
    expect(summary.perSession).toMatchObject([
      { driver: 'able', missing: [], notRun: ['z'] },
      { driver: 'weak', missing: ['b'], addedUsd: Number.NaN },
    ]);
  });

  it('decides the answer, in which a skill counts once and a reply many times', async () => {
    const tools = { skilled: { a: cli(10, skill(9000)) }, wordy: { a: cli(4000, skill(10)) } };
    expect((await analysed(tools)).summary.choices[0]?.tool).toBe('wordy');
    const session = { turns: 40, tasks: { a: 15 } };
    expect((await analysed(tools, { session })).summary.choices[0]).toMatchObject({
      verdict: 'use',
      tool: 'skilled',
      reason: 'less-text',
    });
  });

  it('comes from toolmeter.yaml, also for a stored run', async () => {
    const folder = workspace({
      'toolmeter.yaml': { session: { turns: 120, tasks: { login: 1, screenshot: 10 }, perDay: 6 } },
    });
    const { stdout } = await folder.toolmeter(['report', shippedPath('reports/core'), '--out=run', '--host=codex']);
    expect(JSON.parse(folder.read('run/summary.json')).perSession).toHaveLength(2);
    expect(stdout).toContain(
      `about ${shippedCatalogData().forecast.habits.tokensPerTurn.toLocaleString('en-US')} tokens a turn`,
    );
    folder.write('toolmeter.yaml', { session: { turns: 1, tasks: { login: 1001 } } });
    expect((await folder.toolmeter(['report', 'run'])).stderr).toContain('1000 runs at most');
  });
});

describe('a reply that the host saves or cuts', () => {
  const ROWS = Array.from({ length: 9000 }, (_, n) => `row ${n} of the list\n`).join('');
  const billOf = async (host: string, checked: boolean, reply = ROWS) => {
    const { results } = (await analysed({ tool: { a: { calls: [shellCall(reply)] } } }, { hosts: [host], checked }))
      .summary;
    return { ...results[0]!.bills[0]!, replies: results[0]!.tokens.replies, codes: results[0]!.warningCodes };
  };

  it.each(['claude-code', 'codex', 'copilot', 'opencode', 'pi'])(
    'is all read in %s when the step needs all of it',
    async (host) => {
      const { contextTokens, replies, turns } = await billOf(host, false);
      expect(contextTokens).toBeGreaterThan(replies);
      expect(turns).toBeGreaterThan(3);
    },
  );

  it('is searched once when the step needs one text', async () => {
    expect((await billOf('claude-code', true, 'short')).turns).toBe(2);
    const { contextTokens, turns } = await billOf('claude-code', true);
    expect(turns).toBe(3);
    expect(contextTokens).toBeLessThan(2000);
  });

  it('is warned of when reading all of it does not fit', async () => {
    const { contextTokens, replies, codes } = await billOf('codex', false, ROWS.repeat(8));
    expect(contextTokens! / replies).toBeCloseTo(1, 1);
    expect(codes).toContain('over-window');
  });
});
