/** Finds the servers in an MCP client's config. No message quotes a value, since any may be a secret. */
import { homedir } from 'node:os';
import { basename, dirname, extname } from 'node:path';
import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { UserError } from '../../base/errors.js';
import { isObject, valueAt } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import { readText, shownPath } from '../../system/text-files.js';

/** Claude Code keeps its history in the same file as its servers. */
const MAX_BYTES = 16 * 2 ** 20;
const CLIENT_FOLDERS = ['.vscode', '.cursor', '.codex'];

export interface ClientConfig {
  /** Each server's entry as written, by its name. */
  entries: Record<string, unknown>;
  /** VS Code's prompts. */
  inputs: unknown[];
  /** The project that the client would have open. */
  workspace: string;
  /** Claude Desktop and Codex fill in no variables, and hand a server little of their own environment. */
  literal: boolean;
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

function parse(file: string, isToml: boolean): unknown {
  const text = readText(file, MAX_BYTES);
  try {
    return isToml ? parseToml(text) : fromJson(text, file);
  } catch (error) {
    if (error instanceof RangeError) throw new UserError(`${shownPath(file)}: it is nested too deeply.`);
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    throw new UserError(`${shownPath(file)}:${error.line}:${error.column}: ${error.message.split('\n')[0]}.`);
  }
}

/** A project's file names its project. A user's own applies to whichever is open. */
function workspaceOf(file: string, cwd: string): string {
  const dir = dirname(file);
  if (basename(file) === '.mcp.json') return dir;
  return CLIENT_FOLDERS.includes(basename(dir)) && dirname(dir) !== homedir() ? dirname(dir) : cwd;
}

export function readClientConfig(file: string, cwd: string): ClientConfig {
  const isToml = extname(file).toLowerCase() === '.toml';
  const data = parse(file, isToml);
  const places = isToml
    ? [['mcp_servers']]
    : [['mcpServers'], ['servers'], ['mcp', 'servers'], ['projects', cwd, 'mcpServers']];
  const tables = places.flatMap((path) => {
    const table = valueAt(data, path);
    if (table === undefined) return [];
    if (isObject(table)) return [table];
    throw new UserError(`${shownPath(file)}: "${path.at(-1)}" must be a mapping from names to servers.`);
  });
  if (tables.length === 0) {
    const wanted = isToml ? ['mcp_servers'] : ['mcpServers', 'servers'];
    const near = Object.keys(isObject(data) ? data : {}).find((key) => /mcp|serv/i.test(key) && key !== 'mcp');
    const hint = near ? ` It has "${near}".${didYouMean(near, wanted)}` : '';
    throw new UserError(`${shownPath(file)}: there is no "${wanted.join('" or "')}" in it.${hint}`);
  }
  return {
    entries: Object.fromEntries(tables.flatMap((table) => Object.entries(table))),
    inputs: [valueAt(data, ['inputs']), valueAt(data, ['mcp', 'inputs'])].flat(),
    workspace: workspaceOf(file, cwd),
    literal: isToml || basename(file) === 'claude_desktop_config.json',
  };
}
