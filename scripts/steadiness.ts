/**
 * `npm run steadiness`: whether the gate can be trusted. It gates a small reply with random ids. It then runs the default
 * set against the committed baseline 20 times, half of them with every core busy, and plants a growth of 3% in a page.
 * Exits 1 on a false alarm, on counts that move by more than 0.5%, or on a plant that is missed.
 */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gate, type Run, run } from '../src/index.js';
import { shippedPath } from '../src/system/paths.js';
import { underLoad } from './steadiness/load.js';
import { gateRandomIds } from './steadiness/random-ids.js';

const RUNS = 20;
const MOST_SPREAD = 0.005;
const PLANTED = 0.03;

const scratch = mkdtempSync(join(tmpdir(), 'toolmeter-steadiness-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

async function repeat(busy: boolean): Promise<{ alarms: number; totals: number[][] }> {
  const totals: number[][] = [];
  let alarms = 0;
  for (let index = 0; index < RUNS / 2; index++) {
    // One round is the harder test: no median hides a stray count.
    const measured = await underLoad(busy, () =>
      run({ rounds: 1, style: 'steps', jobs: 2, out: join(scratch, 'run') }),
    );
    const { verdict, findings } = await gate(measured, { baseline: shippedPath('reports/baseline.json') });
    console.error(`${busy ? 'Busy' : 'Idle'} run ${index + 1}: ${verdict}`, ...findings.map(({ message }) => message));
    if (verdict !== 'pass') alarms++;
    totals.push(measured.summary.results.map(({ tokens }) => tokens.total));
  }
  return { alarms, totals };
}

function listPage(items: number, out: string): Promise<Run> {
  const list = Array.from({ length: items }, (_, index) => `<li>Item number ${index}</li>`).join('');
  mkdirSync(join(scratch, 'site'), { recursive: true });
  writeFileSync(join(scratch, 'site/index.html'), `<!doctype html><title>List</title><ul>${list}</ul>`);
  writeFileSync(
    join(scratch, 'list.json'),
    JSON.stringify({ site: { dir: 'site' }, steps: [{ goto: '/' }, { snapshot: {} }] }),
  );
  return run({ scenarios: [join(scratch, 'list.json')], rounds: 1, style: 'steps', jobs: 2, out: join(scratch, out) });
}

const random = await gateRandomIds(scratch, PLANTED);
console.log(random.lines.join('\n'));
const idle = await repeat(false);
const busy = await repeat(true);
const totals = [...idle.totals, ...busy.totals];
const byCell = (totals[0] ?? []).map((_, cell) => totals.map((each) => each[cell] ?? 0));
const spread = Math.max(...byCell.map((counts) => Math.max(...counts) / Math.min(...counts) - 1));
const before = await listPage(100, 'before');
const planted = await gate(await listPage(100 * (1 + PLANTED), 'after'), { baseline: before });
const caught = new Set(planted.causes.filter(({ part }) => part === 'snapshot').map(({ driver }) => driver)).size;

console.log(
  `False alarms: ${idle.alarms} in ${RUNS / 2} idle runs, ${busy.alarms} in ${RUNS / 2} with every core busy.`,
);
console.log(`The most that any cell's count moved over all ${RUNS}: ${(spread * 100).toFixed(2)}%.`);
console.log(
  `A page with 3% more items: ${planted.verdict}, blamed on the snapshot for ${caught} of ${planted.cells.length} drivers.`,
);
for (const { driver, message } of planted.findings) console.log(`  ${driver}: ${message}`);
process.exitCode =
  random.isMet && idle.alarms + busy.alarms === 0 && spread <= MOST_SPREAD && caught === planted.cells.length ? 0 : 1;
