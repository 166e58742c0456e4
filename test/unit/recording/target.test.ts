import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { elementOf, isMet, problemWith, type View } from '../../../src/capture/agents/scripted/needs.js';
import { parseSnapshot } from '../../../src/recording/reply/page.js';
import { showsText } from '../../../src/recording/reply/search.js';
import type { ElementTarget } from '../../../src/recording/reply/target.js';
import { PageTree } from '../../../src/recording/reply/tree.js';
import { fakeDriver } from '../../support/fakes.js';

const treeOf = (page: string) => new PageTree(parseSnapshot(page, { ...fakeDriver().page, quoting: 'json' }).nodes);
const viewOf = (page: string): View => ({ tree: treeOf(page), scope: 'page' });
const refIn = (view: View, target: ElementTarget) =>
  isMet({ target }, view) ? elementOf(target, view).ref : undefined;

const ORDERS = `- table [t]
  - row [r1]
    - cell "Order 11" [c1]
    - cell [c2]
      - button "Delete" [d1]
  - row [r2]
    - cell "Order 12" [c3]
    - cell [c4]
      - button "Delete" [d2]
- dialog "Sure?" [box]
  - button "Delete" [d3]
  - button "No: keep, it" [keep]`;

describe('a name', () => {
  test.each([
    ['Save', 'SAVE'],
    ['Straße', 'STRASSE'],
    ['Basket (3)', 'Basket ( 3 )'],
    ['Send', '\u{f0193} Send'],
    ['Next', 'Next ❯'],
    ['Add', '➕️ Add'],
    ['Remove', 'delete Remove'],
    ['Next', 'Next arrow_forward'],
    ['Email', 'Email *'],
  ])('%s is found as %s', (name, shown) => {
    expect(refIn(viewOf(`- button "${shown}" [a]`), { role: 'button', name })).toBe('a');
  });

  test.each([
    ['Save', 'Save draft'],
    ['Save', 'Auto Save'],
    ['Page 1', 'Page -1'],
    ['+', '−'],
    ['C++', 'C'],
  ])('%s is not found as %s', (name, shown) => {
    expect(refIn(viewOf(`- button "${shown}" [a]`), { role: 'button', name })).toBeUndefined();
  });

  test('that is exact wins, and nth counts the exact ones', () => {
    const view = viewOf(
      '- button "SAVE" [a]\n- button "Save" [b]\n- button "Save" [c]\n- link "OPEN" [d]\n- link "Open" [e]',
    );
    expect(refIn(view, { role: 'button', name: 'Save', nth: 0 })).toBe('b');
    expect(refIn(view, { role: 'link', name: 'Open' })).toBe('e');
  });
});

test.each([
  [{ role: 'button', name: 'Delete', within: { role: 'dialog' } }, 'd3'],
  [{ role: 'button', within: { role: 'row', contains: 'order 12' } }, 'd2'],
  [{ role: 'button', within: { role: 'row', nth: 0, within: { role: 'table' } } }, 'd1'],
  [{ role: 'button', name: 'Delete', nth: 1, within: { role: 'table' } }, 'd2'],
  [{ role: 'cell', matches: '1{2}$' }, 'c1'],
  [{ contains: 'keep' }, 'keep'],
  [{ text: 'Order 12' }, 'c3'],
  [{ role: 'button', within: { role: 'form' } }, undefined],
])('%j is %s', (target, ref) => {
  expect(refIn(viewOf(ORDERS), target)).toBe(ref);
});

test.each([
  ['the field, and not its text', '- text: Email\n- textbox "Email" [a]\n- button "Email" [b]', { label: 'Email' }],
  ['a field that only stands after the text', '- text: "Email:"\n- textbox [a]\n- textbox [b]', { label: 'Email' }],
  [
    'a text, through what holds it',
    '- generic [b]\n  - listitem [a]\n    - text: Flow 1\n    - img "x"',
    { text: 'Flow 1' },
  ],
  ['a text in pieces', '- text "\uf0c7" [b]\n- text "Flow" [a]\n- text "1" [c]', { text: 'Flow 1' }],
  ['a text on a shape', '- generic [b]\n  - group\n    - shape [a]\n    - text: Flow 1', { text: 'Flow 1' }],
])('it finds %s', (_, page, target) => {
  expect(refIn(viewOf(page), target)).toBe('a');
});

test('a text with no ref of its own is not reached through something far larger', () => {
  expect(refIn(viewOf('- main [a]\n  - text: Flow 1\n  - text: More'), { text: 'Flow 1' })).toBeUndefined();
});

test("the page's structure places a container that the snapshot leaves out, but gives no ref", () => {
  const target = { role: 'button', name: 'Delete', within: { role: 'row', contains: 'Order 12' } };
  const flat = '- button "Delete" [x]\n- button "Delete" [y]\n- button "Delete" [z]';
  expect(refIn({ ...viewOf(flat), structures: [treeOf(ORDERS)] }, target)).toBe('y');
  expect(refIn({ ...viewOf(flat.replace(/\n.*$/, '')), structures: [treeOf(ORDERS)] }, target)).toBeUndefined();
});

describe('an error offers spellings that work as pasted', () => {
  const view = viewOf(ORDERS);
  const offered = (message: string) =>
    message.match(/\{ (?:[^{}]|\{[^{}]*\})* \}/g)!.map((spelling) => refIn(view, parse(spelling)));

  test('for each match of an ambiguous target, with no nth', () => {
    let message = '';
    try {
      elementOf({ role: 'button', name: 'Delete' }, view);
    } catch (error) {
      message = String(error);
    }
    expect([offered(message), message.includes('nth')]).toEqual([['d1', 'd2', 'd3'], false]);
  });

  test.each([
    [{ role: 'button', name: 'keep' }, 'keep'],
    [{ role: 'link', name: 'Order 12' }, 'c3'],
    [{ role: 'button', name: 'Delete', within: { role: 'form' } }, 'd1'],
  ])('for the missing %j', (target, first) => {
    const refs = offered(problemWith({ target }, view, 0));
    expect([refs[0], refs.includes(undefined)]).toEqual([first, false]);
  });
});

test('a text is seen whatever its case, but then only from the start of a word', () => {
  const { nodes } = treeOf('- text: ORDER SENT\n- text: Unsaved');
  expect(['Order sent', 'Saved', 'saved'].map((text) => showsText(nodes, text))).toEqual([true, false, true]);
});

test('a text is gone only from a whole page that shows something', () => {
  const need = { shows: 'Saving', isGone: true };
  const views = [
    viewOf('- text: Done'),
    viewOf('- text: Saving'),
    viewOf(''),
    { ...viewOf('- text: Done'), scope: 'part' as const },
  ];
  expect(views.map((view) => isMet(need, view))).toEqual([true, false, false, false]);
});
