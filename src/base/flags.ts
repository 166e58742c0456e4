/** The flags that a tool is started with. */
import { groupBy } from './lists.js';

/** Each flag with the words that follow it, which are its values. */
function flagsWithValues(words: string[]): string[][] {
  const flags: string[][] = [];
  for (const word of words) {
    if (/^--?[a-z]/i.test(word) || flags.length === 0) flags.push([word]);
    else flags.at(-1)?.push(word);
  }
  return flags;
}

/** Joins the flags of several verbs, in an order that the steps do not change. `--caps=a` and `--caps=b` become `--caps=a,b`. */
export function mergeFlags(...needs: string[][]): string[] {
  const distinct = [...new Set(needs.flatMap(flagsWithValues).map((flag) => flag.join('\0')))].sort();
  const byName = groupBy(distinct, (flag) => /^[^=\0]*=(?=[^\0]*$)/.exec(flag)?.[0] ?? flag);
  return [...byName].flatMap(([name, flags]) =>
    (name + flags.map((flag) => flag.slice(name.length)).join(',')).split('\0'),
  );
}
