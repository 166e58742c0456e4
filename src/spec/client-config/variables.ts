/** The `${…}` variables of MCP clients. */

import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { valueAt } from '../../base/json.js';
import { withHome } from '../../system/paths.js';
import { isFile, readText, shownPath } from '../../system/text-files.js';
import type { ClientConfig } from './load.js';

const MAX_FILE_BYTES = 2 ** 20;

/** Fills in one server's entry, and keeps the values that it used and its notes. */
export class Variables {
  /** The values that came from the environment. */
  readonly taken: Record<string, string> = {};
  readonly asked = new Set<string>();
  readonly notes = new Set<string>();

  constructor(
    private readonly config: ClientConfig,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  fromEnvironment(name: string): string | undefined {
    const value = Object.hasOwn(this.env, name) ? this.env[name] : undefined;
    if (value) this.taken[name] = value;
    return value;
  }

  /** As `fromEnvironment`, with a note when there is no value. */
  expected(name: string): string | undefined {
    this.asked.add(name);
    const value = this.fromEnvironment(name);
    if (value === undefined) this.notes.add(`The environment variable ${name} is not set.`);
    return value;
  }

  /** What has no value stays as written: most servers list their tools whatever key they are given. */
  fill(text: string): string {
    if (this.config.literal) return text;
    const filled = text.replace(/\$\{([^{}]+)\}/g, (whole, inner: string) => this.valueOf(inner) ?? whole);
    return withHome(filled);
  }

  private valueOf(inner: string): string | undefined {
    const { workspace } = this.config;
    const predefined = new Map([
      ...['workspaceFolder', 'workspaceRoot', 'cwd', 'CLAUDE_PROJECT_DIR'].map((name) => [name, workspace] as const),
      ['workspaceFolderBasename', basename(workspace)],
      ['CLAUDE_PLUGIN_ROOT', this.config.pluginRoot],
      ['userHome', homedir()],
      ['pathSeparator', sep],
      ['/', sep],
    ]);
    if (predefined.has(inner)) return predefined.get(inner);
    if (inner.startsWith('env:')) return this.expected(inner.slice('env:'.length)) ?? '';
    if (inner.startsWith('file:')) return this.file(inner.slice('file:'.length));
    if (inner.startsWith('input:')) return this.input(inner.slice('input:'.length));
    const [, name, fallback] = /^(\w+)(?::-(.*))?$/s.exec(inner) ?? [];
    if (name) return fallback === undefined ? this.expected(name) : (this.fromEnvironment(name) ?? fallback);
    this.notes.add(`A variable that only the client can fill in was left as written: \${${/^\w*/.exec(inner)?.[0]}…}.`);
    return undefined;
  }

  private file(written: string): string | undefined {
    const path = resolve(this.config.workspace, withHome(written));
    if (isFile(path)) return (this.taken[`${path} secret`] = readText(path, MAX_FILE_BYTES).trim());
    this.notes.add(`There is no file ${shownPath(path)}.`);
    return undefined;
  }

  private input(id: string): string | undefined {
    const name = `TOOLMETER_INPUT_${id.toUpperCase().replace(/\W/g, '_')}`;
    const declared = this.config.inputs.find((input) => valueAt(input, ['id']) === id);
    const value = this.fromEnvironment(name) ?? valueAt(declared, ['default']);
    if (typeof value === 'string') return (this.taken[name] = value);
    this.notes.add(`The client would ask for the input "${id}". Set ${name} to give it.`);
    return undefined;
  }
}
