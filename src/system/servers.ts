/** Starting a program that listens on a port. */

import { connect } from 'node:net';
import type { Stream } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import getPort from 'get-port';
import { Failure } from '../base/errors.js';

const TAIL_LENGTH = 1500;

/** The end of what a process printed, for the reason of a failure. */
export class OutputTail {
  private text = '';

  follow(stream: Stream | null | undefined): void {
    stream?.on('data', (chunk: Buffer) => {
      this.text += chunk.toString();
      if (this.text.length <= TAIL_LENGTH) return;
      // Cut between words: half a secret would not be recognised, and so not masked.
      this.text = this.text.slice(-TAIL_LENGTH).replace(/^\S*/, '');
    });
  }

  clear(): void {
    this.text = '';
  }

  /** With a leading space; empty when nothing was printed. */
  async sentence(subject: string): Promise<string> {
    // The last output may still be in the pipe.
    await sleep(50);
    const text = stripVTControlCharacters(this.text).trim();
    return text && ` ${subject}: ${text}`;
  }
}

export function freePort(): Promise<number> {
  return getPort({ host: '127.0.0.1' });
}

export function isListening(address: URL): Promise<boolean> {
  const port = Number(address.port || (address.protocol === 'https:' ? 443 : 80));
  const socket = connect({ host: address.hostname.replace(/^\[|\]$/g, ''), port, timeout: 5000 });
  return new Promise<boolean>((resolve) => {
    socket.once('connect', () => resolve(true));
    socket.once('error', () => resolve(false));
    socket.once('timeout', () => resolve(false));
  }).finally(() => socket.destroy());
}

export interface ServerOptions {
  cwd: string;
  /** From a sandbox, which is what ends the server. */
  env: Record<string, string | undefined>;
  address: URL;
  timeoutMs: number;
  signal: AbortSignal;
  output: OutputTail;
}

/** Resolves once the address accepts connections. */
export async function startServer(
  [command = '', ...args]: string[],
  options: ServerOptions,
): Promise<{ exited: Promise<void> }> {
  const { cwd, env, address, timeoutMs, signal, output } = options;
  const { execa } = await import('execa');
  // Its stdin stays open, because some dev servers exit when it ends.
  const child = execa(command, args, { cwd, env, extendEnv: false, buffer: false, reject: false, detached: true });
  output.follow(child.stdout);
  output.follow(child.stderr);
  let ending: string | undefined;
  const exited = child.then(({ exitCode, code, signal: killer }) => {
    // A command that leaves a server behind and exits 0 has done its job.
    if (exitCode !== 0) ending = `ended (${code ?? killer ?? `exit code ${exitCode}`}) before it listened`;
  });
  const deadline = Date.now() + timeoutMs;
  while (!(await isListening(address))) {
    if (Date.now() > deadline) ending = `did not listen within ${timeoutMs / 1000} s`;
    if (ending) throw new Failure(`the command ${ending} on ${address.host}.${await output.sentence('Its output')}`);
    await sleep(25, undefined, { signal });
  }
  return { exited };
}
