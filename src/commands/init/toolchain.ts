/** How a clean machine installs and builds the project that `init` finds. */
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Agent, type Command, detect, LOCKS, resolveCommand } from 'package-manager-detector';
import { textIn, valueAt } from '../../base/json.js';
import { shellWord } from '../../base/shell-words.js';
import { isIgnored } from '../../system/checkout.js';
import { findUpwards, isUnder } from '../../system/paths.js';
import { packageJsonIn, pyprojectIn } from '../../spec/project.js';
import { readStart } from '../../system/text-files.js';

const LOCK_START_BYTES = 512;
/** The newest pnpm that reads each version of its lock file. */
const PNPM_FOR_LOCK: Record<string, string> = { 5: '7', 6: '8' };
const PNPM = '10';
const BUILD_SCRIPTS = ['build', 'compile', 'bundle'];

export type WorkflowStep = { uses?: string; run?: string } & Record<string, unknown>;

export interface Toolchain {
  /** Steps that give the machine a language or a package manager. */
  setUp: WorkflowStep[];
  /** Commands that install and build the project in its folder. */
  build: string[];
  /** A folder of the project that must be on the PATH. */
  programs?: string;
  /** The project's own command line for something, such as adding a package. */
  command?: (what: Command, ...args: string[]) => string;
}

function within(root: string, file: string | undefined): string | undefined {
  return file && isUnder(file, root) ? file : undefined;
}

function installerOf(agent: Agent, version: string | undefined, lockStart: string): string | undefined {
  if (agent === 'npm') return undefined;
  // Later releases of Yarn are not on npm.
  if (agent === 'yarn@berry') return 'corepack enable';
  const [name = ''] = agent.split('@');
  const ofLock = PNPM_FOR_LOCK[/^lockfileVersion: '?(\d+)/m.exec(lockStart)?.[1] ?? ''] ?? PNPM;
  return `npm install --global ${name}@${/^[\d.]+$/.test(version ?? '') ? version : name === 'pnpm' ? ofLock : '1'}`;
}

async function nodeToolchain(cwd: string, root: string): Promise<Toolchain | undefined> {
  const manifest = within(root, findUpwards(cwd, 'package.json'));
  if (!manifest) return undefined;
  const found = await detect({ cwd, stopDir: root });
  const locks = Object.keys(LOCKS).filter((name) => LOCKS[name] === found?.name && /lock|shrinkwrap/.test(name));
  const [lock] = locks.flatMap((name) => within(root, findUpwards(cwd, name)) ?? []);
  const lockStart = lock ? readStart(lock, LOCK_START_BYTES) : '';
  const agent = lockStart.includes('__metadata:') ? 'yarn@berry' : (found?.agent ?? 'npm');
  const command = (what: Command, ...args: string[]): string => {
    const { command: program = '', args: words = [] } = resolveCommand(agent, what, args) ?? {};
    return [program, ...words.map((word) => (word === 'i' ? 'install' : shellWord(word)))].join(' ');
  };
  // In a workspace, the top's script also builds the packages that this one needs.
  const [build] = [dirname(lock ?? manifest), dirname(manifest)].flatMap((dir) => {
    const script = BUILD_SCRIPTS.find((name) => textIn(valueAt(packageJsonIn(dir), ['scripts', name])));
    if (!script) return [];
    return dir === cwd ? command('run', script) : `(cd ${shellWord(relative(cwd, dir))} && ${command('run', script)})`;
  });
  const installer = installerOf(agent, found?.version, lockStart);
  return {
    setUp: installer ? [{ run: installer }] : [],
    build: [command(lock && !isIgnored(lock) ? 'frozen' : 'install'), ...(build ? [build] : [])],
    command,
  };
}

function pythonToolchain(cwd: string, root: string): Toolchain | undefined {
  const has = (name: string): boolean => existsSync(join(cwd, name));
  const pyproject = pyprojectIn(cwd);
  const isPackage = has('setup.py') || !!pyproject.project || !!pyproject['build-system'];
  if (!isPackage && !has('requirements.txt') && !has('poetry.lock')) return undefined;
  const versionFile = within(root, findUpwards(cwd, '.python-version'));
  const version =
    versionFile && !isIgnored(versionFile)
      ? { 'python-version-file': relative(root, versionFile) }
      : { 'python-version': '3.x' };
  const python = { uses: 'actions/setup-python@v6', with: version };
  const through = (tool: string, build: string, environment = join(cwd, '.venv')): Toolchain => ({
    setUp: [python, { run: `python -m pip install ${tool}` }],
    build: [build],
    programs: relative(cwd, join(environment, 'bin')),
  });
  const uvLock = within(root, findUpwards(cwd, 'uv.lock'));
  if (uvLock) return through('uv', isIgnored(uvLock) ? 'uv sync' : 'uv sync --frozen', join(dirname(uvLock), '.venv'));
  if (has('poetry.lock')) return through('poetry', 'POETRY_VIRTUALENVS_IN_PROJECT=true poetry install');
  const folder = ['.venv', 'venv', 'env'].find((name) => has(`${name}/pyvenv.cfg`)) ?? '.venv';
  const wanted = [has('requirements.txt') && '-r requirements.txt', isPackage && '-e .'].filter(Boolean).join(' ');
  return {
    setUp: [python],
    build: [`python3 -m venv ${folder}`, `${folder}/bin/python -m pip install ${wanted}`],
    programs: `${folder}/bin`,
  };
}

/** A project may have both languages, or neither. `root` is the top of its repository. */
export async function toolchainOf(cwd: string, root: string): Promise<Toolchain> {
  const node = await nodeToolchain(cwd, root);
  const python = pythonToolchain(cwd, root);
  return {
    ...node,
    ...python,
    setUp: [...(node?.setUp ?? []), ...(python?.setUp ?? [])],
    build: [...(node?.build ?? []), ...(python?.build ?? [])],
  };
}
