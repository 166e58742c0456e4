/** Targets that would work on a page, written as a scenario has them. Each is tried before it is offered. */
import { stringify } from 'yaml';
import { getOrAdd } from '../../../base/lists.js';
import { nearest } from '../../../base/nearest.js';
import { excerpt } from '../../../base/text.js';
import { SUGGESTIONS } from '../../../recording/reply/search.js';
import { actingNode, chosen, type ElementTarget, findTarget } from '../../../recording/reply/target.js';
import type { PageTree } from '../../../recording/reply/tree.js';
import { checkRole } from '../../../spec/scenario/roles.js';

const LONGEST_NAME = 80;
const MOST_CONTAINERS = 6;
const MOST_PIECES = 4;

/** In words, so that a message has braces only around what can be pasted. */
export function describeTarget({ role, name, contains, matches, label, text, within }: ElementTarget): string {
  const quoted = (words: string): string => JSON.stringify(excerpt(words, LONGEST_NAME));
  const parts = [
    role ?? (label ? 'field' : 'element'),
    name && quoted(name),
    contains && `that contains ${quoted(contains)}`,
    matches && `that matches /${matches}/`,
    label && `with the label ${quoted(label)}`,
    text && `with the text ${quoted(text)}`,
    within && `within ${describeTarget(within)}`,
  ];
  return parts.filter(Boolean).join(' ');
}

function spelling(target: ElementTarget): string {
  const written = stringify(target, { collectionStyle: 'flow', lineWidth: 0, blockQuote: false, version: '1.1' });
  return written.trim().replace(/\$\{/g, '$$$&');
}

const isPortable = (role: string): boolean => !checkRole(role) && role !== 'generic' && role !== 'text';

/** A node by its role and name, or else by its text. */
function plainTarget(tree: PageTree, index: number): ElementTarget | undefined {
  const { role, text } = tree.at(index);
  const name = tree.name(index);
  if (isPortable(role) && name.length > LONGEST_NAME) return { role, contains: name.slice(0, LONGEST_NAME / 2).trim() };
  if (isPortable(role) && (name || !text)) return name ? { role, name } : { role };
  const shown = name || tree.content(index);
  return (name || text) && shown && shown.length <= LONGEST_NAME ? { text: shown } : undefined;
}

function containersOf(tree: PageTree, index: number): ElementTarget[] {
  const containers = tree.ancestors(index).filter((at) => isPortable(tree.at(at).role));
  return containers.slice(0, MOST_CONTAINERS).flatMap((at) => {
    const { role, name } = tree.at(at);
    const inside = tree.nodes.slice(at, tree.ends[at]);
    const pieces = inside.flatMap((node) => (node === tree.at(at) ? node.text : node.name || node.text) || []);
    const telling = pieces.filter((piece) => piece.length <= LONGEST_NAME).slice(0, MOST_PIECES);
    const byName = name && role !== 'row' && name.length <= LONGEST_NAME ? [{ role, name: tree.name(at) }] : [];
    return [{ role }, ...byName, ...telling.map((contains) => ({ role, contains }))];
  });
}

/** The shortest spelling that means this node and no other. `nth` comes last, since tools may count differently. */
export function uniqueTarget(tree: PageTree, index: number, written?: ElementTarget): ElementTarget | undefined {
  const plain = plainTarget(tree, index);
  const bases = [plain, written && { ...written, nth: undefined }].filter((base) => base !== undefined);
  const tried = [
    ...bases,
    ...bases.flatMap((base) => containersOf(tree, index).map((within) => ({ ...base, within }))),
    ...bases.toReversed().map((base) => ({ ...base, nth: findTarget(tree, base).indexOf(index) })),
  ];
  return tried.find((target) => (target.nth ?? 0) >= 0 && chosen(tree, target).join() === String(index));
}

export function spellingsOf(tree: PageTree, indexes: number[], written?: ElementTarget): string[] {
  const targets = indexes.slice(0, SUGGESTIONS).flatMap((index) => uniqueTarget(tree, index, written) ?? []);
  return [...new Set(targets.map(spelling))];
}

/** For a target that matches nothing: the same element outside its container, or else those with the nearest names. */
export function nearestSpellings(tree: PageTree, target: ElementTarget): string[] {
  const elsewhere = target.within ? findTarget(tree, { ...target, within: undefined, nth: undefined }) : [];
  if (elsewhere.length > 0) return spellingsOf(tree, elsewhere);
  const words = (each: ElementTarget): string =>
    each.name ?? each.label ?? each.text ?? each.contains ?? each.matches ?? '';
  const byWords = new Map<string, number[]>();
  for (const index of tree.nodes.keys()) {
    const plain = plainTarget(tree, index);
    if (
      plain &&
      tree.at(actingNode(tree, index, plain)).ref &&
      (words(target) ? words(plain) : plain.role === target.role)
    )
      getOrAdd(byWords, words(plain).toLowerCase(), () => []).push(index);
  }
  // A name that holds the wanted words, or is a part of them, is nearer than its spelling suggests.
  const wanted = words(target).toLowerCase();
  const all = [...byWords.keys()];
  const overlapping = all.filter((each) => each.includes(wanted) || (each.length > 2 && wanted.includes(each)));
  const keys = new Set([overlapping, all].flatMap((some) => nearest(wanted, some, SUGGESTIONS)));
  const best = (indexes: number[] = []): number[] => {
    const ofRole = indexes.filter((index) => tree.at(index).role === target.role);
    const withRole = indexes.filter((index) => isPortable(tree.at(index).role));
    return ([ofRole, withRole].find(({ length }) => length > 0) ?? indexes).slice(0, 2);
  };
  return spellingsOf(
    tree,
    [...keys].flatMap((key) => best(byWords.get(key))),
  );
}
