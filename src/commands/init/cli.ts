/** `init --cli`: the files for one command-line tool. */
import { basename, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { ForeseenError, messageOf, UserError } from '../../base/errors.js';
import { jsonIn, objectIn, textIn } from '../../base/json.js';
import { uncoloured } from '../../base/pattern.js';
import { shellWord } from '../../base/shell-words.js';
import { excerpt } from '../../base/text.js';
import { helpOf } from '../../capture/definitions.js';
import { driverYaml, findSecrets, serverName } from '../../import/drafts/driver.js';
import type { Program } from '../../spec/target.js';
import { readAsset } from '../../system/paths.js';
import { isFile, readText } from '../../system/text-files.js';
import { textOf } from '../../wire/message.js';
import type { CommandContext } from '../context.js';
import { isOutside, programOf, type ToolFiles, toolFiles } from './tool.js';

const MOST_EXAMPLES = 8;
const MAX_MANIFEST_BYTES = 2 ** 20;
const USAGE = /\busage\b/i;
/** An indented word, perhaps with aliases or arguments, and then its description. */
const SUBCOMMAND = /^ {1,8}([a-z][a-z\d-]+)[:|,]?(?:\S*)(?: \S+)*? {2,}\S/gm;

/** What users of a project's own script type, if package.json gives it a name. */
function binName(words: string[], cwd: string): string | undefined {
  const manifest = join(cwd, 'package.json');
  const { name, bin } = objectIn(isFile(manifest) && jsonIn(readText(manifest, MAX_MANIFEST_BYTES)));
  const named = typeof bin === 'string' ? { [basename(textIn(name))]: bin } : objectIn(bin);
  return Object.keys(named).find((key) => words.includes(resolve(cwd, textIn(named[key]))));
}

function stepsFor(typed: string, help: string, fails: boolean): string {
  const step = (run: unknown): string => `- ${stringify({ run }, { lineWidth: 0 }).trimEnd()}`;
  const first = { command: `${typed} --help`, shows: USAGE.exec(help)?.[0], fails: fails || undefined };
  const subcommands = [...new Set([...help.matchAll(SUBCOMMAND)].map(([, name]) => name))].slice(0, MOST_EXAMPLES);
  const examples =
    subcommands.length > 0 ? subcommands.map((name) => `${typed} ${name} --help`) : [`${typed} ARGUMENTS`];
  return [...step(first).replaceAll('\n', '\n  ').split('\n'), ...examples.map((line) => `# ${step(line)}`)]
    .map((line) => `  ${line}\n`)
    .join('');
}

export async function cliFiles(line: string, timeout: number | undefined, context: CommandContext): Promise<ToolFiles> {
  const { cwd, secrets } = context;
  const given = programOf(line, '--cli', context);
  findSecrets(given, secrets);
  // It runs in each trial's own folder, so the project's files need their whole paths.
  const words = given.words.map((word) =>
    /[./]/.test(word) && isFile(resolve(cwd, word)) ? resolve(cwd, word) : word,
  );
  const program: Program = { ...given, words };
  const name = binName(words, cwd) ?? serverName(undefined, words);
  const hasPath = words.some((word) => word.includes('/'));
  const failed = (reason: string): UserError =>
    new UserError(
      `Nothing was written, since "--help" did not work: ${reason}\nIt runs in an empty folder, with only basic variables such as PATH and HOME.`,
    );
  const { reply, isError = false } = await helpOf(program, timeout, context).catch((error: unknown) => {
    throw error instanceof ForeseenError ? failed(messageOf(error)) : error;
  });
  const help = uncoloured(textOf(reply));
  // Some programs end their help with an error code.
  if (help.trim() === '' || (isError && !USAGE.test(help))) throw failed(excerpt(help, 400) || 'it printed nothing.');
  const typed = hasPath ? name : words.map(shellWord).join(' ');
  const kind = { transport: 'cli', typed: hasPath ? name : undefined } as const;
  return toolFiles(name, driverYaml(name, program, join(cwd, 'drivers'), secrets, kind), {
    scenario: readAsset('init/cli-scenario.yaml') + secrets.maskForDraft(stepsFor(typed, help, isError)),
    isOutside: await isOutside(given, context),
    toAdd: 'To guard more than its help',
  });
}
