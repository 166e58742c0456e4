/** Fills in a driver's templates for one start of its tool. */
import { basename, isAbsolute } from 'node:path';
import { Failure } from '../../base/errors.js';
import { limitMatching } from '../../base/pattern.js';
import { shellWord } from '../../base/shell-words.js';
import type { CliTarget, Outgoing, Target } from '../target.js';
import type { Driver } from './driver.js';
import type { CallTemplate, Settings } from './schema.js';
import { asText, placeholdersIn, render, renderLine, renderTexts, renderWords, type Values } from './template.js';

const NO_NUL = 'a command line cannot carry the character NUL.';

export function isRefused(word: string, refuses: string | undefined): boolean {
  return !!refuses && limitMatching([refuses], word, () => new RegExp(refuses).test(word));
}

/** The call's own words, arranged so that no value is taken for an option. */
function wordsOf(call: CallTemplate, values: Values, settings: Settings): string[] {
  const words: string[] = [];
  let optionsEnded = false;
  for (const template of call.argv ?? []) {
    const isValue = template.startsWith('{{') && placeholdersIn(template).length > 0;
    for (const word of renderWords([template], values)) {
      if (word.includes('\0')) throw new Failure(NO_NUL);
      if (isValue && isRefused(word, settings.refuses)) {
        throw new Failure(`the tool would take the value ${JSON.stringify(word)} for an option of its own.`);
      }
      if (isValue && word.startsWith('-') && settings.endOfOptions && !optionsEnded) words.push(settings.endOfOptions);
      words.push(word);
      optionsEnded = !!settings.endOfOptions && words.includes(settings.endOfOptions);
    }
  }
  return words;
}

/** Where a program is installed depends on the machine, and must not change a count. */
export function typedAs(words: string[]): string {
  return words.map((word) => shellWord(isAbsolute(word) ? basename(word) : word)).join(' ');
}

/** With `typed`, one word stands for the command and its arguments. Otherwise an agent types the arguments too. */
function aliasOf(program: string[], { typed = '' }: Settings): CliTarget['alias'] {
  return /^[\w.-]+$/.test(typed)
    ? { name: typed, words: program }
    : { name: basename(program[0] ?? ''), words: program.slice(0, 1) };
}

/** A line that a shell runs, exactly as it is charged. */
export function shellRequest(command: string, exitCodes?: number[]): Outgoing {
  if (command.includes('\0')) throw new Failure(NO_NUL);
  return { type: 'shell', command, exitCodes };
}

export class CompiledDriver {
  readonly target: Target;
  /** The command and its arguments. It is empty for a server that is only reached. */
  readonly program: string[];
  private readonly options: string[];

  /** `flags` are those that the scenario's verbs need. */
  constructor(
    readonly driver: Driver,
    flags: string[],
    private readonly values: Values,
  ) {
    const { transport, command, args = [], extraArgs = [], url, headers = {}, instructions = [] } = driver.settings;
    const env = renderTexts(driver.settings.env ?? {}, values);
    this.program = command ? renderWords([command, ...args], values) : [];
    this.options = command ? renderWords([...extraArgs, ...flags], values) : [];
    const proxy = driver.front && 'words' in driver.front ? driver.front.words : [];
    const program = command
      ? { words: [...proxy, ...this.program, ...this.options], cwd: driver.settings.cwd, env }
      : undefined;
    const remote = url
      ? {
          url: renderWords([url], values).join(''),
          headers: renderTexts(headers, values),
          oauth: driver.settings.oauth,
        }
      : undefined;
    this.target =
      transport === 'mcp'
        ? {
            transport,
            program,
            remote,
            elicitation: driver.settings.elicitation,
            waitForTools: driver.settings.waitForTools,
          }
        : {
            transport,
            env,
            skills: renderWords([instructions].flat(), values),
            alias: aliasOf(this.program, driver.settings),
          };
  }

  /** The contents of the driver's files, and the targets of its links, by name. */
  privateFiles(): Record<'files' | 'links', Record<string, string>> {
    const { files = {}, links = {} } = this.driver.settings;
    const written = Object.entries(files).map(
      ([name, content]) => [name, asText(render(content, this.values))] as const,
    );
    return { files: Object.fromEntries(written), links: renderTexts(links, this.values) };
  }

  request(call: CallTemplate, own: Values): Outgoing {
    const values = { ...this.values, ...own };
    if (call.shell) return shellRequest(renderLine(call.shell, values), call.exitCodes);
    if (this.target.transport === 'cli')
      return this.commandLine(wordsOf(call, values, this.driver.settings), call, own);
    const name = renderWords([call.tool ?? ''], values).join('');
    return { type: 'tool', name, args: render(call.args ?? {}, values) as Values };
  }

  /** A call to a CLI with these words after the program's name. */
  commandLine(
    words: string[],
    { command, plumbing = [], exitCodes }: CallTemplate = {},
    own: Values = {},
  ): Outgoing & { type: 'shell' } {
    const values = { ...this.values, ...own };
    const other = command ? renderWords([command], values) : undefined;
    const start = other
      ? [typedAs(other)]
      : [this.driver.settings.typed ?? typedAs(this.program), ...this.options.map(shellWord)];
    return {
      type: 'shell',
      command: [...start, ...words.map(shellWord)].join(' '),
      argv: [...(other ?? [...this.program, ...this.options]), ...renderWords(plumbing, values), ...words],
      exitCodes,
    };
  }
}
