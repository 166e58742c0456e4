import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countRequest, readRequest } from '../../../src/analysis/price/request.js';
import { textTokens } from '../../../src/analysis/price/text.js';
import { shownSchema, typescriptTool } from '../../../src/analysis/price/typescript-tools.js';
import { countTokens } from '../../../src/analysis/count/text.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import type { Api } from '../../../src/wire/api.js';

const catalog = loadCatalog();
const gpt = catalog.model('gpt-4o');
const claude = catalog.model('claude-sonnet-4-6');
const counted = (api: Api, body: unknown) => countRequest(api, body, api === 'messages' ? claude : gpt);
const user = (content: unknown) => ({ role: 'user', content });
const LONG = ' word'.repeat(500);

describe('OpenAI', () => {
  const look = {
    name: 'look',
    description: 'Looks.',
    parameters: { type: 'object', properties: { at: { type: 'string' } } },
  };
  const call = { name: 'look', arguments: '{"at":"page"}' };

  test('a message costs 4 tokens and a request 3', () => {
    const messages = [{ role: 'system', content: 'Be brief.' }, user('Hello there')];
    expect(counted('chat', { messages }).tokens).toBe(
      3 + 2 * 4 + countTokens('Be brief.') + countTokens('Hello there'),
    );
  });

  test('chat, its older function fields and responses read as the same prompt', () => {
    const chat = readRequest('chat', {
      tools: [{ type: 'function', function: look }],
      tool_choice: { type: 'function', function: { name: 'look' } },
      messages: [
        { role: 'developer', content: 'Be brief.' },
        user([{ type: 'text', text: 'Look.' }]),
        { role: 'assistant', content: null, tool_calls: [{ id: '1', type: 'function', function: call }] },
        { role: 'tool', tool_call_id: '1', content: 'A page.' },
      ],
    });
    const older = readRequest('chat', {
      functions: [look],
      function_call: { name: 'look' },
      messages: [
        { role: 'system', content: 'Be brief.' },
        user('Look.'),
        { role: 'assistant', function_call: call },
        { role: 'function', name: 'look', content: 'A page.' },
      ],
    });
    const responses = readRequest('responses', {
      tools: [{ type: 'function', ...look }],
      tool_choice: { type: 'function', name: 'look' },
      instructions: 'Be brief.',
      input: [
        user([{ type: 'input_text', text: 'Look.' }]),
        { type: 'function_call', call_id: '1', ...call },
        { type: 'function_call_output', call_id: '1', output: 'A page.' },
      ],
    });
    expect(chat.messages).toHaveLength(4);
    expect(older).toEqual(chat);
    expect(responses).toEqual(chat);
  });

  test('a function is shown as a TypeScript type', () => {
    const input_schema = {
      type: 'object',
      properties: {
        ref: { type: 'string', description: 'The element.' },
        button: { enum: ['left', 'right'], default: 'left' },
        path: { type: 'array', items: { $ref: '#/$defs/point' } },
      },
      required: ['ref'],
      $defs: {
        point: { type: 'object', properties: { x: { type: ['integer', 'null'] }, next: { $ref: '#/$defs/point' } } },
      },
    };
    expect(typescriptTool({ name: 'click', description: 'Clicks.', input_schema }).split('\n')).toEqual([
      '// Clicks.',
      'type click = (_: {',
      '// The element.',
      'ref: string,',
      'button?: "left" | "right", // default: left',
      'path?: {',
      'x?: number | null,',
      'next?: any,',
      '}[],',
      '}) => any;',
      '',
      '',
    ]);
  });

  test('definitions that double at each level are not written out in full', () => {
    const level = (index: number) => ({
      properties: { a: { $ref: `#/$defs/${index + 1}` }, b: { $ref: `#/$defs/${index + 1}` } },
    });
    const $defs = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [index, level(index)]));
    expect(typescriptTool({ name: 'deep', input_schema: { ...level(0), $defs } }).length).toBeLessThan(100_000);
  });

  test('a response format loses its constraints, but not a property named like one', () => {
    const schema = {
      properties: { required: { type: 'boolean' } },
      required: ['required'],
      additionalProperties: false,
    };
    expect(shownSchema(schema)).toBe('{"properties":{"required":{"type":"boolean"}}}');
  });

  test('what cannot be counted offline is noted', () => {
    const { tokens, notes } = counted('responses', {
      previous_response_id: 'resp_1',
      tools: [{ type: 'web_search' }],
      input: [user([{ type: 'input_image', file_id: 'file_1', detail: 'low' }])],
    });
    expect(tokens).toBe(3 + 4 + 85);
    expect(notes.map((note) => note.split(' ')[0])).toEqual([
      'request.previous_response_id',
      'request.input[0].content[0]',
      'request.tools[0]',
    ]);
  });
});

