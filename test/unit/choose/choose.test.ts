import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyse } from '../../../src/analysis/analyse.js';
import { scenarioInfo } from '../../../src/capture/source.js';
import { mergeRecordings } from '../../../src/recording/merge.js';
import { migrateHeader } from '../../../src/recording/migrate.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { loadScenario } from '../../../src/spec/scenario/load.js';
import { shippedPath } from '../../../src/system/paths.js';
import { testContext } from '../../support/context.js';
import { analysed, recordingOf, type Settings, shellCall, type Tools } from '../../support/made-run.js';

const each = (calls: number) => ({ a: calls, b: calls, c: calls });
const saying = (words: number) => ({ calls: [shellCall('word '.repeat(words))] });
const PICTURE = { type: 'image', mimeType: 'image/png', width: 64, height: 64, data: '' };
const pictured = (verb: string) => ({ calls: [shellCall('', { verb, reply: [PICTURE] })] });
const onPage = (characters: number) => ({ ...saying(5), pages: [{ step: 0, characters, words: [1] }] });
const server = (tools: number) => ({
  upfront: {
    instructions: '',
    tools: Array.from({ length: tools }, (_, n) => ({
      name: `t${n}`,
      description: 'word '.repeat(100),
      input_schema: {},
    })),
  },
  calls: [shellCall('ok', { request: { type: 'tool', name: 't0', args: {} } })],
});
const MOSTLY_C = { runsPerDay: { a: 1, b: 1, c: 1000 } };
const sonnet = (fields: object) => ({ overrides: { models: { 'claude-sonnet-4-6': fields } } });
const SMALL_WINDOW = { hosts: ['api'], ...sonnet({ window: 3000 }) };
const NO_MCP = { overrides: { hosts: { 'claude-code': { toolName: null } } } };
const NO_PRICE = { models: ['claude-mythos-preview'] };
const RARE_C = { runsPerDay: { a: 50, b: 1, c: 3 } };
const skilled = (words: number, calls: number) => ({
  upfront: { instructions: 'word '.repeat(words) },
  calls: Array(calls).fill(shellCall()),
});

const chosen = async (tools: Tools, settings?: Settings) => (await analysed(tools, settings)).comparison.choices[0]!;

