/** Finds the servers in an MCP client's config. No message quotes a value, since any may be a secret. */
import { homedir } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { UserError } from '../../base/errors.js';
import { isObject, type JsonObject, objectIn, textIn, valueAt } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import { isFile, readText, shownPath } from '../../system/text-files.js';
import { YamlDocument } from '../yaml/document.js';
import { type ConfigFormat, formatOf, type WrittenServer } from './formats.js';

/** Claude Code keeps its history in the same file as its servers. */
const MAX_BYTES = 16 * 2 ** 20;
const CLIENT_FOLDERS = ['.vscode', '.cursor', '.codex', '.gemini', '.zed', '.opencode', '.github', '.pi'];

export interface ClientConfig extends Omit<ConfigFormat, 'places'> {
  /** Each server's entry as written, by its name. */
  entries: Record<string, unknown>;
  /** VS Code's prompts. */
  inputs: unknown[];
  /** The project that the client would have open. */
  workspace: string;
  /** The plugin's folder, if the file is a plugin's. */
  pluginRoot: string;
}

function fromJson(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return tree && getNodeValue(tree);
  const before = text.slice(0, error.offset).split(/\r\n?|\n/);
  const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
  const place = `${shownPath(file)}:${before.length}:${(before.at(-1)?.length ?? 0) + 1}`;
  throw new UserError(`${place}: this is not JSON: ${cause.toLowerCase()}.`);
}

function fromYaml(text: string, file: string): unknown {
  try {
    return new YamlDocument(file, text).data();
  } catch (error) {
    // The rest of the message quotes the file, and so does the name of an alias.
    throw error instanceof UserError ? new UserError(error.message.replace(/\n[^]*|(?<=\*)\S+/g, '')) : error;
  }
}

export function readConfigData(file: string): unknown {
  const text = readText(file, MAX_BYTES);
  try {
    if (/\.ya?ml$/i.test(file)) return fromYaml(text, file);
    return extname(file).toLowerCase() === '.toml' ? parseToml(text) : fromJson(text, file);
  } catch (error) {
    if (error instanceof RangeError) throw new UserError(`${shownPath(file)}: it is nested too deeply.`);
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    throw new UserError(`${shownPath(file)}:${error.line}:${error.column}: ${error.message.split('\n')[0]}.`);
  }
}

/** A project's file names its project. A user's own applies to whichever is open. */
function workspaceOf({ file, cwd, data }: WrittenServer): string {
  const dir = dirname(file);
  if (file.endsWith('.code-workspace')) return resolve(dir, textIn(valueAt(data, ['folders', 0, 'path'])));
  if (basename(file) === '.mcp.json' || (/^opencode\.jsonc?$/.test(basename(file)) && !dir.endsWith('opencode')))
    return dir;
  return CLIENT_FOLDERS.includes(basename(dir)) && dirname(dir) !== homedir() ? dirname(dir) : cwd;
}

/** The file has no table of servers, as a client's settings often have none. */
export class NoServersError extends UserError {}

function tablesIn({ file, data }: WrittenServer, { places }: ConfigFormat): JsonObject[] {
  const tables = places.flatMap((path) => {
    const table = valueAt(data, path);
    if (table === undefined) return [];
    if (isObject(table)) return [table];
    throw new UserError(`${shownPath(file)}: "${String(path.at(-1))}" must be a mapping from names to servers.`);
  });
  if (tables.length > 0) return tables;
  const wanted = places.slice(0, 2).map((path) => path.join('.'));
  const near = Object.keys(objectIn(data)).find((key) => /mcp|serv/i.test(key) && key !== 'mcp');
  const hint = near ? ` It has "${near}".${didYouMean(near, wanted)}` : '';
  throw new NoServersError(`${shownPath(file)}: there is no "${wanted.join('" or "')}" in it.${hint}`);
}

export function readClientConfig(file: string, cwd: string, isLeftOut?: (path: string) => boolean): ClientConfig {
  const data = readConfigData(file);
  const dir = dirname(file);
  const written = { file, cwd, data };
  const format = formatOf(written, (path) =>
    isFile(join(dir, path)) && !isLeftOut?.(join(dir, path)) ? readConfigData(join(dir, path)) : undefined,
  );
  const entries = tablesIn(written, format).flatMap((table) => Object.entries(table));
  return {
    ...format,
    entries: Object.fromEntries(entries),
    inputs: [['inputs'], ['mcp', 'inputs'], ['settings', 'mcp', 'inputs']].flatMap((path) => valueAt(data, path)),
    workspace: workspaceOf(written),
    pluginRoot: basename(dir) === '.claude-plugin' ? dirname(dir) : dir,
  };
}

export function isAddress(word = ''): boolean {
  return /^https?:\/\//i.test(word);
}

/** One server: a command, started as a shell would start it, or an address. */
export function commandConfig(name: string, [command, ...args]: string[], cwd: string): ClientConfig {
  const entry = isAddress(command) && args.length === 0 ? { url: command } : { command, args };
  return { entries: { [name]: entry }, inputs: [], workspace: cwd, pluginRoot: cwd };
}
