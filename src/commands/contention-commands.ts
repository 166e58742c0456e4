import type { Command } from 'commander';
import type { ContendFlags } from './contend.js';
import { examples, positiveInteger, positiveNumber, type Run, repeatable } from './flags.js';
import type { Io } from './io.js';
import type { AcquireFlags, ReleaseFlags } from './lock.js';

const DEFAULT_LEASE_SECONDS = 600;

function withOwner(command: Command): Command {
  return command.option('--owner <name>', 'who asks (default: TOOLMETER_LOCK_OWNER, else the calling shell or agent)');
}

function withLease(command: Command): Command {
  return withOwner(command)
    .option('--lease <seconds>', 'when the lock expires by itself', positiveNumber, DEFAULT_LEASE_SECONDS)
    .option('--wait <seconds>', 'wait this long for a held lock (default: do not wait)', positiveNumber);
}

function addLock(program: Command, io: Io, run: Run): void {
  const lock = program
    .command('lock')
    .description('a lock in the working directory, for agents that share a tool')
    .addHelpText('after', examples('lock acquire --wait 120', 'lock release', 'lock run --wait 120 -- npm test'));

  lock
    .command('check')
    .description('say who holds the lock; exit 0 when it is free, 1 when it is held')
    .action(() => run(async () => (await import('./lock.js')).check(io)));

  withLease(lock.command('acquire'))
    .description('take the lock; exit 1 when it is held, whoever holds it')
    .action((flags: AcquireFlags) => run(async () => (await import('./lock.js')).acquire(flags, io)));

  withOwner(lock.command('release'))
    .description("give the lock back; exit 1 when it is another's")
    .option('--force', 'release it whoever holds it')
    .action((flags: ReleaseFlags) => run(async () => (await import('./lock.js')).release(flags, io)));

  withLease(lock.command('run'))
    .description("hold the lock while a command runs, and exit with the command's code")
    .argument('<command...>', 'the program and its arguments, after --')
    .passThroughOptions()
    .action((command: string[], flags: AcquireFlags) =>
      run(async () => (await import('./lock.js')).run(command, flags, io)),
    );
}

export function addContentionCommands(program: Command, io: Io, run: Run): void {
  program
    .command('contend')
    .description('run several agents at once in each set-up, and report whose pages and cookies they got')
    .option('--agents <n>', 'how many agents (default: 1, 2, 4 and 8 in turn, with a chart)', positiveInteger)
    .option('--driver <driver>', 'a shipped name, name@version or a file; may be repeated', repeatable)
    .option('--setup <name>', 'only this set-up of the drivers; may be repeated', repeatable)
    .option('--rounds <n>', 'timed tasks for each agent (default: 5)', positiveInteger)
    .option('--timeout <seconds>', 'the limit on each call, for each agent (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/contention-latest)")
    .addHelpText('after', examples('contend --agents 4', 'contend --driver ./my-driver.yaml --out reports/mine'))
    .action((flags: ContendFlags) => run(async () => (await import('./contend.js')).contend(flags, io)));

  addLock(program, io, run);
}
