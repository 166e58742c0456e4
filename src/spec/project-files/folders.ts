/** The folders in which a host looks for a project's files. */
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { UserError } from '../../base/errors.js';
import { getOrAdd } from '../../base/lists.js';
import { decoderFor } from '../../base/text.js';
import { identityOf } from '../../system/folders.js';
import { findUpwards, isUnder } from '../../system/paths.js';
import { readText } from '../../system/text-files.js';

export const MAX_FILE_BYTES = 4 * 2 ** 20;
const PORTABLE_ROOT = '/home/user/project';

export interface ReadOptions {
  /** Leaves out what differs between two checkouts: the folder's own path, and the names of its other files. */
  isPortable?: boolean;
  isLeftOut?: (path: string) => boolean;
  /** Texts that stand in for those of some files, by their identity. */
  edits?: Map<string, string>;
}

/** Outside a repository it is the folder itself, since a folder above may be the user's home. */
export function projectRoot(cwd: string): string {
  return dirname(findUpwards(cwd, '.git') ?? join(cwd, '.git'));
}

function foldersDown(root: string, dir: string): string[] {
  return dir === root ? [dir] : [...foldersDown(root, dirname(dir)), dir];
}

/** A host sends a byte that is not text as a replacement character. */
export function asHostsRead(bytes: Buffer): string {
  return decoderFor(bytes, false).decode(bytes);
}

/** The order of a folder's listing. Where a limit cuts a list, it decides what is kept. */
function byParts(a: string, b: string): number {
  return a.replaceAll('/', '\0') < b.replaceAll('/', '\0') ? -1 : 1;
}

export class Folders {
  readonly root: string;
  /** From the root down to the working directory. */
  readonly all: string[];
  readonly faults = new Set<string>();
  /** Why some files could not be read. */
  readonly unread = new Set<string>();
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    readonly cwd: string,
    readonly options: ReadOptions,
  ) {
    this.root = projectRoot(cwd);
    this.all = foldersDown(this.root, cwd);
  }

  /** The files of each pattern in turn. */
  matching(dir: string, patterns: string[]): string[] {
    const options = {
      cwd: dir,
      absolute: true,
      expandDirectories: false,
      ignore: ['**/{skill,skills}/**/node_modules/**'],
    };
    const found = patterns.flatMap((pattern) => globSync(pattern, options).sort(byParts));
    return [...new Set(found)].filter((path) => this.holds(path));
  }

  everywhere(patterns: string[]): string[] {
    return this.all.flatMap((dir) => this.matching(dir, patterns));
  }

  holds(path: string): boolean {
    return isUnder(path, this.root) && !this.options.isLeftOut?.(path);
  }

  /** Undefined for a file that cannot be read. */
  text(path: string): string | undefined {
    return getOrAdd(
      this.texts,
      path,
      () =>
        this.options.edits?.get(identityOf(path)) ?? this.sparing(() => readText(path, MAX_FILE_BYTES, asHostsRead)),
    );
  }

  /** Keeps the cause when `read` meets a bad file. */
  sparing<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.unread.add(error.message);
      return undefined;
    }
  }

  hasByteOrderMark(path: string): boolean {
    return /^(efbbbf|fffe|feff)/.test(readFileSync(path).toString('hex', 0, 3));
  }

  shown(path: string): string {
    return relative(this.cwd, path) || '.';
  }

  /** A path as the host writes it into a request. */
  written(path: string): string {
    return this.options.isPortable ? join(PORTABLE_ROOT, relative(this.root, path)) : path;
  }
}
