/** What the gate leaves in files and streams, whatever goes wrong. */
import { closeSync, existsSync, lstatSync, openSync, symlinkSync } from 'node:fs';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { serve } from '../../../src/capture/sites/server.js';
import { shippedPath } from '../../../src/system/paths.js';
import { call } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

const NOTES = 'call: () => words(100)';
const OUTPUTS = ['--markdown', 'm.md', '--junit', 'j.xml', '--benchmark-json', 'b.json'];

it.each([
  ['a damaged baseline', 'reports/baseline.json', [], /gate: error[^]*errors="1"[^]*\[\]/],
  ['a broken config', 'toolmeter.yaml', [], /gate: error[^]*errors="1"[^]*\[\]/],
  ['a mistyped flag', 'other', ['--rounds', 'x'], /^$/],
])('no earlier verdict survives %s', async (_, file, flags, left) => {
  const { toolmeter, write, read } = notesProject(NOTES);
  await toolmeter(['gate', '--update', ...OUTPUTS]);
  write(file, '<<<<<<< HEAD');
  expect((await toolmeter(['gate', ...flags, ...OUTPUTS])).code).toBe(2);
  expect(['m.md', 'j.xml', 'b.json'].map(read).join('')).toMatch(left);
});

it('takes back a verdict when a later write fails, and leaves a file of some other kind alone', async () => {
  const { toolmeter, read, dir } = notesProject(NOTES, { 'mine.xml': 'mine' });
  expect((await toolmeter(['gate', '--markdown', 'm.md', '--junit', 'mine.xml'])).code).toBe(2);
  expect(read('mine.xml')).toBe('mine');
  const { code } = await toolmeter(['gate', '--update', '--markdown', 'm.md'], { GITHUB_STEP_SUMMARY: dir });
  expect([code, read('m.md')]).toEqual([2, expect.stringMatching(/gate: error[^]*Cannot write/)]);
});

it('writes through a symbolic link, and not onto the baseline by way of one', async () => {
  const { toolmeter, path, read } = notesProject(NOTES, { 'reports/latest/.keep': '' });
  const links = {
    'reports/baseline.json': '../shared/b.json',
    'reports/latest/recording.jsonl': '../../r.jsonl',
    'm.md': 'shared/b.json',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path(name));
  for (const _ of [1, 2]) expect((await toolmeter(['gate', '--update'])).code).toBe(0);
  expect((await toolmeter(['gate', '--markdown', 'm.md'])).code).toBe(2);
  expect(Object.keys(links).map((name) => lstatSync(path(name)).isSymbolicLink())).toEqual([true, true, true]);
  expect([read('shared/b.json'), read('r.jsonl')]).toEqual([
    expect.stringContaining('"cells"'),
    expect.stringContaining('"end"'),
  ]);
});

it.skipIf(!existsSync('/dev/full'))('exits 2 when its result cannot be written', async () => {
  const full = openSync('/dev/full', 'w');
  const argv = [shippedPath('dist/cli/bin.js'), 'count', shippedPath('LICENSE')];
  const { exitCode, stderr } = await execa(process.execPath, argv, { stdout: full as 1, reject: false });
  closeSync(full);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('ENOSPC')]);
});

it('exits 2 when a file takes only a part of its result', async () => {
  const line = 'ulimit -f 1; "$0" "$1" list > out.txt';
  const args = ['-c', line, process.execPath, shippedPath('dist/cli/bin.js')];
  expect(await execa('sh', args, { cwd: workspace().dir, reject: false })).toMatchObject({ exitCode: 2 });
});

