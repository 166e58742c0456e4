/** Runs a command as an agent's host does. */
import { closeSync, openSync } from 'node:fs';
import { basename } from 'node:path';
import { execa } from 'execa';
import { Failure } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import type { Caller, CliTarget, Outgoing } from '../../spec/target.js';
import { readText } from '../../system/text-files.js';
import { textContent } from '../../wire/message.js';
import { type Connection, type ConnectOptions, MAX_REPLY_BYTES, REPLY_TOO_LONG, type Reply } from './connection.js';
import { type Output, outputsIn } from './output.js';
import { shellFor } from './shell.js';

/** A shell's exit codes for a program that it cannot find or start. They are no answer of the tool's. */
const NOT_RUN = [126, 127];

interface Command {
  argv: string[];
  env: CliTarget['env'];
  exitCodes: number[];
  notRun?: number[];
  caller?: Caller;
}

/** It returns when the command exits, even if a daemon keeps its output open. */
async function run(
  { argv: [command = '', ...args], env, exitCodes, notRun = [], caller }: Command,
  output: Output,
  { sandbox, signal }: ConnectOptions,
): Promise<Reply> {
  const own = caller ? [openSync(caller.input, 'r'), openSync(caller.errors, 'w')] : [];
  const [input = 'ignore', errors = output.writer] = own;
  const child = execa(command, args, {
    cwd: caller?.cwd ?? sandbox.workDir,
    env: sandbox.environment(env),
    extendEnv: false,
    // execa's types know only the first few descriptors.
    stdio: [input as 0, output.writer as 1, errors as 2],
    reject: false,
    cancelSignal: signal,
    // Its own process group, so that Ctrl-C reaches the harness alone and is not taken for the tool's failure.
    detached: true,
  });
  for (const descriptor of own) closeSync(descriptor);
  output.onTooLong = () => child.kill('SIGKILL');
  const result = await child;
  const text = output.end();
  if (output.isTooLong) throw new Failure(REPLY_TOO_LONG);
  if (result.signal) throw new Failure(`the tool was killed by ${result.signal}. ${text.slice(-500)}`);
  if (result.exitCode === undefined) throw new Failure(`${basename(command)} could not be started (${result.code}).`);
  caller?.onExit(text, result.exitCode);
  if (exitCodes.includes(result.exitCode)) return { reply: textContent(text) };
  if (notRun.includes(result.exitCode)) throw new Failure(`the shell could not run it: ${excerpt(text, 400)}`);
  return { reply: textContent(text || `exit code ${result.exitCode}`), isError: true };
}

export async function connectCli(target: CliTarget, options: ConnectOptions): Promise<Connection> {
  const texts = target.skills.map((file) => readText(file, MAX_REPLY_BYTES));
  const env = { ...options.shellVariables, ...target.env };
  const inShell = shellFor({ ...target, env }, options.sandbox);
  const nextOutput = await outputsIn(options.sandbox.root);
  const send = async (request: Outgoing): Promise<Reply> => {
    const { argv, exitCodes = [0], caller } = request;
    const line = request.line ?? (request.type === 'shell' ? request.command : '');
    const command = argv ? { argv, env } : { ...inShell(line), notRun: NOT_RUN };
    return run({ ...command, exitCodes, caller }, await nextOutput(), options);
  };
  return {
    upfront: { instructions: texts.join('\n').replaceAll('\r\n', '\n') },
    notes: [],
    send,
    close: async () => {},
  };
}
