import stringWidth from 'string-width';
import { printable } from './text.js';

/** The most characters that are shown on each side of the caret. */
const REACH = 60;

/** A line of a file, and under it a caret at the column. Both numbers count from 1. */
export function pointAt(text: string, line: number, column: number): string {
  const shown = (part: string): string => printable(part).replaceAll('\t', ' ');
  const before = (column - 1 > REACH ? '…' : '') + shown(text.slice(Math.max(0, column - 1 - REACH), column - 1));
  const after = shown(text.slice(column - 1, column - 1 + REACH)) + (text.length >= column + REACH ? '…' : '');
  return `  ${line} | ${before}${after}\n  ${' '.repeat(String(line).length)} | ${' '.repeat(stringWidth(before))}^`;
}
