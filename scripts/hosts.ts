/**
 * `npm run hosts -- HOST...` plays real runs through real hosts, once for each shipped profile, and prints the table of
 * docs/internals/accuracy.md. It exits 1 when a bill's whole input is more than 1% off. Only the hosts that are named
 * are installed. `--run DIR` plays a stored run in place of new ones. `--model ID` keeps only that model's profiles.
 * `--calibrate DIR` first measures the profiles again, into that folder, and bills by those.
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { markdownTable } from 'markdown-table';
import type { Played } from '../src/analysis/price/calibration/comparison.js';
import { largest } from '../src/base/lists.js';
import { whole } from '../src/base/numbers.js';
import { run } from '../src/index.js';
import { signedPercent } from '../src/report/sections/calibration.js';
import { type Profile, profileFileName } from '../src/spec/catalog/profile.js';
import { readShipped } from '../src/spec/catalog/read.js';
import { DEFAULT_SCENARIOS } from '../src/spec/scenario/load.js';
import { shippedPath } from '../src/system/paths.js';

const TARGET = 0.01;
const OTHER_SCENARIOS = ['checkout', 'big-table'];

const options = {
  run: { type: 'string', multiple: true },
  model: { type: 'string' },
  calibrate: { type: 'string' },
} as const;
const { values, positionals: hosts } = parseArgs({ options, allowPositionals: true });
const chosen = (readShipped('profiles') as Profile[]).filter(({ model }) => model === (values.model ?? model));
const shipped = hosts.flatMap((name) => chosen.filter(({ host }) => host === name));
if (hosts.length === 0 || hosts.some((name) => !shipped.some(({ host }) => host === name)))
  throw new Error('Name hosts that have a profile in catalog/profiles.');

const scratch = mkdtempSync(join(tmpdir(), 'toolmeter-hosts-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

async function calibrate({ host, version, model }: Profile, ...args: string[]): Promise<unknown> {
  console.error(`${host} ${version} with ${model}`);
  const words = [
    shippedPath('dist/cli/bin.js'),
    'calibrate',
    `${host}@${version}`,
    ...args,
    '--model',
    model,
    '--json',
  ];
  return JSON.parse((await execa(process.execPath, words, { cwd: scratch })).stdout);
}

/** Also tells later commands to bill by the new profiles. */
async function measureAgain(dir: string): Promise<Profile[]> {
  const fresh: Profile[] = [];
  for (const profile of shipped) fresh.push((await calibrate(profile, '--out', dir)) as Profile);
  writeFileSync(
    join(scratch, 'toolmeter.json'),
    JSON.stringify({ profiles: fresh.map((each) => join(dir, profileFileName(each))) }),
  );
  return fresh;
}

async function newRuns(): Promise<string[]> {
  const example = (...names: string[]): string[] => names.map((name) => shippedPath('examples/filesystem', name));
  const browser = await run({
    scenarios: [...DEFAULT_SCENARIOS, ...OTHER_SCENARIOS],
    rounds: 1,
    style: 'steps',
    out: join(scratch, 'browser'),
  });
  const files = await run({
    scenarios: example('scenarios'),
    drivers: example('drivers/filesystem-mcp.yaml', 'drivers/shell.yaml'),
    rounds: 1,
    style: 'steps',
    out: join(scratch, 'files'),
  });
  return [browser.dir, files.dir];
}

function columnOf({ scenario }: Played): string {
  return DEFAULT_SCENARIOS.includes(scenario) ? 'core' : OTHER_SCENARIOS.includes(scenario) ? scenario : 'filesystem';
}

const profiles = values.calibrate ? await measureAgain(resolve(values.calibrate)) : shipped;
const dirs = values.run?.map((dir) => resolve(dir)) ?? (await newRuns());
const columns = ['core', ...OTHER_SCENARIOS, 'filesystem'];
const rows: string[][] = [];
for (const profile of profiles) {
  const played: Played[] = [];
  for (const dir of dirs) played.push(...((await calibrate(profile, dir)) as { played: Played[] }).played);
  const errors = columns.map((column) =>
    largest(
      played.filter((each) => columnOf(each) === column).map(({ error }) => error),
      Math.abs,
    ),
  );
  const cells = errors.map((error) =>
    error === undefined ? '' : signedPercent(error) + (Math.abs(error) > TARGET ? ' **missed**' : ''),
  );
  rows.push([
    `${profile.host} ${profile.version}`,
    profile.model,
    whole(profile.fields.systemPromptTokens),
    String(played.length),
    ...cells,
  ]);
  for (const miss of played.filter((each) => Math.abs(each.error) > TARGET)) {
    console.error(JSON.stringify(miss));
    process.exitCode = 1;
  }
}
const head = ['Host', 'Model', 'First request', 'Runs', ...columns];
console.log(markdownTable([head, ...rows], { align: head.map((_, index) => (index < 2 ? 'l' : 'r')) }));
