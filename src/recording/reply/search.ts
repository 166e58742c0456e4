/** Finds elements and text among the nodes that an agent has read. */

import escapeRegExp from 'escape-string-regexp';
import { nearest } from '../../base/nearest.js';
import { excerpt } from '../../base/text.js';
import type { PageNode } from './page.js';

const SUGGESTIONS = 5;
/** Roles that take their name from their content, which a snapshot may then leave out as redundant. */
const NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row
  rowheader switch tab tooltip treeitem`.split(/\s+/),
);

export function tidy(text: string): string {
  // Icon fonts put private-use characters in names, which nobody can type into a scenario.
  return text
    .normalize('NFC')
    .replace(/[\u00ad\u200b\ue000-\uf8ff]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function nameAt(nodes: PageNode[], index: number): string {
  const node = nodes[index] as PageNode;
  if (node.name || !NAMED_BY_CONTENT.has(node.role)) return tidy(node.name);
  const words = [node.text];
  let namedDepth = Number.POSITIVE_INFINITY;
  for (let at = index + 1; (nodes[at]?.depth ?? -1) > node.depth; at++) {
    const { name, text, depth } = nodes[at] as PageNode;
    if (depth > namedDepth) continue;
    namedDepth = name ? depth : Number.POSITIVE_INFINITY;
    words.push(name || text);
  }
  return tidy(words.join(' '));
}

export function findElements(nodes: PageNode[], role: string, name: string | undefined): PageNode[] {
  const wanted = name === undefined ? undefined : tidy(name);
  return nodes.filter((node, index) => node.role === role && (wanted === undefined || nameAt(nodes, index) === wanted));
}

function pieces(nodes: PageNode[]): string[] {
  return nodes.flatMap(({ name, text }) => [name, text]).filter(Boolean);
}

export function showsText(nodes: PageNode[], text: string): boolean {
  // Tools split a sentence at its markup, each in its own way, so a split may or may not have been at a space.
  const all = pieces(nodes).map(tidy).join('\0');
  const source = Array.from(tidy(text), (char) => (char === ' ' ? '[ \0]' : escapeRegExp(char)));
  return new RegExp(source.join('\0*')).test(all);
}

export function describeElement(role: string, name: string | undefined): string {
  return name ? `${role} ${JSON.stringify(excerpt(name, 80))}` : role;
}

export function nearestElements(nodes: PageNode[], role: string, name: string | undefined): string[] {
  const named = nodes.flatMap((node, index) => {
    const own = nameAt(nodes, index);
    return node.ref && (own || node.role === role) ? [describeElement(node.role, own)] : [];
  });
  return nearest(describeElement(role, name), named, SUGGESTIONS);
}

export function nearestTexts(nodes: PageNode[], text: string): string[] {
  return nearest(text, pieces(nodes), SUGGESTIONS).map((piece) => JSON.stringify(excerpt(piece, 80)));
}
