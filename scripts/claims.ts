/**
 * `npm run claims` measures published claims about what tools cost, and writes reports/claims.md. Each run's recording
 * stays in reports/claims-runs/, so `--only RUN` makes just that run again, and `--stored` makes none.
 */

import { constants } from 'node:os';
import { parseArgs } from 'node:util';
import { codeOf, messageOf, UserError } from '../src/base/errors.js';
import { Secrets } from '../src/base/secrets/secrets.js';
import { oneLine } from '../src/base/text.js';
import { EXIT } from '../src/commands/exit-codes.js';
import { publish, refuseForeignFiles } from '../src/store/folder.js';
import { toMarkdown } from '../src/report/render/markdown.js';
import { toTerminal } from '../src/report/render/terminal.js';
import { shippedPath } from '../src/system/paths.js';
import { shownPath } from '../src/system/text-files.js';
import { CLAIMS } from './claims/all.js';
import { makeRun, RUN_NAMES, readEvidence } from './claims/measure.js';
import { claimsBlocks, overview } from './claims/report.js';
import { CLAIMS_DIR } from './claims/runs.js';
import { judge } from './claims/verdict.js';

const REPORT = 'claims.md';
const RUNS_DIR = shippedPath('reports', 'claims-runs');
const USAGE = `Usage: npm run claims -- [--only RUN]... | --stored\nThe runs are ${RUN_NAMES.join(', ')}.`;

const say = (message: string): void => console.error(oneLine(message));

function runsAskedFor(): string[] {
  const { only, stored } = parseArgs({
    options: { only: { type: 'string', multiple: true }, stored: { type: 'boolean' } },
  }).values;
  if (only && stored) throw new UserError(`Give --only or --stored, not both.\n${USAGE}`);
  const unknown = only?.find((name) => !RUN_NAMES.includes(name));
  if (unknown !== undefined) throw new UserError(`There is no run "${unknown}".\n${USAGE}`);
  return stored ? [] : RUN_NAMES.filter((name) => !only || only.includes(name));
}

async function main(signal: AbortSignal): Promise<number> {
  const names = runsAskedFor();
  refuseForeignFiles(shippedPath('reports'), [REPORT]);
  for (const [index, name] of names.entries()) {
    say(`Run ${index + 1} of ${names.length}: ${name}`);
    await makeRun(name, RUNS_DIR, { cwd: CLAIMS_DIR, env: process.env, signal, say, secrets: new Secrets() });
  }
  const evidence = await readEvidence(RUNS_DIR);
  const judged = CLAIMS.map((claim) => judge(claim, evidence));
  publish(shippedPath('reports'), { [REPORT]: toMarkdown(claimsBlocks(judged, evidence)) });
  process.stdout.write(
    toTerminal([overview(judged), { paragraph: `Report: ${shownPath(shippedPath('reports', REPORT))}` }]),
  );

  const failures = evidence.failures();
  for (const failure of failures) say(failure);
  return failures.length > 0 ? EXIT.failed : EXIT.ok;
}

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM'] as const) process.on(name, () => stop.abort(128 + constants.signals[name]));

try {
  process.exitCode = await main(stop.signal);
} catch (error) {
  const isMisuse = codeOf(error)?.startsWith('ERR_PARSE_ARGS');
  if (!(stop.signal.aborted || error instanceof UserError || isMisuse)) throw error;
  console.error(
    stop.signal.aborted ? 'Stopped. The report is as it was.' : messageOf(error) + (isMisuse ? `\n${USAGE}` : ''),
  );
  process.exitCode = stop.signal.aborted ? Number(stop.signal.reason) : EXIT.badInput;
}
