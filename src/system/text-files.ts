import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { codeOf, messageOf, UserError } from '../base/errors.js';

/** A path as a message shows it: relative when it is under the working directory. */
export function shownPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? path : near || '.';
}

function encodingOf(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  return mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
}

/** Reads a file that a person saved: UTF-8, or UTF-16 with a byte-order mark. */
export function readText(path: string, maxBytes: number): string {
  const fail = (cause: string): UserError => new UserError(`${shownPath(path)}: ${cause}`);
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('this is a folder, and a file is needed.');
    if (stats.size > maxBytes) throw new Error(`the file is over the limit of ${maxBytes / 2 ** 20} MiB.`);
    bytes = readFileSync(path);
  } catch (error) {
    throw fail(codeOf(error) === 'ENOENT' ? 'there is no such file.' : messageOf(error));
  }
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Reported below, together with text that holds NUL.
  }
  throw fail('the file is neither UTF-8 nor UTF-16 with a byte-order mark. Save it as UTF-8.');
}
