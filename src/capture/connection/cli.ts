import { basename } from 'node:path';
import { execa } from 'execa';
import { Failure } from '../../base/errors.js';
import type { CliTarget, Outgoing } from '../../spec/target.js';
import { readText } from '../../system/text-files.js';
import { textContent } from '../../wire/message.js';
import { type Connection, type ConnectOptions, MAX_REPLY_BYTES, REPLY_TOO_LONG, type Reply } from './connection.js';

async function run(
  { argv: [command = '', ...args] = [], exitCodes = [0] }: Outgoing,
  env: CliTarget['env'],
  { sandbox, signal }: ConnectOptions,
): Promise<Reply> {
  const result = await execa(command, args, {
    cwd: sandbox.workDir,
    env: sandbox.environment(env),
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    stripFinalNewline: false,
    maxBuffer: MAX_REPLY_BYTES,
    cancelSignal: signal,
    // Its own process group, so that Ctrl-C reaches the harness alone and is not taken for the tool's failure.
    detached: true,
  });
  if (result.isMaxBuffer) throw new Failure(REPLY_TOO_LONG);
  if (result.signal) throw new Failure(`the tool was killed by ${result.signal}. ${result.stderr.slice(-500)}`);
  if (result.exitCode === undefined) throw new Failure(`${basename(command)} could not be started (${result.code}).`);
  // A shell tool shows the agent both streams.
  const text = result.stdout + result.stderr;
  if (exitCodes.includes(result.exitCode)) return { reply: textContent(text) };
  return { reply: textContent(text || `exit code ${result.exitCode}`), isError: true };
}

export async function connectCli({ env, skills }: CliTarget, options: ConnectOptions): Promise<Connection> {
  const texts = skills.map((file) => readText(file, MAX_REPLY_BYTES));
  return {
    upfront: { instructions: texts.join('\n').replaceAll('\r\n', '\n') },
    notes: [],
    send: (request) => run(request, env, options),
    close: async () => {},
  };
}
