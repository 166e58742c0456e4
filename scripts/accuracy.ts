/**
 * `npm run accuracy -- DIR` prints the table of docs/accuracy.md, and fails when a target is missed or the page is
 * out of date. With `--fit` it first fits the constants again, and rewrites catalog/fitted.yaml and the page's table.
 */

import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { stringify } from 'yaml';
import { codeOf, messageOf, UserError } from '../src/base/errors.js';
import { EXIT } from '../src/commands/context.js';
import { shippedCatalogData } from '../src/spec/catalog/load.js';
import { shippedPath } from '../src/system/paths.js';
import { readReferenceData } from './accuracy/data.js';
import { catalogWith, fit } from './accuracy/fit.js';
import { heldOutRequestMisses, heldOutTextMisses, requestMisses, textMisses } from './accuracy/measure.js';
import { missesTarget, rowsOf, tableOf } from './accuracy/table.js';

const PAGE = shippedPath('docs', 'accuracy.md');
const TABLE_IN_PAGE = /(?<=<!-- accuracy -->\n)[^]*(?=<!-- \/accuracy -->)/;
const FITTED_HEADER = '# Written by `npm run accuracy -- DIR --fit`. docs/accuracy.md explains the constants.\n';

function main(): number {
  const { values, positionals } = parseArgs({ options: { fit: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length !== 1) throw new UserError('Usage: npm run accuracy -- DIR [--fit]');
  const dir = resolve(positionals[0] ?? '');
  const data = readReferenceData(dir);
  const { fitted } = shippedCatalogData();
  const constants = values.fit ? fit(data) : fitted;
  const catalog = catalogWith(constants);

  const requestRows = rowsOf(requestMisses(data.requests, catalog), heldOutRequestMisses(data));
  const textRows = rowsOf(textMisses(data.texts, constants.tokenizers), heldOutTextMisses(data, catalog));
  const rows = [...requestRows, ...textRows];
  const leftOut = data.requests.length - requestRows.reduce((sum, { count }) => sum + count, 0);
  const table = `${tableOf(rows)}\n\nLeft out: ${leftOut} requests to models that the catalog lacks or marks as unchecked.\n`;
  process.stdout.write(table);

  const medianErrors = Object.fromEntries(requestRows.map((row) => [row.name, Number(row.heldOut?.median.toFixed(1))]));
  const problems = rows.filter(missesTarget).map(({ name }) => `${name} misses its target.`);
  const page = readFileSync(PAGE, 'utf8');
  if (values.fit) {
    writeFileSync(
      shippedPath('catalog', 'fitted.yaml'),
      FITTED_HEADER + stringify({ format: 1, medianErrors, ...constants }),
    );
    writeFileSync(PAGE, page.replace(TABLE_IN_PAGE, table));
  } else if (!page.includes(table) || JSON.stringify(medianErrors) !== JSON.stringify(fitted.medianErrors)) {
    problems.push('docs/accuracy.md or catalog/fitted.yaml is out of date for this data. Run again with --fit.');
  }
  for (const problem of problems) console.error(problem);
  return problems.length > 0 ? EXIT.failed : EXIT.ok;
}

try {
  process.exitCode = main();
} catch (error) {
  if (!(error instanceof UserError || codeOf(error)?.startsWith('ERR_PARSE_ARGS'))) throw error;
  console.error(messageOf(error));
  process.exitCode = EXIT.badInput;
}
