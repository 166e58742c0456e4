/** Whether masking and `record` take time in proportion to their input. */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { namedSecret } from '../../src/base/secrets/mask.js';
import { Secrets } from '../../src/base/secrets/secrets.js';
import { shippedPath } from '../../src/system/paths.js';
import { BIN, type Ratio } from './ratio.js';
import { inScratch } from './weight.js';

function rowWithToken(index: number): string {
  return JSON.stringify({ id: index, token: createHash('md5').update(String(index)).digest('hex') });
}

function maskingMs(texts: string[], declared: string[] = []): number {
  const began = performance.now();
  const secrets = new Secrets();
  for (const value of declared) secrets.declare(namedSecret('KEY', value));
  for (const text of texts) {
    secrets.findIn(text);
    if (secrets.mask(text) === text) throw new Error('A secret was not masked.');
  }
  return performance.now() - began;
}

/** From the proxy's start to its end, when its drafts are written. */
function recordingMs(calls: number): Promise<number> {
  return inScratch(async (dir) => {
    const began = performance.now();
    const words = [BIN, 'record', '--', process.execPath, shippedPath('scripts/perf/server.js')];
    const proxy = spawn(process.execPath, words, { cwd: dir, stdio: ['pipe', 'pipe', 'ignore'] });
    const replies = createInterface({ input: proxy.stdout })[Symbol.asyncIterator]();
    const params = { name: 'read', arguments: { path: join(dir, 'reply.txt') } };
    for (let id = 0; id < calls; id++) {
      writeFileSync(params.arguments.path, rowWithToken(id));
      proxy.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`);
      await replies.next();
    }
    proxy.stdin.end();
    await once(proxy, 'exit');
    return performance.now() - began;
  });
}

/** Ten times the input takes 10 times as long when the work is linear, and 100 times when it is quadratic. */
async function growth(label: string, size: number, msOf: (size: number) => number | Promise<number>): Promise<Ratio> {
  await msOf(size / 10);
  const small = await msOf(size / 10);
  const large = await msOf(size);
  const detail = `${Math.round(large)} ms against ${Math.round(small)} ms`;
  return { name: `${label}, against a tenth as many`, ratio: large / small, atMost: 25, detail };
}

export async function measureSecrets(): Promise<Ratio[]> {
  const rows = (count: number): string[] => Array.from({ length: count }, (_, index) => rowWithToken(index));
  const repeating = (length: number): string => ''.padEnd(length, '0123456789');
  return [
    await growth('Masking 20,000 replies, each with a new secret', 20_000, (count) => maskingMs(rows(count))),
    await growth('Masking a secret of 500,000 repeating digits', 500_000, (length) =>
      maskingMs([repeating(2 * length)], [repeating(length)]),
    ),
    await growth('Recording 10,000 calls, each with a new secret', 10_000, recordingMs),
  ];
}
