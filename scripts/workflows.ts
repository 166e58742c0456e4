/**
 * `npm run workflows [KIND...]`: whether the workflow that `init` writes works as written. For each kind of project it
 * runs the workflow's steps on four pull requests, in a shallow clone of the merge commit. Comments go to a mock on
 * loopback. It installs from npm and PyPI, and exits 1 if any pull request gets another verdict than it should.
 */
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { shippedPath } from '../src/system/paths.js';
import { type Project, PROJECTS } from './workflows/projects.js';
import { freshMachine, runWorkflow } from './workflows/runner.js';

const SECRETS = { NOTES_KEY: 'key-0f-the-n0tes-server' };
const LONGER = 'Reads a note. It gives the whole text, with the title, the tags and the day of the last change.';
const GIT = 'git -c user.name=a -c user.email=a@example.com';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'toolmeter-workflows-')));
process.on('exit', () => rmSync(top, { recursive: true, force: true }));
const packed = await execa('npm', ['pack', '--silent', '--pack-destination', top], { cwd: shippedPath() });
const tarball = join(top, packed.stdout.trim());

let comments: { id: number; body?: string; user: { type: string } }[] = [];
const mock = createServer((request, response) => {
  const sent = request.method === 'GET' ? Promise.resolve({}) : (json(request) as Promise<object>);
  void sent.then((body) => {
    if (request.method === 'POST') comments.push({ id: comments.length, user: { type: 'Bot' }, ...body });
    if (request.method === 'PATCH') Object.assign(comments[Number(request.url?.split('/').at(-1))] ?? {}, body);
    response.end(JSON.stringify(comments));
  });
}).listen(0, '127.0.0.1');
await once(mock, 'listening');
const api = `http://127.0.0.1:${(mock.address() as AddressInfo).port}`;

async function tryProject(kind: string, { files, source, setUp }: Project): Promise<void> {
  const scratch = join(top, kind);
  const origin = join(scratch, 'notes');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(origin, name)), { recursive: true });
    writeFileSync(join(origin, name), text);
  }
  const { env } = await freshMachine(scratch);
  const options = { cwd: origin, env: { ...env, ...SECRETS, TARBALL: tarball }, extendEnv: false };
  const shell = async (script: string): Promise<string> => (await execa('bash', ['-ec', script], options)).stdout;
  const merge = `git add -A; ${GIT} commit -qm change; git checkout -q --detach main; ${GIT} merge -q --no-ff change -m merge; git update-ref refs/pull/1/merge HEAD`;
  const check = async (name: string, exitCode: number, text: string, more = {}): Promise<void> => {
    const pull = { origin, api, labels: [], secrets: SECRETS, isFromFork: false, ...more };
    const ran = await runWorkflow(pull, scratch);
    const posted = pull.isFromFork ? comments.length === 0 : comments.length === 1 && comments[0]?.body?.includes(text);
    const isRight = ran.exitCode === exitCode && ran.summary.includes(text) && posted;
    console.log(`${kind}, ${name}: exit ${ran.exitCode}, ${isRight ? 'as it should be' : `WRONG\n${ran.log}`}`);
    if (!isRight) process.exitCode = 1;
  };

  await shell('git init -q -b main');
  const [, repair] = /Run this first: (.*)/.exec(await shell(setUp)) ?? [];
  if (repair) await shell(repair);
  // The base has the project and its lock file. The first pull request adds all that init wrote.
  await shell(`git add -- ${Object.keys(files).join(' ')} $(ls | grep lock || true)`);
  if (repair) await shell('git add .github/*.tar.gz');
  await shell(`${GIT} commit -qm first; git checkout -qb change; ${merge}`);
  comments = [];
  await check('the first pull request', 0, 'gate: passed');

  await shell('git checkout -qB main; git checkout -qB change');
  const path = join(origin, source);
  writeFileSync(path, readFileSync(path, 'utf8').replace('Reads a note.', LONGER));
  await shell(merge);
  comments = [];
  await check('a longer description', 1, 'the day of the last change');
  await check('the same with the label', 0, 'Accepted', { labels: ['tokens-accepted'] });
  comments = [];
  await check('the same from a fork', 3, 'from a fork gets no secrets', { secrets: {}, isFromFork: true });
  rmSync(scratch, { recursive: true, force: true });
}

const kinds = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PROJECTS);
for (const kind of kinds) {
  const project = PROJECTS[kind];
  if (!project) throw new Error(`There is no project "${kind}". Choose from ${Object.keys(PROJECTS).join(', ')}.`);
  await tryProject(kind, project);
}
mock.close();
