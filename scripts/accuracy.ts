/**
 * `npm run accuracy -- DIR` prints the tables of docs/accuracy.md and docs/forecast.md, and fails when a target is
 * missed or a page is out of date. With `--fit` it first fits the constants again, and rewrites them and the tables.
 */

import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { UserError } from '../src/base/errors.js';
import { EXIT } from '../src/commands/exit-codes.js';
import { shippedCatalogData } from '../src/spec/catalog/load.js';
import { shippedPath } from '../src/system/paths.js';
import { readReferenceData } from './accuracy/data.js';
import { catalogWith, fit } from './accuracy/fit.js';
import { heldOutRequestMisses, heldOutTextMisses, requestMisses, textMisses } from './accuracy/measure.js';
import { missesTarget, rowsOf, tableOf } from './accuracy/table.js';
import { readRealCells } from './forecast/habits.js';
import { scoreForecast } from './forecast/score.js';
import { runScript } from './run-script.js';

/** A table, the page that shows it, and the file in catalog/ that holds its constants. */
interface Published {
  table: string;
  page: string;
  file: string;
  data: object;
  isShipped: boolean;
  problems: string[];
}

const TABLE_IN_PAGE = /(?<=<!-- accuracy -->\n)[^]*(?=<!-- \/accuracy -->)/;

function estimators(dir: string, refit: boolean): Published {
  const data = readReferenceData(dir);
  const { fitted } = shippedCatalogData();
  const constants = refit ? fit(data) : fitted;
  const catalog = catalogWith(constants);

  const requestRows = rowsOf(requestMisses(data.requests, catalog), heldOutRequestMisses(data));
  const textRows = rowsOf(textMisses(data.texts, constants.tokenizers), heldOutTextMisses(data, catalog));
  const rows = [...requestRows, ...textRows];
  const leftOut = data.requests.length - requestRows.reduce((sum, { count }) => sum + count, 0);
  const medianErrors = Object.fromEntries(requestRows.map((row) => [row.name, Number(row.heldOut?.median.toFixed(1))]));
  return {
    table: `${tableOf(rows)}\n\nLeft out: ${leftOut} requests to models that the catalog lacks or marks as unchecked.\n`,
    page: 'accuracy.md',
    file: 'fitted.yaml',
    data: { format: 1, medianErrors, ...constants },
    isShipped: isDeepStrictEqual(medianErrors, fitted.medianErrors),
    problems: rows.filter(missesTarget).map(({ name }) => `${name} misses its target.`),
  };
}

/** The table says which targets the forecast misses, so a miss cannot grow unseen. */
function forecasts(dir: string): Published {
  const { table, data } = scoreForecast(readRealCells(dir));
  const isShipped = isDeepStrictEqual(data, shippedCatalogData().forecast);
  return { table, page: 'forecast.md', file: 'forecast.yaml', data, isShipped, problems: [] };
}

/** Returns the problems. */
function publish({ table, page, file, data, isShipped, problems }: Published, rewrite: boolean): string[] {
  console.log(table);
  const path = shippedPath('docs', page);
  const text = readFileSync(path, 'utf8');
  if (rewrite) {
    const header = `# Written by \`npm run accuracy -- DIR --fit\`. docs/${page} explains the constants.\n`;
    writeFileSync(shippedPath('catalog', file), header + stringify(data));
    writeFileSync(path, text.replace(TABLE_IN_PAGE, table));
  }
  if (rewrite || (isShipped && text.includes(table))) return problems;
  return [...problems, `docs/${page} or catalog/${file} is out of date for this data. Run again with --fit.`];
}

await runScript(() => {
  const { values, positionals } = parseArgs({ options: { fit: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length !== 1) throw new UserError('Usage: npm run accuracy -- DIR [--fit]');
  const [dir, refit] = [resolve(positionals[0] ?? ''), !!values.fit];
  const problems = [...publish(estimators(dir, refit), refit), ...publish(forecasts(dir), refit)];
  for (const problem of problems) console.error(problem);
  return problems.length > 0 ? EXIT.failed : EXIT.ok;
});
