/**
 * `npm run styles -- DIR`: whether real agents make as many calls as our two styles lead one to expect. The scenarios
 * in `styles/` have the shape of three tasks in DIR/other-authors, on pages of our own. docs/internals/method.md has
 * the result.
 */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Cell } from '../src/analysis/cell.js';
import { openingOf } from '../src/analysis/price/opening.js';
import { hostedTurns } from '../src/analysis/price/shared-turns.js';
import type { Terms } from '../src/analysis/price/terms.js';
import { UserError } from '../src/base/errors.js';
import { EXIT } from '../src/commands/exit-codes.js';
import { run } from '../src/index.js';
import { measureStored } from '../src/store/runs.js';
import { shippedPath } from '../src/system/paths.js';
import { readLines } from './accuracy/data.js';
import { runScript } from './run-script.js';

const SUITE = 'chief-builder-playwright';
/** These end by writing their answer to a file, which is no call to the tool. */
const WRITES_A_FILE = ['products', 'checkout'];

const realCell = z.object({
  suite: z.string(),
  task: z.string(),
  tool: z.string(),
  batch: z.string().optional(),
  real: z.object({ meanCalls: z.number().nullish() }),
});

/** As a transcript counts them: loading the tool is a call, and a chain of commands is one. */
function callsIn({ conversation }: Cell, terms: Terms): number {
  const { loading } = openingOf(conversation, terms);
  return loading.length + hostedTurns(conversation.calls, conversation, terms).flat().length;
}

await runScript(async () => {
  const [data] = process.argv.slice(2);
  if (!data) throw new UserError('Usage: npm run styles -- DIR');
  const file = resolve(process.env.INIT_CWD ?? '', data, 'other-authors/cells.jsonl.gz');
  const real = readLines(file, realCell).filter(({ suite }) => suite === SUITE);
  const out = mkdtempSync(join(tmpdir(), 'toolmeter-styles-'));
  process.on('exit', () => rmSync(out, { recursive: true, force: true }));
  await run({ scenarios: [shippedPath('scripts/styles')], hosts: ['claude-code'], rounds: 1, jobs: 2, out });
  const { cells, terms } = await measureStored([out]);

  const rows = real.flatMap(({ task, tool, batch, real: { meanCalls } }) => {
    const cell = cells.find(({ scenario, driver }) => task.endsWith(`_${scenario.name}`) && driver.name === tool);
    if (!cell || !meanCalls) return [];
    if (!cell.ranked || !cell.fluent?.ranked) throw new UserError(`${tool} did not pass ${task} in both styles.`);
    const [steps = 0, fluent = 0] = [cell, cell.fluent].map((each) => callsIn(each, terms[0] as Terms));
    const agents = Number((meanCalls - Number(WRITES_A_FILE.includes(cell.scenario.name))).toFixed(1));
    const outsideBy = Math.max(0, Math.min(steps, fluent) - agents, agents - Math.max(steps, fluent));
    return { task, tool, batch, fluent, agents, steps, outsideBy: Number(outsideBy.toFixed(1)) };
  });
  console.table(rows);
  console.log(`Between the two styles: ${rows.filter(({ outsideBy }) => outsideBy === 0).length} of ${rows.length}.`);
  return EXIT.ok;
});
