/** Loads and validates every YAML file that users write. */

import { isScalar, stringify } from 'yaml';
import type * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { exactNumber } from '../../base/exact-json.js';
import { type JsonObject, type Path, valueAt } from '../../base/json.js';
import { groupBy } from '../../base/lists.js';
import { counted } from '../../base/numbers.js';
import type { Unsaved } from '../specifier.js';
import { YamlDocument } from './document.js';
import { errorMap, type Problem, problemsOf } from './problems.js';

const FORMAT = 1;
const SHOWN_PROBLEMS = 5;
/** Spellings that YAML reads as a number, and that a person may well mean as text. */
const LOSSY_NUMBER = /^[-+]?(0\d|0[xo]|[\d.]+e|\d{16})|^\+/i;

export interface YamlFile<T> {
  data: T;
  source: YamlDocument;
}

/** Where text is expected, a bare `012345` or `true` is the text as it was typed. */
function takeAsWritten(problem: Problem, data: unknown, source: YamlDocument): boolean {
  const { node, exact } = source.find(problem.path);
  const parent = valueAt(data, problem.path.slice(0, -1)) as Record<PropertyKey, unknown>;
  const key = problem.path.at(-1);
  if (!problem.wantsText || !exact || !isScalar(node) || !node.source || key === undefined) return false;
  if (typeof node.value === 'string' || typeof parent[key] === 'string') return false;
  parent[key] = node.source;
  return true;
}

/** The arguments of a call are JSON, where a bare integer is a number, however long. */
function keepLargeIntegers(data: unknown, path: Path, source: YamlDocument): void {
  for (const [key, item] of Object.entries(typeof data === 'object' ? (data ?? {}) : {})) {
    const place = [...path, key];
    const isArgument = place[2] === 'call' && place[3] === 'args';
    const { node } = isArgument && typeof item === 'number' && Math.abs(item) >= 2 ** 53 ? source.find(place) : {};
    if (isScalar(node) && /^-?\d+$/.test(node.source ?? '')) (data as JsonObject)[key] = exactNumber(node.source ?? '');
    else keepLargeIntegers(item, place, source);
  }
}

function refuseAmbiguousNumbers(value: unknown, path: Path, source: YamlDocument): void {
  if (typeof value === 'number') {
    const { node } = source.find(path);
    if (!isScalar(node) || !LOSSY_NUMBER.test(node.source ?? '') || node.source === String(value)) return;
    throw source.errorAt(
      path,
      `${node.source} could be text or the number ${value}. Write "${node.source}" or ${value}.`,
    );
  }
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value)) refuseAmbiguousNumbers(item, [...path, key], source);
}

export function loadYaml<T>(file: string | Unsaved, schema: z.ZodType<T>): YamlFile<T> {
  const source =
    typeof file === 'string'
      ? new YamlDocument(file)
      : new YamlDocument(file.file, stringify(file.data, { aliasDuplicateObjects: false }));
  const data = source.data() ?? {};
  const format = valueAt(data, ['format']);
  if (typeof format === 'number' && format > FORMAT) {
    throw source.errorAt(
      ['format'],
      `this file has format ${format}, and this toolmeter reads up to ${FORMAT}. Upgrade toolmeter.`,
    );
  }
  keepLargeIntegers(data, [], source);
  for (;;) {
    const result = schema.safeParse(data, { error: errorMap });
    if (result.success) {
      refuseAmbiguousNumbers(data, [], source);
      return { data: result.data, source };
    }
    const problems = problemsOf(result.error.issues, data);
    if (problems.filter((problem) => takeAsWritten(problem, data, source)).length > 0) continue;
    // A misspelt key also leaves the right one missing; the misspelling is the cause.
    const misspelt = problems.filter((problem) => problem.atKey);
    const distinct = [...groupBy(misspelt.length > 0 ? misspelt : problems, ({ path }) => path.join('\n')).values()];
    const shown = distinct.slice(0, SHOWN_PROBLEMS).flatMap((same) => same.slice(0, 1));
    const lines = shown.map(({ path, message, atKey }) => source.describe(path, message, atKey));
    if (distinct.length > shown.length)
      lines.push(`The file has ${counted(distinct.length - shown.length, 'more problem')}.`);
    throw new UserError(lines.join('\n'));
  }
}
