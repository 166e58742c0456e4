import { describe, expect, it } from 'vitest';
import { countTokens } from '../../../src/analysis/count/text.js';
import { measureSavings } from '../../../src/analysis/explain/savings.js';
import { withoutBoilerplate, withoutUnusedDefinitions } from '../../../src/analysis/explain/schemas.js';
import { syntaxOf } from '../../../src/spec/driver/driver.js';
import { readDriver, settingsAt } from '../../../src/spec/driver/load.js';
import { testContext } from '../../support/context.js';

const { page } = syntaxOf(settingsAt(readDriver('playwright-mcp', '.', testContext()).layers, undefined));
const syntax = { parts: [{ part: 'snapshot', verbs: ['snapshot'] }], page };
const lines = (length: number, make: (n: number) => string) =>
  Array.from({ length }, (_, n) => `${make(n)}\n`).join('');

function adviceOn(text: string, more = {}) {
  const request = { type: 'shell', command: 'tool list' };
  const calls = [{ step: 0, verb: 'run', ms: 0, request, reply: [{ type: 'text', text }], ...more }];
  const conversations = [{ task: '', server: 's', upfront: { instructions: '' }, calls }];
  const all = measureSavings({ conversations, syntax, pairings: [] });
  return Object.fromEntries(
    all.map(({ saving, after }) => [saving.kind, { ...saving, text: after[0].calls[0].reply[0].text }]),
  );
}
const onPage = (text: string) => adviceOn(text, { verb: 'snapshot' });

describe('plain text', () => {
  it.each([
    ['colour-codes', lines(20, (n) => `\x1b[32mok\x1b[0m test ${n}`), lines(20, (n) => `ok test ${n}`)],
    ['progress-lines', `${lines(30, (n) => `Downloading ${n}%`)}Done\n`, 'Downloading 29%\nDone\n'],
    ['progress-lines', `${lines(30, (n) => `step ${n}`).replaceAll('\n', '\r')}Done\r\n`, 'Done\r\n'],
    [
      'repeated-lines',
      `${lines(9, () => 'warning: this call is deprecated')}ok`,
      'warning: this call is deprecated (9 times)\nok',
    ],
    ['table-borders', lines(20, (n) => `+--+--+\n|a${n}|b|`), lines(20, (n) => `a${n}|b`)],
    ['padding', lines(30, (n) => ` ${n}    | open   |       | x  `), lines(30, (n) => `${n}|open||x`)],
  ])('measures %s', (kind, before, after) => {
    const tokens = countTokens(before) - countTokens(after);
    expect(adviceOn(before)[kind]).toMatchObject({ text: after, tokens, lossless: false, owner: 'tool' });
  });

  it('keeps indentation, and two spaces between columns', () => {
    const help = (gap: string, end: string) => lines(40, (n) => `    --flag${n}${gap}Does it.${end}`);
    expect(adviceOn(help(' '.repeat(200), '   ')).padding.text).toBe(help('  ', ''));
  });

  it('leaves a tree and a patch as they are', () => {
    expect(adviceOn(lines(40, (n) => `│ │     └── pkg@${n}`))).toEqual({});
    expect(adviceOn(`@@ -1,2 +1,2 @@\n${lines(40, (n) => `+| a${n}     | b     |`)}`)).toEqual({});
  });

  it('takes no row of data for progress or for a repeat', () => {
    expect(adviceOn(lines(30, (n) => `disk ${n} is ${n}% full`))).toEqual({});
    expect(adviceOn(lines(30, () => 'the same customer|the same status'))).toEqual({});
  });
});

describe('pages', () => {
  it('calls no flat run of links a list, nor items with other things between them', () => {
    expect(onPage(lines(40, (n) => `- link "Ticket ${n}" [ref=e${n}]`))).toEqual({});
    expect(onPage(lines(20, (n) => `- listitem: Item ${n}\n- heading "Part ${n}"`))).toEqual({});
  });

  it('tells the owner of a long list how to find it', () => {
    const found = onPage(`- list:\n${lines(30, (n) => `  - listitem:\n    - link "Ticket ${n}" [ref=e${n}]`)}`);
    expect(found['repeated-subtree']).toMatchObject({ owner: 'page', selector: 'role=link[name="Ticket 0"]' });
  });

  it('finds text that is stated twice, and a control on every line', () => {
    const row = (n: number) =>
      `- button "Add line comment" [ref=e${n}]\n- img "const total${n} = 1"\n- text: const total${n} = 1`;
    const found = onPage(lines(20, row));
    expect(found['stated-twice']).toMatchObject({ owner: 'page', selector: ':text("const total0 = 1")' });
    expect(found['stated-twice'].text.match(/total7/g)).toHaveLength(1);
    expect(found['repeated-control'].subject).toBe('20 × button "Add line comment"');
  });

  it("tells a card's repeat from the tool's, and from equal cells", () => {
    const twice = (make: (text: string) => string) =>
      onPage(lines(8, (n) => make(`The report of week ${n}`)))['stated-twice'];
    expect(twice((text) => `- article:\n  - heading "${text}"\n  - text: New\n  - paragraph: ${text}`).owner).toBe(
      'page',
    );
    expect(twice((text) => `- cell "${text}":\n  - code: ${text}`).owner).toBe('tool');
    expect(twice((text) => `- row:\n  - cell "${text}"\n  - cell "${text}"`)).toBeUndefined();
  });

  it('has no advice for an empty page', () => {
    expect(onPage('\n')).toEqual({});
  });

  it("gives a marker to the tool's maker", () => {
    expect(onPage(lines(20, (n) => `- link "L${n}" [cursor=pointer]`))['repeated-marker'].owner).toBe('tool');
  });
});

it('finds repeated keys in a list that is wrapped in its structured form', () => {
  const rows = Array.from({ length: 20 }, (_, id) => ({ id, title: `Export fails ${id}`, status: 'open' }));
  const found = adviceOn(JSON.stringify(rows), { structured: JSON.stringify({ result: rows }) });
  expect(found['repeated-keys'].tokens).toBeGreaterThan(50);
});

it.each([
  { properties: { f: { $ref: '#node' } }, $defs: { Node: { $dynamicAnchor: 'node' } } },
  { properties: { f: { $ref: '#node' } }, definitions: { Node: { id: '#node' } } },
  { properties: { f: { discriminator: { propertyName: 'kind' } } }, $defs: { Cat: {} } },
  { properties: { f: { description: 'JSON text in the form of #/$defs/filter.' } }, $defs: { filter: {} } },
])('keeps a definition that is reached in another way: %j', (schema) => {
  expect(withoutUnusedDefinitions(schema)).toEqual(schema);
});

it("keeps an option's title that is the parameter's name", () => {
  const schema = { properties: { draft: { oneOf: [{ const: 1, title: 'Draft' }] } } };
  expect(withoutBoilerplate(schema, 't', () => {})).toEqual(schema);
});
