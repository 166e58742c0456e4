import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { main } from '../../../dist/commands/main.js';

const cwd = mkdtempSync(join(tmpdir(), 'toolmeter-count-'));
afterAll(() => rmSync(cwd, { recursive: true }));

function file(name: string, content: string | Uint8Array): string {
  writeFileSync(join(cwd, name), content);
  return name;
}

/** Only the header, which is all that is read. */
function png(width: number, height: number): Buffer {
  const bytes = Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'), Buffer.alloc(17)]);
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

async function run(files: string[], options: { model?: string; json?: boolean; requests?: string } = {}) {
  const out: string[] = [];
  const err: string[] = [];
  const io = {
    cwd,
    env: {},
    signal: new AbortController().signal,
    stdout: out.push.bind(out),
    stderr: err.push.bind(err),
  };
  const flags = Object.entries(options).flatMap(([name, value]) =>
    value === true ? `--${name}` : `--${name}=${value}`,
  );
  const code = await main(['count', ...files, ...flags], io);
  return { code, stdout: out.join(''), stderr: err.join(''), rows: () => out.map((line): unknown => JSON.parse(line)) };
}

const request = (id: unknown, model: string, content: unknown = 'Hello world') =>
  JSON.stringify({ id, api: 'chat', model, request: { messages: [{ role: 'user', content }] } });

test('counts text in reference tokens, and images by their pixels', async () => {
  const { code, rows } = await run([file('a.txt', 'Hello world'), file('empty', ''), file('shot', png(1280, 720))], {
    json: true,
  });
  expect(code).toBe(0);
  expect(rows()).toEqual([
    { file: 'a.txt', tokens: 2 },
    { file: 'empty', tokens: 0 },
    { file: 'shot', tokens: 1104 },
  ]);
});

test('counts for a model, and says that it is an estimate', async () => {
  const { stdout } = await run([file('b.png', png(1000, 1000)), 'b.png'], { model: 'claude-haiku-4-5-20251001' });
  expect(stdout).toMatch(/^ +1296 {2}b\.png \(claude-haiku-4-5-20251001, estimate\)\n.*\n +2592 {2}total\n$/);
});

test('a file that cannot be counted does not stop the others', async () => {
  const { code, stdout, stderr } = await run([
    'absent',
    '.',
    file('c.bin', png(9, 9).subarray(0, 16)),
    file('c.txt', 'Hi'),
  ]);
  expect(code).toBe(2);
  expect(stdout).toContain('c.txt');
  expect(stderr).toMatch(/absent: there is no such file.*\n.*this is a folder.*\n.*c\.bin: it is neither/);
});

test('a bad request fails only its own line', async () => {
  const lines = [
    request('a', 'gpt-4o-2024-08-06'),
    request(2, 'gpt-4p'),
    '{oops',
    '',
    '{"id":"e"}',
    request('f', 'gpt-4o'),
  ];
  const { code, rows } = await run([], { requests: file('r.jsonl', lines.join('\r\n')) });
  expect(code).toBe(2);
  expect(rows()).toEqual([
    { id: 'a', tokens: 9 },
    { id: 2, error: expect.stringMatching(/^r\.jsonl:2: Unknown model "gpt-4p"\. Did you mean "gpt-4o"/) },
    { id: null, error: expect.stringContaining('r.jsonl:3: ') },
    { id: 'e', error: 'r.jsonl:5: "api" must be one of messages, chat, responses, gemini.' },
    { id: 'f', tokens: 9 },
  ]);
});

test('reads gzip, long lines and inline images', async () => {
  const image = {
    type: 'image_url',
    image_url: { url: `data:image/png;base64,${png(1024, 1024).toString('base64')}` },
  };
  const lines = [request(1, 'gpt-4o', ' word'.repeat(50_000)), request(2, 'gpt-4o', [image])];
  const { code, rows } = await run([], { requests: file('r.jsonl.gz', gzipSync(`${lines.join('\n')}\n`)) });
  expect(code).toBe(0);
  expect(rows()).toEqual([
    { id: 1, tokens: 50_007 },
    { id: 2, tokens: 772 },
  ]);
});

test('bad input is an error that says what to do', async () => {
  expect(await run([])).toMatchObject({ code: 2, stderr: expect.stringContaining('Give either files or --requests') });
  expect(await run(['a'], { model: 'gpt-4p' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean'),
  });
  expect(await run([], { requests: 'absent.gz' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('absent.gz: there is no such file.'),
  });
  expect(
    await run([], { requests: file('bad.gz', Buffer.from('1f8b0800000000000003ffffffffffff', 'hex')) }),
  ).toMatchObject({ code: 2, stderr: expect.stringContaining('bad.gz: the gzip data is damaged') });
});
