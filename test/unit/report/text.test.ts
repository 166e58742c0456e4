import fc from 'fast-check';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { toMarkdown } from '../../../src/report/render/markdown.js';
import { toTerminal } from '../../../src/report/render/terminal.js';

const MARKUP = [
  '|',
  '`',
  '```',
  '*',
  '_',
  '[a](b)',
  '![',
  '<img src=x>',
  '</td>',
  '&amp;',
  '\\',
  '# ',
  '- ',
  '1. ',
  '~~',
  '$',
  'http://a.test',
  'www.a.test',
  '\n',
  ' ',
  'word',
];
const markup = fc
  .array(fc.constantFrom(...MARKUP), { minLength: 1, maxLength: 6 })
  .map((pieces) => `${pieces.join('')}x`);
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };
const squeezed = (text: string) => text.replace(/\s+/g, '');

it('keeps any text as text in markdown', () => {
  fc.assert(
    fc.property(markup, (text) => {
      const blocks = [
        { paragraph: text },
        { list: [text] },
        { table: { head: ['h'], rows: [[text], [{ code: text }]], textColumns: 1 } },
        { listing: text, language: '' },
      ];
      const rendered = marked.parse(toMarkdown(blocks), { async: false }).replace(/<!--.*?-->/, '');
      const tags = rendered.match(/(?<=<)\w+/g)?.filter((tag) => tag !== 'code');
      expect(tags?.join(' ')).toBe('p ul li table thead tr th tbody tr td tr td pre');
      const shown = rendered.replace(/<[^>]+>/g, '').replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
      expect(squeezed(shown)).toBe(squeezed(`${text}${text}h${text}${text}${text}`));
    }),
    { seed: 7, numRuns: 400 },
  );
});

it('lets no escape sequence through to the terminal', () => {
  const text = '\u001b[2J\u001b]0;title\u0007red\rover\u202e';
  const shown = toTerminal([
    { paragraph: text },
    { table: { head: ['h'], rows: [[text]], textColumns: 1 } },
    { listing: text, language: '' },
  ]);
  expect(shown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(shown).toContain('red');
});
