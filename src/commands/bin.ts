import { constants } from 'node:os';
import { runSignalHandlers } from '../system/signals.js';
import { EXIT } from './context.js';
import { main } from './main.js';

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
// A reader such as `head` may exit early, and the run must continue.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

function workingDirectory(): string {
  try {
    return process.cwd();
  } catch {
    process.stderr.write('The working directory no longer exists.\n');
    return process.exit(EXIT.badInput);
  }
}

async function exitWith(code: number): Promise<void> {
  await runSignalHandlers();
  // A tool's stray timer or socket must not keep the process alive once its output is written.
  process.stdout.write('', () => process.stderr.write('', () => process.exit(stopped?.code ?? code)));
}

void main(process.argv.slice(2), {
  stdout: (text) => process.stdout.write(text),
  stderr: (text) => process.stderr.write(text),
  cwd: workingDirectory(),
  env: process.env,
  signal: stop.signal,
}).then(exitWith);
