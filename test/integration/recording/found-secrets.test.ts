/** Secrets that nobody declared. test/unit/secrets-law.test.ts has the law itself. */
import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { fakeDriver, html } from '../../support/fakes.js';
import { notesProject } from '../../support/notes-project.js';
import { ownSite } from '../../support/pages.js';
import { imported, session } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

const textsIn = ({ path, read }, dir: string) =>
  readdirSync(path(dir))
    .map((name) => read(`${dir}/${name}`))
    .join('\n');

it('a secret that is masked raises no alarm by its chance cost, and fails when it is longer', async () => {
  const rows = (half: string) =>
    `instructions: 'token: ${half}9d', call: () => Array.from({ length: 30 }, (_, n) => 'token: ' + (n + 10) + '${half}').join('\\n')`;
  const { changeTo, gate, behave, read } = notesProject(rows('123456abcdef987654face321'));
  const { code, cells } = await changeTo(rows('a1b2c3d4e5f6a7b8c9d0e1f2a'));
  expect(read('reports/latest/recording.jsonl')).not.toContain('a1b2c3');
  expect(code).toBe(0);
  expect(cells[0]!.noise).toBe(cells[0]!.after! - cells[0]!.before!);
  expect(cells[0]!.noise).toBeGreaterThan(200);
  behave(rows('123456abcdef987654face321123456abcdef'));
  expect((await gate()).code).toBe(1);
});

it('a recording and a baseline of an earlier release are masked when they are read, and still compare', async () => {
  const steps = (name: string) => ({ steps: [{ call: { tool: 'read', args: { [name]: 'Zq7madeup' } } }] });
  const project = notesProject("call: () => 'passport: Xk4madeup'", { 'read.yaml': steps('passport') });
  await project.gate('--update');
  // No release masks a passport, and both words are one token.
  for (const name of ['reports/baseline.json', 'reports/latest/recording.jsonl'])
    project.write(name, project.read(name).replaceAll('passport', 'password'));
  await project.toolmeter(['report', 'reports/latest', '--out', 'again']);
  expect(textsIn(project, 'again')).toContain('{PASSWORD}');
  expect(textsIn(project, 'again')).not.toContain('madeup');

  project.write('read.yaml', steps('password'));
  expect((await project.gate('reports/latest')).verdict).toBe('pass');
  project.behave('call: () => words(50)');
  const grown = await project.gate();
  expect(grown.verdict).toBe('regression');
  expect(JSON.stringify(grown)).not.toContain('madeup');
});

it("bench --url keeps an address's secret out of the run, and out of an error", async () => {
  const { url } = await ownSite({ '/a': html('<h1>Hi</h1>'), '/gone': (response) => response.writeHead(500).end() });
  const user = workspace({ 'd.yaml': fakeDriver() });
  const { code } = await user.bench(['--url', `${url}a?access_token=Madeup7Zx9Kd2`, '--driver', 'd.yaml']);
  expect(code).toBe(0);
  expect(textsIn(user, 'run')).not.toContain('Madeup');
  const { stderr } = await user.toolmeter(['bench', '--url', `${url}gone?token=Madeup7Zx9Kd2`, '--driver', 'd.yaml']);
  expect(stderr).toContain('/gone?token=${TOKEN} answers 500');
});

it('an import masks a plain word that was typed into a password field, with or without a draft', async () => {
  const log = session([
    ['Bash', { command: 'playwright-cli snapshot' }, '### Snapshot\n```yaml\n- textbox "Password" [ref=e5]\n```'],
    ['Bash', { command: 'playwright-cli fill e5 sunshine' }, 'Done'],
  ]);
  expect(textsIn(await imported({ 'log.jsonl': log }), 'run')).not.toContain('sunshine');
  const { read } = await imported({ 'log.jsonl': log }, '--scenario', 'draft.yaml');
  expect(parse(read('draft.yaml')).steps).toEqual([
    { fill: { role: 'textbox', name: 'Password', value: '${PASSWORD}' } },
  ]);
});

it('an import masks what is typed after a click on a password field', async () => {
  const log = session([
    ['Bash', { command: 'playwright-cli snapshot' }, '### Snapshot\n```yaml\n- textbox "Password" [ref=e5]\n```'],
    ['Bash', { command: 'playwright-cli click e5' }, 'Done'],
    ['Bash', { command: 'playwright-cli type sunshine' }, 'Done'],
  ]);
  const folder = await imported({ 'log.jsonl': log }, '--scenario', 'run/draft.yaml');
  expect(textsIn(folder, 'run') + folder.stdout).not.toContain('sunshine');
});
