import { expect, it } from 'vitest';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

const server = (more: string, indent: number) => `
  tools: [tool('read', { inputSchema: { type: 'object', ${more} } })],
  call: () => JSON.stringify({ notes: words(30).split('\\n') }, null, ${indent})`;
const WASTEFUL = server('$defs: { unused: { description: words(20) } }', 2);

it('predicts the tokens and the forecast that a run has after the lossless changes', async () => {
  const folder = notesProject(WASTEFUL);
  const before = await folder.measure();
  const { findings, drivers } = JSON.parse((await folder.toolmeter(['explain', 'run', '--json'])).stdout);
  expect(folder.read('run/report.md')).toContain('Remove the \\$defs');
  folder.behave(server('', 0));
  const after = await folder.measure();
  expect(findings.map(({ kind }) => kind)).toEqual(['unused-defs', 'json-whitespace']);
  expect(drivers).toMatchObject([
    { tokens: before.tokens.total, losslessTokens: before.tokens.total - after.tokens.total },
  ]);
  expect(findings[0].bills[0].usd + findings[1].bills[0].usd).toBeCloseTo(
    before.bills[0]!.forecast!.usd - after.bills[0]!.forecast!.usd,
    8,
  );
});

it('ranks findings by dollars, in rows that add up to the total', async () => {
  const folder = notesProject(WASTEFUL);
  await folder.measure();
  const { findings, drivers } = JSON.parse((await folder.toolmeter(['explain', 'run', '--json'])).stdout);
  const [first, second] = findings.map(({ bills }) => bills[0].usd);
  expect(first).toBeGreaterThan(second);
  expect(drivers[0].savedBills[0].usd).toBeCloseTo(first + second, 8);
  const rows = [...folder.read('run/report.md').matchAll(/^\| (?:\d\\\.|In all).*?\\\$([\d.]+)/gm)].map(([, usd]) =>
    Number(usd),
  );
  expect(rows).toHaveLength(3);
  expect(rows[0] + rows[1]).toBeCloseTo(rows[2], 8);
});

it("explains a server's command and a client's config alike", async () => {
  const folder = notesProject(WASTEFUL);
  const args = [NOTES_DRIVER.args[0]!, folder.path('script.mjs')];
  folder.write(
    '.mcp.json',
    JSON.stringify({
      mcpServers: { 'scripted-server': { command: process.execPath, args }, broken: { command: 'nothing-here' } },
    }),
  );
  const [command, config] = [
    await folder.toolmeter(['explain', '--json', '--', process.execPath, ...args]),
    await folder.toolmeter(['explain', '.mcp.json', '--json']),
  ];
  const found = ({ code, stdout }) => [
    code,
    JSON.parse(stdout).findings.map(({ kind, tokens, bills }) => [kind, tokens, bills[0].loaded]),
  ];
  expect(found(command)).toEqual([0, [['unused-defs', expect.any(Number), true]]]);
  expect(found(config)).toEqual([1, found(command)[1]]);
});

it('explains no run that failed, and names what it cannot take', async () => {
  const folder = notesProject('call() { throw new Error("down"); }');
  const said = async (...argv: string[]) => Object.values(await folder.toolmeter(['explain', ...argv])).join(' ');
  await folder.measure();
  expect([
    await said('run'),
    await said(),
    await said('run', '--driver', 'note'),
    await said('node', 'server.js'),
  ]).toEqual([
    expect.stringMatching(/^1 [^]*did not pass/),
    expect.stringMatching(/^2 .*no run in reports\/latest/),
    expect.stringMatching(/^2 .*Did you mean "notes"/),
    expect.stringMatching(/^2 .*put -- before/),
  ]);
});

it('prints rows that add up for a server with many tools', async () => {
  const { toolmeter, path } = notesProject(
    "tools: Array.from({ length: 120 }, (_, n) => tool('t' + n, { description: words(n < 3 ? 40 : 2) }))",
  );
  const { stdout } = await toolmeter(['explain', '--', process.execPath, NOTES_DRIVER.args[0]!, path('script.mjs')]);
  const at = (depth: number) =>
    [...stdout.matchAll(new RegExp(`^\u00a0{${3 * depth}}\\w.*? {2}([\\d,]+) +[\\d.]+%$`, 'gm'))].map(([, tokens]) =>
      Number(tokens!.replace(',', '')),
    );
  expect([at(1).length, at(1).reduce((all, tokens) => all + tokens)]).toEqual([4, at(0)[0]]);
  expect(stdout).toContain('scripted uses');
});
