/** Finds the element that a scenario means. Tools name one element in different ways, and all must give the same one. */
import { limitMatching } from '../../base/pattern.js';
import type { PageNode } from './page.js';
import { tidy } from './search.js';
import { FIELDS, NAMED_BY_CONTENT, type PageTree } from './tree.js';

export interface ElementTarget {
  role?: string;
  name?: string;
  contains?: string;
  matches?: string;
  label?: string;
  text?: string;
  within?: ElementTarget;
  nth?: number;
}

type Test = (text: string) => boolean;

/** A field's label is at most this many nodes before it. */
const LABEL_DISTANCE = 3;
/** An icon font may draw a word, such as `delete` or `arrow_forward`, which stays in the name. */
const ICON_WORD = /^[a-z][a-z\d_]+ ?(?=\p{Lu})|^[a-z\d]+(_[a-z\d]+)+ | [a-z\d]+(_[a-z\d]+)+$/gu;

/** Signs at the ends of a name: arrows, emoji, and a label's star or colon. */
const SIGN = String.raw`(?:[\p{S}*:\ufe0f]|[^\p{L}\p{M}\p{N}\p{ASCII}])`;
const DECORATION = new RegExp(`^${SIGN}{1,16}|${SIGN}{1,16}$`, 'gu');

const joined = (text: string): string => text.replaceAll(' ', '');
const folded = (text: string): string => joined(text).toUpperCase();
const undecorated = (text: string): string => folded(text).replace(DECORATION, '');

/** From strict to loose. Each passes all that the earlier ones do. */
function equalityTests(written: string): Test[] {
  const wanted = tidy(written);
  const asFolded = folded(wanted);
  const asUndecorated = undecorated(wanted);
  const isBare: Test = (text) =>
    folded(text) === asFolded || (asUndecorated === asFolded && undecorated(text) === asFolded);
  return [
    (text) => text === wanted,
    (text) => joined(text) === joined(wanted),
    (text) => folded(text) === asFolded,
    ...(wanted ? [isBare, (text: string) => isBare(text) || isBare(text.replace(ICON_WORD, ''))] : []),
  ];
}

function testsOf({ name, label, text, contains, matches }: ElementTarget): Test[] {
  const exact = name ?? label ?? text;
  if (exact !== undefined) return equalityTests(exact);
  // A part of a name has no exact form to prefer, and tools differ in case.
  const part = folded(tidy(contains ?? ''));
  const pattern = new RegExp(matches ?? '', 'i');
  return [(each) => folded(each).includes(part) && pattern.test(each)];
}

function byLabel(tree: PageTree, among: number[], passes: Test): number[] {
  const fields = among.filter((index) => FIELDS.has(tree.at(index).role));
  const named = fields.filter((index) => passes(tree.name(index)));
  if (named.length > 0) return named;
  // Many forms put a text before a field, and do not tie the two together.
  const textBefore = (index: number): string | undefined => {
    for (let at = index - 1; at >= Math.max(0, index - LABEL_DISTANCE) && !FIELDS.has(tree.at(at).role); at--) {
      const shown = tidy(tree.at(at).text || tree.at(at).name);
      if (shown) return shown;
    }
    return undefined;
  };
  const beside = fields.filter((index) => [textBefore(index)].some((text) => text !== undefined && passes(text)));
  if (beside.length > 0) return beside;
  return among.filter(
    (index) => !/^(text|generic|Label|heading)/.test(tree.at(index).role) && passes(tree.name(index)),
  );
}

/** A sentence with markup in it may be several nodes side by side, with nothing around them. */
function runsFrom(tree: PageTree, index: number, longest: number): string[] {
  const runs: string[] = [];
  for (let at = index, run = ''; tree.nodes[at]?.role === 'text' && run.length < longest; at++) {
    if (tree.parents[at] !== tree.parents[index]) break;
    run = tidy(`${run} ${tree.at(at).name || tree.at(at).text}`);
    // An icon before a text is no part of it.
    if (!run) break;
    runs.push(run);
  }
  return runs;
}

