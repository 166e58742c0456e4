/** The parts of a request that agent hosts use, and Gemini's API. */
import { describe, expect, test } from 'vitest';
import { countRequest, readRequest } from '../../../src/analysis/price/request.js';
import { textTokens } from '../../../src/analysis/price/text.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { APIS } from '../../../src/wire/api.js';
import { ToolNames } from '../../../src/wire/tool-names.js';

const catalog = loadCatalog();
const LONG = ' word'.repeat(500);

describe('Responses', () => {
  const tool = { type: 'function', name: 'look', description: LONG, parameters: { type: 'object' } };
  const namespace = (more = {}) => ({ type: 'namespace', name: 'notes', tools: [{ ...tool, ...more }] });
  const count = (body: object) => countRequest('responses', { input: [], ...body }, catalog.model('gpt-5.6-sol'));

  test.each([
    ['additional tools', { input: [{ type: 'additional_tools', role: 'developer', tools: [tool] }] }],
    ['a namespace', { tools: [namespace()] }],
    ['a grammar', { tools: [{ type: 'custom', name: 'exec', format: { type: 'grammar', definition: LONG } }] }],
    ['a search', { input: [{ type: 'tool_search_call', call_id: '1', arguments: { query: LONG } }] }],
    [
      'what a search loaded',
      { input: [{ type: 'tool_search_output', call_id: '1', tools: [namespace({ defer_loading: true })] }] },
    ],
  ])('counts %s', (_, body) => {
    expect(count(body).notes).toEqual([]);
    expect(Math.floor(count(body).tokens / 100)).toBe(5);
  });

  test('a deferred tool is free until it is loaded', () => {
    expect(count({ tools: [namespace({ defer_loading: true })] }).tokens).toBeLessThan(50);
  });
});

describe('Gemini', () => {
  const model = catalog.model('gemini-2.5-flash');

  test('reads both spellings of a request as one prompt', () => {
    const schema = { type: 'object', properties: { at_once: { type: 'string' } } };
    const camel = readRequest('gemini', {
      systemInstruction: { parts: [{ text: 'Be brief.' }] },
      tools: [{ functionDeclarations: [{ name: 'look', parametersJsonSchema: schema }] }],
      contents: [
        { role: 'model', parts: [{ functionCall: { name: 'look', args: {} } }] },
        { role: 'user', parts: [{ functionResponse: { name: 'look', response: { output: 'A page.' } } }] },
      ],
    });
    const snake = readRequest('gemini', {
      system_instruction: { parts: { text: 'Be brief.' } },
      tools: { function_declarations: [{ name: 'look', parameters: schema }], code_execution: null },
      contents: [
        { role: 'model', parts: [{ function_call: { name: 'look' } }] },
        { parts: [{ function_response: { name: 'look', response: { output: 'A page.' } } }] },
      ],
    });
    expect(snake).toEqual(camel);
    expect(camel.messages.map(({ role, blocks }) => `${role} ${blocks[0]?.type}`)).toEqual([
      'system text',
      'assistant call',
      'user result',
    ]);
    expect(camel.tools[0]?.input_schema).toEqual(schema);
  });

  test('names what it cannot count', () => {
    const contents = [{ parts: [{ inlineData: { mimeType: 'audio/wav', data: '' } }] }];
    expect(
      countRequest('gemini', { contents, tools: [{ googleSearch: {} }], cachedContent: 'a' }, model).notes,
    ).toHaveLength(3);
  });

  test('splits digits singly, and joins no symbol to a word', () => {
    expect(['123456789', '[ref=e12]'].map((text) => textTokens(text, model))).toEqual([9, 7]);
  });
});

test.each(['messages', 'chat', 'responses'] as const)('a scripted answer in %s reads back as its move', (api) => {
  const { writeAnswer, readAnswer } = APIS[api];
  const call = { type: 'call', name: 'look', args: { at: 'page' } } as const;
  const usage = { input: 5, cacheRead: 700, cacheWrite: 60, output: 9 };
  expect(readAnswer(writeAnswer({ ...call, id: '1' }, {}, usage).whole)).toMatchObject({
    message: { blocks: [call] },
    usage,
    stop: undefined,
  });
  expect(readAnswer(writeAnswer('Done.', {}, usage).whole).message.blocks).toEqual([{ type: 'text', text: 'Done.' }]);
});

test('tool names become ones that an API accepts, without a clash', () => {
  const [names, own] = [new ToolNames(), ['a.b', 'a_b', 'x'.repeat(70), 'x'.repeat(71)]];
  const sent = names.sent(own);
  expect(sent).toEqual(['a_b_2', 'a_b', 'x'.repeat(64), `${'x'.repeat(62)}_2`]);
  expect(sent.map((name) => names.own(name))).toEqual(own);
});
