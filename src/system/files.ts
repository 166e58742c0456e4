import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, UserError } from '../base/errors.js';
import { shownPath } from './text-files.js';

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than this system allows',
  EROFS: 'the disk is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  ENOTDIR: 'a file is where a folder should be',
  EEXIST: 'a file is where a folder should be',
  EISDIR: 'a folder is where the file should be',
};

/** Runs a write, and reports its failure as the set-up problem that it is. */
export function writing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const code = codeOf(error);
    if (!code) throw error;
    throw new UserError(`Cannot write ${shownPath(path)}: ${CAUSES[code] ?? messageOf(error)} (${code}).`);
  }
}

/** Writes every file under a temporary name first, so that a failure leaves all the earlier ones whole. */
export function writeAtomically(contentByPath: Record<string, string>): void {
  const suffix = `.${randomBytes(4).toString('hex')}.tmp`;
  const begun: string[] = [];
  try {
    for (const [path, content] of Object.entries(contentByPath)) {
      writing(path, () => {
        mkdirSync(dirname(path), { recursive: true });
        begun.push(path);
        writeFileSync(path + suffix, content);
      });
    }
    for (const path of begun) writing(path, () => renameSync(path + suffix, path));
  } finally {
    for (const path of begun) rmSync(path + suffix, { force: true });
  }
}
