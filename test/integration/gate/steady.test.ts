/** Rule 12: only the tool moves a verdict. And the gate says what changed. */
import { cpSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { call } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject, scriptOf } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

const NOTES = 'call: () => words(100)';
const tickets = (more = '') =>
  `call: () => JSON.stringify([1, 2, 3, 4, 5].map((n) => ({ id: crypto.randomUUID(), title: 'Ticket ' + n, at: new Date()${more} })))`;

it('passes random ids, keeps exact counts in the report, and names a new field', async () => {
  const { gate, changeTo, read } = notesProject(tickets());
  await gate('--update', '--rounds', '4');
  expect(await gate('--rounds', '4')).toMatchObject({ code: 0, moved: [], warnings: [] });
  expect(read('reports/latest/recording.jsonl')).toMatch(/[\da-f]{8}-[\da-f]{4}-4/);
  const { code, causes } = await changeTo(tickets(', p: 1'));
  expect(code).toBe(1);
  expect(causes[0]?.diff).toEqual(['+ [].p: 1 (a new field, 5 times)']);
  expect(read('reports/baseline.json')).not.toMatch(/[\da-f]{8}-[\da-f]{4}-4|\b20\d\d-/);
});

it('passes in another folder, and keeps no path in the baseline', async () => {
  const verbs = {
    read: { needs: ['--config={{driverDir}}/a'], argv: ['{{driverDir}}/a.md', '{{dir}}/b.md', '{{driverDir}}'] },
  };
  const folder = workspace({
    'a/d.yaml': { name: 'echo', transport: 'cli', command: 'echo', verbs },
    'a/s.yaml': { steps: Array.from({ length: 9 }, () => call('read')) },
    'a/toolmeter.yaml': { scenarios: ['s.yaml'], drivers: ['d.yaml'], rounds: 1 },
  });
  await folder.toolmeter(['gate', '--update', '--config', 'a/toolmeter.yaml']);
  const moved = 'home/runner/work/my notes/my notes';
  cpSync(folder.path('a'), folder.path(moved), { recursive: true });
  const { code, stdout } = await folder.toolmeter(['gate', '--json', '--config', `${moved}/toolmeter.yaml`]);
  expect([code, JSON.parse(stdout).moved]).toEqual([0, []]);
  expect(folder.read('a/reports/baseline.json')).not.toMatch(/toolmeter test|\/tm-/);
});

