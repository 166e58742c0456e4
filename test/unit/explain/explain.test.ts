import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { breakdownOf } from '../../../src/analysis/explain/breakdown.js';
import { editJson } from '../../../src/analysis/explain/json-text.js';
import { measureSavings } from '../../../src/analysis/explain/savings.js';
import { withoutBoilerplate, withoutUnusedDefinitions } from '../../../src/analysis/explain/schemas.js';
import { countTokens } from '../../../src/analysis/count/text.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { syntaxOf } from '../../../src/spec/driver/driver.js';
import { readDriver, settingsAt } from '../../../src/spec/driver/load.js';
import { testContext } from '../../support/context.js';

const { page } = syntaxOf(settingsAt(readDriver('playwright-mcp', '.', testContext()).layers, undefined));
const syntax = { parts: [{ part: 'snapshot', verbs: ['snapshot'] }], page };
const reply = (text: string, more = {}) => ({
  step: 0,
  verb: 'call',
  ms: 0,
  request: { type: 'tool', name: 'query', args: {} },
  reply: [{ type: 'text', text }],
  ...more,
});
const talk = (calls: object[], upfront = {}) => ({
  task: '',
  server: 's',
  upfront: { tools: [], instructions: '', ...upfront },
  calls,
});
const measured = (conversation: object) =>
  measureSavings({ conversations: [conversation], syntax, pairings: loadCatalog().pairings([], []) });
const savings = (conversation: object) => measured(conversation).map(({ saving }) => saving);
const byKind = (conversation: object) =>
  Object.fromEntries(
    savings(conversation)
      .reverse()
      .map((each) => [each.kind, each]),
  );
const times = <T>(length: number, make: (n: number) => T) => Array.from({ length }, (_, n) => make(n));
const size = (value: unknown) => countTokens(JSON.stringify(value));
const tool = (name: string, properties: object, more = {}) => ({
  name,
  description: 'Does it.',
  input_schema: { type: 'object', properties },
  ...more,
});

describe('definitions', () => {
  it('drops only the $defs that nothing reaches', () => {
    const $defs = {
      a: { items: { $ref: '#/$defs/b/items' } },
      b: { items: { $ref: '#/$defs/a' } },
      c: { $ref: '#/$defs/d' },
      d: {},
    };
    const schema = { properties: { x: { $ref: '#/$defs/a' } }, $defs };
    expect(Object.keys(withoutUnusedDefinitions(schema).$defs)).toEqual(['a', 'b']);
    const anchored = { properties: { x: { $ref: '#here' } }, $defs: { a: { $anchor: 'here' } } };
    expect(withoutUnusedDefinitions(anchored)).toBe(anchored);
  });

  it('takes no parameter, default or telling title for boilerplate', () => {
    const $schema = 'http://json-schema.org/draft-07/schema#';
    const properties = {
      $schema: { type: 'string' },
      page_id: { title: 'Page Id', default: { required: [] } },
      n: { title: 'Rows', maximum: 9 },
    };
    expect(withoutBoilerplate({ $schema, title: 'readArguments', properties, required: [] }, 'read', () => {})).toEqual(
      {
        properties: { ...properties, page_id: { default: { required: [] } } },
      },
    );
    const tuple = { $schema, items: [{}] };
    expect(withoutBoilerplate(tuple, 'read', () => {})).toEqual(tuple);
  });

  it('finds enums, repeated fragments and long descriptions, and saves no token twice', () => {
    const zone = {
      type: 'string',
      enum: times(60, (n) => `zone-${n}`),
      description: 'The zone in which the work is to be done, as the console shows it to an owner.',
    };
    const tools = [
      ...times(4, (n) => tool(`t${n}`, { zone })),
      tool('long', {}, { description: 'Reads a note. '.repeat(60) }),
    ];
    const all = measured(talk([], { tools }));
    expect(all.map(({ saving }) => [saving.kind, saving.lossless])).toEqual([
      ['large-enum', false],
      ['long-description', false],
      ['repeated-schema', false],
    ]);
    const smallest = Math.min(...all.map(({ after }) => size(after[0]!.upfront.tools)));
    expect(all.reduce((total, { saving }) => total + saving.tokens, 0)).toBe(size(tools) - smallest);
  });

  it('offers to move only a section of a skill that the run does not use', () => {
    const body = 'Some words about it. '.repeat(60);
    const instructions = `# Core\n\`\`\`sh\n# Not a heading\nnotes read a\n\`\`\`\n${body}\n# Export\nnotes export\n${body}\n`;
    const conversation = talk([reply('ok', { request: { type: 'shell', command: 'notes read b' } })], {
      tools: undefined,
      instructions,
    });
    expect(savings(conversation).map(({ subject }) => subject)).toEqual([expect.stringContaining('"Export"')]);
    expect(breakdownOf('s', [conversation], syntax).children![0]!.children!.map(({ name }) => name)).toEqual([
      'Core',
      'Export',
    ]);
  });
});

