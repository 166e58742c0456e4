/** What a request asked for, or where it went, changes its price. */
import { expect, test } from 'vitest';
import { imported, jsonl, says, text, usage, user } from '../../support/transcripts.js';

const log = (model: string, more: object = {}, ...after: object[]) =>
  imported({
    'log.jsonl': jsonl([
      user('Go.'),
      says('a', text('Done.'), { ...usage(0, 0, 1000, 10_000), ...more }, {}, model),
      ...after,
    ]),
  });

test.each([
  ['claude-opus-5', {}, 0.075],
  ['claude-opus-5', { speed: 'fast' }, 0.15],
  ['claude-opus-5', { service_tier: 'batch' }, 0.0375],
  ['claude-opus-5', { speed: 'fast', inference_geo: 'us' }, 0.165],
  ['us.anthropic.claude-opus-5-v1', {}, 0.0825],
  ['claude-fable-5-2', {}, 0.12],
])('%s with %j costs $%d', async (model, more, usd) => {
  const { bill, first } = await log(model, more);
  expect(bill.usd).toBeCloseTo(usd, 8);
  expect(first.warningCodes).toEqual([]);
});

test("another provider's model has that provider's price, and a tagged offer of it has none", async () => {
  const { bill, warnings } = await log('grok-4');
  expect(bill.usd).toBeCloseTo(0.045, 8);
  expect(warnings).toContain("X AI's price for grok-4");
  expect((await log('deepseek/deepseek-r1:free')).bill.usd).toBeNull();
});

test("a reseller's price is named", async () => {
  const { bill, warnings } = await log('claude-opus-5-6');
  expect(bill.usd).toBeCloseTo(0.06, 8);
  expect(warnings).toContain("OpenRouter's for claude-opus-5-6");
});

test("an advisor has its own price, is not counted again in the host's totals, and is not in the context", async () => {
  const request = (type: string, input_tokens: number, output_tokens: number, model?: string) => ({
    type,
    input_tokens,
    output_tokens,
    model,
  });
  const iterations = [
    request('message', 4000, 100),
    request('advisor_message', 5000, 2000, 'claude-opus-5'),
    request('message', 6000, 900),
  ];
  const modelUsage = {
    'claude-sonnet-4-6': { inputTokens: 10_000, outputTokens: 1000 },
    'claude-opus-5': { inputTokens: 5000, outputTokens: 2000 },
  };
  const { bill, warnings } = await log('claude-sonnet-4-6', { iterations }, { type: 'cost-state', modelUsage });
  expect(bill.usd).toBeCloseTo((10_000 * 3 + 1000 * 15 + 5000 * 5 + 2000 * 25) / 1e6, 8);
  expect(bill.peakContext).toBe(4000);
  expect(warnings).toBe('');
});

test("Copilot's own charge is read, over a resumed session too", async () => {
  const event = (type: string, data: object) => ({ type, data });
  const lines = [
    event('session.start', { selectedModel: 'claude-sonnet-4.6' }),
    event('session.usage_record', { usage: { inputTokens: 100, outputTokens: 5 } }),
    event('assistant.message', { content: 'Done.' }),
    event('session.usage_checkpoint', { totalNanoAiu: 2e9 }),
    event('session.shutdown', { totalNanoAiu: 5e9 }),
    event('session.shutdown', { totalNanoAiu: 1e9 }),
  ];
  expect((await imported({ 'events.jsonl': jsonl(lines) })).agent.reportedUsd).toBeCloseTo(0.06, 8);
});
