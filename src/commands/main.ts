/**
 * commands: flags in, and an exit code out. It assumes that the other folders have done the thinking, so it only joins
 * them. It is the one place where what runs a tool meets what counts.
 */

import { Command, CommanderError } from 'commander';
import { explanationOf } from '../base/errors.js';
import { printable, withoutCiCommands } from '../base/text.js';
import { MANIFEST } from '../system/paths.js';
import { refuseWindows } from '../system/platform.js';
import type { CommandContext, Io } from './context.js';
import { EXIT } from './exit-codes.js';
import type { Action } from './flags.js';

interface CommandModule {
  define(command: Command, action: Action): void;
  EXAMPLES: string[];
  /** Called when the command line is refused before the command starts. */
  onBadUsage?(context: CommandContext, argv: string[]): void;
}
type Load = () => Promise<CommandModule>;

/** By heading, and then by name. Only the chosen command is loaded, which keeps the start quick. */
const COMMANDS: Record<string, Record<string, [summary: string, load: Load]>> = {
  'Start here:': {
    bench: ['run tasks through real tools, and say which tool to use', () => import('./bench.js')],
    gate: ['fail when a tool has become more expensive', () => import('./gate/gate.js')],
    explain: ['show where the tokens are, and what would remove them', () => import('./explain.js')],
  },
  'Set up:': {
    init: ['write a scenario, a config and a CI workflow', () => import('./init/init.js')],
    record: ['turn a real MCP session into a scenario', () => import('./record/record.js')],
    doctor: ['check Node, the browser and each driver', () => import('./doctor/doctor.js')],
    list: ['show the shipped scenarios, drivers, models and hosts', () => import('./list.js')],
  },
  'Understand a bill:': {
    inspect: ["show what a project's servers and skills cost up front", () => import('./inspect.js')],
    import: ["show where a real agent's dollars went, from its transcript", () => import('./import.js')],
    report: ['price a stored run again, or merge several', () => import('./report.js')],
    count: ['count the tokens of files, or of API requests', () => import('./count.js')],
  },
  'Less often:': {
    live: ['give a task to a real model, and compare it with the replay', () => import('./live/live.js')],
    calibrate: ['measure what a real agent host sends', () => import('./calibrate.js')],
    contend: ['run several agents on one tool, and report what they mix up', () => import('./contend.js')],
    lock: ['let agents that share a tool take turns', () => import('./lock.js')],
  },
};

const EXAMPLES = [
  'bench --url http://localhost:3000/',
  'init --mcp "node server.js"',
  'gate --update',
  'explain -- node server.js',
];
const EXIT_CODES = `
Exit codes:
  0  fine
  1  a task failed, or the gate found a regression
  2  bad input or set-up
  3  the gate cannot compare`;

function examples(lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  toolmeter ${line}`).join('\n')}`;
}

/** `define` is called for each command, before the settings that the commands must not inherit. */
function programFor({ stdout, stderr }: Pick<Io, 'stdout' | 'stderr'>, define?: (command: Command) => void): Command {
  const program = new Command('toolmeter')
    .description('Measures what a tool costs an AI agent: tokens, dollars, latency and snapshot size.')
    .version(MANIFEST.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: stdout, writeErr: stderr })
    .addHelpText('after', `${examples(EXAMPLES)}\n${EXIT_CODES}`);
  for (const [group, commands] of Object.entries(COMMANDS)) {
    for (const [name, [summary]] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(group);
      define?.(command);
    }
  }
  return program
    .commandsGroup('Less often:')
    .helpCommand(true)
    .configureHelp({ subcommandTerm: (command) => command.name() });
}

/** Resolves with an exit code when the command line is refused, or only asks for help. */
async function parse(program: Command, argv: string[]): Promise<number | undefined> {
  try {
    await program.parseAsync(argv, { from: 'user' });
    return undefined;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  }
}

async function runCommand(name: string, load: Load, argv: string[], io: Io, context: CommandContext): Promise<number> {
  // Most schemas are used once, and compiling one takes longer than running it.
  (await import('zod')).config({ jitless: true });
  const module = await load();
  let code: number = EXIT.ok;
  const action: Action =
    (work) =>
    async (...args) => {
      refuseWindows();
      code = await work(context, ...args);
    };
  const streams = { stdout: io.stdout, stderr: (text: string) => io.stderr(context.masked(text)) };
  const program = programFor(streams, (command) => {
    if (command.name() !== name) return;
    module.define(command, action);
    command.addHelpText('after', examples(module.EXAMPLES));
  });
  const early = await parse(program, argv);
  if (early === EXIT.badInput) module.onBadUsage?.(context, argv);
  return early ?? code;
}

/** Runs one command line, and returns its exit code. */
export async function main(argv: string[], io: Io): Promise<number> {
  const chosen = argv.find((word) => !word.startsWith('-') && word !== 'help');
  const command = Object.values(COMMANDS)
    .flatMap((group) => Object.entries(group))
    .find(([name]) => name === chosen);
  if (!command) return (await parse(programFor(io), argv)) ?? EXIT.ok;
  const [name, [, load]] = command;
  const { contextFor } = await import('./context.js');
  const { maskedError } = await import('../store/exit.js');
  const context = contextFor(io);
  try {
    return await Promise.race([runCommand(name, load, argv, io, context), ...(io.crash ? [io.crash] : [])]);
  } catch (error) {
    // This ends the progress line of a run that did not finish.
    context.print('');
    const message = io.signal.aborted ? 'Stopped.' : maskedError(explanationOf(error), context.secrets);
    io.stderr(`${withoutCiCommands(printable(message))}\n`);
    return EXIT.badInput;
  }
}
