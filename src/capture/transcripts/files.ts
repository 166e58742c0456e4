/** Which files an import reads. */

import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { isFolder, readFailure, shownPath } from '../../system/text-files.js';

const ENDINGS = /(\.(jsonl|ndjson|json|txt|log))?(\.gz)?$/i;
const FOUND_IN_FOLDERS = /\.(jsonl|ndjson|json)(\.gz)?$/i;
/** Copilot CLI gives every session's file this name, in a folder that is named after the session. */
const SHARED_NAME = 'events';

export interface TranscriptFile {
  path: string;
  name: string;
  /** It was found in a folder, and may be any other JSON. */
  isFound: boolean;
}

function filesUnder(folder: string, pattern: RegExp): string[] {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return names
      .filter((name) => pattern.test(basename(name)))
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    throw new UserError(`${shownPath(folder)}: ${readFailure(error)}`);
  }
}

/** Claude Code keeps each subagent's turns in a file of its own, in a folder named after the session. */
export function subagentFiles(path: string): string[] {
  const folder = join(path.replace(ENDINGS, ''), 'subagents');
  return existsSync(folder) ? filesUnder(folder, /^agent-.*\.jsonl(\.gz)?$/) : [];
}

/** The files that are named, and those in the folders that are. A subagent's file is read with its session. */
export function transcriptFiles(given: string[]): TranscriptFile[] {
  const paths = new Set(given.flatMap((path) => (isFolder(path) ? filesUnder(path, FOUND_IN_FOLDERS) : path)));
  const included = new Set([...paths].flatMap(subagentFiles));
  return [...paths]
    .filter((path) => !included.has(path))
    .map((path) => {
      const [stem, isFound] = [basename(path).replace(ENDINGS, '') || 'transcript', !given.includes(path)];
      return { path, name: isFound && stem === SHARED_NAME ? basename(dirname(path)) : stem, isFound };
    });
}
