import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { supplyFor } from '../../../src/commands/init/supply.js';
import { toolchainOf } from '../../../src/commands/init/toolchain.js';
import { workflowPath, workflowText } from '../../../src/commands/init/workflow.js';
import { findProgram } from '../../../src/system/programs.js';
import { workspace } from '../../support/workspace.js';

const manifest = (more = {}) => JSON.stringify({ scripts: { build: 'tsc' }, ...more });

async function planFor(files: Record<string, string>, folder = '') {
  const { dir: root, path } = workspace(files);
  const cwd = path(folder);
  const toolchain = await toolchainOf(cwd, root);
  const plan = {
    root,
    cwd,
    toolchain,
    supply: supplyFor(root, toolchain, { cwd, env: process.env }),
    variables: [],
  };
  const job = parse(workflowText(plan)).jobs.gate;
  return { ...plan, job, commands: job.steps.flatMap(({ run }) => run ?? []) };
}

it.each([
  ['npm', { 'package.json': manifest(), 'package-lock.json': '{}' }, ['npm ci', 'npm run build']],
  ['npm with no lock file or build', { 'package.json': '{}' }, ['npm install']],
  [
    'another name for the build',
    { 'package.json': manifest({ scripts: { compile: 'tsc' } }) },
    ['npm install', 'npm run compile'],
  ],
  [
    'pnpm',
    { 'package.json': manifest({ packageManager: 'pnpm@9.15.0+sha512.abc' }), 'pnpm-lock.yaml': '' },
    ['npm install --global pnpm@9.15.0', 'pnpm install --frozen-lockfile', 'pnpm run build'],
  ],
  [
    'pnpm with an old lock file',
    { 'package.json': '{}', 'pnpm-lock.yaml': "lockfileVersion: '6.0'" },
    ['npm install --global pnpm@8', 'pnpm install --frozen-lockfile'],
  ],
  [
    'Yarn 1',
    { 'package.json': manifest(), 'yarn.lock': '' },
    ['npm install --global yarn@1', 'yarn install --frozen-lockfile', 'yarn run build'],
  ],
  ['Yarn 4', { 'package.json': '{}', 'yarn.lock': '__metadata:' }, ['corepack enable', 'yarn install --immutable']],
  ['Bun', { 'package.json': '{}', 'bun.lock': '' }, ['npm install --global bun@1', 'bun install --frozen-lockfile']],
  [
    'pip',
    { 'pyproject.toml': '[project]', 'requirements.txt': '' },
    [
      'python3 -m venv .venv',
      '.venv/bin/python -m pip install -r requirements.txt -e .',
      'realpath .venv/bin >> "$GITHUB_PATH"',
    ],
  ],
  [
    'uv',
    { 'pyproject.toml': '[project]', 'uv.lock': '' },
    ['python -m pip install uv', 'uv sync --frozen', 'realpath .venv/bin >> "$GITHUB_PATH"'],
  ],
])('installs and builds with %s', async (_, files, commands) => {
  // The last two get toolmeter and run it.
  expect((await planFor(files)).commands.slice(0, -2)).toEqual(commands);
});

it('gives a Python project a Python, and lets setup-node look for no cache', async () => {
  const { job } = await planFor({ 'requirements.txt': '', '.python-version': '3.12' });
  expect(job.steps.slice(1, 3)).toMatchObject([
    { with: { 'package-manager-cache': false } },
    { uses: 'actions/setup-python@v6', with: { 'python-version-file': '.python-version' } },
  ]);
});

it('runs in the folder of a package in a workspace, from a file at the top', async () => {
  const files = { 'package.json': manifest(), 'package-lock.json': '{}', 'apps/notes/package.json': manifest() };
  const plan = await planFor(files, 'apps/notes');
  expect(workflowPath(plan)).toBe(`${plan.root}/.github/workflows/toolmeter-apps-notes.yml`);
  expect(plan.job.defaults).toEqual({ run: { 'working-directory': 'apps/notes' } });
  expect(plan.commands).toContain('(cd ../.. && npm run build)');
});

describe('toolmeter itself', () => {
  const supplyOf = async (toolmeter?: string) =>
    (await planFor({ 'package.json': JSON.stringify({ devDependencies: { toolmeter } }), 'tm.tgz': '' })).supply;

  it.each(['file:tm.tgz', 'git+https://example.com/toolmeter.git'])("is the project's own, from %s", async (spec) => {
    expect(await supplyOf(spec)).toEqual({ steps: [], command: 'npx --no -- toolmeter' });
  });

  it.each(['file:../tm.tgz', 'file:gone.tgz', 'git+file:///src/toolmeter'])('is not taken from %s', async (spec) => {
    expect((await supplyOf(spec)).advice).toMatch(/npm install -D toolmeter@file:\.\/\.github\/toolmeter-.*\.tar\.gz$/);
  });

  it('is a committed copy in a project that does not depend on it', async () => {
    const { steps, tarball } = await supplyOf();
    expect(steps[0]!.run).toContain(tarball!.slice(tarball!.indexOf('/.github')));
  });
});

it.skipIf(!findProgram('git', process.env))('does not rely on a file that git ignores', async () => {
  const ignored = { 'package-lock.json': '{}', 'uv.lock': '', '.python-version': '3.11' };
  const files = { ...ignored, 'package.json': '{}', 'pyproject.toml': '[project]' };
  const { dir } = workspace({ ...files, '.gitignore': Object.keys(ignored).join('\n') });
  await execa('git', ['init'], { cwd: dir });
  const { build, setUp } = await toolchainOf(dir, dir);
  expect(build).toEqual(['npm install', 'uv sync']);
  expect(setUp[0].with).toEqual({ 'python-version': '3.x' });
});
