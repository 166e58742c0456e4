/** A temporary copy of the project, and the way from a path of the working tree to the same one there. */
import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { execa } from 'execa';
import { withoutRepository } from '../../system/checkout.js';
import { copyWithoutLinks } from '../../system/folders.js';
import { isUnder, shippedPath } from '../../system/paths.js';
import { Sandbox } from '../../system/sandbox.js';
import { OutputTail } from '../../system/servers.js';
import type { CommandContext } from '../context.js';

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

export class Checkout {
  readonly dir: string;
  /** With another prefix it would be taken for a trial's folder, and the project's name for a part of a path. */
  readonly sandbox = new Sandbox(undefined, 'tm-commit');
  private readonly copies: string[] = [];
  private readonly changedAt = new Map<string, number>();

  /** `root` is the top of the working tree. A checkout that `isPrepared` installs its own programs. */
  constructor(
    readonly root: string,
    readonly isPrepared: boolean,
    private readonly outside: CommandContext,
  ) {
    // A server may print the name of its folder.
    this.dir = join(this.sandbox.workDir, basename(root));
  }

  /** toolmeter's own files are often inside the project, and are the same for both runs. */
  holds(path: string): boolean {
    return isUnder(path, this.root) && !(isUnder(path, shippedPath()) && shippedPath().length > this.root.length);
  }

  pathOf(given: string): string {
    const path = existsSync(given) ? realpathSync(given) : given;
    return this.holds(path) ? this.dir + path.slice(this.root.length) : given;
  }

  /** Copies a file of the working tree, and returns the copy's path. */
  bring(path: string, isReplaced = false): string {
    const copy = this.pathOf(path);
    if (copy === path || (existsSync(copy) && !isReplaced)) return copy;
    copyWithoutLinks(path, copy);
    this.copies.push(copy);
    return copy;
  }

  /** Whether the checkout's version of a path was copied from the working tree. */
  isBrought(path: string): boolean {
    return this.copies.some((copy) => isUnder(this.pathOf(path), copy));
  }

  /** Notes the files as they are before `gate.prepare`. */
  noteFiles(): void {
    for (const path of filesIn(this.dir)) this.changedAt.set(path, lstatSync(path).ctimeMs);
  }

  /** Whether `gate.prepare` wrote anything in a folder. */
  isBuilt(folder: string): boolean {
    const isWritten = (path: string): boolean => this.changedAt.get(path) !== lstatSync(path).ctimeMs;
    return this.isPrepared && filesIn(folder).some((path) => isWritten(path) && !this.isBrought(path));
  }

  /** The command's context, as if it had been started in the checkout. */
  get context(): CommandContext {
    const { env, cwd } = this.outside;
    // npx and a virtual environment put the working tree's programs on the PATH, and those are what is being compared.
    const PATH = env.PATH?.split(delimiter).flatMap((each) => {
      const isReplaced = this.isPrepared || basename(each) === '.bin';
      return [...new Set([this.pathOf(each), ...(isReplaced ? [] : [each])])];
    });
    const made = this.isPrepared ? [join(this.pathOf(cwd), '.venv', 'bin')] : [];
    const own = {
      PATH: [...made, ...(PATH ?? [])].join(delimiter),
      VIRTUAL_ENV: env.VIRTUAL_ENV && this.pathOf(env.VIRTUAL_ENV),
      npm_config_local_prefix: undefined,
      ...this.sandbox.markVariable,
    };
    return { ...this.outside, cwd: this.pathOf(cwd), env: { ...withoutRepository(env), ...own } };
  }

  /** Returns the exit code, and the end of the output as a sentence. */
  async run([command = '', ...args]: string[], dir: string): Promise<{ exitCode?: number; said: string }> {
    const { env, signal } = this.context;
    const cwd = this.pathOf(dir);
    mkdirSync(cwd, { recursive: true });
    const options = { cwd, env: { ...env, PWD: cwd }, extendEnv: false, cancelSignal: signal };
    const child = execa(command, args, { ...options, stdin: 'ignore', buffer: false, reject: false });
    const output = new OutputTail();
    for (const stream of [child.stdout, child.stderr]) output.follow(stream);
    const { exitCode } = await child;
    signal.throwIfAborted();
    return { exitCode, said: await output.sentence('Its output') };
  }
}
