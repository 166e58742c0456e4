import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { countTokens } from '../../../src/analysis/count/text.js';
import type { Bill } from '../../../src/analysis/price/bill.js';
import { price } from '../../../src/analysis/price/price.js';
import { countRequest } from '../../../src/analysis/price/request.js';
import { termsOf } from '../../../src/analysis/price/terms.js';
import { billerFor } from '../../../src/analysis/price/upfront.js';
import type { Call, Conversation } from '../../../src/recording/call.js';
import type { CatalogOverrides } from '../../../src/spec/catalog/catalog.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';

vi.mock('../../../src/analysis/count/text.js', { spy: true });

const AT = new Date('2026-12-01');
const CLAUDE = 'claude-sonnet-4-6';
/** Its tokenizer is the reference, in which each of these words is one token. */
const GPT = 'gpt-5.4';
const words = (count: number) => ' word'.repeat(count);

const tool = (name: string, description = 'Looks.') => ({ name, description, input_schema: { type: 'object' } });
const call = (text: string, more: Partial<Call> = {}): Call => ({
  step: 0,
  verb: 'look',
  ms: 1,
  request: { type: 'tool', name: 'look', args: { at: 'page' } },
  reply: [{ type: 'text', text }],
  ...more,
});
const shell = (text: string) => call(text, { request: { type: 'shell', command: 'notes look' } });
const read = (text: string) => call(text, { request: { type: 'read', path: 'page.yml' } });
const mcp = (calls: Call[], tools = [tool('look')]): Conversation => ({
  task: 'Look.',
  server: 'notes',
  upfront: { tools, instructions: '' },
  calls,
});
const cli = (calls: Call[], instructions = ''): Conversation => ({ ...mcp(calls), upfront: { instructions } });

const shipped = loadCatalog();

function attempt(conversation: Conversation, model: string, host: string, overrides?: CatalogOverrides) {
  const catalog = overrides ? loadCatalog(overrides) : shipped;
  return price({ conversation }, termsOf(catalog.pairing(host, catalog.model(model)), AT));
}

function billed(...args: Parameters<typeof attempt>): Bill {
  const result = attempt(...args);
  if ('unavailable' in result) throw new Error(result.unavailable);
  return result;
}

const ownPrompt = (host: string, model: string) => shipped.pairing(host, shipped.model(model)).host.systemPromptTokens;

