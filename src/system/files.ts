import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readlinkSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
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

/** The file that a write to this path would reach, whether or not it exists yet. */
export function linkTarget(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') return path;
    const dir = linkTarget(dirname(path));
    const isDangling = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isDangling ? linkTarget(resolve(dir, readlinkSync(path))) : join(dir, basename(path));
  }
}

/**
 * Writes every file under a temporary name first, so that a failure leaves all the earlier ones whole.
 * A symbolic link is written through, and a pipe or a device is written into.
 */
export function writeAtomically(contentByPath: Record<string, string>): void {
  const suffix = `.${randomBytes(4).toString('hex')}.tmp`;
  const begun = new Map<string, string>();
  try {
    for (const [path, content] of Object.entries(contentByPath)) {
      writing(path, () => {
        const stats = statSync(path, { throwIfNoEntry: false });
        // /dev/stdout may lead to a file, which this process has open.
        if (stats && (!stats.isFile() || /^\/dev\/(std|fd\/)/.test(path)))
          return writeFileSync(path, content, { flag: 'a' });
        const target = linkTarget(path);
        mkdirSync(dirname(target), { recursive: true });
        begun.set(target, path);
        writeFileSync(target + suffix, content, { mode: stats?.mode });
      });
    }
    for (const [target, path] of begun) writing(path, () => renameSync(target + suffix, target));
  } finally {
    for (const target of begun.keys()) rmSync(target + suffix, { force: true });
  }
}
