/** What the gate says beside its verdict: the line for noise, and each change once. */
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { gateReplies } from '../../support/made-gate.js';

const LONG = 'quite remarkably cheerful in every way that one can name';
const rows = (row: (n: number) => string) => Array.from({ length: 10 }, (_, n) => row(n)).join('\n');
const patternsIn = (text = '') => parse(text.slice(text.indexOf('volatile: ['))).volatile;

it.each([
  ['a labelled line', (text: string) => `Done.\nTip: ${text}\nBye.`],
  ['a field', (text: string) => JSON.stringify({ items: ['a', 'b'], mood: text, done: true })],
  ['an indented field', (text: string) => JSON.stringify({ done: true, mood: text }, null, 2)],
  ['a list in a field', (text: string) => JSON.stringify({ tags: text.split(' '), done: true })],
  ['the middle of each row', (text: string) => rows((n) => `Ticket ${n} (it's open) feels ${text} today [x]`)],
  ['a line with no label', (text: string) => `Quote of the day\n${text}\nBye.`],
])('gives a volatile line for %s, which stops the alarm and hides no other growth', (_, reply) => {
  const rounds = [reply('sad'), reply(LONG)];
  const { verdict, findings } = gateReplies(rounds, rounds);
  expect(verdict).toBe('cannot-compare');
  const volatile = patternsIn(findings[0]?.message);
  expect(gateReplies(rounds, rounds.toReversed(), volatile).findings).toEqual([]);
  const grown = rounds.map((text) => `${LONG}\n${text}`);
  expect(gateReplies(rounds, grown, volatile).verdict).toBe('regression');
});

it('gives no line that would not work', () => {
  const [finding] = gateReplies(['sad', LONG], ['sad', LONG]).findings;
  expect(finding?.message).toContain('No "volatile" pattern was found');
});

it('offers the line beside growth in which one text took the place of another, and not beside a new line', () => {
  const [before, after] = ['sad', LONG].map((text) => [
    `${rows((n) => `A long row about the basket, number ${n}`)}\nTip: ${text}`,
  ]);
  const [cause] = gateReplies(before!, after!).causes;
  expect(gateReplies(before!, after!, patternsIn(cause?.volatile)).findings).toEqual([]);
  expect(gateReplies(['Done.'], [`Done.\nTip: ${LONG}`]).causes[0]?.volatile).toBeUndefined();
});

it('offers no line for an addition beside a counter that moved', () => {
  const page = (took: number, more = '') => [
    `${rows((n) => `A long row about the basket, with ${'very '.repeat(n)}much`)}\n${more}Page: ${took}ms`,
  ];
  expect(gateReplies(page(12), page(15, `Tip: ${LONG}\n`)).causes).toMatchObject([{ volatile: undefined }]);
});

it('gives no pattern that would hide the lines that did not change', () => {
  const reply = (text: string) => `${rows((n) => `- url: /${'a'.repeat(n + 1)}`)}\n- url: /${text}`;
  const rounds = [reply('z'), reply(LONG.replaceAll(' ', '/'))];
  expect(gateReplies(rounds, rounds).findings[0]?.message).toContain('No "volatile" pattern was found');
});