describe('history and caching', () => {
  test('the last turn is counted as the real request body would be', () => {
    const body = {
      tools: [tool('look')],
      messages: [
        { role: 'user', content: 'Look.' },
        { role: 'assistant', content: [{ type: 'tool_use', id: '1', name: 'look', input: { at: 'page' } }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1', content: words(50) }] },
      ],
    };
    const { tokens } = countRequest('messages', body, shipped.model(CLAUDE));
    expect(Math.abs(billed(mcp([call(words(50))]), CLAUDE, 'api').peakContext - tokens)).toBeLessThanOrEqual(1);
  });

  test('Claude writes each token once and reads it on every later turn', () => {
    const result = billed(mcp([call('a'), call('b')], [tool('look', words(2000))]), CLAUDE, 'api');
    const [first = 0, second = 0, third] = result.context;
    expect(result).toMatchObject({ turns: 3, input: 0, cacheWrite: third, cacheRead: first + second });
    expect(result.usd).toBeCloseTo((result.cacheWrite * 3.75 + result.cacheRead * 0.3 + result.output * 15) / 1e6, 9);
  });

  test("a prefix under the model's least is not cached", () => {
    const conversation = mcp([call('a')], [tool('look', words(2000))]);
    expect(billed(conversation, 'claude-haiku-4-5', 'api')).toMatchObject({ cacheWrite: 0, cacheRead: 0 });
  });

  test('OpenAI caches in steps of 128, and from GPT-5.6 caches to the token and charges for writes', () => {
    const conversation = mcp([call('a')], [tool('look', words(2000))]);
    expect(billed(conversation, GPT, 'api')).toMatchObject({ cacheWrite: 0, cacheRead: 1920 });
    const { context, ...usage } = billed(conversation, 'gpt-5.6-sol', 'api');
    expect(usage).toMatchObject({ input: 0, cacheWrite: context[1], cacheRead: context[0] });
  });

  test('a one-hour cache costs twice the input price to write', () => {
    const short = billed(mcp([]), CLAUDE, 'claude-code');
    const long = billed(mcp([]), CLAUDE, 'claude-code', { hosts: { 'claude-code': { cache: '1h' } } });
    expect(long.usd - short.usd).toBeCloseTo((short.cacheWrite * (6 - 3.75)) / 1e6, 9);
  });

  test('the classes of input add up to the contexts, on any host', () => {
    const sizes = fc.array(fc.nat(3000), { maxLength: 14 });
    const model = fc.constantFrom(CLAUDE, GPT, 'gpt-5.6-sol', 'gemini-3.8-flash');
    const host = fc.constantFrom(...shipped.hostNames);
    fc.assert(
      fc.property(sizes, model, host, (replies, modelId, hostId) => {
        const result = billed(mcp(replies.map((size) => call(words(size)))), modelId, hostId);
        const classes = [result.input, result.cacheWrite, result.cacheRead];
        expect(classes.every((tokens) => Number.isInteger(tokens) && tokens >= 0)).toBe(true);
        expect(classes.reduce((a, b) => a + b)).toBe(result.context.reduce((a, b) => a + b));
        expect(result.extraTurnUsd).toBeGreaterThan(0);
      }),
      { seed: 3, numRuns: 60 },
    );
  });

  test('the extra turn is what one more minimal call adds', () => {
    const calls = [call(words(3000))];
    const more = call('ok', { request: { type: 'tool', name: 'check', args: {} } });
    const { usd, extraTurnUsd } = billed(mcp(calls), CLAUDE, 'api');
    expect(usd + extraTurnUsd).toBeCloseTo(billed(mcp([...calls, more]), CLAUDE, 'api').usd, 8);
  });

  test('the history is not counted again for each turn', () => {
    vi.mocked(countTokens).mockClear();
    billed(mcp(Array.from({ length: 1000 }, () => call(words(200)))), GPT, 'api');
    const characters = vi.mocked(countTokens).mock.calls.reduce((sum, [text]) => sum + text.length, 0);
    expect(characters / (1000 * words(200).length)).toBeCloseTo(1, 0);
  });

  test('a context past the window is warned of', () => {
    const { warnings } = billed(mcp([1, 2, 3].map(() => call(words(50_000)))), 'gpt-4o', 'api');
    expect(warnings).toEqual([{ code: 'over-window', message: expect.stringContaining('past the window of 128,000') }]);
  });
});

describe('what is counted', () => {
  const peak = (conversation: Conversation, host = 'api') => billed(conversation, GPT, host).peakContext;

  test('text or structured content, as the host prefers, never both', () => {
    const both = mcp([call(words(100), { structured: words(700) })]);
    expect(peak(both, 'api')).toBe(peak(mcp([call(words(100))]), 'api'));
    expect(peak(both, 'claude-code')).toBe(peak(mcp([call(words(700))]), 'claude-code'));
  });

  test('masked secrets are added back', () => {
    const masked = { request: 3, reply: { snapshot: 10, other: 20 }, structured: 500 };
    const plain = mcp([call('a')]);
    const hidden = { ...mcp([call('a', { masked })]), upfront: { ...plain.upfront, masked: 100 } };
    expect(peak(hidden) - peak(plain)).toBe(133);
    expect(billed(hidden, GPT, 'api').output - billed(plain, GPT, 'api').output).toBe(3);
  });

  test('an image costs its pixels', () => {
    const image = { type: 'image', mimeType: 'image/png', width: 1024, height: 1024, data: 'A'.repeat(1e6) } as const;
    expect(peak(mcp([call('', { reply: [image] })])) - peak(mcp([call('')]))).toBe(1229);
  });
});

describe('hosts', () => {
  const SKILL = `---\nname: notes\ndescription: >\n  Reads notes.\nlicense: MIT\n---\n${words(4000)}`;

  test('the system prompt is a setting, billed on every turn', () => {
    const sized = (systemPromptTokens: number) =>
      billed(mcp([call('a')]), CLAUDE, 'claude-code', { hosts: { 'claude-code': { systemPromptTokens } } });
    expect(sized(3000).context).toEqual(sized(1000).context.map((tokens) => tokens + 2000));
  });

  test.each(['claude-code', 'codex'])('%s loads only the tools that are used, in a turn of its own', (host) => {
    const withUnused = (size: number) => mcp([call('a')], [tool('look', words(300)), tool('unused', words(size))]);
    const { turns, context, usd } = billed(withUnused(400), GPT, host);
    expect(turns).toBe(3);
    expect((context[1] ?? 0) - (context[0] ?? 0)).toBeGreaterThan(300);
    expect(usd).toBe(billed(withUnused(1), GPT, host).usd);
  });

  test('a model without tool search gets every definition up front', () => {
    expect(billed(mcp([call('a')]), 'gpt-5.1', 'codex').turns).toBe(2);
  });

  test('claude-code cuts a long description', () => {
    const cost = (size: number) => billed(mcp([call('a')], [tool('look', words(size))]), CLAUDE, 'claude-code').usd;
    expect(cost(9000)).toBe(cost(3300));
    expect(cost(3300)).toBeGreaterThan(cost(3000));
  });

  test.each(['claude-code', 'codex'])("%s lists a skill's name, and loads its body on use", (host) => {
    const { context } = billed(cli([shell('a')], SKILL), GPT, host);
    expect(context.map((tokens) => Math.round((tokens - ownPrompt(host, GPT)) / 1000))).toEqual([0, 4, 4]);
    expect(billed(cli([shell('a')]), GPT, host).turns).toBe(2);
  });

  test('api puts the whole skill up front', () => {
    const { context } = billed(cli([shell('a')], SKILL), GPT, 'api');
    expect(context.map((tokens) => Math.round(tokens / 1000))).toEqual([4, 4]);
  });

  test('claude-code numbers the lines of a file', () => {
    const lines = 'word\n'.repeat(500);
    const peak = (one: Call) => billed(cli([one]), GPT, 'claude-code').peakContext;
    expect(peak(read(lines)) - peak(shell(lines))).toBeGreaterThan(400);
  });

  test.each([
    ['claude-code', 'saves to a file a reply over 50,000 characters', mcp([call(words(72_000))]), 1],
    ['claude-code', 'saves to a file a reply over 30,000 bytes', cli([shell(words(7000))]), 1],
    ['claude-code', 'cuts the end of a reply over 25,000 tokens', cli([read(words(72_000))]), 21],
    ['codex', 'cuts the middle of a reply over 40,000 bytes', cli([read(words(72_000))]), 8],
  ])('%s %s', (host, consequence, conversation, thousands) => {
    const { warnings, peakContext } = billed(conversation, GPT, host);
    expect(warnings).toEqual([{ code: 'reply-shortened', message: expect.stringContaining(`${host} ${consequence}`) }]);
    expect(Math.round((peakContext - ownPrompt(host, GPT)) / 1000)).toBe(thousands);
    expect(billed(conversation, GPT, 'api').warnings).toEqual([]);
  });

  test('claude-desktop cannot run a CLI, and warns of a file to read', () => {
    expect(attempt(cli([shell('a')]), CLAUDE, 'claude-desktop')).toMatchObject({
      model: CLAUDE,
      host: 'claude-desktop',
      unavailable: expect.stringContaining('no shell'),
    });
    expect(billed(mcp([read('a')]), CLAUDE, 'claude-desktop').warnings).toEqual([
      { code: 'no-read-tool', message: expect.stringContaining('cannot read') },
    ]);
  });

  test('prompt-loop keeps ten exchanges, and loses the cache once it drops one', () => {
    const loop = (calls: number) =>
      billed(mcp(Array.from({ length: calls }, () => call(words(500)))), GPT, 'prompt-loop');
    expect(loop(10).peakContext).toBeGreaterThan(loop(9).peakContext);
    expect(loop(30).peakContext).toBe(loop(10).peakContext);
    expect(loop(30).cacheRead).toBe(loop(10).cacheRead);
    expect(billed(mcp([call(words(5000)), call('a')]), CLAUDE, 'prompt-loop').cacheRead).toBe(0);
  });
});

describe('measured hosts', () => {
  const CODE = 'gpt-5.6-sol';
  const tools = (count: number, size = 20) => [
    tool('look'),
    ...Array.from({ length: count - 1 }, (_, n) => tool(`other${n}`, words(size))),
  ];
  const picture = (width: number, height: number) =>
    mcp([call('', { reply: [{ type: 'image', mimeType: 'image/png', width, height, data: '' }] })]);
  const growth = ({ context }: Bill) => context.at(-1)! - context.at(-2)!;

  test('code mode has a bill for each look-up, and the shortest is the bill', () => {
    const { usd, pathUsd, turns } = billed(mcp([call('a')], tools(20, 200)), CODE, 'codex');
    const { needed, namesFirst, all } = pathUsd;
    expect([turns, needed]).toEqual([3, usd]);
    expect(namesFirst).toBeGreaterThan(needed!);
    expect(all).toBeGreaterThan(namesFirst!);
    expect(billed(cli([shell('a')]), CODE, 'codex').usdRange).toBeUndefined();
    expect(billed(mcp([call('a')], tools(20)), 'gpt-5.5', 'codex').usdRange).toBeUndefined();
  });

  test("code mode repeats a server's instructions in every tool's entry", () => {
    const second = (instructions: string) => {
      const calls = [call('a'), call('a', { request: { type: 'tool', name: 'other0', args: {} } })];
      return billed({ ...mcp(calls), upfront: { tools: tools(3), instructions } }, CODE, 'codex').context[1]!;
    };
    expect(second(words(1100)) - second(words(100))).toBe(2000);
  });

  test('a look-up that the host cuts is warned of', () => {
    const { warnings } = billed(mcp([call('a')], [tool('look', words(9000))]), CODE, 'codex');
    expect(warnings).toMatchObject([{ code: 'reply-shortened' }]);
  });

  test('one tool of a large server is deferred with the rest', () => {
    const biller = billerFor(termsOf(shipped.pairing('copilot'), AT));
    const tokens = (toolCount: number) =>
      biller([{ ...mcp([], [tool('look', words(3000))]), toolCount }]).deferred!.tokens;
    expect([tokens(1) > 3000, tokens(40) > 3000]).toEqual([true, false]);
  });

  test('copilot defers only a server with many tools', () => {
    expect([13, 14].map((count) => billed(mcp([call('a')], tools(count)), CLAUDE, 'copilot').turns)).toEqual([2, 3]);
  });

  test('copilot shows structured content after the text', () => {
    const more = (structured?: string) => growth(billed(mcp([call(words(100), { structured })]), GPT, 'copilot'));
    expect(more(words(300)) - more()).toBe(301);
  });

  test('a keyword that a host drops is free, and a parameter of the same name is not', () => {
    const size = (properties: object) =>
      billed(mcp([call('a')], [{ ...tool('look'), input_schema: { type: 'object', properties } }]), 'gpt-5.5', 'codex')
        .peakContext;
    expect(size({ at: { type: 'string', title: words(50) } })).toBe(size({ at: { type: 'string' } }));
    expect(size({ title: { type: 'string' } })).toBe(size({ at: { type: 'string' } }));
  });

  test('a host may shrink a picture, drop it, or pass on one that the provider refuses', () => {
    const tall = picture(1280, 9000);
    expect(growth(billed(tall, 'claude-opus-5', 'claude-code'))).toBeLessThan(1200);
    expect(billed(tall, 'claude-opus-5', 'claude-code').warnings).toEqual([]);
    expect(billed(tall, CLAUDE, 'api').warnings).toMatchObject([{ code: 'image-refused' }]);
    expect(billed(tall, CLAUDE, 'copilot').warnings).toMatchObject([
      { code: 'images-dropped', message: expect.stringContaining('drops images') },
    ]);
  });

  test('pi looks a server up in code mode, calls a CLI directly, and keeps the last 2,000 lines of long output', () => {
    expect([...billed(mcp([call('a')]), CLAUDE, 'pi').paths.keys()]).toEqual(['needed', 'namesFirst']);
    expect(billed(cli([shell('a')]), CLAUDE, 'pi').paths.get('needed')?.approach).toBe('discovery');
    const { warnings } = billed(cli([shell('a\n'.repeat(2001))]), CLAUDE, 'pi');
    expect(warnings).toMatchObject([
      { message: expect.stringContaining('cuts the start of a reply over 2,000 lines') },
    ]);
    expect(billed(cli([shell('a\n'.repeat(2000))]), CLAUDE, 'pi').warnings).toEqual([]);
  });
});

describe('the forecast', () => {
  const SETUP = { firstRequest: 30_000, warmTokens: 10_000, cache: '1h' } as const;
  const looks = cli([shell(words(300)), shell(words(300))]);
  const expected = (conversation: Conversation, setup: CatalogOverrides['setup'] = SETUP, host = 'claude-code') =>
    billed(conversation, CLAUDE, host, { setup }).forecast!;
  const perMillion = (usd: number) => usd * 1e6;

  test('moves with each part of the set-up, and the shortest path does not', () => {
    const { usd } = expected(looks);
    // 1,000 tokens are written at $6 a million, or read at $0.30.
    expect(perMillion(usd - expected(looks, { ...SETUP, warmTokens: 11_000 }).usd)).toBeCloseTo(5700, 0);
    expect(perMillion(expected(looks, { ...SETUP, firstRequest: 31_000 }).usd - usd)).toBeGreaterThan(6000 + 2 * 300);
    expect(perMillion(usd - expected(looks, { ...SETUP, cache: '5m' }).usd)).toBeGreaterThan(20_000 * 2.25);
    expect(billed(looks, CLAUDE, 'claude-code', { setup: SETUP }).usd).toBe(billed(looks, CLAUDE, 'claude-code').usd);
  });

  test('in an open session, pays for the first request as a cache read, apart from the task', () => {
    const { usd, marginalUsd } = expected(looks);
    expect(perMillion(usd - marginalUsd) / 5.7).toBeCloseTo(20_000, -2);
    expect(expected(looks, { ...SETUP, warmTokens: 0 }).marginalUsd).toBe(marginalUsd);
  });

  test('takes definitions that are sent up front to be warm, unless the start is cold', () => {
    const saving = (warmTokens: number) => {
      const { usd, marginalUsd } = expected(
        mcp([call('a')], [tool('look', words(5000))]),
        { ...SETUP, warmTokens },
        'api',
      );
      return perMillion(usd - marginalUsd) / 5.7;
    };
    expect(saving(10_000)).toBeCloseTo(20_000, -2);
    expect(saving(0)).toBeGreaterThan(35_000);
  });

  test('adds the reads of a reply that the host saved, so that it is not cheaper than a short one', () => {
    const [huge, short] = [cli([shell(words(20_000))]), cli([shell(words(1500))])];
    expect(billed(huge, CLAUDE, 'claude-code').usd).toBeLessThan(billed(short, CLAUDE, 'claude-code').usd);
    expect(expected(huge).usd).toBeGreaterThan(expected(short).usd);
  });

  test('has a wider range when the set-up is not known', () => {
    const width = ({ low, high }: { low: number; high: number }) => high / low;
    const { usd, low, high } = expected(looks);
    expect([low < usd, usd < high, width({ low, high }) <= 1.8]).toEqual([true, true, true]);
    expect(width(expected(looks, { firstRequest: 30_000 }))).toBeGreaterThan(2);
  });

  test("is typical of the host, unless the user changed the host's figures", () => {
    const setupOf = (overrides: CatalogOverrides, host = 'claude-code') =>
      loadCatalog(overrides).pairing(host).host.forecast.setup;
    expect(setupOf({})).toMatchObject({ origin: 'typical', firstRequest: 35_600, cache: '1h' });
    expect(setupOf({ hosts: { 'claude-code': { systemPromptTokens: 9000, cache: '5m' } } })).toMatchObject({
      firstRequest: 9000,
      cache: '5m',
    });
    const transcript = { ...SETUP, host: 'codex' };
    expect(setupOf({ setup: { transcript } }).origin).toBe('typical');
    expect(setupOf({ setup: { transcript, warmTokens: 5 } }, 'codex')).toMatchObject({
      origin: 'transcript',
      firstRequest: 30_000,
      warmTokens: 5,
    });
  });
});
