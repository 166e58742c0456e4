/** Every command turns bytes into text, and tells a picture, in the same way. */
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { contentOfBytes } from '../../../src/wire/message.js';
import { reference } from '../../support/reference.js';
import { imported, session } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const SAVED: Record<string, (text: string) => Buffer> = {
  'UTF-8 with a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16': utf16,
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  'gzipped UTF-16': (text) => gzipSync(utf16(text)),
};

test.each(Object.entries(SAVED))('JSON Lines in %s read as the clean file does', async (_, saved) => {
  const log = session([['Bash', { command: 'cat menü' }, 'Grüße, 世界']]);
  const [clean, other] = [await imported({ 'a.jsonl': log }), await imported({ 'a.jsonl': saved(log) })];
  expect(other.first).toEqual(clean.first);

  const line = JSON.stringify({ api: 'chat', model: 'gpt-4.1', request: { messages: [{ content: 'Grüße' }] } });
  const files = {
    'clean.jsonl': line,
    'other.jsonl': saved(line),
    'run.jsonl': saved(clean.read('run/recording.jsonl')),
  };
  const { toolmeter, read } = workspace(files);
  const counted = await toolmeter(['count', '--requests', 'other.jsonl']);
  expect([counted.code, counted]).toEqual([0, await toolmeter(['count', '--requests', 'clean.jsonl'])]);
  await toolmeter(['report', 'run.jsonl', '--out', 'again']);
  expect(read('again/summary.json')).toBe(clean.read('run/summary.json'));
});

test('count reads UTF-16, and refuses Latin-1 with the cause', async () => {
  const { toolmeter } = workspace({ 'wide.txt': utf16('Grüße'), 'latin.txt': Buffer.from('Grüße', 'latin1') });
  expect(JSON.parse((await toolmeter(['count', 'wide.txt', '--json'])).stdout).tokens).toBe(reference('Grüße'));
  expect(await toolmeter(['count', 'latin.txt'])).toMatchObject({ code: 2, stderr: expect.stringContaining('UTF-8') });
});

test('an SVG is text, in a file and in a reply', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="4000" height="3000"><rect width="1" height="1"/></svg>';
  const { stdout } = await workspace({ 'a.svg': svg }).toolmeter(['count', 'a.svg', '--json']);
  expect(JSON.parse(stdout).tokens).toBe(reference(svg));
  expect(contentOfBytes(Buffer.from(svg))).toEqual({ type: 'text', text: svg });
});

test.each(['import', 'count --requests', 'report'])(
  '%s refuses JSON Lines in Latin-1, with the cause',
  async (command) => {
    const { toolmeter } = workspace({
      'a.jsonl': Buffer.from(session([['Bash', { command: 'ls' }, 'Grüße']]), 'latin1'),
    });
    const { code, stderr } = await toolmeter([...command.split(' '), 'a.jsonl']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('Save it as UTF-8')]);
  },
);
