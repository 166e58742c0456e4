/**
 * `npm run accuracy -- DIR` prints the tables of docs/internals/accuracy.md and docs/internals/forecast.md, and fails
 * when a target is missed or a page is out of date. With `--fit` it first fits the constants again, and rewrites them
 * and the tables. With `--hold`, a target that is not reached yet fails only when its figure has become worse.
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
import { figuresOf, rowsOf, tableOf } from './accuracy/table.js';
import { readRealCells } from './forecast/real-cells.js';
import { scoreForecast } from './forecast/score.js';
import { runScript } from './run-script.js';
import { type Figure, problemsIn } from './targets.js';

/** A table, the page that shows it, and the file in catalog/ that holds its constants. */
interface Published {
  table: string;
  page: string;
  file: string;
  data: object;
  isShipped: boolean;
  figures: Figure[];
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
    page: 'internals/accuracy.md',
    file: 'fitted.yaml',
    data: { format: 1, medianErrors, ...constants },
    isShipped: isDeepStrictEqual(medianErrors, fitted.medianErrors),
    figures: rows.flatMap(figuresOf),
  };
}

function forecasts(dir: string): Published {
  const { table, data, figures } = scoreForecast(readRealCells(dir));
  const isShipped = isDeepStrictEqual(data, shippedCatalogData().forecast);
  return { table, page: 'internals/forecast.md', file: 'forecast.yaml', data, isShipped, figures };
}

/** Returns the problems. */
function publish({ table, page, file, data, isShipped }: Published, rewrite: boolean): string[] {
  console.log(table);
  const path = shippedPath('docs', page);
  const text = readFileSync(path, 'utf8');
  if (rewrite) {
    const header = `# Written by \`npm run accuracy -- DIR --fit\`. docs/${page} explains the constants.\n`;
    writeFileSync(shippedPath('catalog', file), header + stringify(data));
    writeFileSync(path, text.replace(TABLE_IN_PAGE, table));
  }
  if (rewrite || (isShipped && text.includes(table))) return [];
  return [`docs/${page} or catalog/${file} is out of date for this data. Run again with --fit.`];
}

await runScript(() => {
  const { values, positionals } = parseArgs({
    options: { fit: { type: 'boolean' }, hold: { type: 'boolean' } },
    allowPositionals: true,
  });
  if (positionals.length !== 1) throw new UserError('Usage: npm run accuracy -- DIR [--fit] [--hold]');
  const dir = resolve(positionals[0] ?? '');
  const refit = !!values.fit;
  const problems = [estimators(dir, refit), forecasts(dir)].flatMap((each) => [
    ...publish(each, refit),
    ...problemsIn(each.figures, !!values.hold),
  ]);
  for (const problem of problems) console.error(problem);
  return problems.length > 0 ? EXIT.failed : EXIT.ok;
});
