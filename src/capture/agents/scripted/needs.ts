/** What a step needs of the page, and whether a view of it is enough. */

import { matchIn } from '../../../base/pattern.js';
import { excerpt } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import { type PageNode, parseSnapshot } from '../../../recording/reply/page.js';
import { segmentsOf } from '../../../recording/reply/parts.js';
import {
  describeElement,
  findElements,
  nearestElements,
  nearestTexts,
  showsText,
} from '../../../recording/reply/search.js';
import type { ReplySyntax } from '../../../recording/reply/syntax.js';
import type { ElementTarget } from '../../../spec/scenario/steps.js';

export type Need = ElementTarget | { text: string };

export interface View {
  nodes: PageNode[];
  /** The whole page; all its interactive elements; or a part, from a diff or a search. */
  scope: 'page' | 'elements' | 'part';
  searched?: string;
  /** A field has been edited since. */
  staleText?: boolean;
}

/** The page, if the reply holds it inline. */
export function viewIn(call: Call, { parts, page }: ReplySyntax): View | undefined {
  const text = segmentsOf(call, parts).findLast(({ part }) => part === 'snapshot')?.text;
  if (!page || !text) return undefined;
  const { nodes } = parseSnapshot(text, page);
  const isDiff = call.verb === 'diff' || !!matchIn(text, page.diff);
  return nodes.length > 0 || isDiff ? { nodes, scope: isDiff ? 'part' : 'page' } : undefined;
}

export function isMet(need: Need, view: View | undefined): boolean {
  if (!view) return false;
  if ('text' in need) return !view.staleText && showsText(view.nodes, need.text);
  // Picking the nth match needs a view of all the matches.
  const countable = view.scope !== 'part' || (need.name !== undefined && view.searched === need.name);
  if (!countable && (need.nth !== undefined || need.name === undefined)) return false;
  return findElements(view.nodes, need.role, need.name)[need.nth ?? 0]?.ref !== undefined;
}

export function refOf({ role, name, nth }: ElementTarget, nodes: PageNode[]): string | undefined {
  const found = findElements(nodes, role, name);
  if (nth === undefined && found.length > 1) {
    throw new Error(`the page has ${found.length} of ${describeElement(role, name)}. Add nth, from 0, to pick one.`);
  }
  return found[nth ?? 0]?.ref;
}

export function problemWith(need: Need, nodes: PageNode[], waitMs: number): string {
  const waited = `after ${waitMs / 1000} s`;
  const offer = (near: string[]): string =>
    near.length > 0 ? `The nearest it had: ${near.join(', ')}.` : 'The page was empty.';
  if ('text' in need) {
    return `the page did not show ${JSON.stringify(excerpt(need.text, 120))} ${waited}. ${offer(nearestTexts(nodes, need.text))}`;
  }
  const [element, count] = [describeElement(need.role, need.name), findElements(nodes, need.role, need.name).length];
  if (count > (need.nth ?? 0)) return `the tool gave no ref for ${element}.`;
  if (count > 0) return `nth is ${need.nth}, which counts from 0, and the page had ${count} of ${element} ${waited}.`;
  return `the page had no ${element} ${waited}. ${offer(nearestElements(nodes, need.role, need.name))}`;
}
