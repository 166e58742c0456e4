import { chmodSync, statSync } from 'node:fs';
import { basename, isAbsolute, sep } from 'node:path';
import { execa } from 'execa';
import { shellWord } from '../../base/shell-words.js';
import type { CallTemplate } from '../../spec/driver/schema.js';
import { placeholdersIn, renderWords, type Values } from '../../spec/driver/template.js';
import { readText } from '../../system/text-files.js';
import { type Connection, type Launch, MAX_REPLY_BYTES, type Reply, textContent } from './connection.js';

/** The call's own words, arranged so that no value is taken for an option. */
function wordsOf(call: CallTemplate, values: Values, { driver: { settings } }: Launch): string[] {
  const words: string[] = [];
  let optionsEnded = false;
  for (const template of call.argv ?? []) {
    const isValue = template.startsWith('{{') && placeholdersIn(template).length > 0;
    for (const word of renderWords([template], values)) {
      if (word.includes('\0')) throw new Error('a command line cannot carry the character NUL.');
      if (isValue && settings.refuses && new RegExp(settings.refuses).test(word)) {
        throw new Error(`the tool would take the value ${JSON.stringify(word)} for an option of its own.`);
      }
      if (isValue && word.startsWith('-') && settings.endOfOptions && !optionsEnded) words.push(settings.endOfOptions);
      words.push(word);
      optionsEnded = !!settings.endOfOptions && words.includes(settings.endOfOptions);
    }
  }
  return words;
}

async function run([command = '', ...args]: string[], launch: Launch): Promise<Reply> {
  const result = await execa(command, args, {
    cwd: launch.sandbox.workDir,
    env: launch.env,
    extendEnv: false,
    stdin: 'ignore',
    reject: false,
    stripFinalNewline: false,
    maxBuffer: MAX_REPLY_BYTES,
    cancelSignal: launch.signal,
    // Its own process group, so that Ctrl-C reaches the harness alone and is not taken for the tool's failure.
    detached: true,
  });
  if (result.isMaxBuffer) throw new Error(`the reply is over the limit of ${MAX_REPLY_BYTES / 2 ** 20} MiB.`);
  if (result.signal) throw new Error(`the tool was killed by ${result.signal}. ${result.stderr.slice(-500)}`);
  if (result.exitCode === undefined) throw new Error(`${basename(command)} could not be started (${result.code}).`);
  // A shell tool shows the agent both streams.
  const text = result.stdout + result.stderr;
  if (result.exitCode === 0) return { reply: textContent(text) };
  return { reply: textContent(text || `exit code ${result.exitCode}`), isError: true };
}

/** Packages are installed without their scripts, which is where some make their own binary runnable. */
function allowToRun(file: string, packageDir: string | undefined): void {
  const mode = packageDir && file.startsWith(packageDir + sep) && statSync(file, { throwIfNoEntry: false })?.mode;
  if (mode && !(mode & 0o100)) chmodSync(file, mode | 0o111);
}

export async function connectCli(launch: Launch): Promise<Connection> {
  const { command = '', args = [], extraArgs = [], typed, instructions = [] } = launch.driver.settings;
  const program = renderWords([command, ...args], launch.values);
  allowToRun(program[0] ?? '', launch.driver.packageDir);
  const options = renderWords([...extraArgs, ...launch.flags], launch.values);
  // Where a program is installed is the machine's business, and must not move a count.
  const typedAs = (words: string[]): string =>
    words.map((word) => shellWord(isAbsolute(word) ? basename(word) : word)).join(' ');
  const skills = renderWords([instructions].flat(), launch.values).map((file) => readText(file, MAX_REPLY_BYTES));
  return {
    upfront: { instructions: skills.join('\n').replaceAll('\r\n', '\n') },
    prepare(call, values) {
      const own = call.command ? renderWords([call.command], values) : undefined;
      const words = wordsOf(call, values, launch);
      const shown = own ? [typedAs(own)] : [typed ?? typedAs(program), ...options.map(shellWord)];
      const plumbing = renderWords(call.plumbing ?? [], values);
      return {
        request: { type: 'shell', command: [...shown, ...words.map(shellWord)].join(' ') },
        send: () => run([...(own ?? [...program, ...options]), ...plumbing, ...words], launch),
      };
    },
    close: async () => {},
  };
}
