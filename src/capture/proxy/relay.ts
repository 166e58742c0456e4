/** Stands between an MCP client and a server on stdio, and changes no byte. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../base/errors.js';
import type { Context } from '../../system/context.js';
import { Sandbox } from '../../system/sandbox.js';

/** A process that the server leaves behind may hold its output open. */
const LAST_OUTPUT_MS = 500;
/** How long a server has to end after its client has. A client that only closed its output may still want a reply. */
const GRACE_MS = { usual: 2000, whileAsked: 10_000 };
const POLL_MS = 100;

export type Side = 'client' | 'server';

export interface Stdio {
  input: Readable;
  output: Writable;
}

export interface Watcher {
  /** It sees each chunk before the other side does, and must not throw. */
  read(from: Side, chunk: Buffer): void;
  /** Whether a request of the client's has had no reply yet. */
  readonly isAsked: boolean;
}

/** Resolves when the client has gone, or has sent a signal, and the server has had its time to end. */
async function graceEnded(
  { input, output }: Stdio,
  watcher: Watcher,
  stop: AbortSignal,
  over: AbortSignal,
): Promise<void> {
  const options = { signal: over };
  await Promise.race([
    finished(input, { ...options, writable: false }).catch(() => {}),
    once(output, 'error', options),
    stop.aborted || once(stop, 'abort', options),
  ]);
  const isWanted = (): boolean => (watcher.isAsked || output.writableNeedDrain) && !stop.aborted;
  const deadline = Date.now() + GRACE_MS.whileAsked - GRACE_MS.usual;
  while (isWanted() && Date.now() < deadline) await sleep(POLL_MS, undefined, options);
  await sleep(GRACE_MS.usual, undefined, options);
}

/** Resolves with the server's exit code, when the server and all that it started have ended. */
export async function relay(
  [command = '', ...args]: string[],
  stdio: Stdio,
  watcher: Watcher,
  { cwd, env, signal }: Context,
): Promise<number> {
  const { input, output } = stdio;
  // The sandbox only marks the server's processes, so that they end even if the proxy is killed.
  const sandbox = new Sandbox();
  const over = new AbortController();
  try {
    const server = spawn(command, args, {
      cwd,
      env: { ...env, ...sandbox.markVariable },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const passOn = (): void =>
      void server.kill(typeof signal.reason === 'string' ? (signal.reason as NodeJS.Signals) : 'SIGTERM');
    signal.addEventListener('abort', passOn, { signal: over.signal });
    input.on('data', (chunk: Buffer) => watcher.read('client', chunk));
    server.stdout.on('data', (chunk: Buffer) => watcher.read('server', chunk));
    // The server's exit is the cause of a broken pipe, and is reported below.
    input.pipe(server.stdin).on('error', () => {});
    server.stdout.pipe(output, { end: false });
    // The server then meets a broken pipe, as it would without the proxy.
    output.once('error', () => server.stdout.destroy());
    void graceEnded(stdio, watcher, signal, over.signal).then(
      () => sandbox.endProcesses(),
      () => {},
    );

    const closed = new Promise<boolean>((resolve) => server.once('close', () => resolve(true)));
    const code = await new Promise<number>((resolve, reject) => {
      server.once('error', ({ message }) => reject(new UserError(`The server did not start: ${message}.`)));
      server.once('exit', (exitCode, killer) => resolve(exitCode ?? 128 + constants.signals[killer ?? 'SIGTERM']));
    });
    // A client that reads slowly must still get everything.
    while (
      !(await Promise.race([closed, sleep(LAST_OUTPUT_MS, false)])) &&
      output.writableNeedDrain &&
      !signal.aborted
    );
    return code;
  } finally {
    over.abort();
    input.unpipe().pause();
    await sandbox.dispose();
  }
}
