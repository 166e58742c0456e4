import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { codeOf, messageOf, UserError } from '../base/errors.js';
import { decodeText, NOT_TEXT } from '../base/text.js';

/** A path as a message shows it: relative when it is under the working directory. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? path : near || '.';
}

/** Why a file could not be read, as the end of a sentence. */
export function readFailure(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (code === 'ENOENT') return 'there is no such file.';
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return NOT_TEXT;
  if (code === 'EISDIR') return 'this is a folder, and a file is needed.';
  return code.startsWith('Z_') ? `the gzip data is damaged (${messageOf(error)}).` : messageOf(error);
}

/** Reads a file that a person saved. */
export function readText(path: string, maxBytes: number, decode = decodeText): string {
  try {
    if (statSync(path).size > maxBytes) throw new Error(`the file is over the limit of ${maxBytes / 2 ** 20} MiB.`);
    const text = decode(readFileSync(path));
    if (text !== undefined) return text;
    throw new Error(NOT_TEXT);
  } catch (error) {
    throw new UserError(`${shownPath(path)}: ${readFailure(error)}`);
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The first bytes of a file, as text. It is empty when there is no such file. */
export function readStart(path: string, bytes: number): string {
  if (!isFile(path)) return '';
  const start = Buffer.alloc(bytes);
  const file = openSync(path, 'r');
  try {
    return start.toString('utf8', 0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}
