import { expect, test } from 'vitest';
import { linesOf } from '../../../src/analysis/count/lines.js';
import { shortDiff } from '../../../src/analysis/count/text-diff.js';
import { compactText } from '../../../src/analysis/count/text-record.js';
import type { GateResult } from '../../../src/index.js';
import { toComment } from '../../../src/report/sections/gate.js';

const record = (text: string) => ({ tokens: 0, lines: linesOf(text) });
const diff = (before: string, after: string) => shortDiff(compactText(record(before), false), record(after));
const rows = (more = {}, count = 500) => ({
  rows: Array.from({ length: count }, (_, n) => ({ name: `Row ${n}`, ...more })),
});
const json = JSON.stringify;

test.each([
  ['on one line', json],
  ['indented', (value: object) => json(value, null, 2)],
  ['after other words', (value: object) => `Found these: ${json(value)}.`],
])('a new field is named in a long JSON text %s', (_, written) => {
  expect(diff(written(rows()), written(rows({ owner: { id: 7 } })))).toEqual([
    '+ rows[].owner.id: 7 (a new field, 500 times)',
  ]);
});

test('a new field is named in JSON inside a string', () => {
  expect(diff(json({ text: json(rows()) }), json({ text: json(rows({ a: null })) }))[0]).toContain(
    'text.rows[].a: null',
  );
});

test.each([
  [json(rows({}, 60)), json(rows({}, 60), null, 4)],
  [json(rows({}, 2)), json(rows({}, 2), null, 4)],
  ['- a\n  - b', '  - a\n      - b'],
])('lines that are only indented differently are not new', (before, after) => {
  expect(diff(before, after)).toEqual([expect.stringMatching(/no new line.*white space/)]);
});

test.each([
  ['under a new key', rows().rows, { data: { items: rows().rows }, total: 500 }, '[].name is now data.items[].name'],
  ['each under a key', rows(), { rows: rows().rows.map((node) => ({ node })), total: 500 }, 'is now rows[].node.name'],
])('rows that moved down, %s, are not new', (_, before, after, move) => {
  expect(diff(json(before), json(after))).toEqual(['+ total: 500 (a new field)', expect.stringContaining(move)]);
});

test('a copy of a field, one level down, is new', () => {
  expect(diff(json(rows()), json(rows({ owner: { name: 'kim' } })))).toEqual([
    '+ rows[].owner.name: "kim" (a new field, 500 times)',
  ]);
});

test.each([3, 1500])('among %i rows, only the new line is shown, and not those that moved or count', (count) => {
  const name = (n: number) => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit]!);
  const items = Array.from({ length: count }, (_, n) => `item ${name(n)}`);
  const after = ['5 open', ...items.toReversed(), 'link Docs'];
  expect(diff(['4 open', ...items].join('\n'), after.join('\n'))).toEqual(['+ link Docs']);
});

test('a number is shown when nothing else has changed', () => {
  expect(diff('price 5', 'price 5.00')).toEqual(['- price 5', '+ price 5.00']);
});

test('a change at the end of a long line is shown', () => {
  const long = Array.from({ length: 40 }, (_, n) => `This is sentence ${n}.`).join(' ');
  expect(diff(long, `${long} And one more.`)).toEqual(['+ And one more.']);
});

test('a short text is kept as it is, unless it holds a path', () => {
  expect(compactText(record('opened a.md'), false).text).toEqual(['opened a.md']);
  expect(json(compactText(record('opened /builds/alice/a.md'), false))).not.toContain('alice');
});

test('a comment fits in a pull request, with the regression first', () => {
  const cells = Array.from({ length: 3000 }, (_, n) => ({
    scenario: `s${n}`,
    driver: 'd',
    status: 'passed',
    before: 9,
    after: n === 2999 ? 99 : 9,
  }));
  const findings = cells.map((cell) => ({
    ...cell,
    kind: cell.after > 9 ? 'regression' : 'note',
    message: `${cell.scenario}: ${'A remark. '.repeat(9)}`,
  }));
  const comment = toComment(
    { verdict: 'regression', cells, findings, causes: [], moved: [], warnings: [] } as GateResult,
    'update',
  );
  expect(comment.length).toBeLessThan(65_000);
  expect(comment).toMatch(/regression\n\n- \*\*s2999[^]*more findings[^]*\| s2999 \|[^]*more cells/);
});
