/** Which files an import reads. */

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { linkTarget } from '../../system/files.js';
import { distinctFiles, filesUnder, identityOf } from '../../system/folders.js';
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

async function matchingFiles(folder: string, pattern: RegExp, signal: AbortSignal): Promise<string[]> {
  try {
    return distinctFiles((await filesUnder(folder, signal)).filter((path) => pattern.test(basename(path)))).sort();
  } catch (error) {
    signal.throwIfAborted();
    throw new UserError(`${shownPath(folder)}: ${readFailure(error)}`);
  }
}

/** Claude Code keeps each subagent's turns in a file of its own, in a folder named after the session. */
export async function subagentFiles(path: string, signal: AbortSignal): Promise<string[]> {
  // A link to a session has no such folder beside it.
  const folders = [path, linkTarget(path)].map((each) => join(each.replace(ENDINGS, ''), 'subagents'));
  const folder = folders.find(existsSync);
  return folder ? matchingFiles(folder, /^agent-.*\.jsonl(\.gz)?$/, signal) : [];
}

/** The files that are named, and those in the folders that are, each once. A subagent's file is read with its session. */
export async function transcriptFiles(given: string[], signal: AbortSignal): Promise<TranscriptFile[]> {
  const lists: string[][] = [];
  for (const path of given) lists.push(isFolder(path) ? await matchingFiles(path, FOUND_IN_FOLDERS, signal) : [path]);
  const paths = distinctFiles(lists.flat());
  const included = new Set<string>();
  for (const path of paths) for (const file of await subagentFiles(path, signal)) included.add(identityOf(file));
  return paths
    .filter((path) => !included.has(identityOf(path)))
    .map((path) => {
      const stem = basename(path).replace(ENDINGS, '') || 'transcript';
      const isFound = !given.includes(path);
      return { path, name: isFound && stem === SHARED_NAME ? basename(dirname(path)) : stem, isFound };
    });
}
