/** A report of many scenarios, made by repeating those of the committed run. */
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright';
import { median } from 'simple-statistics';
import { timed } from '../../src/capture/clock.js';
import { type Header, RECORDING_FILE, type Trial } from '../../src/recording/format.js';
import { findBrowser } from '../../src/system/browser.js';
import { shippedPath } from '../../src/system/paths.js';
import { Sandbox } from '../../src/system/sandbox.js';
import { BIN, type Ratio, seconds } from './ratio.js';

const MANY = 500;
/** The release that the speed of a large report is held against. */
const RELEASE = '680bdbd';
const PAIRS = 3;

function recordingOf(count: number, checkout = shippedPath()): string {
  const text = readFileSync(join(checkout, 'reports', 'core', RECORDING_FILE), 'utf8');
  const [first, ...rest] = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { header: Header; trial?: Trial; hash?: string });
  const { scenarios = [] } = first?.header ?? {};
  const copies = Array.from({ length: Math.ceil(count / scenarios.length) }, (_, copy) => copy);
  const renamed = copies
    .flatMap((copy) => scenarios.map((each) => ({ ...each, name: `${each.name}-${copy}` })))
    .slice(0, count);
  const trials = rest.flatMap(({ trial }) =>
    trial?.round === 0 ? copies.map((copy) => ({ trial: { ...trial, scenario: `${trial.scenario}-${copy}` } })) : [],
  );
  const lines = [
    { ...first, header: { ...first?.header, scenarios: renamed } },
    ...rest.filter(({ hash }) => hash),
    ...trials,
    rest.at(-1),
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

async function timesFor(
  count: number,
  dir: string,
  sandbox: Sandbox,
): Promise<Record<'write' | 'open' | 'mib', number>> {
  writeFileSync(join(dir, RECORDING_FILE), recordingOf(count));
  const write = await timed(() => execa(process.execPath, [BIN, 'report', '.'], { cwd: dir }));
  const browser = await chromium.launch({ executablePath: sandbox.browser, env: sandbox.environment({}) });
  const page = await browser.newPage();
  const file = join(dir, 'report.html');
  const open = await timed(async () => {
    await page.goto(pathToFileURL(file).href);
    await page.getByLabel('Host').selectOption({ index: 1 });
  });
  await browser.close();
  return { write: write.ms, open: open.ms, mib: statSync(file).size / 2 ** 20 };
}

/** Both write the report of that release's own recording. */
async function againstRelease(dir: string): Promise<Ratio> {
  const checkout = join(dir, 'release');
  await execa('git', ['clone', '--quiet', shippedPath(), checkout]);
  await execa('git', ['checkout', '--quiet', RELEASE], { cwd: checkout });
  await execa('npm', ['ci', '--prefer-offline'], { cwd: checkout });
  await execa('npm', ['run', 'build'], { cwd: checkout });
  writeFileSync(join(dir, RECORDING_FILE), recordingOf(MANY, checkout));
  const timeOf = async (bin: string, out: string): Promise<number> =>
    (await timed(() => execa(process.execPath, [bin, 'report', '.', '--out', out], { cwd: dir }))).ms;
  const own: number[] = [];
  const earlier: number[] = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    own.push(await timeOf(BIN, 'own'));
    earlier.push(await timeOf(join(checkout, 'dist', 'cli', 'bin.js'), 'earlier'));
  }
  return {
    name: `Writing the report of ${MANY} scenarios / the same at ${RELEASE}`,
    ratio: median(own) / median(earlier),
    atMost: 0.333,
    detail: `${seconds(median(own))} against ${seconds(median(earlier))}; the medians of ${PAIRS} pairs`,
  };
}

export async function measureReport(): Promise<Ratio[]> {
  const dir = mkdtempSync(join(tmpdir(), 'toolmeter-report-'));
  const sandbox = new Sandbox({ executable: (await findBrowser(process.env)) ?? '', hosts: [] });
  try {
    const few = await timesFor(MANY / 10, dir, sandbox);
    const many = await timesFor(MANY, dir, sandbox);
    const ratioOf = (name: string, key: 'write' | 'open', more = ''): Ratio => ({
      name,
      ratio: many[key] / few[key],
      atMost: 12,
      detail: `${seconds(many[key])} against ${seconds(few[key])}${more}`,
    });
    return [
      ratioOf(`Writing the report of ${MANY} scenarios / ${MANY / 10}`, 'write'),
      ratioOf('Opening its page, and changing the host', 'open', `; ${many.mib.toFixed(1)} MiB`),
      await againstRelease(dir),
    ];
  } finally {
    await sandbox.dispose();
    rmSync(dir, { recursive: true, force: true });
  }
}
