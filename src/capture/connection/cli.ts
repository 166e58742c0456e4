/** Runs a command as an agent's host does. */
import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { Failure } from '../../base/errors.js';
import type { CliTarget, Outgoing } from '../../spec/target.js';
import { readText } from '../../system/text-files.js';
import { textContent } from '../../wire/message.js';
import { type Connection, type ConnectOptions, MAX_REPLY_BYTES, REPLY_TOO_LONG, type Reply } from './connection.js';
import { shellFor } from './shell.js';

const SIZE_CHECK_MS = 20;

/** Both streams go to one file. So they stay in order, and a daemon that keeps them open does not hold the call up. */
async function run(
  [command = '', ...args]: string[],
  exitCodes: number[],
  env: CliTarget['env'],
  { sandbox, signal }: ConnectOptions,
): Promise<Reply> {
  // Several agents may share a sandbox.
  const path = join(sandbox.root, `output-${randomUUID()}`);
  const file = openSync(path, 'a');
  const isTooLong = (): boolean => fstatSync(file).size > MAX_REPLY_BYTES;
  const child = execa(command, args, {
    cwd: sandbox.workDir,
    env: sandbox.environment(env),
    extendEnv: false,
    // execa's types know only the first few descriptors.
    stdio: ['ignore', file as 1, file as 2],
    reject: false,
    cancelSignal: signal,
    // Its own process group, so that Ctrl-C reaches the harness alone and is not taken for the tool's failure.
    detached: true,
  });
  const check = setInterval(() => isTooLong() && child.kill('SIGKILL'), SIZE_CHECK_MS).unref();
  try {
    const result = await child;
    if (isTooLong()) throw new Failure(REPLY_TOO_LONG);
    const text = readFileSync(path, 'utf8');
    if (result.signal) throw new Failure(`the tool was killed by ${result.signal}. ${text.slice(-500)}`);
    if (result.exitCode === undefined) throw new Failure(`${basename(command)} could not be started (${result.code}).`);
    if (exitCodes.includes(result.exitCode)) return { reply: textContent(text) };
    return { reply: textContent(text || `exit code ${result.exitCode}`), isError: true };
  } finally {
    clearInterval(check);
    closeSync(file);
    rmSync(path, { force: true });
  }
}

export async function connectCli(target: CliTarget, options: ConnectOptions): Promise<Connection> {
  const texts = target.skills.map((file) => readText(file, MAX_REPLY_BYTES));
  const env = { ...options.shellVariables, ...target.env };
  const inShell = shellFor({ ...target, env }, options.sandbox);
  const send = (request: Outgoing): Promise<Reply> => {
    const { argv, exitCodes = [0] } = request;
    if (argv) return run(argv, exitCodes, env, options);
    const shell = inShell(request.type === 'shell' ? request.command : '');
    return run(shell.argv, exitCodes, shell.env, options);
  };
  return {
    upfront: { instructions: texts.join('\n').replaceAll('\r\n', '\n') },
    notes: [],
    send,
    close: async () => {},
  };
}