describe('the verdict', () => {
  const cases: [name: string, tools: Tools, settings: Settings, verdict: string, reason: string, candidates: string][] =
    [
      ['far fewer calls', { slow: each(12), quick: each(1) }, {}, 'use', 'fewer-turns', 'quick'],
      [
        'far shorter replies',
        { long: { a: saying(5900) }, short: { a: saying(5) } },
        { hosts: ['api'] },
        'use',
        'less-text',
        'short',
      ],
      ['only one did everything', { able: each(9), cheap: { a: 1, b: 1 } }, {}, 'use', 'does-most', 'able'],
      ['a failure is a miss', { able: each(9), cheap: { a: 1, b: 1, c: 'failed' } }, {}, 'use', 'does-most', 'able'],
      [
        'a is frequent',
        { one: { a: 1, b: 12 }, two: { a: 12, b: 1 } },
        { runsPerDay: { a: 40, b: 1 } },
        'use',
        'fewer-turns',
        'one',
      ],
      [
        'b is frequent',
        { one: { a: 1, b: 12 }, two: { a: 12, b: 1 } },
        { runsPerDay: { a: 1, b: 40 } },
        'use',
        'fewer-turns',
        'two',
      ],
      ['the frequent task needs one tool', { one: { a: 1, b: 1 }, two: { c: 1 } }, MOSTLY_C, 'use', 'does-most', 'two'],
      [
        'a few tasks not measured',
        { full: each(12), partly: { a: 1, b: 1, c: 'not-measured' } },
        {},
        'use',
        'fewer-turns',
        'partly',
      ],
      ['a full window', { big: { a: 1, b: 60 }, small: { a: 6, b: 1 } }, SMALL_WINDOW, 'use', 'does-most', 'small'],
      ['a host with no MCP', { mcp: { a: server(1) }, cli: { a: 9 } }, NO_MCP, 'use', 'does-most', 'cli'],
      [
        'a dropped picture that is viewed',
        { sees: { a: pictured('screenshot') }, text: { a: 1 } },
        { hosts: ['copilot'], viewed: ['a'] },
        'use',
        'does-most',
        'text',
      ],
      [
        'a dropped picture from another call',
        { sees: { a: pictured('draw') }, text: { a: 1 } },
        { hosts: ['copilot'] },
        'use',
        'does-most',
        'text',
      ],
      [
        'a dropped picture that is only saved',
        { saves: { a: pictured('screenshot') }, text: { a: 1 } },
        { hosts: ['copilot'] },
        'same',
        'small-gap',
        'saves text',
      ],
      ['each lacks another task', { one: { a: 1, b: 12 }, two: { b: 1, c: 12 } }, {}, 'depends', 'tasks', 'one two'],
      [
        'definitions that a warm cache holds',
        { mcp: { a: server(40) }, cli: { a: 2 } },
        { hosts: ['opencode'] },
        'depends',
        'cache',
        'cli mcp',
      ],
      [
        'the same with a known set-up',
        { mcp: { a: server(40) }, cli: { a: 2 } },
        { hosts: ['opencode'], overrides: { setup: { firstRequest: 8000, warmTokens: 0 } } },
        'use',
        'less-upfront',
        'cli',
      ],
      [
        'fewer turns against less text',
        { turns: { a: 3 }, text: { a: saying(3500) } },
        {},
        'depends',
        'setup',
        'text turns',
      ],
      [
        'a shorter skill',
        { long: { a: skilled(5000, 2) }, short: { a: skilled(50, 2) } },
        {},
        'use',
        'less-upfront',
        'short',
      ],
      ['the habits of code mode', { mcp: { a: server(1) }, cli: { a: 3 } }, { hosts: ['pi'] }, 'use', 'habits', 'cli'],
      [
        'only a habit',
        { mcp: { a: server(1) }, cli: { a: { calls: [shellCall('ok')] } } },
        { hosts: ['opencode'] },
        'use',
        'habits',
        'mcp',
      ],
      [
        'a padded reply that the host saves',
        { lean: { a: saying(5900) }, padded: { a: saying(20_000) } },
        { checked: true },
        'use',
        'hidden-text',
        'lean',
      ],
      [
        'a much cheaper tool that lacks a rare task',
        { able: each(9), cheap: { a: 1, b: 1 } },
        RARE_C,
        'depends',
        'tasks',
        'able cheap',
      ],
      [
        'a tool that lacks a rare task, beside two equals',
        { one: each(2), two: each(2), weak: { a: 2, b: 2 } },
        RARE_C,
        'same',
        'small-gap',
        'one two',
      ],
      [
        'a costly tool that lacks a rare task',
        { able: each(1), weak: { a: 9, b: 9 } },
        RARE_C,
        'use',
        'fewer-turns',
        'able',
      ],
      [
        'a long list of tools in code mode',
        { mcp: { a: server(80) }, cli: { a: 6 } },
        { hosts: ['codex'] },
        'depends',
        'look-up',
        'cli mcp',
      ],
      [
        'equally able, with a task that one never tried',
        { one: { a: 1, b: 'failed', c: 'not-measured' }, two: { b: 1 } },
        {},
        'depends',
        'tasks',
        'one two',
      ],
      ['a small gap', { one: each(10), two: each(11) }, {}, 'same', 'small-gap', 'one two'],
      [
        'two equals and an expensive one',
        { one: each(1), two: each(1), slow: each(12) },
        {},
        'same',
        'small-gap',
        'one two',
      ],
      [
        'a free model',
        { one: each(1), two: each(12) },
        sonnet({ price: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 } }),
        'same',
        'free',
        'one two',
      ],
      ['no price', { one: each(1), two: each(12) }, NO_PRICE, 'none', 'no-price', 'one two'],
      [
        'a rival that was not measured',
        { able: { a: 9 }, absent: { a: 'not-measured' } },
        {},
        'none',
        'not-measured',
        'able absent',
      ],
      [
        'the frequent task not measured',
        { full: each(9), partly: { a: 1, b: 1, c: 'not-measured' } },
        MOSTLY_C,
        'none',
        'not-measured',
        'full partly',
      ],
      ['nothing measured', { one: { a: 'not-measured' }, two: { a: 'not-measured' } }, {}, 'none', 'not-measured', ''],
      ['nothing passed', { one: { a: 'failed' }, two: { a: 'unsupported' } }, {}, 'none', 'nothing-works', ''],
      ['the host runs neither', { one: { a: server(1) }, two: { a: server(2) } }, NO_MCP, 'none', 'nothing-works', ''],
      ['different pages', { one: { a: onPage(100) }, two: { a: onPage(5000) } }, {}, 'none', 'different-pages', ''],
    ];

  it.each(cases)('%s', async (_, tools, settings, verdict, reason, candidates) => {
    const { summary } = await analysed(tools, settings);
    expect(summary.choices[0]).toMatchObject({
      verdict,
      reason,
      tool: verdict === 'use' ? candidates : null,
      candidates: candidates.split(' ').filter(Boolean),
    });
  });

  it.each<[string, Tools, Settings, string]>([
    ['coverage', { able: each(2), weak: { a: 2, b: 2 } }, RARE_C, 'able'],
    ['context', { long: { a: { calls: Array(5).fill(shellCall('word '.repeat(90))) } }, short: { a: 5 } }, {}, 'short'],
    [
      'time',
      { slow: { a: 1 }, quick: { a: 1 }, twin: { a: 1 } },
      { rounds: 6, times: { slow: { call: 900 } } },
      'quick',
    ],
    ['time', { slow: { a: 1 }, quick: { a: 1 } }, { rounds: 6, times: { slow: { call: 900 } } }, 'quick'],
  ])('chooses by %s among tools that cost the same', async (reason, tools, settings, tool) => {
    expect(await chosen(tools, settings)).toMatchObject({ verdict: 'same', reason, tool });
  });

  it('prices every task with the definitions that all their flags bring', async () => {
    const tools = { mcp: { a: server(1), b: { ...server(30), flags: ['--caps=more'] } }, cli: { a: 1, b: 1 } };
    const always = { ...tools, mcp: { a: server(30), b: server(30) } };
    const addedBy = async (given: Tools) =>
      (await chosen(given, { hosts: ['api'] })).field.leaders.find(({ label }) => label === 'mcp')?.spend?.addedUsd;
    expect(await addedBy(tools)).toBe(await addedBy(always));
  });

  it('does not depend on the order of the tools', async () => {
    const outcome = fc.oneof(
      fc.integer({ min: 1, max: 12 }),
      fc.constantFrom('failed' as const, 'not-measured' as const),
    );
    const tool = fc.record({ a: outcome, b: outcome, c: outcome });
    const property = fc.asyncProperty(fc.record({ x: tool, y: tool, z: tool }), async ({ x, y, z }) => {
      const { verdict, reason, candidates } = await chosen({ x, y, z });
      expect(await chosen({ z, y, x })).toMatchObject({ verdict, reason, candidates });
    });
    await fc.assert(property, { seed: 23, numRuns: 60 });
  });

  it('is given for every measured host when none is named, and not for one tool', async () => {
    const { summary } = await analysed({ one: { a: 1 }, two: { a: 12 } }, { hosts: [] });
    expect(summary.choices.map(({ host }) => host)).toEqual(expect.arrayContaining(['claude-code', 'codex', 'pi']));
    expect((await analysed({ one: { a: 1 } })).summary.choices).toEqual([]);
  });
});

