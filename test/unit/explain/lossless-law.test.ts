/** The law "lossless means reversible", with Ajv and JSON.parse as the judges. */
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { measureSavings } from '../../../src/analysis/explain/savings.js';

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';
const SAFE = Number.MAX_SAFE_INTEGER;
const name = fc.constantFrom('draft', 'title', 'size');
const title = fc.constantFrom('Draft', 'Title', 'Size', 'Normal');
const some = (fields: object) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });

const { schema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 2 },
    some({
      title,
      const: fc.constantFrom(1, 2),
      minimum: fc.constantFrom(-SAFE, 0),
      maximum: fc.constantFrom(SAFE, 5),
      description: fc.constantFrom('', 'Words.', 'In the form of #/$defs/Row.'),
    }),
    fc.constant({ $ref: '#/$defs/Row' }),
    some({
      title,
      properties: fc.dictionary(name, tie('schema'), { maxKeys: 2, noNullPrototype: true }),
      required: fc.uniqueArray(name, { maxLength: 1 }),
      propertyNames: fc.constant({ type: 'string' }),
      oneOf: fc.array(tie('schema'), { minLength: 1, maxLength: 2 }),
      items: tie('schema'),
      prefixItems: fc.constant([{ type: 'string' }]),
    }),
  ),
}));
const whole = fc
  .tuple(
    fc.dictionary(name, schema, { minKeys: 1, noNullPrototype: true }),
    some({ $schema: fc.constantFrom(DRAFT_7, 'https://json-schema.org/draft/2020-12/schema') }),
  )
  .map(([properties, top]) => ({ ...top, properties, $defs: { Row: { type: 'number', description: 'A row.' } } }));
const leaves = [1, 2, 9, 'a', 2 ** 60, -(2 ** 60), [1], ['a'], {}, { draft: 1 }];
const values = ['draft', 'title', 'size'].flatMap((key) => leaves.map((leaf) => ({ [key]: leaf })));

function accepted(each: { $schema?: string }) {
  const check = new (each.$schema === DRAFT_7 ? Ajv : Ajv2020)({ strict: false, validateSchema: false }).compile(each);
  return values.map((value) => check(value));
}

/** Each title and description, with its place. A title that only repeats its own key is still there, as that key. */
function wordsIn(value: unknown, path: string[] = []): string[] {
  if (typeof value === 'object') return Object.entries(value!).flatMap(([key, item]) => wordsIn(item, [...path, key]));
  if (typeof value !== 'string' || !value || !['title', 'description'].includes(path.at(-1)!)) return [];
  return value.toLowerCase() === path.at(-2) ? [] : [`${path.join('.')}: ${value}`];
}

function changesTo(conversation: object) {
  const all = { task: '', server: 's', upfront: { instructions: '' }, calls: [], ...conversation };
  return measureSavings({ conversations: [all], syntax: { parts: [] }, pairings: [] });
}
const call = (request: object, text: string) => ({
  step: 0,
  verb: 'v',
  ms: 0,
  request,
  reply: [{ type: 'text', text }],
});

it('leaves a schema that accepts the same values, and keeps every word', () => {
  let changed = 0;
  const holds = (before) => {
    const upfront = { instructions: '', tools: [{ name: 't', input_schema: before }] };
    const isRowMet = JSON.stringify(before.properties).includes('Row');
    for (const { after } of changesTo({ upfront }).filter(({ saving }) => saving.lossless)) {
      const edited = after[0].upfront.tools[0].input_schema;
      expect(accepted(edited)).toEqual(accepted(before));
      expect(wordsIn(edited.properties)).toEqual(wordsIn(before.properties));
      expect(!!edited.$defs).toBe(isRowMet);
      changed++;
    }
  };
  fc.assert(fc.property(whole, holds), { seed: 27, numRuns: 120 });
  expect(changed).toBeGreaterThan(50);
});

const spelled = fc
  .tuple(fc.array(fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }), { minLength: 1 }), fc.constantFrom(1, 4, '\t'))
  .map(([data, space]) =>
    JSON.stringify(data, null, space).replace(
      /[^\0-~]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  );

it('leaves a reply that parses to the same data', () => {
  const holds = (text: string) => {
    const changes = changesTo({ calls: [call({ type: 'tool', name: 'query', args: {} }, text)] });
    const lossless = changes.filter(({ saving }) => saving.lossless);
    expect(lossless).not.toEqual([]);
    for (const { after } of lossless) expect(JSON.parse(after[0].calls[0].reply[0].text)).toEqual(JSON.parse(text));
  };
  fc.assert(fc.property(spelled, holds), { seed: 27, numRuns: 60 });
});

it("never changes a file's own text", () => {
  const request = fc.constantFrom(
    { type: 'tool', name: 'read_text_file', args: { path: '.babelrc' } },
    { type: 'tool', name: 'get', args: { repo: { names: ['src/a.json'] } } },
    { type: 'tool', name: 'resources/read', args: { uri: 'file:///config' } },
    { type: 'shell', command: 'cd src && cat Makefile' },
    { type: 'shell', command: 'git show HEAD:.prettierrc' },
    { type: 'shell', command: 'git -C a cat-file -p 12ab' },
    { type: 'shell', command: "grep -h '' README" },
    { type: 'shell', command: `bridge call files.read_file --args '{"path":".babelrc"}'` },
    { type: 'read', path: 'a' },
  );
  const text = fc.oneof(spelled, fc.constant('name      size\n----------  ------\n'.repeat(40)));
  fc.assert(
    fc.property(request, text, (asked, own) => {
      expect(changesTo({ calls: [call(asked, own)] })).toEqual([]);
    }),
    { seed: 27, numRuns: 60 },
  );
});
