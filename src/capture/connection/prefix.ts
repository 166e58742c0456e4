/** A CLI behind a prefix, as in `rtk git log`, or in front of a filter, as in `gh api user | toon`. */
import escapeRegExp from 'escape-string-regexp';
import { isUnquoted } from '../../base/shell-line.js';
import { commandsIn, shellWord } from '../../base/shell-words.js';
import type { FrontCommand } from '../../spec/driver/driver.js';
import type { Outgoing } from '../../spec/target.js';

/** Puts `prefix` before each command of the line that runs `program`. With none, it goes before the line. */
function prefixed(line: string, program: string, prefix: string): string {
  const starts = new RegExp(
    String.raw`(?<=(?:^|[;&|(\n]|\b(?:do|then|else) )\s*(?:\w+=\S*\s+)*)(?=${escapeRegExp(program)}(?![^\s;&|)]))`,
    'g',
  );
  const changed = line.replace(starts, (_none, at: number) => (isUnquoted(line.slice(0, at)) ? `${prefix} ` : ''));
  return changed === line ? `${prefix} ${line}` : changed;
}

/**
 * A filter that succeeds must not hide that the CLI failed, and sh has no pipefail, so the CLI's exit code leaves through
 * descriptor 3. 141 only says that the filter had read enough.
 */
function piped(line: string, filter: string): string {
  const pipeline = `{ (${line}\n) 3>&- 4>&-; echo $? >&3; } | ${filter} >&4 3>&-`;
  return `exec 4>&1; code=$( { ${pipeline}; } 3>&1 ); exit $((code && code != 141 ? code : $?))`;
}

/** `program` is the CLI's name as an agent types it. */
export function behind({ words, typed, isFilter }: FrontCommand, program: string): (request: Outgoing) => Outgoing {
  const own = words.map(shellWord).join(' ');
  return (request) => {
    if (request.type !== 'shell') return request;
    const { command, argv } = request;
    if (!isFilter) {
      return argv
        ? { ...request, command: `${typed} ${command}`, argv: [...words, ...argv] }
        : { ...request, command: prefixed(command, program, typed), line: prefixed(command, program, own) };
    }
    const isPipeline = commandsIn(command)?.every(({ operator = '|' }) => operator === '|');
    const line = piped(argv?.map(shellWord).join(' ') ?? command, own);
    return { ...request, command: `${isPipeline ? command : `(${command})`} | ${typed}`, argv: undefined, line };
  };
}
