/** Checks on what a tool wrote. */

import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Failure, messageOf } from '../../base/errors.js';
import { globPattern } from '../../base/glob.js';
import { decodeText, excerpt } from '../../base/text.js';
import { filesUnder } from '../../system/folders.js';
import { isFile } from '../../system/text-files.js';

/** Decodes the whole picture, since a header alone is easy to get right. */
async function pngSize(bytes: Buffer): Promise<{ width: number; height: number }> {
  const { PNG } = await import('pngjs');
  try {
    return PNG.sync.read(bytes);
  } catch (error) {
    throw new Failure(`the screenshot is not a real PNG (${messageOf(error)}).`);
  }
}

export async function expectScreenshot(wanted: { width?: number; height?: number }, taken: Buffer[]): Promise<void> {
  const last = taken.at(-1);
  if (!last) throw new Failure('no screenshot was taken.');
  const { width, height } = await pngSize(last);
  const expected = { width, height, ...wanted };
  if (width !== expected.width || height !== expected.height) {
    throw new Failure(`the screenshot is ${width}×${height}, not ${expected.width}×${expected.height}.`);
  }
}

export async function expectWidths(wanted: number[], taken: Buffer[]): Promise<void> {
  const widths = (await Promise.all(taken.map(pngSize))).map(({ width }) => width);
  const missing = wanted.filter((width) => !widths.includes(width));
  if (missing.length > 0)
    throw new Failure(`no screenshot is ${missing.join(' or ')} wide. Their widths: ${widths.join(', ') || 'none'}.`);
}

export async function expectFile(
  { path, contains }: { path: string; contains?: string },
  dir: string,
  signal: AbortSignal,
): Promise<void> {
  const pattern = globPattern(path);
  // A path through a link to a folder is not in the list when the folder is there under another name.
  const named = [join(dir, path)].filter(isFile);
  const all = [...(await filesUnder(dir, signal)), ...named].map((each) => relative(dir, each));
  const contents = all
    .filter((name) => pattern.test(name.normalize('NFC')))
    .map((name) => readFileSync(join(dir, name)));
  if (contents.length === 0)
    throw new Failure(
      `there is no file ${path}. The trial's folder has: ${excerpt(all.join(', '), 300) || 'nothing'}.`,
    );
  const holds = (bytes: Buffer, text: string): boolean =>
    decodeText(bytes)?.normalize('NFC').includes(text.normalize('NFC')) ?? bytes.includes(text);
  if (contains !== undefined && !contents.some((bytes) => holds(bytes, contains)))
    throw new Failure(`${path} does not contain ${JSON.stringify(contains)}.`);
}
