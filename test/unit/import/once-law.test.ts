/** The law "a request counts once": a folder's total is the same however its files are copied, linked, forked, compressed or ordered. */
import { symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { REFERENCE_METER } from '../../../src/analysis/count/trial.js';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { KEEP_LIMITS } from '../../../src/import/transcripts/kept-calls.js';
import { importTranscripts } from '../../../src/import/transcripts/source.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { contextOf, summed } from '../../../src/wire/usage.js';
import { jsonl, result, says, text, usage, use, user, zstd } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

interface Request {
  id: string;
  at: number;
  input: number;
  output: number;
}
/** `copied` of its requests are its parent's. */
interface Session {
  id: string;
  at: number;
  parent?: string;
  copied: number;
  requests: Request[];
  /** How long Codex takes to copy each line. */
  copyMs: number;
}

const iso = (ms: number) => new Date(ms).toISOString();

const claude =
  (idOf: (request: Request) => string, hasRequestId: boolean) =>
  ({ id: sessionId, requests }: Session) => [
    user('Go.'),
    ...requests.flatMap((request) => {
      const { id, at, input, output } = request;
      const line = (part: string) => ({
        sessionId,
        uuid: id + part,
        timestamp: iso(at),
        requestId: hasRequestId ? `req_${id}` : undefined,
      });
      return [
        says(idOf(request), text('Looking.'), usage(0, 0, 1, input), line('a')),
        says(idOf(request), use(id, 'Bash', { command: 'ls' }), usage(0, 0, output, input), line('b')),
        result(id, 'a.txt'),
      ];
    }),
  ];

const codex = (hasDates: boolean) => (session: Session) => {
  const total = { input_tokens: 0, output_tokens: 0 };
  const line = (ms: number, type: string, payload: object) => ({ timestamp: iso(ms), type, payload });
  return [
    line(session.at, 'session_meta', { id: session.id, forked_from_id: session.parent }),
    ...session.requests.flatMap(({ id, at, input, output }, index) => {
      const written = index < session.copied ? session.at + (index + 1) * session.copyMs : at;
      total.input_tokens += input;
      total.output_tokens += output;
      const info = {
        total_token_usage: { ...total },
        last_token_usage: { input_tokens: input, output_tokens: output },
      };
      return [
        line(written, 'event_msg', { type: 'task_started', ...(hasDates && { started_at: at / 1000 }) }),
        line(written, 'turn_context', { model: 'gpt-5.5' }),
        line(written, 'response_item', { type: 'function_call', call_id: id, name: 'shell', arguments: '{}' }),
        line(written, 'response_item', { type: 'function_call_output', call_id: id, output: 'a.txt' }),
        line(written, 'event_msg', { type: 'token_count', info }),
      ];
    }),
  ];
};

const WRITERS: Record<string, (session: Session) => object[]> = {
  'Claude Code': claude(({ id }) => `msg_${id}`, true),
  'Claude Code with no request id': claude(({ id }) => `msg_${id}`, false),
  'Claude Code behind a gateway that has one id': claude(() => 'relay', false),
  Codex: codex(true),
  'Codex with no dates on its turns': codex(false),
  pi: ({ id, requests }) => [
    { type: 'session', id, cwd: '/garden' },
    ...requests.map(({ id: line, at, input, output }, index) => ({
      id: line,
      timestamp: iso(at),
      ...(index % 3 === 1
        ? { type: 'compaction', usage: { input, output } }
        : { type: 'message', message: { role: 'assistant', model: 'gpt-5.5', content: [], usage: { input, output } } }),
    })),
  ],
  'Gemini CLI': ({ id: sessionId, requests }) => [
    { sessionId, projectHash: 'p' },
    ...requests.map(({ id, at, input, output }) => ({
      id,
      timestamp: iso(at),
      type: 'gemini',
      tokens: { input, output },
    })),
  ],
  Copilot: ({ requests }) => [
    { type: 'session.start', data: { selectedModel: 'gpt-5.5' } },
    ...requests.flatMap(({ id, at, input, output }) => [
      {
        id,
        timestamp: iso(at),
        type: 'session.usage_record',
        data: { usage: { inputTokens: input, outputTokens: output } },
      },
      { id: `${id}m`, timestamp: iso(at), type: 'assistant.message', data: { content: 'Done.' } },
    ]),
  ],
};

const FORMS = ['plain', 'gzip', 'zstd', 'link'] as const;
const copy = fc.record({ form: fc.constantFrom(...FORMS), order: fc.nat(9), lines: fc.option(fc.nat(12)) });
/** Unrelated sessions often have the very same counts, so there are only a few sizes. */
const plans = fc.array(
  fc.record({
    sizes: fc.array(fc.integer({ min: 1, max: 2 }), { minLength: 1, maxLength: 4 }),
    forksAfter: fc.option(fc.integer({ min: 1, max: 4 })),
    copyMs: fc.constantFrom(1, 400, 3000),
    first: copy,
    others: fc.array(copy, { maxLength: 2 }),
  }),
  { minLength: 1, maxLength: 3 },
);

test.each(Object.entries(WRITERS))('%s', async (_, write) => {
  const settings = {
    catalog: loadCatalog(),
    meter: REFERENCE_METER,
    limits: KEEP_LIMITS,
    dialects: [],
    signal: new AbortController().signal,
    secrets: new Secrets(),
  };
  const holds = fc.asyncProperty(plans, async (all) => {
    const folder = workspace();
    const right = { context: 0, output: 0 };
    let root: Session | undefined;
    for (const [index, { sizes, forksAfter, copyMs, first, others }] of all.entries()) {
      const at = Date.UTC(2026, 5, 1 + index);
      const copied = (forksAfter && root?.requests.slice(0, forksAfter)) || [];
      const own = sizes.map((size, turn) => ({
        id: `s${index}r${turn}`,
        at: at + 60_000 * (turn + 1),
        input: 1000 * (copied.length + turn + 1) + size + (copied.length > 0 ? 10 * index : 0),
        output: 10 * size,
      }));
      for (const { input, output } of own) {
        right.context += input;
        right.output += output;
      }
      const parent = copied.length > 0 ? root?.id : undefined;
      const session = { id: `s${index}`, at, parent, copied: copied.length, requests: [...copied, ...own], copyMs };
      root ??= session;
      const lines = write(session);
      // A copy may have been made while the session was still running.
      for (const [number, { form, order, lines: most }] of [{ ...first, lines: null }, ...others].entries()) {
        const content = jsonl(lines.slice(0, most ?? undefined));
        const name = `logs/${order}-${index}-${number}.jsonl`;
        if (form === 'gzip') folder.write(`${name}.gz`, gzipSync(content));
        else if (form === 'zstd') folder.write(`${name}.zst`, zstd(content));
        else folder.write(name, content);
        if (form === 'link') symlinkSync(folder.path(name), folder.path(`logs/link-${index}-${number}.jsonl`));
      }
    }
    const { runs } = await importTranscripts([folder.path('logs')], settings);
    const requests = runs.flatMap(({ trial: { agent } }) => [...agent.turns, ...(agent.unlisted ?? [])]);
    const total = summed(requests.map((request) => request.usage));
    expect({ context: contextOf(total), output: total.output }).toEqual(right);
  });
  await fc.assert(holds, { seed: 28, numRuns: 60 });
});
