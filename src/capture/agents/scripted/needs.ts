/** What a step needs of the page, and whether a view of it is enough. */

import { Failure, UnsupportedError } from '../../../base/errors.js';
import { matchIn } from '../../../base/pattern.js';
import { excerpt } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import { type PageNode, parseSnapshot } from '../../../recording/reply/page.js';
import { segmentsOf } from '../../../recording/reply/parts.js';
import { nearestTexts, showsText, tidy } from '../../../recording/reply/search.js';
import type { ReplySyntax } from '../../../recording/reply/syntax.js';
import { actingNode, type ElementTarget, findByStructure, findTarget } from '../../../recording/reply/target.js';
import { FIELDS, PageTree } from '../../../recording/reply/tree.js';
import { describeTarget, nearestSpellings, spellingsOf } from './spellings.js';

/** An element or a text that must be on the page or, with `isGone`, must not. */
export type Need = ({ target: ElementTarget } | { shows: string }) & {
  isGone?: boolean;
  wholePage?: boolean;
  /** What the agent has typed into this page's fields. */
  typed?: string[];
  /** The option to select, in a list that an earlier choice may have changed. */
  option?: string;
};

export interface View {
  tree: PageTree;
  /** The whole page; all its interactive elements; or a part, from a diff or a search. */
  scope: 'page' | 'elements' | 'part';
  /** The last call whose reply it is read from. */
  from?: Call;
  /** A field has been edited since. */
  staleText?: boolean;
  /** The whole tree of each tab, fetched when a target's container is not in the snapshot. */
  structures?: PageTree[];
}

/** The page, if the reply holds it inline. */
export function viewIn(call: Call, { parts, page }: ReplySyntax): View | undefined {
  const text = segmentsOf(call, parts).findLast(({ part }) => part === 'snapshot')?.text;
  if (!page || !text) return undefined;
  const { nodes } = parseSnapshot(text, page);
  const isDiff = call.verb === 'diff' || !!matchIn(text, page.diff);
  return nodes.length > 0 || isDiff
    ? { tree: new PageTree(nodes), scope: isDiff ? 'part' : 'page', from: call }
    : undefined;
}

/** The words by which a need can be found in a page's text. */
export function wordsOf(need: Need): string | undefined {
  return 'shows' in need ? need.shows : (need.target.name ?? need.target.text ?? need.target.contains);
}

/** Whether a search, or a list of the interactive elements, can show it. */
export function fitsPartialView(need: Need): boolean {
  if (need.isGone || need.wholePage) return false;
  if ('shows' in need) return true;
  const { role, within, contains, matches, text, label } = need.target;
  return !!role && [within, contains, matches, text, label].every((value) => value === undefined);
}

function matchesOf(target: ElementTarget, { tree, scope, structures = [] }: View): number[] {
  // Several searches may each have found the same element.
  const found = findTarget(tree, target).filter(
    (index, at, all) =>
      scope === 'page' ||
      at === all.findIndex((other) => (tree.at(other).ref ?? other) === (tree.at(index).ref ?? index)),
  );
  if (found.length > 0 || !target.within) return found;
  return structures.map((structure) => findByStructure(tree, structure, target)).find(({ length }) => length > 0) ?? [];
}

function nodeOf(target: ElementTarget, view: View): PageNode | undefined {
  const index = matchesOf(target, view)[target.nth ?? 0];
  return index === undefined ? undefined : view.tree.at(actingNode(view.tree, index, target));
}

/** Text that is still in the field where it was typed shows nothing of what the site did with it. */
function withoutTyping(tree: PageTree, { typed = [] }: Need): PageNode[] {
  // A field may change the case of its text, and add spaces or signs.
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '') || tidy(text);
  const own = typed.map(bare).filter(Boolean);
  if (own.length === 0) return tree.nodes;
  const isField = (index: number): boolean => FIELDS.has(tree.at(index).role);
  const isOwn = (text: string): boolean => own.some((each) => each.includes(bare(text)) || bare(text).includes(each));
  const blank = (text: string): string => (isOwn(text) ? '' : text);
  return tree.nodes.map((node, index) => {
    if (isField(index)) return { ...node, text: blank(node.text) };
    const isValue = node.role !== 'option' && tree.ancestors(index).some(isField);
    return isValue ? { ...node, name: blank(node.name), text: blank(node.text) } : node;
  });
}

/** For a tool whose ref is a role and a part of a name. It would act on an earlier element, and report success. */
export function refuseWrongRef(element: PageNode, { tree }: View): void {
  const name = tidy(element.name).toLowerCase();
  const first = tree.nodes.find((node) => node.role === element.role && tidy(node.name).toLowerCase().includes(name));
  if (first && first.ref !== element.ref)
    throw new UnsupportedError(
      `it would act on an earlier ${element.role}, ${JSON.stringify(excerpt(first.name, 80))}.`,
    );
}

export function isMet(need: Need, view: View | undefined): boolean {
  if (!view || (view.scope !== 'page' && !fitsPartialView(need))) return false;
  if (need.isGone) {
    const isThere = 'shows' in need ? showsText(view.tree.nodes, need.shows) : nodeOf(need.target, view);
    return !view.staleText && view.tree.nodes.length > 0 && !isThere;
  }
  if ('shows' in need) return !view.staleText && showsText(withoutTyping(view.tree, need), need.shows);
  if (need.option !== undefined && view.staleText && !showsText(view.tree.nodes, need.option)) return false;
  // Picking the nth match needs a view of all the matches, and a search may miss one that is spelled otherwise.
  const { name, nth } = need.target;
  if (view.scope === 'part' && (nth !== undefined || name === undefined)) return false;
  return nodeOf(need.target, view)?.ref !== undefined;
}

/** For a target that is met. It throws when the target is ambiguous. */
export function elementOf(target: ElementTarget, view: View): PageNode {
  const found = matchesOf(target, view);
  if (target.nth === undefined && found.length > 1) {
    const offered = spellingsOf(view.tree, found, target).join(' or ') || 'an nth, from 0';
    throw new Failure(`the page has ${found.length} of ${describeTarget(target)}. To pick one, write ${offered}.`);
  }
  return nodeOf(target, view) as PageNode;
}

export function problemWith(need: Need, view: View, waitMs: number): string {
  const { tree } = view;
  const waited = `after ${waitMs / 1000} s`;
  const subject = 'shows' in need ? JSON.stringify(excerpt(need.shows, 120)) : describeTarget(need.target);
  const offer = (near: string[]): string =>
    near.length > 0 ? `The nearest it had: ${near.join(', ')}.` : tree.nodes.length > 0 ? '' : 'The page was empty.';
  if (need.isGone) return tree.nodes.length > 0 ? `the page still showed ${subject} ${waited}.` : 'the page was empty.';
  if ('shows' in need && showsText(tree.nodes, need.shows))
    return `${waited}, ${subject} was only in the field where it was typed.`;
  if ('shows' in need)
    return `the page did not show ${subject} ${waited}. ${offer(nearestTexts(tree.nodes, need.shows))}`.trim();
  const { target } = need;
  const { length: count } = matchesOf(need.target, view);
  if (count > (target.nth ?? 0)) return `the tool gave no ref for ${subject}.`;
  if (count > 0) return `nth is ${target.nth}, which counts from 0, and the page had ${count} of ${subject} ${waited}.`;
  return `the page had no ${subject} ${waited}. ${offer(nearestSpellings(tree, target))}`.trim();
}
