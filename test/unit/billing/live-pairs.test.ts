import { describe, expect, test } from 'vitest';
import { departuresOf, styleOf } from '../../../src/analysis/price/agents/conduct.js';
import { livePairsOf } from '../../../src/analysis/price/agents/paired.js';

/** A negative amount is a trial that failed, and null one whose cost is not known. */
const cell = (label: string, amounts: (number | null)[]) => ({
  scenario: { name: 'task' },
  driver: { label },
  run: 0,
  rounds: amounts.map((usd, round) => ({
    trial: { round, status: usd !== null && usd > 0 ? 'passed' : 'failed' },
    agent: { bill: { usd: Math.abs(usd ?? 0) }, run: { notes: usd === null ? [{ code: 'no-total' }] : [] } },
  })),
});
const pair = (a: (number | null)[], b: (number | null)[]) => livePairsOf([cell('a', a), cell('b', b)] as never)[0]!;
const repeated = (amounts: number[], count: number) =>
  Array.from({ length: count }, (_, at) => amounts[at % amounts.length]!);

describe('two tools in live trials', () => {
  test('three successes do not show that a tool never fails, and the trials that it asks for settle it', () => {
    const { verdict, trialsNeeded } = pair([1, 1, 1], [1.5, 1.5, 1.5]);
    expect(verdict).toBe('unknown');
    const again = (count: number) => pair(repeated([1], count), repeated([1.5], count));
    expect(again(trialsNeeded! - 1).verdict).toBe('unknown');
    expect(again(trialsNeeded!)).toMatchObject({ verdict: 'cheaper', tool: 'a', usd: { mean: 0.5 } });
  });

  test('the tool that passes clearly more often is named, although it costs more', () => {
    expect(pair(repeated([-0.1, -0.1, 0.1], 30), repeated([1], 30))).toMatchObject({
      first: 'a',
      verdict: 'succeeds-more',
      tool: 'b',
    });
  });

  test('the tool that went first does not pay alone for an empty cache', () => {
    const [first, second] = [cell('a', [3, 1, 1]), cell('b', [1, 1, 1])];
    for (const { agent } of [...first.rounds.slice(1), ...second.rounds]) Object.assign(agent, { coldExtraUsd: 2 });
    expect(livePairsOf([first, second] as never)).toMatchObject([{ usd: { mean: 0 }, ratio: { mean: 1 } }]);
  });

  test('a stopped trial with no usage is not taken for a free one', () => {
    expect(pair([1, 1, null], [1, 1, 1])).toMatchObject({ lacksCost: true, usd: undefined, ratio: undefined });
  });

  test('two tools that are the same are told apart in at most 5% of runs', () => {
    let seed = 1;
    const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
    const trials = () => Array.from({ length: 8 }, () => (random() < 0.8 ? 1 : -1) * (0.5 + random() ** 3 * 2));
    const named = Array.from({ length: 400 }, () => pair(trials(), trials())).filter(({ tool }) => tool);
    expect(named.length).toBeLessThanOrEqual(20);
  });
});

const action = (command: string) => ({ verb: command.split(' ')[1], request: { type: 'shell', command } });
const round = (...commands: string[]) => {
  const actions = commands.map(action);
  return {
    trial: { round: 0, calls: actions, agent: { live: { actions } } },
    agent: { run: { turns: actions.map((_, call) => ({ calls: [{ call }] })) } },
    steadier: { readable: (text: string) => text },
  } as never;
};
const calls = ['t goto http://127.0.0.1:1/login', 't snapshot', 't click e1'].map(action);
const REPLAY = { driver: {}, trial: { calls }, fluent: { ranked: true, turns: 2, trial: { calls } } } as never;

test('an agent leaves the replay by opening another page, and not by a look or another port', () => {
  expect(departuresOf([round('t goto http://127.0.0.1:2/login', 't click e7')], REPLAY)).toEqual([]);
  expect(departuresOf([round('t goto http://127.0.0.1:1/help', 't click e1')], REPLAY)).toMatchObject([{ after: 0 }]);
});

test('an agent that searches in place of snapshots is fluent', () => {
  expect(styleOf([round('t snapshot', 't click e1')], REPLAY)).toBe('steps');
  expect(styleOf([round('t find Save', 't click e1')], REPLAY)).toBe('fluent');
});
