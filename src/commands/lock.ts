import type { Command } from 'commander';
import { UserError } from '../base/errors.js';
import { oneLine } from '../base/text.js';
import { runCommand } from '../system/lock/command.js';
import { holding } from '../system/lock/holding.js';
import { type Attempt, hasExpired, type Lease, Lock } from '../system/lock/lock.js';
import { defaultOwner, OWNER_VARIABLE } from '../system/lock/owner.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, positiveNumber } from './flags.js';

interface AcquireFlags {
  owner?: string;
  lease: number;
  wait?: number;
}

interface ReleaseFlags {
  owner?: string;
  force?: boolean;
}

function ownerFor(named: string | undefined, { env }: CommandContext): string {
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

async function take(lock: Lock, { owner, lease, wait }: AcquireFlags, context: CommandContext): Promise<Attempt> {
  const attempt = await lock.acquire(ownerFor(owner, context), lease, wait ?? 0, context.signal);
  const state = heldBy(attempt.lease);
  if (!attempt.acquired)
    context.say(wait ? `After ${wait} s, the lock is ${state}.` : `The lock is ${state}. --wait SECONDS waits for it.`);
  return attempt;
}

function check(context: CommandContext): number {
  const lease = new Lock(context.cwd).read();
  if (lease && !hasExpired(lease)) {
    context.print(`The lock is ${heldBy(lease)}.\n`);
    return EXIT.failed;
  }
  context.print(`The lock is free${lease ? `: the lease of ${quoted(lease.owner)} has expired` : ''}.\n`);
  return EXIT.ok;
}

async function acquire(context: CommandContext, flags: AcquireFlags): Promise<number> {
  const { acquired, lease } = await take(new Lock(context.cwd), flags, context);
  if (!acquired) return EXIT.failed;
  context.print(`Acquired by ${quoted(lease.owner)} for ${flags.lease} s.\n`);
  return EXIT.ok;
}

function release(context: CommandContext, flags: ReleaseFlags): number {
  const owner = ownerFor(flags.owner, context);
  const { released, lease } = new Lock(context.cwd).release((held) => flags.force === true || held.owner === owner);
  if (lease && !released && !hasExpired(lease)) {
    context.say(
      `The lock is ${heldBy(lease)}, and you are ${quoted(owner)}. Only its owner can release it, unless you use --force.`,
    );
    return EXIT.failed;
  }
  context.print(released ? 'Released.\n' : 'The lock was already free.\n');
  return EXIT.ok;
}

/** Prints nothing to stdout, which is the command's. */
async function run(context: CommandContext, command: string[], flags: AcquireFlags): Promise<number> {
  if (!command[0]) throw new UserError('The command is blank. Give one, as in: toolmeter lock run -- npm test');
  const lock = new Lock(context.cwd);
  const { acquired, lease } = await take(lock, flags, context);
  if (!acquired) return EXIT.failed;
  return holding({ lock, lease, leaseSeconds: flags.lease }, context.say, () => runCommand(command, context));
}

const DEFAULT_LEASE_SECONDS = 600;

function withOwner(command: Command): Command {
  return command.option('--owner <name>', 'who asks (default: TOOLMETER_LOCK_OWNER, else the calling shell or agent)');
}

function withLease(command: Command): Command {
  return withOwner(command)
    .option('--lease <seconds>', 'when the lock expires by itself', positiveNumber, DEFAULT_LEASE_SECONDS)
    .option('--wait <seconds>', 'wait this long for a held lock (default: do not wait)', positiveNumber);
}

export const EXAMPLES = ['lock acquire --wait 120', 'lock release', 'lock run --wait 120 -- npm test'];

export function define(lock: Command, action: Action): void {
  lock
    .command('check')
    .description('say who holds the lock; exit 0 when it is free, 1 when it is held')
    .action(action(check));

  withLease(lock.command('acquire'))
    .description('take the lock; exit 1 when it is held, whoever holds it')
    .action(action(acquire));

  withOwner(lock.command('release'))
    .description("give the lock back; exit 1 when it is another's")
    .option('--force', 'release it whoever holds it')
    .action(action(release));

  withLease(lock.command('run'))
    .description("hold the lock while a command runs, and exit with the command's code")
    .argument('<command...>', 'the program and its arguments, after --')
    .passThroughOptions()
    .action(action(run));
}
