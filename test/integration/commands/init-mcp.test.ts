import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { NOTES_DRIVER, scriptOf } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

const script = (description: string) =>
  scriptOf(`
  start() { if (!process.env.NOTES_TOKEN) process.exit(1); },
  tools: [tool('read', { description: ${description}, inputSchema: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] } })],
  call: () => (fs.writeFileSync('called', ''), 'milk')`);
const project = () =>
  workspace({ 'server.mjs': readFileSync(NOTES_DRIVER.args[0]!, 'utf8'), 'script.mjs': script('"Reads."') });
const COMMAND = `"${process.execPath}" server.mjs ./script.mjs`;

it('goes from nothing to a gate that catches a change, with no call and no secret', async () => {
  const { toolmeter, read, write, path } = project();
  const env = { NOTES_TOKEN: 't0ken-of-notes' };
  const { stdout } = await toolmeter(['init', '--mcp', `NOTES_TOKEN=t0ken-of-notes ${COMMAND}`]);
  expect(stdout + read('drivers/scripted.yaml')).not.toContain('t0ken');
  expect(parse(read('.github/workflows/toolmeter.yml')).jobs.gate.steps[3]).toMatchObject({
    run: expect.stringContaining('gate --comment --against HEAD^1'),
    env: { NOTES_TOKEN: '${{ secrets.NOTES_TOKEN }}' },
  });
  expect([(await toolmeter(['gate', '--update'], env)).code, (await toolmeter(['gate'], env)).code]).toEqual([0, 0]);
  write('script.mjs', script('words(20)'));
  expect([(await toolmeter(['gate'], env)).code, existsSync(path('called'))]).toEqual([1, false]);

  write('scenarios/basic-use.yaml', read('scenarios/basic-use.yaml').replace('# - call', '- call'));
  expect([(await toolmeter(['bench', '--rounds', '1'], env)).code, existsSync(path('called'))]).toEqual([0, true]);
});

it.each([
  [COMMAND, /did not start[^]*NAME=\$NAME/],
  ['npm run build && node server.js', /one command/],
])('writes nothing for %s', async (command, message) => {
  const { toolmeter, dir } = project();
  expect(await toolmeter(['init', '--mcp', command])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(readdirSync(dir)).toEqual(['script.mjs', 'server.mjs']);
});

it('keeps settings, says where a secret stood, and names a secret that GitHub allows', async () => {
  const { toolmeter, read } = project();
  const flags = '--max-tokens 4096 --token-budget=20000 --api-key k3y-0f-the-n0tes';
  const { stdout } = await toolmeter([
    'init',
    '--mcp',
    `NOTES_TOKEN=t0ken-of-notes GITHUB_PAT=p4t-0f-the-n0tes ${COMMAND} ${flags}`,
  ]);
  expect(read('drivers/scripted.yaml')).toContain('"4096", --token-budget=20000');
  expect(stdout).toMatch(/\(the value of --api-key\).*GH_PAT/);
  expect(read('.github/workflows/toolmeter.yml')).toContain('GITHUB_PAT: ${{ secrets.GH_PAT }}');
});

it("compares with a baseline when the server is not the project's", async () => {
  const { path } = project();
  const { toolmeter, read } = workspace();
  const command = `NOTES_TOKEN=t0ken-of-notes "${process.execPath}" "${path('server.mjs')}" "${path('script.mjs')}"`;
  expect((await toolmeter(['init', '--mcp', command])).stdout).toContain('gate --update');
  expect(read('.github/workflows/toolmeter.yml')).not.toContain('--against');
});
