/** Lines in each host's format, with made-up content. */
import type { Summary } from '../../src/analysis/summary.js';
import { workspace } from './workspace.js';

export const jsonl = (lines: object[]) => `${lines.map((line) => JSON.stringify(line)).join('\n')}\n`;

export const usage = (cacheRead: number, cacheWrite: number, output: number, input = 0) => ({
  input_tokens: input,
  cache_creation_input_tokens: cacheWrite,
  cache_read_input_tokens: cacheRead,
  output_tokens: output,
});

export const says = (id: string, block: object, tokens: object, more = {}, model = 'claude-sonnet-4-5-20250929') => ({
  type: 'assistant',
  message: { id, model, role: 'assistant', content: [block], usage: tokens },
  ...more,
});
export const text = (value: string) => ({ type: 'text', text: value });
export const use = (id: string, name: string, input: object) => ({ type: 'tool_use', id, name, input });
export const user = (content: unknown, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more });
export const result = (id: string, content: unknown, more = {}, isError = false) =>
  user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], more);

export type Exchange = [name: string, input: object, reply: unknown, isError?: boolean];

/** A log with one turn for each call, whose context grows by 500 tokens a turn. */
export function session(exchanges: Exchange[]) {
  const tokens = (turn: number) => (turn === 0 ? usage(0, 10_000, 20) : usage(9500 + turn * 500, 500, 20));
  return jsonl([
    user('Do the task.'),
    ...exchanges.flatMap(([name, input, reply, isError], turn) => [
      says(`m${turn}`, use(`t${turn}`, name, input), tokens(turn)),
      result(`t${turn}`, reply, {}, isError),
    ]),
    says('last', text('Done.'), tokens(exchanges.length)),
  ]);
}

/** Imports the first of the files. */
export async function imported(files: Record<string, string | Buffer | object>, ...flags: string[]) {
  const folder = workspace(files);
  const ran = await folder.toolmeter(['import', Object.keys(files)[0] as string, '--out', 'run', ...flags]);
  if (ran.code !== 0) throw new Error(ran.stderr);
  const { results } = JSON.parse(folder.read('run/summary.json')) as Summary;
  const first = results[0]!;
  return {
    ...folder,
    ...ran,
    results,
    first,
    bill: first.bills[0]!,
    agent: first.agent!,
    warnings: first.warnings.join('\n'),
  };
}

/** A Zstandard frame whose one block is stored as it is, since Node 20 cannot compress. */
export function zstd(content: string) {
  const bytes = Buffer.from(content);
  const block = Buffer.alloc(3);
  block.writeUIntLE((bytes.length << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from('28b52ffd0038', 'hex'), block, bytes]);
}
