/**
 * `npm run apps -- [NAME...]`: whether the gate can be trusted on real applications. For each one it makes a baseline,
 * gates the unchanged application 10 times, half of them with every core busy, and then makes a small change to its data.
 * Exits 1 on a false alarm, or on a change that is missed or not named.
 */
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gate, type Run, run } from '../src/index.js';
import { shippedPath } from '../src/system/paths.js';
import { underLoad } from './steadiness/load.js';

const RUNS = 10;
/** They read a page in different ways. */
const DRIVERS = ['playwright-mcp', 'chrome-devtools-mcp'];
const PLANTED = 'compost';

interface Application {
  folder: string;
  /** What the names of its scenario files start with. */
  prefix: string;
  /** An edit to the script that gives it its data. */
  change: [file: string, from: string, to: string];
}

const APPLICATIONS: Record<string, Application> = {
  verdaccio: {
    folder: 'scenarios/apps',
    prefix: 'verdaccio',
    change: ['verdaccio/seed.js', "'web']", `'web', '${PLANTED}']`],
  },
  'node-red': {
    folder: 'scenarios/apps',
    prefix: 'node-red',
    change: [
      'node-red/reset.js',
      "'Greenhouse' },",
      `'Greenhouse' }, { id: 'flow2', type: 'tab', label: '${PLANTED}' },`,
    ],
  },
  jupyterlab: {
    folder: 'examples/jupyterlab',
    prefix: '',
    change: [
      'reset.js',
      'await setting(',
      `await api('PUT', 'api/contents/${PLANTED}', { type: 'directory' }); await setting(`,
    ],
  },
};

const scratch = mkdtempSync(join(tmpdir(), 'toolmeter-apps-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

async function isSteady(name: string, { folder, prefix, change: [file, from, to] }: Application): Promise<boolean> {
  const copy = join(scratch, name);
  cpSync(shippedPath(folder), copy, { recursive: true });
  const files = readdirSync(copy).filter((each) => each.startsWith(prefix) && each.endsWith('.yaml'));
  const scenarios = files.map((each) => join(copy, each));
  const measure = (out: string): Promise<Run> =>
    run({ scenarios, drivers: DRIVERS, rounds: 1, style: 'steps', out: join(copy, out) });
  const baseline = await measure('baseline');
  let alarms = 0;
  for (let index = 0; index < RUNS; index++) {
    const { verdict, findings, causes } = await gate(await underLoad(index % 2 === 1, () => measure('same')), {
      baseline,
    });
    console.error(
      `${name}, run ${index + 1}: ${verdict}`,
      ...findings.map(({ message }) => message),
      ...causes.map(({ diff }) => diff),
    );
    if (verdict !== 'pass') alarms++;
  }
  writeFileSync(join(copy, file), readFileSync(join(copy, file), 'utf8').replace(from, to));
  const { verdict, findings, causes } = await gate(await measure('changed'), { baseline });
  const isNamed = causes.some(({ diff }) => diff.join().includes(PLANTED));
  const passed = baseline.summary.results.filter(({ status }) => status === 'passed').length;
  console.log(
    `${name}: ${passed} cells, ${alarms} false alarms in ${RUNS} runs. The change: ${verdict}, ${isNamed ? 'named' : 'not named'}.`,
  );
  for (const { scenario, driver, message } of findings) console.log(`  ${scenario}, ${driver}: ${message}`);
  return alarms === 0 && verdict === 'regression' && isNamed;
}

// JupyterLab is not on npm, so it is measured only when it is named.
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['verdaccio', 'node-red']) {
  const application = APPLICATIONS[name];
  if (!application) throw new Error(`The applications are ${Object.keys(APPLICATIONS).join(', ')}.`);
  if (!(await isSteady(name, application))) process.exitCode = 1;
}
