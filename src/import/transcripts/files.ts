/** Which files an import reads. */

import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { groupBy, sum } from '../../base/lists.js';
import { linkTarget } from '../../system/files.js';
import { distinctFiles, filesUnder, identityOf } from '../../system/folders.js';
import { isFile, isFolder, readFailure, readStart, shownPath } from '../../system/text-files.js';

const ENDINGS = /(\.(jsonl|ndjson|json|txt|log))?(\.gz|\.zst)?$/i;
const FOUND_IN_FOLDERS = /\.(jsonl|ndjson|json)(\.gz|\.zst)?$/i;
/** Copilot CLI gives every session's file this name, in a folder that is named after the session. */
const SHARED_NAME = 'events';

/** Past this, each session could keep only its first few calls. */
const LARGE_BYTES = 8 * 2 ** 20;
const MOST_NAMED_FILES = 20;
const SESSION_ID = /"(?:sessionId|session_id|sessionID|thread_id)": ?"([^"]+)|^.*"session(?:_meta)?".*?"id":"([^"]+)/;
const START_BYTES = 2048;

export interface TranscriptFile {
  path: string;
  name: string;
  /** It was found in a folder, and may be any other JSON. */
  isFound: boolean;
  bytes: number;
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
  return folder ? matchingFiles(folder, /^agent-.*\.jsonl(\.gz|\.zst)?$/, signal) : [];
}

/** Codex moves a thread that the user archives to a folder beside that of its sessions. */
function withArchive(folder: string): string[] {
  const archive = join(dirname(folder), 'archived_sessions');
  return basename(folder) === 'sessions' && isFolder(archive) ? [folder, archive] : [folder];
}

/** The files that are named, and those in the folders that are, each once. A subagent's file is read with its session. */
export async function transcriptFiles(given: string[], signal: AbortSignal): Promise<TranscriptFile[]> {
  const lists: string[][] = [];
  for (const path of given.flatMap(withArchive))
    lists.push(isFolder(path) ? await matchingFiles(path, FOUND_IN_FOLDERS, signal) : [path]);
  const paths = distinctFiles(lists.flat());
  const included = new Set<string>();
  for (const path of paths) for (const file of await subagentFiles(path, signal)) included.add(identityOf(file));
  return paths
    .filter((path) => !included.has(identityOf(path)))
    .map((path) => {
      const stem = basename(path).replace(ENDINGS, '') || 'transcript';
      const isFound = !given.includes(path);
      return {
        path,
        name: isFound && stem === SHARED_NAME ? basename(dirname(path)) : stem,
        isFound,
        bytes: isFile(path) ? statSync(path).size : 0,
      };
    });
}

/** A few files that the user has named are never large, since each is to be looked at by itself. */
export function isLargeImport(files: TranscriptFile[]): boolean {
  if (files.length <= MOST_NAMED_FILES && !files.some(({ isFound }) => isFound)) return false;
  return sum(files.map(({ bytes }) => bytes)) > LARGE_BYTES;
}

/**
 * The first file that has a request keeps it, and that must not depend on names. Of one session's copies the longest comes
 * first. Of two sessions the shorter does, since a fork is mostly longer than its parent.
 */
export function inReadingOrder(files: TranscriptFile[]): TranscriptFile[] {
  const sessionOf = ({ path }: TranscriptFile): string => {
    try {
      return SESSION_ID.exec(readStart(path, START_BYTES))?.slice(1).find(Boolean) ?? path;
    } catch {
      // Reading it will report the fault.
      return path;
    }
  };
  const found = files.filter(({ isFound }) => isFound).sort((a, b) => b.bytes - a.bytes);
  const sessions = [...groupBy(found, sessionOf).values()].sort(([a], [b]) => (a?.bytes ?? 0) - (b?.bytes ?? 0));
  return [...files.filter(({ isFound }) => !isFound), ...sessions.flat()];
}