describe('what is left out', () => {
  const cases: [tools: Tools, settings: Settings, leftOut: string[]][] = [
    [{ one: each(10), two: each(11) }, {}, []],
    [{ one: each(1), slow: each(12) }, {}, ['slow costs-more a,b,c']],
    [{ one: each(1), weak: { a: 1, b: 'failed' } }, {}, ['weak cannot-do b,c']],
    [{ one: each(1), partly: { a: 1, b: 1, c: 'not-measured' } }, {}, ['partly not-measured c']],
    [{ mcp: { a: server(1) }, cli: { a: 1 } }, NO_MCP, ['mcp host-cannot-run a']],
    [{ big: { a: 1, b: 60 }, small: { a: 1, b: 1 } }, SMALL_WINDOW, ['big fails-in-host b over-window']],
    [
      { one: { a: onPage(100), b: 1 }, two: { a: onPage(5000), b: 1 } },
      {},
      ['one different-pages a', 'two different-pages a'],
    ],
  ];
  it.each(cases)('%j', async (tools, settings, expected) => {
    const { leftOut } = await chosen(tools, settings);
    const told = leftOut.map(({ tool, why, scenarios, warning }) =>
      [tool, why, scenarios, warning?.code].join(' ').trim(),
    );
    expect(told).toEqual(expected);
  });

  it('names a task that a merged run never gave to a tool', async () => {
    const runs = [recordingOf({ one: each(1) }), recordingOf({ two: { a: 1, b: 1 } })];
    const { summary } = await analyse(mergeRecordings(runs), loadCatalog());
    expect(summary.choices[0]?.leftOut).toEqual([{ tool: 'two', why: 'not-measured', scenarios: ['c'] }]);
  });

  it('holds a weaker tool against the cheapest leader, on what they share', async () => {
    const { field, cheaper } = await chosen({ two: { a: 9, b: 1, c: 2 }, one: { a: 9, b: 1, c: 1 }, weak: { a: 1 } });
    expect(field.entrants.at(-1)).toMatchObject({ label: 'weak', role: 'less', yardstick: { label: 'one' } });
    expect(field.entrants.at(-1)?.yardstick?.cells).toHaveLength(1);
    expect(cheaper.map(({ first }) => first.label)).toEqual(['weak']);
  });
});