describe('replies', () => {
  const rows = times(50, (id) => ({ id, customer_name: `Customer ${id}`, deleted_at: null }));
  const pretty = JSON.stringify({ rows }, null, 2);

  it('measures white space, then empty fields, then repeated keys', () => {
    const full = rows.map(({ id, customer_name }) => ({ id, customer_name }));
    const table = { columns: ['id', 'customer_name'], rows: full.map(Object.values) };
    expect(byKind(talk([reply(pretty)]))).toMatchObject({
      'json-whitespace': { tokens: countTokens(pretty) - size({ rows }), lossless: true },
      'empty-fields': {
        tokens: size({ rows }) - size({ rows: full }),
        subject: expect.stringContaining('deleted_at'),
        lossless: false,
      },
      'repeated-keys': {
        tokens: size({ rows: full }) - size({ rows: table }),
        subject: expect.stringContaining('rows[]'),
      },
    });
  });

  it('changes no string and no number, and finds JSON after a label', () => {
    const [{ after }] = measured(talk([reply('Found:\n```json\n{\n  "a": "two  spaces",\n  "b": 1.50\n}\n```')]));
    expect(after[0].calls[0].reply[0].text).toBe('Found:\n```json\n{"a":"two  spaces","b":1.50}\n```');
    expect(editJson('{"id":12345678901234567890,"x":1}', ({ id }) => ({ id }))).toBe('{"id":12345678901234567890}');
    expect(savings(talk([reply('{"city":"\\uc11c\\uc6b8"}')]))).toMatchObject([{ kind: 'json-escapes' }]);
    expect(savings(talk([reply('['.repeat(20_000) + ']'.repeat(20_000))]))).toEqual([]);
  });

  it('keeps a second form and a cut reply out of the sums', () => {
    const structured = JSON.stringify({ rows });
    expect(byKind(talk([reply(pretty, { structured })]))['duplicate-forms']).toMatchObject({
      tokens: size({ rows }),
      apart: true,
    });
    expect(byKind(talk([reply('50 rows', { structured })]))['duplicate-forms']).toBeUndefined();
    expect(savings(talk([reply('a long line\n'.repeat(5000))]))).toMatchObject([
      { kind: 'over-host-limit', subject: expect.stringContaining('claude-code saves to a file'), apart: true },
      { subject: expect.stringContaining('codex cuts') },
    ]);
  });

  it('divides any reply into parts that add up', () => {
    const addsUp = ({ tokens, children }) =>
      !children || (children.reduce((total, each) => total + each.tokens, 0) === tokens && children.every(addsUp));
    fc.assert(
      fc.property(fc.jsonValue(), (value) =>
        addsUp(breakdownOf('s', [talk([reply(JSON.stringify({ value }, null, 1))])], syntax)),
      ),
      { seed: 17, numRuns: 100 },
    );
    expect(JSON.stringify(breakdownOf('s', [talk([reply(pretty)])], syntax))).toContain('"rows[].customer_name"');
  });
});

describe('snapshots', () => {
  const nav = (ref: number) =>
    `- navigation "Main" [ref=e${ref}]:\n${times(6, (n) => `  - link "Section ${n}" [ref=e${ref + n + 1}] [cursor=pointer]`).join('\n')}`;
  const orders = (count: number) =>
    `- table "Orders" [ref=e9]:\n${times(count, (n) => `  - row [ref=e${n}]:\n    - cell "Order ${n}"`).join('\n')}`;
  const look = (text: string) => reply(text, { verb: 'snapshot' });

  it('names a long list as its developer would, and measures it without the later rows', () => {
    expect(savings(talk([look(orders(40))]))).toMatchObject([
      {
        kind: 'repeated-subtree',
        subject: '40 × table row in the table "Orders", starting with "Order 0"',
        tokens: countTokens(orders(40)) - countTokens(orders(10)),
      },
    ]);
  });

  it('says when a task uses a row that would go', () => {
    const click = (ref: string) => reply('Done.', { request: { type: 'tool', name: 'click', args: { ref } } });
    const warns = (ref: string) => savings(talk([look(orders(40)), click(ref)]))[0]!.advice.includes('another call');
    expect([warns('e3'), warns('e12')]).toEqual([false, true]);
    const onAnotherPage = talk([look(orders(40)), look(nav(11)), click('e12')]);
    expect(savings(onAnotherPage)[0]!.advice).toContain('if a task seldom needs more');
  });

  it('also says so for a tool whose refs have punctuation', () => {
    const { page } = syntaxOf(settingsAt(readDriver('browser-cli', '.', testContext()).layers, undefined));
    const buttons = look(times(40, (n) => `@e${n} - option "Open ${n}"`).join('\n'));
    const warns = (ref: string) => {
      const conversations = [
        talk([buttons, reply('Done.', { request: { type: 'shell', command: `b click ${ref}` } })]),
      ];
      const [first] = measureSavings({ conversations, syntax: { ...syntax, page }, pairings: [] });
      return first!.saving.advice.includes('another call');
    };
    expect([warns('@e3'), warns('@e12')]).toEqual([false, true]);
  });

  it('finds a part that is shown again, whatever its refs, and keeps its first copy', () => {
    const [copy, marker] = measured(talk([look(nav(1)), look(nav(20))]));
    expect([copy.saving.subject, marker.saving.kind]).toEqual([
      expect.stringContaining('navigation "Main"'),
      'repeated-marker',
    ]);
    expect(copy.after[0].calls.map((call) => call.reply[0].text)).toEqual([nav(1), '- navigation "Main" [ref=e20]:']);
  });

  it('removes wrappers, but not one that can be clicked', () => {
    const wrapped = times(6, (n) => `- generic [ref=e${n}]:\n  - button "Go ${n}"`).join('\n');
    const card = '- generic [ref=e8] [cursor=pointer]:\n  - text: Card';
    const { after } = measured(talk([look(`${wrapped}\n${card}`)])).find(
      ({ saving }) => saving.kind === 'bare-wrappers',
    )!;
    expect(after[0].calls[0].reply[0].text).toBe(`${times(6, (n) => `- button "Go ${n}"`).join('\n')}\n${card}`);
  });
});