describe('Anthropic', () => {
  const look = { name: 'look', description: LONG, input_schema: { type: 'object' } };
  const tokens = (body: object) => counted('messages', { messages: [user('Look.')], ...body }).tokens;
  const use = { type: 'tool_use', id: '1', name: 'look', input: {} };
  const result = (content: unknown) => user([{ type: 'tool_result', tool_use_id: '1', content }]);

  test('a forced tool choice has the longer preamble', () => {
    expect(tokens({ tools: [look], tool_choice: { type: 'any' } }) - tokens({ tools: [look] })).toBeCloseTo(
      589 - 497,
      -1,
    );
  });

  test('a deferred tool is counted only once a result refers to it', () => {
    const tools = [{ ...look, defer_loading: true }];
    const after = (content: unknown) =>
      tokens({ tools, messages: [user('Look.'), { role: 'assistant', content: [use] }, result(content)] });
    expect(after('none')).toBeLessThan(100);
    expect(after([{ type: 'tool_reference', tool_name: 'look' }])).toBeGreaterThan(500);
  });

  test('thinking is counted until the next question, and from Opus 4.5 after it too', () => {
    const messages = [
      user('Look.'),
      { role: 'assistant', content: [{ type: 'thinking', thinking: LONG }, use] },
      result('ok'),
    ];
    expect(tokens({ messages })).toBeGreaterThan(500);
    const later = { messages: [...messages, { role: 'assistant', content: 'Done.' }, user('Again.')] };
    expect(countRequest('messages', later, catalog.model('claude-sonnet-4-5')).tokens).toBeLessThan(100);
    expect(countRequest('messages', later, catalog.model('claude-opus-4-5')).tokens).toBeGreaterThan(500);
  });

  test('a text document is counted, and a PDF is noted', () => {
    const document = (source: object) => counted('messages', { messages: [user([{ type: 'document', source }])] });
    expect(document({ type: 'text', data: LONG }).tokens).toBeGreaterThan(500);
    expect(document({ type: 'base64', data: 'JVBERi0=' }).notes).toEqual([expect.stringContaining('left out')]);
  });

  test('Korean costs more of its tokens than English does, and English more from 4.7', () => {
    const ratio = (text: string, id: string) => textTokens(text, catalog.model(id)) / countTokens(text);
    const english = 'Choose a delivery address, then review the items in your basket before you confirm the order.';
    expect(ratio(english, 'claude-sonnet-4-6')).toBeLessThan(1.25);
    expect(ratio(english, 'claude-opus-5')).toBeGreaterThan(1.25);
    expect(
      ratio('배송지를 선택한 뒤 장바구니의 상품을 확인하고 주문을 완료하세요.', 'claude-sonnet-4-6'),
    ).toBeGreaterThan(1.5);
  });

  test.each(['claude-sonnet-4-6', 'claude-opus-5'])("%s's estimate of any text is near the reference count", (id) => {
    const model = catalog.model(id);
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), fc.string(), fc.lorem()), (text) => {
        expect(textTokens(text, model)).toBeGreaterThanOrEqual(countTokens(text) / 4);
        expect(textTokens(text, model)).toBeLessThanOrEqual(countTokens(text) * 8);
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});

test.each<[Api, unknown, string]>([
  ['chat', 'hello', 'request must be an object.'],
  ['responses', { messages: [] }, 'request.input must be a list.'],
  [
    'messages',
    { messages: [user([{ type: 'text', text: 5 }])] },
    'request.messages[0].content[0].text must be a string.',
  ],
  [
    'messages',
    { messages: [user([{ type: 'image', source: { data: 'AAAA' } }])] },
    'request.messages[0].content[0] does not hold',
  ],
])('a malformed %s body names the place: %j', (api, body, message) => {
  expect(() => counted(api, body)).toThrow(message);
});