describe('speed', () => {
  const TOOLS = { one: { a: 1 }, two: { a: 1 } };
  const cases: [name: string, settings: Settings, verdict: string, tool?: string][] = [
    ['slower calls', { rounds: 6, times: { one: { call: 200 }, two: { call: 100 } } }, 'faster', 'two'],
    [
      'quick calls after a slow start',
      { rounds: 6, times: { one: { start: 3000 }, two: { call: 200 } } },
      'faster',
      'two',
    ],
    ['a small, steady gap', { rounds: 6, times: { one: { call: 110 }, two: { call: 100 } } }, 'no-clear-difference'],
    [
      'one round the other way',
      { rounds: 6, times: { one: { call: (round) => (round ? 200 : 50) }, two: { call: 100 } } },
      'no-clear-difference',
    ],
    ['five rounds', { rounds: 5, times: { one: { call: 900 } } }, 'too-few-rounds'],
  ];
  it.each(cases)('%s', async (_, settings, verdict, tool) => {
    const { speed, replayed } = await chosen(TOOLS, settings);
    expect(speed).toMatchObject({ verdict, tool });
    expect(replayed.speed).toMatchObject({ verdict, tool });
  });

  it('is not judged across runs, or for trials that ran side by side', async () => {
    const speedIn = async (...runs: ReturnType<typeof recordingOf>[]) =>
      (await analyse(mergeRecordings(runs), loadCatalog())).summary.choices[0]?.speed.verdict;
    const settings = { rounds: 6, times: { one: { call: 900 } } };
    expect(await speedIn(recordingOf({ one: { a: 1 } }, settings), recordingOf({ two: { a: 1 } }, settings))).toBe(
      'separate-runs',
    );
    const run = recordingOf(TOOLS, settings);
    expect(await speedIn({ ...run, header: { ...run.header, timed: false } })).toBe('not-timed');
  });

  it('counts each task as often as it runs', async () => {
    const taking = (ms: number) => ({ calls: [shellCall('ok', { ms })] });
    const tools = { one: { a: taking(10), b: taking(900) }, two: { a: taking(100), b: taking(10) } };
    expect((await chosen(tools, { rounds: 6 })).speed.tool).toBe('two');
    expect((await chosen(tools, { rounds: 6, runsPerDay: { a: 1000, b: 1 } })).speed.tool).toBe('one');
  });

  it('has nothing to say when one tool can do the most', async () => {
    expect((await chosen({ one: { a: 1 }, two: { a: 'failed' } })).speed.verdict).toBe('no-rival');
  });

  it('breaks a tie only among the tools that are level in cost', async () => {
    const times = { one: { call: 500 }, two: { call: 100 }, slow: { call: 1 } };
    const { speed } = await chosen({ ...TOOLS, slow: { a: 12 } }, { rounds: 6, times });
    expect(speed.tool).toBe('two');
  });
});

describe('break-even', () => {
  it('belongs to the lowest forecast, and counts the turns that would cancel its lead', async () => {
    const { breakEven } = await chosen({ one: { a: 1 }, two: { a: 6 } });
    expect(breakEven).toMatchObject({ first: { label: 'one' }, standing: 'lower', turns: 6 });
  });

  it('follows the mix of tasks, as the tokens do', async () => {
    const { breakEven, replayed } = await chosen(
      { one: { a: 1, b: 40 }, two: { a: 12, b: 1 } },
      { runsPerDay: { a: 1000, b: 1 } },
    );
    expect(breakEven).toMatchObject({ first: { label: 'one' }, standing: 'lower' });
    expect(replayed.tokens?.inAll.fewest).toMatchObject([{ label: 'one' }]);
  });

  it('leaves out a task whose reply the host cuts', async () => {
    const { breakEven } = await chosen({ one: { a: 1, b: 1 }, two: { a: 6, b: saying(30_000) } });
    expect(breakEven?.tasks).toBe(1);
  });
});

describe('tuning', () => {
  const cases: [name: string, setting: Tools[string], settings: Settings, saves: boolean][] = [
    ['a shorter reply', { a: saying(900) }, {}, true],
    ['the same reply', { a: saying(1000) }, {}, false],
    ['a longer reply', { a: saying(1100) }, {}, false],
    ['a failure', { a: 'failed' }, {}, false],
    ['a picture that one of the hosts drops', { a: pictured('draw') }, { hosts: ['claude-code', 'copilot'] }, false],
    ['a shorter reply with no price', { a: saying(900) }, NO_PRICE, true],
  ];
  it.each(cases)('%s', async (_, setting, settings, saves) => {
    const { tuning } = await analysed(
      { tool: { a: saying(1000) }, setting },
      { ...settings, tuned: { setting: 'tool' } },
    );
    expect(tuning[0]?.tried).toMatchObject([{ saves }]);
  });
});

it('knows from a scenario which pictures must be seen', () => {
  const scenario = loadScenario(shippedPath('scenarios/visual-check.yaml'), testContext());
  const info = scenarioInfo(scenario);
  expect(info.viewed).toEqual([1]);
  const { header } = recordingOf({});
  expect(migrateHeader({ ...header, scenarios: [{ ...info, viewed: undefined }] }, 2).scenarios).toEqual([info]);
});
