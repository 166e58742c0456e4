/** `npm run forecast -- FILE` prints a forecast for each line of FILE. docs/internals/forecast.md has the format. */

import { resolve } from 'node:path';
import * as z from 'zod';
import { UserError } from '../src/base/errors.js';
import { jsonIn } from '../src/base/json.js';
import { EXIT } from '../src/commands/exit-codes.js';
import { readLines } from '../src/system/json-lines.js';
import { cellSchema, forecastCell } from './forecast/cells.js';
import { runScript } from './run-script.js';

function printForecast(text: string): void {
  const value = jsonIn(text);
  if (value === undefined) throw new UserError('this line is not JSON.');
  const { data: row, error } = cellSchema.safeParse(value);
  if (!row) throw new UserError(z.prettifyError(error));
  if (!row.floor) return console.error(`${row.cell} has no shortest path, so it has no forecast.`);
  const { usd, low, high } = forecastCell(row, new Date());
  console.log(JSON.stringify({ cell: row.cell, usd, low, high }));
}

await runScript(async () => {
  const [file, ...others] = process.argv.slice(2);
  if (!file || others.length > 0) throw new UserError('Usage: npm run forecast -- FILE');
  let exitCode: number = EXIT.ok;
  for await (const { number, text = '' } of readLines(resolve(process.env.INIT_CWD ?? '', file))) {
    try {
      printForecast(text);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      console.error(`${file}:${number}: ${error.message}`);
      exitCode = EXIT.badInput;
    }
  }
  return exitCode;
});
