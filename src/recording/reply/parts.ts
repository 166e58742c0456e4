import { limitMatching, uncoloured } from '../../base/pattern.js';
import type { Call, Part } from '../call.js';
import type { PartRule } from './syntax.js';

export interface Segment {
  part: Part;
  text: string;
}

/** Splits one text of a reply at line starts. The segments, joined, are the text. */
export function splitParts(text: string, call: Pick<Call, 'verb' | 'request'>, rules: PartRule[]): Segment[] {
  if (call.request.type === 'read' && call.verb === 'snapshot') return [{ part: 'snapshot', text }];
  const applying = rules.filter(({ verbs }) => !verbs || verbs.includes(call.verb));
  const starters = applying.flatMap(({ part, starts }) => (starts ? [{ part, starts: new RegExp(starts) }] : []));
  const segments: Segment[] = [];
  let part = applying.find(({ starts }) => !starts)?.part ?? 'other';
  let from = 0;
  let at = 0;
  const patterns = applying.flatMap(({ starts }) => starts ?? []);
  limitMatching(patterns, text, () => {
    const hasColours = uncoloured(text) !== text;
    for (const line of starters.length > 0 ? text.split('\n') : []) {
      const plain = hasColours ? uncoloured(line) : line;
      const next = starters.find(({ starts }) => starts.test(plain))?.part;
      if (next && next !== part) {
        if (at > from) segments.push({ part, text: text.slice(from, at) });
        [part, from] = [next, at];
      }
      at += line.length + 1;
    }
  });
  if (from < text.length) segments.push({ part, text: text.slice(from) });
  return segments;
}

/** The segments of every text in a call's reply. */
export function segmentsOf(call: Call, rules: PartRule[]): Segment[] {
  return call.reply.flatMap((content) => (content.type === 'text' ? splitParts(content.text, call, rules) : []));
}
