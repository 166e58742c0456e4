/** What a project's own files say about it, for npm and its relatives and for Python. */
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'smol-toml';
import { messageOf, UserError } from '../base/errors.js';
import { type JsonObject, objectIn, textIn, valueAt } from '../base/json.js';
import { findUpwards } from '../system/paths.js';
import { readText, shownPath } from '../system/text-files.js';

const MAX_BYTES = 2 ** 20;
/** These run what the project in their working folder defines. */
const RUNNERS = /^(npm|pnpm|yarn|bun|deno|uv|poetry|pdm|hatch|pipenv|go|cargo|make|just|dotnet|mvn|gradle|bundle|mix)$/;
/** Except with these words, which fetch a published package. */
const FETCHING = ['dlx', 'x', 'tool'];

function dataIn(file: string | undefined, read: (text: string) => unknown): JsonObject {
  if (!file || !existsSync(file)) return {};
  try {
    return objectIn(read(readText(file, MAX_BYTES)));
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`${shownPath(file)} cannot be read: ${messageOf(error)}`);
  }
}

export function packageJsonIn(dir: string): JsonObject {
  return dataIn(join(dir, 'package.json'), JSON.parse);
}

export function pyprojectIn(dir: string): JsonObject {
  return dataIn(join(dir, 'pyproject.toml'), parse);
}

/** The folder that the nearest npm project has once it is installed, as in `/node_modules/NAME/`. */
export function installedFolderOf(dir: string): string {
  return `/node_modules/${textIn(dataIn(findUpwards(dir, 'package.json'), JSON.parse).name)}/`;
}

/** The commands that the nearest project installs. */
export function programsOfProject(dir: string): string[] {
  const { name, bin } = dataIn(findUpwards(dir, 'package.json'), JSON.parse);
  const python = dataIn(findUpwards(dir, 'pyproject.toml'), parse);
  const tables = [bin, valueAt(python, ['project', 'scripts']), valueAt(python, ['tool', 'poetry', 'scripts'])];
  return [
    ...(typeof bin === 'string' ? [basename(textIn(name))] : []),
    ...tables.flatMap((table) => Object.keys(objectIn(table))),
  ];
}

export function runsProject([command = '', first = '', second = '']: string[]): boolean {
  return RUNNERS.test(basename(command)) && !FETCHING.includes(first) && !/^(npm|jsr):|@latest$/.test(second);
}

/** As in `server@1.2.0`, `server==1.2.0` or `image:1.2.0`. */
export function namesRelease(words: string[]): boolean {
  return words.some((word) => /^[@a-z][\w./-]*((@|==|:)v?\d+\.\d+\.\d+|@sha256:)/i.test(word));
}