function byText(tree: PageTree, among: number[], passes: Test, longest: number): number[] {
  const shows = (index: number): boolean => {
    if (FIELDS.has(tree.at(index).role)) return false;
    const own = [tree.showsName(index) ? tree.name(index) : '', tree.content(index), ...runsFrom(tree, index, longest)];
    return own.some((text) => text && passes(text));
  };
  return tree.innermost(among.filter(shows));
}

function matching(tree: PageTree, among: number[], target: ElementTarget, passes: Test): number[] {
  const { role, name, label, text } = target;
  if (label !== undefined) return byLabel(tree, among, passes);
  if (text !== undefined || !role) return byText(tree, among, passes, 2 * (text?.length ?? 0));
  if (name !== undefined) return among.filter((index) => passes(tree.name(index)));
  if (target.contains === undefined && target.matches === undefined) return among;
  // A row, a list item or a dialog is known by what it holds.
  const isContainer = role === 'row' || !(FIELDS.has(role) || NAMED_BY_CONTENT.has(role));
  const holds = (index: number): boolean => isContainer && passes(tree.content(index));
  return tree.innermost(among.filter((index) => passes(tree.name(index)) || holds(index)));
}

function candidates(tree: PageTree, { role, within }: ElementTarget): number[] {
  const containers = within && new Set(chosen(tree, within));
  return [...tree.nodes.keys()].filter(
    (index) =>
      (!role || tree.at(index).role === role) &&
      (!containers || tree.ancestors(index).some((at) => containers.has(at))),
  );
}

/** The indexes of all that `nth` counts: those that pass the strictest test that enough of them pass. */
export function findTarget(tree: PageTree, target: ElementTarget): number[] {
  const among = candidates(tree, target);
  const search = (): number[] => {
    let found: number[] = [];
    for (const passes of testsOf(target)) {
      found = matching(tree, among, target, passes);
      if (found.length > (target.nth ?? 0)) break;
    }
    return found;
  };
  return target.matches ? limitMatching([target.matches], tree.content(0), search) : search();
}

/** The matches that are left after `nth`. */
export function chosen(tree: PageTree, target: ElementTarget): number[] {
  const found = findTarget(tree, target);
  return target.nth === undefined ? found : found.slice(target.nth, target.nth + 1);
}

/**
 * For a snapshot that leaves out the container. The page's `structure` tells which of the look-alikes are in it, as an
 * `nth` would, and the elements are still the snapshot's own.
 */
export function findByStructure(tree: PageTree, structure: PageTree, target: ElementTarget): number[] {
  const anywhere = { ...target, within: undefined, nth: Infinity };
  const own = findTarget(tree, anywhere);
  const all = findTarget(structure, anywhere);
  if (own.length !== all.length) return [];
  return findTarget(structure, target).flatMap((index) => own[all.indexOf(index)] ?? []);
}

/** The node whose ref reaches a match. Plain text has none, and is reached through the element that holds it. */
export function actingNode(tree: PageTree, index: number, { role }: ElementTarget): number {
  if (role || tree.at(index).ref) return index;
  const shown = folded(tree.name(index) || tree.content(index));
  for (const at of tree.ancestors(index)) {
    const { ref, role: outer } = tree.at(at);
    const hasNoOtherText = folded(tree.content(at)) === shown;
    const isDirect = at === tree.parents[index] && /^(generic|paragraph|listitem)$/.test(outer);
    if (ref && (hasNoOtherText || isDirect || (NAMED_BY_CONTENT.has(outer) && outer !== 'row'))) return at;
    // In a drawing, a text lies on top of a shape, which is its sibling.
    const shapes = hasNoOtherText ? tree.nodes.slice(at, tree.ends[at]).filter((node) => node.ref) : [];
    if (shapes.length === 1) return tree.nodes.indexOf(shapes[0] as PageNode);
  }
  return index;
}
