/** Writes and reads command lines as a POSIX shell splits them. Nothing is expanded and nothing is run. */
import { parse } from 'shell-quote';

export interface Command {
  words: string[];
  /** What ends the command, such as `&&`, `|` or `>`. */
  operator?: string;
}

/** A word as an agent would type it in a POSIX shell. */
export function shellWord(word: string): string {
  if (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

const PIECES = /\\[^]|'[^']*'|"[^"\\]*(?:\\[^][^"\\]*)*"|(?<=^|\s)#.*|['"#$\n]/g;

/** Undefined when a quote is never closed. */
export function commandsIn(line: string): Command[] | undefined {
  let unclosed = false;
  // shell-quote expands $, takes a # inside a word for a comment, and a line break for a space.
  const literal = line.trim().replace(PIECES, (piece) => {
    unclosed ||= piece === '"' || piece === "'";
    if (piece === '\n') return ' ; ';
    if (piece === '\\\n' || (piece.startsWith('#') && piece.length > 1)) return '';
    if (piece.startsWith('"')) return piece.replace(/\\[^]|\$/g, (found) => (found === '$' ? '\\$' : found));
    return piece.length === 1 ? `\\${piece}` : piece;
  });
  if (unclosed) return undefined;
  const commands: Command[] = [{ words: [] }];
  for (const entry of parse(literal)) {
    const last = commands.at(-1) as Command;
    if (typeof entry === 'string') last.words.push(entry);
    else if ('pattern' in entry) last.words.push(entry.pattern);
    else if ('op' in entry) {
      last.operator = entry.op;
      commands.push({ words: [] });
    }
  }
  return commands.filter(({ words, operator }) => words.length > 0 || (operator ?? ';') !== ';');
}