it("names what is unstable, and holds it constant with the scenario's own pattern", async () => {
  const { gate, write } = notesProject(
    "call: ({ arguments: { path } }) => path ? 'Done.\\nTip: ' + 'try this '.repeat(visits() * 9) : 'ok'",
  );
  const steps = [call('read'), call('read', { path: 'a' })];
  write('read.yaml', { steps });
  const { code, said } = await gate('--update', '--rounds', '2');
  expect([code, said]).toEqual([
    3,
    expect.stringMatching(/unstable.*step 2 .*“- Tip: try this.*“\+ Tip: try.*volatile: \['/),
  ]);
  write('read.yaml', { steps, ...parse(said.slice(said.indexOf('volatile: ['))) });
  expect([(await gate('--update', '--rounds', '2')).code, (await gate()).code]).toEqual([0, 0]);
  write('read.yaml', { steps, volatile: ['.*'] });
  expect(await gate()).toMatchObject({ code: 3, said: expect.stringContaining('volatile pattern 1 was') });
});

describe('with several drivers and scenarios', () => {
  const project = async () => {
    const folder = notesProject(NOTES, {
      'big/notes.yaml': NOTES_DRIVER,
      'big/script.mjs': scriptOf('call: () => words(300)'),
      'other.yaml': { tags: ['other'], steps: [call('read')] },
    });
    folder.configure({
      scenarios: ['read.yaml', 'other.yaml'],
      drivers: ['notes.yaml', 'big/notes.yaml'],
      gate: { scenarios: { read: { budgets: { total: 9000 } } } },
    });
    await folder.gate('--update');
    return folder;
  };

  it('matches two drivers of one name by their files, in any order', async () => {
    const { gate } = await project();
    expect(await gate('--driver', 'big/notes.yaml', '--driver', 'notes.yaml')).toMatchObject({
      code: 0,
      said: '',
      moved: [],
    });
  });

  it.each([
    [['--driver', 'big/notes.yaml'], 2],
    [['--scenario', 'other.yaml'], 2],
    [['--tag', 'other', '--driver', 'notes.yaml'], 1],
  ])('judges only what %j names', async (flags, count) => {
    const { code, said, cells, warnings } = await (await project()).gate(...flags);
    expect([code, said, cells.length, warnings[0]?.code]).toEqual([0, '', count, 'left-out']);
  });

  it('updates only what the flags name', async () => {
    const { gate, behave } = await project();
    behave(`instructions: words(9), call: () => words(150)`);
    await gate('--update', '--scenario', 'other.yaml', '--driver', 'notes.yaml');
    const { findings, cells } = await gate();
    expect(findings.map(({ scenario, driver }) => `${scenario} ${driver}`)).toEqual(['read notes', 'read notes']);
    expect(cells.every(({ before }) => before)).toBe(true);
  });

  it('refuses to update a part when the rest would be lost or no longer fit', async () => {
    const { gate, write, toolmeter } = await project();
    write('read.yaml', { steps: [call('read'), call('read')] });
    expect(await gate('--update', '--driver', 'notes.yaml')).toMatchObject({
      code: 3,
      said: expect.stringContaining('would no longer fit'),
    });
    expect((await toolmeter(['gate', '--driver', 'notes.yaml'])).stdout).toContain('--update and without --driver');
    write('reports/baseline.json', '{"generator": "toolmeter", <<<<<<<');
    expect((await toolmeter(['gate', '--update', '--driver', 'notes.yaml'])).code).toBe(2);
  });
});

it('lists what moved when it passes', async () => {
  const tools = (count: number) => `tools: [tool('read', { description: 'Reads' + ' it'.repeat(${count}) })]`;
  const { changeTo, toolmeter } = notesProject(`${tools(1)}, ${NOTES}`);
  expect((await changeTo(`${tools(3)}, call: () => words(100).slice(0, -5)`)).moved).toMatchObject([
    { step: 0, subject: 'read', tokens: 2 },
    { step: 1, part: 'other', tokens: -1 },
  ]);
  expect((await toolmeter(['gate', 'reports/latest'])).stdout).toMatch(
    /passed\n\nWhat moved\n\n- \+2 tokens: read, notes, up-front text, read/,
  );
});

it("leaves out a line that the driver calls incidental, and not the reply's other growth", async () => {
  const driver = { 'notes.yaml': { ...NOTES_DRIVER, replies: { incidental: '^Log: .*$' } } };
  const { changeTo, behave, gate } = notesProject('call: () => words(5)', driver);
  expect(
    (await changeTo("call: () => words(5) + '\\nLog: 5 new warnings since the last call, in the file console.log'"))
      .code,
  ).toBe(0);
  behave('call: () => words(8)');
  expect((await gate()).code).toBe(1);
});

it("runs a user's own server one trial at a time, since its trials may share a file", async () => {
  const { gate, configure } = notesProject(`async call() {
    fs.mkdirSync(new URL('in-use', here));
    await new Promise((resolve) => setTimeout(resolve, 700));
    fs.rmdirSync(new URL('in-use', here));
    return words(10);
  }`);
  configure({ rounds: 2 });
  expect(await gate('--update')).toMatchObject({ code: 0 });
});

it('cannot compare a steady run with a baseline that was unstable', async () => {
  const { gate, bench, behave } = notesProject('call: () => words(50 * visits())');
  const { results } = await bench(['--rounds', '2']);
  expect(results[0]).toMatchObject({ unstable: true, warningCodes: ['unstable'] });
  behave('call: () => words(50)');
  const result = await gate('--baseline', 'run');
  expect(result).toMatchObject({ code: 3, said: expect.stringContaining('unstable in the baseline') });
});

it('has one meaning of unstable for the report and the gate, and one total for an update', async () => {
  const ids = "['12345678-abcd-4321-face-987654321000 ', 'a1b2c3d4-e5f6-a7b8-c9d0-e1f2a3b4c5d6 '][visits() % 2]";
  const { toolmeter, measure, read } = notesProject(`call: () => ${ids}.repeat(50)`);
  expect(await measure('--rounds', '2')).toMatchObject({ unstable: false, warnings: [] });
  const { code, stdout } = await toolmeter(['gate', 'run', '--update', '--markdown', 'gate.md']);
  expect(code).toBe(0);
  expect(read('gate.md')).toContain(`| ${/with ([\d,]+) tokens/.exec(stdout)?.[1]} | `);
});

it('passes the baseline that it wrote, when the rounds differ within a wide tolerance', async () => {
  const { gate, configure, read, write } = notesProject(
    'instructions: words(100 + 4 * (visits() % 2)), call: () => words(5)',
  );
  configure({ rounds: 2, gate: { tolerance: { percent: 10 } } });
  expect((await gate('--update')).code).toBe(0);
  expect((await gate()).code).toBe(0);
  write('reports/baseline.json', read('reports/baseline.json').replace(/"spreads": \[[^\]]*\]/, '"spread": 24'));
  expect((await gate()).said).toContain('unstable in the baseline');
});
