import { codeOf, messageOf, UserError } from '../src/base/errors.js';
import { EXIT } from '../src/commands/exit-codes.js';

/** `main` gives the exit code. Bad input ends in a message, and not in a stack trace. */
export async function runScript(main: () => number | Promise<number>): Promise<void> {
  try {
    process.exitCode = await main();
  } catch (error) {
    if (!(error instanceof UserError || codeOf(error)?.startsWith('ERR_PARSE_ARGS'))) throw error;
    console.error(messageOf(error));
    process.exitCode = EXIT.badInput;
  }
}