it("does not let a tool's text become a command to the CI runner", async () => {
  const { toolmeter, write, path, read } = notesProject(
    "tools: [tool('::error::a')], call: () => ({ isError: true, content: [{ type: 'text', text: '##[error]b' }] })",
  );
  write(
    '.mcp.json',
    JSON.stringify({
      mcpServers: { n: { command: process.execPath, args: [NOTES_DRIVER.args[0], path('script.mjs')] } },
    }),
  );
  const lines = [
    'bench',
    'gate --update --markdown m.md --junit j.xml',
    'gate --update --json',
    'inspect .mcp.json',
    'report ##[error]c',
  ];
  const ran = [];
  for (const line of lines) ran.push(await toolmeter(line.split(' ')));
  for (const text of [...ran.map(({ stdout, stderr }) => stdout + stderr), read('m.md'), read('j.xml')]) {
    expect(text).toContain('error');
    expect(text).not.toMatch(/^\s*::|##\[/m);
  }
  expect(JSON.parse(ran[2]!.stdout).findings[0].message).toContain('##[error]b');
});

const SLOW = String.raw`^(\w+\s?)+id=(\w+)`;
it.each([
  ['keep', { steps: [call('read', {}, { keep: { id: SLOW } })] }, {}, 1],
  ['replies.error', {}, { replies: { error: SLOW } }, 1],
  ['parts', {}, { parts: [{ part: 'console', starts: SLOW }] }, 2],
  ['page.node', {}, { parts: [{ part: 'snapshot' }], page: { node: [SLOW] } }, 1],
  ['volatile', { volatile: [SLOW] }, {}, 2],
])('a pattern in %s cannot hang the run', async (_, scenario, driver, least) => {
  const { toolmeter } = notesProject(
    "call: () => 'The note could not be created because the notebook is full right now.'",
    {
      'read.yaml': { steps: [call('read')], ...scenario },
      'notes.yaml': { ...NOTES_DRIVER, ...driver },
    },
  );
  const { code, stdout, stderr } = await toolmeter(['gate', '--update']);
  expect(stdout + stderr).toContain(`The pattern /${SLOW}/ did not finish`);
  expect([least, 2]).toContain(code);
});

it('keeps a secret out of every file when a verb passes it as a number', async () => {
  const { toolmeter, read } = notesProject(
    'call: ({ arguments: { pin } }) => ({ content: [], structuredContent: { pin } })',
    {
      'notes.yaml': { ...NOTES_DRIVER, verbs: { read: { tool: 'read', args: { pin: '{{pin|number}}' } } } },
      'read.yaml': { steps: [call('read', { pin: '${PIN}' })] },
    },
  );
  expect((await toolmeter(['gate', '--update'], { PIN: '0048151623' })).code).toBe(0);
  for (const name of ['baseline.json', 'latest/recording.jsonl', 'latest/report.html'])
    expect(read(`reports/${name}`)).not.toContain('48151623');
});

it('names the damaged file in the cache', async () => {
  const { dir, path } = notesProject(NOTES, {
    'notes.yaml': { ...NOTES_DRIVER, package: { name: 'notes', version: '1.0.0' } },
    'cache/packages/notes/1.0.0/node_modules/notes/package.json': '',
  });
  const options = { cwd: dir, env: { TOOLMETER_CACHE: path('cache') }, reject: false };
  const { exitCode, stderr } = await execa(process.execPath, [shippedPath('dist/cli/bin.js'), 'bench'], options);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/^\/.*notes\/package.json is missing or damaged[^\n]*$/),
  ]);
});

it.each([500, 503, 410])('refuses --url for a page that answers %i', async (status) => {
  const site = await serve(() => ({ status }));
  const { code, stderr } = await workspace().toolmeter(['bench', '--url', site.base]);
  await site.stop();
  expect([code, stderr]).toEqual([2, expect.stringContaining(`answers ${status}`)]);
});

it('masks a secret that a message cuts off, in the built command too', async () => {
  const { dir } = notesProject(`call: () => (console.log('a'.repeat(95), process.env.KEY), 'ok')`, {
    'notes.yaml': { ...NOTES_DRIVER, env: { KEY: '${KEY}' } },
  });
  const options = { cwd: dir, env: { KEY: 'ghp_Zq81kLmN0pQr77xyAAbbCCddEEffGGhh1234', GITHUB_STEP_SUMMARY: '' } };
  const { stdout } = await execa(process.execPath, [shippedPath('dist/cli/bin.js'), 'gate', '--update'], options);
  expect(stdout).toContain('a ${KEY}…');
});

it('keeps no spelling of a path in the baseline', async () => {
  const { gate, read } = notesProject('call: ({ arguments: { path } }) => decodeURIComponent(path)', {
    'read.yaml': {
      steps: ['-I%2Fhome%2Fann%2Fx', 'sqlite:%2F%2F%2F%2Fhome%2Fann%2Fdb'].map((path) => call('read', { path })),
    },
  });
  await gate('--update');
  expect(JSON.stringify(JSON.parse(read('reports/baseline.json')).cells)).not.toContain('ann');
});

it('refuses to write two outputs to one file', async () => {
  const { code, stderr } = await notesProject(NOTES).toolmeter(['gate', '--update', '--markdown', 'x', '--junit', 'x']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/Two flags would write .*x\./)]);
});
