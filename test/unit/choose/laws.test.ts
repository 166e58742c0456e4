import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analysed, type Settings, shellCall, type Tools } from '../../support/made-run.js';

const HOSTS = ['claude-code', 'codex', 'copilot', 'opencode', 'gemini-cli', 'pi', 'api'];
const SESSION = { turns: 150, tasks: { a: 6 }, perDay: 1 };

const host = fc.constantFrom(...HOSTS);
/** On both sides of every host's limit. */
const lines = fc.constantFrom(1, 30, 400, 480, 700, 760, 1150, 1300, 3000);
const shape = fc.record({
  isServer: fc.boolean(),
  calls: fc.integer({ min: 1, max: 3 }),
  lines,
  upfront: fc.constantFrom(1, 200, 900, 4000),
});
type Shape = typeof shape extends fc.Arbitrary<infer Value> ? Value : never;

function trialOf({ isServer, calls, lines: count, upfront: words }: Shape, padding = '') {
  const rows = Array.from({ length: count }, (_, n) => `ticket ${n} open, export fails for ${n % 60}${padding}\n`);
  const description = 'word '.repeat(words);
  const request = isServer ? { request: { type: 'tool', name: 'list', args: {} } } : {};
  return {
    upfront: isServer
      ? { instructions: '', tools: [{ name: 'list', description, input_schema: {} }] }
      : { instructions: `---\nname: notes\ndescription: Lists notes.\n---\n${description}` },
    calls: Array.from({ length: calls }, (_, n) => shellCall(n === 0 ? rows.join('') : 'ok', request)),
  };
}

describe('a larger reply never wins', () => {
  const growth = fc.record({
    padding: fc.constantFrom('', ' and again', ' '.repeat(150), ' and it happens on every attempt'.repeat(3)),
    lines: fc.constantFrom(0, 60, 600),
    upfront: fc.constantFrom(0, 300, 3000),
  });
  const settings = fc.record({
    hosts: host.map((name) => [name]),
    checked: fc.boolean(),
    session: fc.constantFrom(undefined, SESSION),
  });
  const longer = (own: Shape, more: { padding: string; lines: number; upfront: number }) =>
    trialOf({ ...own, lines: own.lines + more.lines, upfront: own.upfront + more.upfront }, more.padding);

  async function placeOf(tools: Tools, given: Settings) {
    const { verdict, tool, candidates } = (await analysed(tools, given)).summary.choices[0]!;
    if (verdict === 'use') return tool === 'own' ? 2 : 0;
    return Number(candidates.includes('own'));
  }

  it('against any rival', { timeout: 60_000 }, async () => {
    const property = fc.asyncProperty(shape, shape, growth, settings, async (own, other, more, given) => {
      const rival = { a: trialOf(other) };
      const before = await placeOf({ own: { a: trialOf(own) }, rival }, given);
      expect(await placeOf({ own: { a: longer(own, more) }, rival }, given)).toBeLessThanOrEqual(before);
    });
    await fc.assert(property, { seed: 26, numRuns: 40 });
  });

  it('against its shorter self, and is never advised', { timeout: 60_000 }, async () => {
    const property = fc.asyncProperty(shape, growth, settings, async (own, more, given) => {
      const tools = { lean: { a: trialOf(own) }, padded: { a: longer(own, more) } };
      expect((await analysed(tools, given)).summary.choices[0]?.tool).not.toBe('padded');
      const { tuning, savings } = await analysed(tools, { ...given, tuned: { padded: 'lean' } });
      expect(tuning[0]?.best).toBeUndefined();
      for (const { bills } of [...savings.values()][0]!.findings.filter(({ kind }) => kind === 'over-host-limit'))
        expect(bills[0]?.usd).toBeGreaterThan(0);
    });
    await fc.assert(property, { seed: 26, numRuns: 30 });
  });
});

describe('an unused tool costs only its listing', () => {
  const unused = (own: Shape) => trialOf({ ...own, calls: 0 });

  it('with no search and no skill body', async () => {
    const property = fc.asyncProperty(shape, host, async (own, name) => {
      const billOf = async (each: Shape) =>
        (await analysed({ tool: { a: unused(each) } }, { hosts: [name] })).summary.results[0]?.bills[0];
      const short = await billOf({ ...own, upfront: 1 });
      const long = await billOf(own);
      expect(long?.turns).toBe(1);
      // A loop with no skills of its own has the whole file in its prompt, and some hosts send every definition.
      const isLoadedOnUse = own.isServer ? ['claude-code', 'codex', 'pi'].includes(name) : name !== 'api';
      expect(long?.forecast?.addedUsd === short?.forecast?.addedUsd).toBe(isLoadedOnUse || own.upfront === 1);
    });
    await fc.assert(property, { seed: 26, numRuns: 40 });
  });

  it('and a scenario with no steps moves no choice', { timeout: 60_000 }, async () => {
    const small = shape.map((own) => ({ ...own, lines: own.lines % 100 }));
    const runsPerDay = fc.constantFrom(undefined, 5, { a: 1, idle: 500 });
    const property = fc.asyncProperty(small, small, host, runsPerDay, fc.boolean(), async (x, y, name, runs, fails) => {
      const given = { hosts: [name], runsPerDay: runs, idle: ['idle'] };
      const tools = { x: { a: trialOf(x) }, y: { a: trialOf(y) } };
      const withIdle: Tools = {
        x: { ...tools.x, idle: unused(x) },
        y: { ...tools.y, idle: fails ? 'failed' : unused(y) },
      };
      expect((await analysed(withIdle, given)).summary.choices).toEqual((await analysed(tools, given)).summary.choices);
    });
    await fc.assert(property, { seed: 26, numRuns: 30 });
  });
});
