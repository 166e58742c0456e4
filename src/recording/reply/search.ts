/** Finds text among the nodes that an agent has read. */

import escapeRegExp from 'escape-string-regexp';
import { nearest } from '../../base/nearest.js';
import { excerpt } from '../../base/text.js';
import type { PageNode } from './page.js';

export const SUGGESTIONS = 5;

export function tidy(text: string): string {
  // Icon fonts put private-use characters in names, which nobody can type into a scenario.
  return text
    .normalize('NFC')
    .replace(/[\u00ad\u200b\p{Co}]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function pieces(nodes: PageNode[]): string[] {
  return nodes.flatMap(({ name, text }) => [name, text]).filter(Boolean);
}

export function showsText(nodes: PageNode[], text: string): boolean {
  // Tools split a sentence at its markup, each in its own way, so a split may or may not have been at a space.
  const all = pieces(nodes).map(tidy).join('\0');
  const sourceOf = (words: string): string =>
    Array.from(words, (char) => (char === ' ' ? '[ \0]' : escapeRegExp(char))).join('\0*');
  // CSS may change the case. That match must start a word, or "Saved" would be found in "Unsaved".
  const inAnyCase = new RegExp(`(?<![a-z])${sourceOf(tidy(text).toLowerCase())}`);
  return new RegExp(sourceOf(tidy(text))).test(all) || inAnyCase.test(all.toLowerCase());
}

export function nearestTexts(nodes: PageNode[], text: string): string[] {
  return nearest(text, pieces(nodes), SUGGESTIONS).map((piece) => JSON.stringify(excerpt(piece, 80)));
}
