/** How a choice is put into words. test/unit/choose has the choices themselves. */
import { expect, it } from 'vitest';
import { reportFiles } from '../../../src/report/files.js';
import { toTerminal } from '../../../src/report/render/terminal.js';
import { digestBlocks } from '../../../src/report/report.js';
import { analysed, type Settings, shellCall, type Tools } from '../../support/made-run.js';

const each = (calls: number) => ({ a: calls, b: calls, c: calls });
const dollars = (usd: number) => `$${Math.round(usd).toLocaleString('en-US')}`;
const EVERY_HOST = { hosts: [] };
const MOSTLY_C = { runsPerDay: { a: 1, b: 1, c: 1000 } };

async function told(tools: Tools, settings?: Settings) {
  const analysis = await analysed(tools, settings);
  const usd = (label: string, task: string) =>
    analysis.summary.results.find((each) => each.label === label && each.scenario === task)!.bills[0]!.forecast!
      .addedUsd;
  return { stdout: toTerminal(digestBlocks(analysis)), files: reportFiles(analysis, ''), usd };
}

it('gives one answer in the terminal, in markdown, in HTML and in JSON', async () => {
  const { stdout, files } = await told({ slow: each(12), quick: each(1) }, EVERY_HOST);
  const report = files['report.md']!;
  for (const text of [stdout, report, files['report.html']])
    expect(text).toMatch(/In claude-code with claude-opus-5-6, use quick\..*fewer turns/);
  expect(stdout).not.toContain('codex');
  expect(report.match(/\*\*In /g)).toHaveLength(1);
  const { choices } = JSON.parse(files['summary.json']!);
  expect(choices.length).toBeGreaterThan(5);
  for (const { host, model, tool } of choices)
    expect(report.replaceAll(" (a reseller's price)", '')).toContain(`| ${host} | ${model} | **${tool}** |`);
  expect(report.indexOf('cost.svg')).toBeLessThan(report.indexOf('<details>'));
});

const SENTENCES: [tools: Tools, settings: Settings, sentences: string[]][] = [
  [{ able: each(9), cheap: { a: 1, b: 1 } }, {}, ['use able. It is the only tool that passed all 3 tasks.']],
  [{ able: { a: 9 }, absent: { a: 'not-measured' } }, {}, ['no tool can be named. absent was not measured']],
  [
    { able: each(9), cheap: { a: 1, b: 1 } },
    { runsPerDay: { a: 50, b: 1, c: 3 } },
    ['use cheap if you can do without c (5.6% of the runs), and otherwise able. cheap adds $'],
  ],
  [
    { one: each(1), two: each(3) },
    { session: { turns: 120, tasks: { a: 10, cc: 1 }, perDay: 6 } },
    [
      'a session of 120 other turns, with 10 runs of a. Sessions a day: 6.',
      'session names "cc"',
      'Compactions added',
      'compacts at 167,000',
    ],
  ],
  [
    { one: { a: 1, b: 1, c: 'failed' }, two: { a: 1, b: 1 }, weak: { a: 1 } },
    {},
    ['weak is ruled out: it cannot do b and c. No tool could do c.'],
  ],
  [
    { one: { a: 1, b: 1 }, two: { c: 1 } },
    MOSTLY_C,
    ['use two.', 'two cannot do a and b.', ' for 2 tasks', 'a month of only 1 of the 3 tasks'],
  ],
  [
    { full: each(9), partly: { a: 1, b: 1, c: 'not-measured' } },
    MOSTLY_C,
    ['partly was not measured', '2 of 3 (1 not measured)'],
  ],
  [
    { one: { a: 1, b: 12 }, two: { b: 1, c: 12 } },
    {},
    ['depends on which tasks you need. one cannot do c and two cannot do a.', 'two adds less, by'],
  ],
  [
    { big: { a: 1, b: 60 }, small: { a: 6, b: 1 } },
    { hosts: ['api'], overrides: { models: { 'claude-sonnet-4-6': { window: 3000 } } } },
    ['use small. It is the only tool that can do both tasks. big would not work here in b'],
  ],
  [
    { one: each(1), two: each(1), slow: each(12) },
    EVERY_HOST,
    ['one and two cost about the same', 'slow clearly adds more.'],
  ],
  [
    { one: { a: 1 }, two: { a: 1 } },
    { rounds: 6, times: { one: { start: 990 } } },
    ['take two, which is faster: 10 ms against 1.00 s for one.'],
  ],
];

it.each(SENTENCES)('has words for %j', async (tools, settings, sentences) => {
  const { stdout } = await told(tools, settings);
  for (const sentence of sentences) expect(stdout).toContain(sentence);
});

it('names no tool for a session that it cannot do, however rare the task', async () => {
  const { stdout } = await told(
    { able: each(9), cheap: { a: 1, b: 1 } },
    { session: { turns: 20, tasks: { a: 30, c: 1 } } },
  );
  expect(stdout).toContain('use able. It is the only tool');
});

