/** Another commit of a repository, in a folder of its own. Nothing is written to the working tree. */
import { cpSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa, execaSync } from 'execa';
import { UserError } from '../base/errors.js';
import { excerpt } from '../base/text.js';
import type { Context } from './context.js';
import { isBaseOfMerge } from './github.js';

/** In a git hook, these name the user's own repository and index, whatever folder a command runs in. */
export function withoutRepository(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const named = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !named.test(name)));
}

async function git(args: string[], cwd: string, { env, signal }: Context, failure: string): Promise<string> {
  const options = {
    cwd,
    env: withoutRepository(env),
    extendEnv: false,
    cancelSignal: signal,
    stdin: 'ignore',
    reject: false,
  } as const;
  const { failed, stdout, stderr, code } = await execa('git', args, options);
  if (!failed) return stdout;
  if (code === 'ENOENT') throw new UserError('--against needs git, which is not on the PATH.');
  throw new UserError(`${failure}${stderr && ` git said: ${excerpt(stderr, 400)}`}`);
}

/** A file that git ignores is in no checkout. Outside a repository, nothing is ignored. */
export function isIgnored(file: string): boolean {
  const options = { cwd: dirname(file), env: withoutRepository(process.env), extendEnv: false, reject: false };
  return execaSync('git', ['check-ignore', '--quiet', file], options).exitCode === 0;
}

/** The files and whole folders under `root` that git ignores. Without git or a repository, there are none. */
export async function ignoredPaths(root: string, context: Context): Promise<string[]> {
  const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
  const list = await git(args, root, context, '').catch(() => '');
  return list
    .split('\0')
    .filter(Boolean)
    .map((path) => resolve(root, path));
}

export interface Commit {
  /** The top of the working tree. */
  root: string;
  id: string;
}

/** A commit that a shallow clone lacks is fetched, since that is how CI checks a project out. */
export async function findCommit(ref: string, context: Context): Promise<Commit> {
  const root = await git(['rev-parse', '--show-toplevel'], context.cwd, context, '--against needs a git repository.');
  const ask = (...args: string[]): Promise<string | undefined> => git(args, root, context, '').catch(() => undefined);
  const idOf = (name: string): Promise<string | undefined> =>
    ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
  const head = (await idOf('HEAD')) ?? '';
  // A shallow clone hides a commit's parents from all but its own text.
  const [first, second] =
    (await ask('cat-file', 'commit', 'HEAD'))?.split('\n\n')[0]?.match(/(?<=^parent )\w+/gm) ?? [];
  // The branch may have moved on since GitHub merged, and what others added to it is not this change.
  const isParent = /^(HEAD|@)(\^1?|~1?)$/.test(ref) || (second && isBaseOfMerge(ref, head, context.env));
  const wanted = isParent && first ? first : ref;
  const fetched = async (): Promise<string | undefined> => {
    if ((await ask('rev-parse', '--is-shallow-repository')) !== 'true') return undefined;
    const [, steps] = /^HEAD~(\d+)$/.exec(wanted) ?? [];
    const [depth, name] = steps ? [Number(steps) + 1, head] : [1, wanted.replace(/^origin\//, '')];
    const said = await ask('fetch', '--quiet', '--no-tags', `--depth=${depth}`, '--end-of-options', 'origin', name);
    return said === undefined ? undefined : idOf(steps ? wanted : 'FETCH_HEAD');
  };
  const id = (await idOf(wanted)) ?? (await idOf(`origin/${wanted}`)) ?? (await fetched());
  context.signal.throwIfAborted();
  if (!id) throw new UserError(`There is no commit "${ref}" here. If it is on a remote, get it first with git fetch.`);
  return { root: realpathSync(root), id };
}

/** The files in which the working tree differs from a commit, from its top. Those that git ignores are left out. */
export async function changedFiles({ root, id }: Commit, context: Context): Promise<string[]> {
  const lists = [
    ['--no-optional-locks', 'diff', '--name-only', '--no-renames', '-z', id, '--'],
    ['ls-files', '--others', '--exclude-standard', '-z'],
  ].map((args) => git(args, root, context, 'The changes in the working tree could not be listed.'));
  return (await Promise.all(lists)).flatMap((list) => list.split('\0').filter(Boolean));
}

/** A worktree would be registered in the repository, and a clone of a shallow one would lack the commit. */
export async function checkOut({ root, id }: Commit, dir: string, context: Context): Promise<void> {
  mkdirSync(dir, { recursive: true });
  const steps = [
    ['init', '--quiet'],
    ['-c', 'protocol.version=2', 'fetch', '--quiet', '--depth=1', '--no-tags', root, id],
    ['-c', 'core.hooksPath=/dev/null', 'checkout', '--quiet', '--detach', id],
  ];
  for (const args of steps) await git(args, dir, context, `The commit ${id.slice(0, 7)} could not be checked out.`);
}

/** As a fresh clone would be if all were committed. */
export async function copyWorkingTree(root: string, dir: string, context: Context): Promise<void> {
  const head = { root, id: await git(['rev-parse', 'HEAD'], root, context, 'The repository has no commit yet.') };
  await checkOut(head, dir, context);
  const changed = await changedFiles(head, context);
  for (const file of changed) rmSync(join(dir, file), { recursive: true, force: true });
  for (const file of changed.filter((each) => lstatSync(join(root, each), { throwIfNoEntry: false })))
    cpSync(join(root, file), join(dir, file), { recursive: true, verbatimSymlinks: true });
}
