import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, UserError } from '../base/errors.js';
import { printable } from '../base/text.js';
import { MANIFEST } from '../system/manifest.js';
import { addAgentCommands } from './agent-commands.js';
import { addContentionCommands } from './contention-commands.js';
import { examples } from './flags.js';
import { EXIT, type Io } from './io.js';
import { addMeasuringCommands } from './measuring-commands.js';
import { addSetupCommands } from './setup-commands.js';

const EXIT_CODES = `
Exit codes: 0 fine; 1 a scenario failed or the gate found a regression; 2 bad input or set-up; 3 the gate cannot compare.`;

/** Runs one command line, and returns its exit code. Each command loads its code only when it is chosen. */
export async function main(argv: string[], io: Io): Promise<number> {
  const program = new Command('toolmeter')
    .description('Measures what a tool costs an AI agent: tokens, dollars, latency and snapshot size.')
    .version(MANIFEST.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: io.stdout, writeErr: io.stderr })
    .addHelpText(
      'after',
      `${examples('bench', 'bench --url http://localhost:3000/', 'init', 'gate --update', 'inspect .mcp.json')}\n${EXIT_CODES}`,
    );
  let code: number = EXIT.ok;
  for (const add of [addMeasuringCommands, addSetupCommands, addContentionCommands, addAgentCommands]) {
    add(program, io, async (work) => void (code = await work()));
  }
  try {
    await program.parseAsync(argv, { from: 'user' });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
    // Only a defect of our own is worth a stack trace.
    const isDefect = error instanceof Error && !(error instanceof UserError) && !/^E[A-Z]+$/.test(codeOf(error) ?? '');
    io.stderr(io.signal.aborted ? 'Stopped.\n' : `${printable((isDefect && error.stack) || messageOf(error))}\n`);
    return EXIT.badInput;
  }
}
