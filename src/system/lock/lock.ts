/**
 * A lock that is a folder with one file in it, the lease. Each change is one system call that fails when its premise
 * no longer holds, so there is no gap between a look and an act, and no half-way state for a crash to leave:
 *
 * - To take it, a folder that already holds the lease is renamed into place. That fails unless the place is vacant or
 *   an empty folder.
 * - A lease's file name is unique and holds its expiry. To remove one, that name is unlinked, so whoever acts on an old
 *   look can remove neither a later lease nor a renewed one.
 * - To renew it, the file is renamed. That fails once it has been removed.
 */
import { randomBytes } from 'node:crypto';
import {
  type Dirent,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, UserError } from '../../base/errors.js';
import { writing } from '../files.js';
import { shownPath } from '../text-files.js';

export const LOCK_FOLDER = '.toolmeter.lock';
/** The format's version, the lease's id and its expiry. The file holds the owner's name. */
const LEASE_FILE = /^v1-([\da-f]{16})-([1-9]\d{0,14})$/;
const POLL_MS = 25;
const OCCUPIED = ['ENOTEMPTY', 'EEXIST'];

export interface Lease {
  id: string;
  owner: string;
  /** The time of expiry, in milliseconds since 1970. */
  expiresAt: number;
}

export interface Attempt {
  acquired: boolean;
  /** The new lease, or the one that stood in the way. */
  lease: Lease;
}

function fileOf({ id, expiresAt }: Lease): string {
  return `v1-${id}-${expiresAt}`;
}

function expiryIn(seconds: number): number {
  return Date.now() + Math.ceil(seconds * 1000);
}

export function hasExpired({ expiresAt }: Lease): boolean {
  return expiresAt <= Date.now();
}

export class Lock {
  private readonly path: string;

  constructor(dir: string) {
    this.path = join(dir, LOCK_FOLDER);
  }

  /** The lease that is there now, expired or not. */
  read(): Lease | undefined {
    for (;;) {
      let entries: Dirent[] = [];
      this.succeeds(() => (entries = readdirSync(this.path, { withFileTypes: true })), ['ENOENT']);
      const [lease] = entries.map((entry) => this.leaseIn(entry));
      if (!lease) return undefined;
      const file = join(this.path, fileOf(lease));
      if (this.succeeds(() => (lease.owner = readFileSync(file, 'utf8').trim()), ['ENOENT'])) return lease;
      // It was renewed or removed after the listing.
    }
  }

  /** Takes the lock if it is free or its lease has expired. Its own owner is refused like anyone else. */
  tryAcquire(owner: string, leaseSeconds: number): Attempt {
    for (;;) {
      const held = this.read();
      if (held && !hasExpired(held)) return { acquired: false, lease: held };
      if (held) this.remove(held);
      const lease = { id: randomBytes(8).toString('hex'), owner, expiresAt: expiryIn(leaseSeconds) };
      if (this.place(lease)) return { acquired: true, lease };
    }
  }

  /** Tries until it succeeds or the wait is over. Waiters are served in no particular order. */
  async acquire(owner: string, leaseSeconds: number, waitSeconds: number, signal: AbortSignal): Promise<Attempt> {
    const deadline = performance.now() + waitSeconds * 1000;
    for (;;) {
      signal.throwIfAborted();
      const attempt = this.tryAcquire(owner, leaseSeconds);
      if (attempt.acquired || performance.now() >= deadline) return attempt;
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Undefined when the lease has been removed. One that has expired, and that nobody has taken, can be renewed. */
  renew(lease: Lease, leaseSeconds: number): Lease | undefined {
    const renewed = { ...lease, expiresAt: expiryIn(leaseSeconds) };
    const rename = (): void => renameSync(join(this.path, fileOf(lease)), join(this.path, fileOf(renewed)));
    return this.succeeds(rename, ['ENOENT']) ? renewed : undefined;
  }

  /** Removes just this lease. False when it has been removed or renewed since it was read. */
  remove(lease: Lease): boolean {
    if (!this.succeeds(() => unlinkSync(join(this.path, fileOf(lease))), ['ENOENT'])) return false;
    // This only tidies up. An empty folder is a free lock, and one that somebody has taken since is not empty.
    this.succeeds(() => rmdirSync(this.path), ['ENOENT', ...OCCUPIED]);
    return true;
  }

  /** Removes the lease that is there, if `mayRelease` it. */
  release(mayRelease: (lease: Lease) => boolean): { released: boolean; lease?: Lease } {
    for (;;) {
      const lease = this.read();
      if (!lease || !mayRelease(lease)) return { released: false, lease };
      if (this.remove(lease)) return { released: true, lease };
    }
  }

  private place(lease: Lease): boolean {
    const staged = `${this.path}.${lease.id}.tmp`;
    try {
      writing(this.path, () => {
        mkdirSync(staged);
        writeFileSync(join(staged, fileOf(lease)), `${lease.owner}\n`);
      });
      return this.succeeds(() => renameSync(staged, this.path), OCCUPIED);
    } finally {
      rmSync(staged, { recursive: true, force: true });
    }
  }

  private leaseIn(entry: Dirent): Lease {
    const [, id, expiry] = LEASE_FILE.exec(entry.name) ?? [];
    if (id && entry.isFile()) return { id, owner: '', expiresAt: Number(expiry) };
    throw new UserError(
      `${shownPath(join(this.path, entry.name))} is not a lease that this release of toolmeter wrote. Move it away, or upgrade.`,
    );
  }

  /** False when the call fails with one of the codes that mean another process came first. */
  private succeeds(call: () => unknown, lostRace: string[]): boolean {
    return writing(this.path, () => {
      try {
        call();
        return true;
      } catch (error) {
        if (lostRace.includes(codeOf(error) ?? '')) return false;
        throw error;
      }
    });
  }
}