it('does not call a task unknown that a partial run did not reach', async () => {
  const analysis = await analysed({ one: { a: 1 }, two: { a: 9 } }, { runsPerDay: { a: 1, late: 40 } });
  analysis.header.scenarios.push({ ...analysis.header.scenarios[0]!, name: 'late' });
  const stdout = toTerminal(digestBlocks(analysis));
  expect([stdout.includes('did not reach late.'), stdout.includes('is no task')]).toEqual([true, false]);
});

it('blames hidden text only where the host hid some', async () => {
  // The longer skill is just long enough to be cached, so it is forecast to cost less.
  const withSkill = (words: number) => ({
    a: { upfront: { instructions: 'word '.repeat(words) }, calls: Array.from({ length: 12 }, () => shellCall('ok')) },
  });
  const overrides = {
    setup: { firstRequest: 1, warmTokens: 0 },
    models: { 'claude-sonnet-4-6': { cache: { automatic: false, least: 9000, step: 1, chargesWrites: true } } },
  };
  const { stdout, usd } = await told({ lean: withSkill(4000), long: withSkill(9500) }, { hosts: ['api'], overrides });
  expect(usd('long', 'a')).toBeLessThan(usd('lean', 'a'));
  expect(stdout).not.toContain('saves to a file');
});

it('names the level tools in the table of hosts', async () => {
  const { files } = await told({ one: each(1), two: each(1), slow: each(12) }, EVERY_HOST);
  expect(files['report.md']).toContain('same cost for one and two');
});

it('states the mix behind a month, and gives the savings for the same month', async () => {
  const padded = {
    calls: [
      shellCall(
        JSON.stringify(
          Array.from({ length: 99 }, (_, id) => ({ id, name: 'a' })),
          null,
          8,
        ),
      ),
    ],
  };
  const savedIn = async (runsPerDay: Record<string, number>) => {
    const { stdout } = await told({ only: { a: padded, b: 1 } }, { runsPerDay });
    return { stdout, usd: Number(/In all.*\$([\d.]+)/.exec(stdout)![1]) };
  };
  const [few, many] = [await savedIn({ a: 30, b: 10 }), await savedIn({ a: 300, b: 10 })];
  expect(few.stdout).toMatch(/Runs a day: 40, of which 75% a and 25% b\.[^]*Tokens in an average run/);
  expect(many.usd / few.usd).toBeCloseTo(10, 1);
});

it('shows a weak tool beside the cheapest leader, on what they share', async () => {
  const { stdout, usd } = await told({
    one: { a: 9, b: 1, c: 1 },
    two: { a: 9, b: 1, c: 2 },
    weak: { a: 1 },
    useless: {},
  });
  expect(stdout).toMatch(
    /one and two cost about the same.*weak and useless can do less.*On the 1 task that it shares with one, weak adds less, by \d+%/,
  );
  expect(stdout).toContain(`${dollars(1000 * (usd('one', 'a') + usd('one', 'b') + usd('one', 'c')))} `);
  expect(stdout).toContain(`${dollars(1000 * usd('weak', 'a'))} against ${dollars(1000 * usd('one', 'a'))}`);
  expect(stdout).toMatch(/weak +1 of 3[^]*useless +0 of 3/);
});

it("gives a month's cost, and says what the volume leaves out", async () => {
  const tools = { one: { a: 1, b: 12, c: 1 }, two: { a: 12, b: 1, c: 1 } };
  const { stdout, usd } = await told(tools, { runsPerDay: { a: 40, b: 1, cc: 1 } });
  const month = dollars(30 * (40 * usd('one', 'a') + usd('one', 'b')));
  expect(stdout).toContain(`use one. one adds ${month} and two`);
  expect(stdout).toMatch(/3 tasks .*no runs for c, .* "cc", which is no task here\. Did you mean "c"/);
});

it("quotes the table's figures when a tool is chosen for its shorter text", async () => {
  const saying = (words: number) => ({ a: { calls: [shellCall('word '.repeat(words))] } });
  const { stdout, usd } = await told(
    { lean: saying(5900), long: saying(20_000), longer: saying(90_000) },
    { checked: true },
  );
  expect(usd('long', 'a')).toBeLessThan(usd('lean', 'a'));
  expect(stdout).toContain(`use lean, which sends less text. lean adds ${dollars(1000 * usd('lean', 'a'))} and long`);
  expect(stdout).toMatch(/The answer counts that text too.* would clearly add more if the host hid none/);
});

it('leads a run of one tool with its tokens, and claims no browser and no check', async () => {
  const { stdout, files } = await told({ only: each(1) });
  expect(stdout).toMatch(
    /only uses \d+ tokens in one run of each task, and \d+% of them are its re[^]*Tasks passed[^]*Where the tokens are/,
  );
  expect(files['report.md']).toContain('In every task, passing means only that no call failed.');
  expect(files['report.md']).not.toMatch(/browser|checked|snapshot|\bpage\b/);
});

it('calls no tool faster after one round, and never the one that its table shows slower', async () => {
  const tools = { starter: { a: 1 }, steady: { a: 1 } };
  const times = { starter: { start: 3000 }, steady: { call: 200 } };
  expect((await told(tools, { times })).stdout).not.toContain('faster');
  expect((await told(tools, { times, rounds: 6 })).files['report.md']).toContain('**steady is the fastest:**');
});
