/** What a user with a small server pays: the time of a gate, the time for one large reply, and the disk space. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { median } from 'simple-statistics';
import { shippedPath } from '../../src/system/paths.js';
import { MEGABYTE, snapshots } from './counting.js';
import { BIN, type Ratio } from './ratio.js';

const MOST_MIB = 150;

export async function inScratch<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), 'toolmeter-perf-'));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Writes a project whose one scenario reads this text through the small server. */
function writeProject(dir: string, reply: string): void {
  const verbs = { read: { tool: 'read', args: { path: join(dir, 'reply.txt') } } };
  const driver = {
    name: 'files',
    transport: 'mcp',
    command: '{{node}}',
    args: [shippedPath('scripts/perf/server.js')],
    verbs,
  };
  writeFileSync(join(dir, 'reply.txt'), reply);
  writeFileSync(join(dir, 'driver.json'), JSON.stringify(driver));
  writeFileSync(join(dir, 'read.json'), JSON.stringify({ steps: [{ do: { verb: 'read' } }] }));
  writeFileSync(join(dir, 'toolmeter.json'), JSON.stringify({ scenarios: ['read.json'], drivers: ['driver.json'] }));
}

/** Times two Node commands in turn, and compares their medians. */
async function compare(
  cwd: string,
  pairs: number,
  ours: string[],
  yardstick: string[],
): Promise<Pick<Ratio, 'ratio' | 'detail'>> {
  const time = async (args: string[]): Promise<number> => (await execa(process.execPath, args, { cwd })).durationMs;
  const times: [number, number][] = [];
  while (times.length < pairs) times.push([await time(ours), await time(yardstick)]);
  const first = median(times.map(([ms]) => ms));
  const second = median(times.map(([, ms]) => ms));
  return {
    ratio: first / second,
    detail: `${Math.round(first)} ms against ${Math.round(second)} ms; the medians of ${pairs} pairs`,
  };
}

export function measureStart(): Promise<Ratio[]> {
  return inScratch(async (dir) => {
    writeProject(dir, 'Buy milk.');
    await execa(process.execPath, [BIN, 'gate', '--update'], { cwd: dir });
    return [
      { name: 'toolmeter --help / an empty Node', atMost: 3, ...(await compare(dir, 30, [BIN, '--help'], ['-e', ''])) },
      {
        name: 'A gate of one cell / an empty Node',
        atMost: 28,
        ...(await compare(dir, 30, [BIN, 'gate'], ['-e', ''])),
      },
    ];
  });
}

export function measureLargeReply(): Promise<Ratio[]> {
  return inScratch(async (dir) => {
    writeProject(dir, snapshots(10 * MEGABYTE).join('\n'));
    const timing = await compare(dir, 5, [BIN, 'bench', '--style', 'steps'], [BIN, 'count', 'reply.txt']);
    return [{ name: 'bench on one 10 MB reply / count on its text', atMost: 2.5, ...timing }];
  });
}

export function measureSize(): Promise<Ratio[]> {
  return inScratch(async (dir) => {
    const { stdout: tarball } = await execa('npm', ['pack', '--silent', '--pack-destination', dir], {
      cwd: shippedPath(),
    });
    const cwd = join(dir, 'project');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
    await execa('npm', ['install', '--prefix', cwd, '--no-audit', '--no-fund', join(dir, tarball)], { cwd });
    const mib = Number.parseInt((await execa('du', ['-sk', 'node_modules'], { cwd })).stdout, 10) / 1024;
    const detail = `${mib.toFixed(0)} MiB on disk, with its dependencies`;
    return [{ name: `The installed package / ${MOST_MIB} MiB`, ratio: mib / MOST_MIB, atMost: 1, detail }];
  });
}
