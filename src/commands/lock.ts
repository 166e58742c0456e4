import { UserError } from '../base/errors.js';
import { oneLine } from '../base/text.js';
import { runCommand } from '../system/lock/command.js';
import { holding } from '../system/lock/holding.js';
import { type Attempt, hasExpired, type Lease, Lock } from '../system/lock/lock.js';
import { defaultOwner, OWNER_VARIABLE } from '../system/lock/owner.js';
import { EXIT, type Io } from './io.js';

export interface AcquireFlags {
  owner?: string;
  lease: number;
  wait?: number;
}

export interface ReleaseFlags {
  owner?: string;
  force?: boolean;
}

function ownerFor(named: string | undefined, { env }: Io): string {
  const owner = (named ?? (env[OWNER_VARIABLE] || defaultOwner())).trim();
  if (owner) return owner;
  throw new UserError(`${named === undefined ? OWNER_VARIABLE : '--owner'} is blank. Give a name, or leave it out.`);
}

function quoted(owner: string): string {
  return `"${oneLine(owner)}"`;
}

function heldBy({ owner, expiresAt }: Lease): string {
  return `held by ${quoted(owner)} for another ${Math.max(1, Math.ceil((expiresAt - Date.now()) / 1000))} s`;
}

async function take(lock: Lock, { owner, lease, wait }: AcquireFlags, io: Io): Promise<Attempt> {
  const attempt = await lock.acquire(ownerFor(owner, io), lease, wait ?? 0, io.signal);
  const state = heldBy(attempt.lease);
  if (!attempt.acquired)
    io.stderr(
      wait ? `After ${wait} s, the lock is ${state}.\n` : `The lock is ${state}. --wait SECONDS waits for it.\n`,
    );
  return attempt;
}

export function check(io: Io): number {
  const lease = new Lock(io.cwd).read();
  if (lease && !hasExpired(lease)) {
    io.stdout(`The lock is ${heldBy(lease)}.\n`);
    return EXIT.failed;
  }
  io.stdout(`The lock is free${lease ? `: the lease of ${quoted(lease.owner)} has expired` : ''}.\n`);
  return EXIT.ok;
}

export async function acquire(flags: AcquireFlags, io: Io): Promise<number> {
  const { acquired, lease } = await take(new Lock(io.cwd), flags, io);
  if (!acquired) return EXIT.failed;
  io.stdout(`Acquired by ${quoted(lease.owner)} for ${flags.lease} s.\n`);
  return EXIT.ok;
}

export function release(flags: ReleaseFlags, io: Io): number {
  const owner = ownerFor(flags.owner, io);
  const { released, lease } = new Lock(io.cwd).release((held) => flags.force === true || held.owner === owner);
  if (lease && !released && !hasExpired(lease)) {
    io.stderr(
      `The lock is ${heldBy(lease)}, and you are ${quoted(owner)}. Only its owner releases it, short of --force.\n`,
    );
    return EXIT.failed;
  }
  io.stdout(released ? 'Released.\n' : 'The lock was already free.\n');
  return EXIT.ok;
}

/** Prints nothing to stdout, which is the command's. */
export async function run(command: string[], flags: AcquireFlags, io: Io): Promise<number> {
  if (!command[0]) throw new UserError('The command is blank. Give one, as in: toolmeter lock run -- npm test');
  const lock = new Lock(io.cwd);
  const { acquired, lease } = await take(lock, flags, io);
  if (!acquired) return EXIT.failed;
  const say = (message: string): void => io.stderr(`${oneLine(message)}\n`);
  return holding({ lock, lease, leaseSeconds: flags.lease }, say, () => runCommand(command, { ...io, say }));
}
