/** Which lines of a text are the change, where the earlier text may be known only by hashes. */
import { groupBy } from '../../base/lists.js';
import { counted } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { hashOf, splitHashes } from './hashes.js';
import { type Line, LONGEST_LINE } from './lines.js';
import { fieldHashesOf, lineHashesOf, type TextRecord, withoutNumbers } from './text-record.js';

const SHOWN_LINES = 8;
/** A wrapper such as `data.items` is seldom deeper. */
const MOST_NEW_LEVELS = 3;

export interface LineChanges {
  /** Without the lines of new fields. */
  added: Line[];
  /** It is empty when the earlier text is known only by hashes. */
  removed: Line[];
  /** Each added line took the place of one that is gone. */
  isReplacement: boolean;
  /** The lines of each new field. */
  newFields: Line[][];
  /** The first field that moved down: where it was, and where it is. */
  move?: [from: string, to: string];
}

/** The paths that a field may have had, before levels were put above it or into it. */
function shallower(field: string): string[] {
  const levels = field.match(/\[\]|[^.[\]]+/g) ?? [];
  const without = (from: number, count: number): string =>
    levels.toSpliced(from, count).join('.').replaceAll('.[]', '[]');
  return levels
    .slice(0, -1)
    .flatMap((_, from) =>
      Array.from({ length: Math.min(MOST_NEW_LEVELS, levels.length - 1 - from) }, (_, more) => without(from, more + 1)),
    );
}

/** The lines of one side that the other lacks, each once. */
function lacking(lines: Line[], has: (text: string) => boolean): Line[] {
  return [...new Map(lines.map((line) => [line.text, line])).values()].filter(({ text }) => !has(text));
}

function finderIn(lines: Line[]): (text: string) => boolean {
  const texts = new Set(lines.flatMap(({ text }) => [text, withoutNumbers(text)]));
  return (text) => texts.has(text);
}

/** A line that a sample cannot show is taken to be there. */
function finderInHashes({ lineHashes, sampled }: TextRecord): (text: string) => boolean {
  const hashes = splitHashes(lineHashes);
  const kept = new Set(hashes);
  return (text) => kept.has(hashOf(text)) || (!!sampled && hashOf(text) > (hashes.at(-1) ?? ''));
}

export function lineChanges(before: TextRecord | undefined, after: TextRecord | undefined): LineChanges {
  const known = new Set(before && fieldHashesOf(before));
  const byField = groupBy(after?.lines ?? [], ({ field }) => field ?? '');
  const unknown = [...byField.keys()].filter((field) => field && known.size > 0 && !known.has(hashOf(field)));
  const earlierPath = (field: string): string | undefined =>
    shallower(field).find((path) => known.has(hashOf(path)) && !byField.has(path));
  const paths = new Map(unknown.map((field) => [field, earlierPath(field)]));
  const lines = (after?.lines ?? []).flatMap((line) => {
    const { field = '', text, seen = text } = line;
    const path = paths.get(field);
    return path ? { ...line, seen, text: path + text.slice(field.length) } : paths.has(field) ? [] : line;
  });

  const earlier = before?.lines ?? before?.text?.map((text): Line => ({ text })) ?? [];
  const inHashes = before?.lineHashes === undefined ? undefined : finderInHashes(before);
  const added = lacking(lines, inHashes ?? finderIn(earlier));
  const removed = lacking(earlier, finderIn(lines));
  const newFields = unknown.filter((field) => !paths.get(field)).map((field) => byField.get(field) ?? []);
  const inRemoved = inHashes ?? finderIn(removed);
  const inAdded = finderIn(added);
  // A counter that moved is the change only if nothing else is.
  const reworded = {
    added: lacking(added, (text) => inRemoved(withoutNumbers(text))),
    removed: lacking(removed, (text) => inAdded(withoutNumbers(text))),
  };
  const shown = newFields.length + reworded.added.length + reworded.removed.length > 0 ? reworded : { added, removed };
  const remaining = new Set(before?.lineHashes && lineHashesOf(lines.map(({ text }) => text)));
  // A line in which only a number changed has lost one hash too.
  const lostHashes = splitHashes(before?.lineHashes).filter((hash) => !remaining.has(hash)).length;
  const gone = inHashes ? lostHashes - (added.length - shown.added.length) : shown.removed.length;
  const moved = unknown.find((field) => paths.get(field));
  return {
    ...shown,
    isReplacement: shown.added.length > 0 && shown.added.length <= gone,
    newFields,
    move: moved === undefined ? undefined : [paths.get(moved) as string, moved],
  };
}

function shownLine(sign: string, { text, seen = text }: Line): string {
  return `${sign} ${excerpt(seen, LONGEST_LINE)}`;
}

/** A few lines of difference, each starting with + or -. New fields come first, each once. */
export function shortDiff(before: TextRecord | undefined, after: TextRecord | undefined): string[] {
  const { added, removed, newFields, move } = lineChanges(before, after);
  const named = newFields.map(
    (own) => `${shownLine('+', own[0] as Line)} (a new field${own.length > 1 ? `, ${own.length} times` : ''})`,
  );
  // Both sides have room, however long one of them is.
  const room = Math.max(0, SHOWN_LINES - named.length);
  const gone = removed.slice(0, Math.max(room >> 1, room - added.length));
  const lines = [
    ...named.slice(0, SHOWN_LINES),
    ...gone.map((line) => shownLine('-', line)),
    ...added.slice(0, room - gone.length).map((line) => shownLine('+', line)),
  ];
  const more = named.length + removed.length + added.length - lines.length;
  const remarks = [
    move && `(fields moved down: ${move[0]} is now ${move[1]})`,
    more > 0 && `… and ${counted(more, 'more line')}`,
    before?.sampled && '(from a sample of the lines)',
    !move && lines.length === 0 && '(no new line: white space or colours differ, or lines repeat or are gone)',
  ];
  return [...lines, ...remarks.flatMap((remark) => (remark ? `  ${remark}` : []))];
}
