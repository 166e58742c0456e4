import { fstatSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { codeOf, explanationOf } from '../base/errors.js';
import { EXIT } from './exit-codes.js';

/** npm passes on the Ctrl-C that the terminal has already sent, so a quick repeat is the same keypress. */
const SAME_KEYPRESS_MS = 1000;

const stop = new AbortController();
let stopped: { code: number; at: number } | undefined;
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(name, () => {
    // On a second signal, exit at once. The reaper cleans up.
    if (stopped && Date.now() - stopped.at > SAME_KEYPRESS_MS) process.exit(stopped.code);
    stopped ??= { code: 128 + constants.signals[name], at: Date.now() };
    stop.abort(name);
  });
}
let lostOutput: Error | undefined;
// A reader such as `head` may exit early, and the run must continue. Any other failure has lost the result.
process.stdout.on('error', (error: Error) => (lostOutput ??= codeOf(error) === 'EPIPE' ? undefined : error));
process.stderr.on('error', () => {});

/** Node's own stream does not notice when a file takes only a part of a write. */
function writeOut(text: string): void {
  try {
    if (fstatSync(1).isFile()) writeFileSync(1, text);
    else process.stdout.write(text);
  } catch (error) {
    lostOutput ??= error as Error;
  }
}

function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    process.stderr.write('The working directory no longer exists.\n');
    return process.exit(EXIT.badInput);
  }
}

async function ask(question: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  // The terminal's own line editing is enough, and leaves Ctrl-C a signal.
  const lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  return Promise.race([lines.question(question, { signal: stop.signal }), ended]).finally(() => lines.close());
}

async function exitWith(code: number): Promise<void> {
  await new Promise((written) => process.stdout.write('', written));
  // The handler of a signal that came during synchronous work runs within two turns.
  await nextTurn();
  await nextTurn();
  const complaint = lostOutput ? `Cannot write to the standard output: ${lostOutput.message}.\n` : '';
  // A tool's stray timer or socket must not keep the process alive once its output is written.
  process.stderr.write(complaint, () => process.exit(stopped?.code ?? (lostOutput ? EXIT.badInput : code)));
}

async function run(): Promise<number> {
  // It is loaded here, so that a damaged installation is reported in a sentence too.
  const { main } = await import('./main.js');
  const crash = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  // It may reject before the command is loaded and waits for it.
  crash.catch(() => {});
  return main(process.argv.slice(2), {
    stdout: writeOut,
    stderr: (text) => process.stderr.write(text),
    cwd: workingDirectory(),
    env: process.env,
    signal: stop.signal,
    columns: isatty(2) && process.env.TERM !== 'dumb' ? () => process.stderr.columns || 80 : undefined,
    ask: isatty(0) && isatty(2) ? ask : undefined,
    crash,
  });
}

await exitWith(
  await run().catch((error: unknown) => {
    process.stderr.write(`${explanationOf(error)}\n`);
    return EXIT.badInput;
  }),
);
