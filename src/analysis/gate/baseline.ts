/** What the gate remembers of a run. */
import * as z from 'zod';
import { getOrAdd } from '../../base/lists.js';
import { REFERENCE_TOKENIZER, STATUSES } from '../../recording/format.js';
import type { Cell } from '../cell.js';
import type { Counts, Texts } from '../count/counts.js';
import { splitHashes } from '../count/hashes.js';
import { instabilitiesOf } from '../count/stability.js';
import { compactText, storedTextSchema, type TextRecord } from '../count/text-record.js';
import { valueGroupSchema } from '../count/value-groups.js';
import type { MeasuredRun } from '../measure.js';

export const BASELINE_FORMAT = 3;

const texts = z.record(z.string(), storedTextSchema);

const cellSchema = z.object({
  scenario: z.string(),
  driver: z.string(),
  label: z.string(),
  version: z.string(),
  file: z.string().optional(),
  status: z.enum(STATUSES),
  /** The earlier format by whose rules the cell was counted. See older.ts. */
  rules: z.literal([1, 2]).optional(),
  upfrontTokens: z.number(),
  taskTokens: z.number(),
  upfrontSecrets: valueGroupSchema.optional(),
  uncountedBytes: z.number().optional(),
  /** Each total by which it was unstable: the least that it took in a round, and how much more the most was. */
  spreads: z.array(z.object({ from: z.number(), by: z.number() })).optional(),
  /** A key of the baseline's `upfronts`. */
  upfront: z.string().optional(),
  steps: texts,
});
export type BaselineCell = z.infer<typeof cellSchema> &
  Counts & {
    /** Its scenario failed at another commit, so its task has no count. */
    definitionsOnly?: boolean;
  };

const strings = z.array(z.string());
const storedSchema = z.object({
  generator: z.literal('toolmeter'),
  format: z.literal([1, 2, BASELINE_FORMAT]),
  observe: z.string(),
  tokenizer: z.string(),
  scenarios: z.record(
    z.string(),
    z.object({ task: z.string(), steps: strings, checks: strings, volatile: strings.optional() }),
  ),
  /** Each distinct up-front text, by tool. */
  upfronts: z.record(z.string(), texts),
  cells: z.array(cellSchema.extend({ spread: z.number().optional() })),
});

export interface Baseline extends Pick<z.infer<typeof storedSchema>, 'observe' | 'tokenizer' | 'scenarios'> {
  cells: BaselineCell[];
}

/** Earlier formats kept the hashes of at most 200 lines, and did not say when there were more. */
function withSamplesMarked(all: Texts, format: number): Texts {
  const isSample = ({ lineHashes }: TextRecord): boolean => format < 3 && splitHashes(lineHashes).length >= 200;
  return Object.fromEntries(
    Object.entries(all).map(([key, record]) => [key, isSample(record) ? { ...record, sampled: true } : record]),
  );
}

export function openBaseline(data: unknown): Baseline {
  const { format, upfronts, cells, observe, tokenizer, scenarios } = storedSchema.parse(data);
  const opened = cells.map(({ spread, ...cell }) => ({
    ...cell,
    // Earlier releases kept one spread, without its total.
    spreads: spread ? [{ from: cell.taskTokens, by: spread }] : cell.spreads,
    rules: cell.rules ?? (format === BASELINE_FORMAT ? undefined : format),
    tools: withSamplesMarked(upfronts[cell.upfront ?? ''] ?? {}, format),
    steps: withSamplesMarked(cell.steps, format),
  }));
  return { observe, tokenizer, scenarios, cells: opened };
}

/** Only a cell that passed has counts, unless `isCounted` says otherwise. */
export function baselineCell(cell: Cell, isCounted = cell.ranked): BaselineCell {
  const { scenario, driver, version, status, trial } = cell;
  const { steps, ...counts } = isCounted ? cell.counts() : { upfrontTokens: 0, taskTokens: 0, tools: {}, steps: {} };
  const name = cell.steadier.steady([driver.label, ...(trial.flags ?? [])].join(' '));
  return {
    scenario: scenario.name,
    driver: driver.name,
    label: driver.label,
    version,
    file: driver.file,
    status,
    rules: trial.textOnly ? 1 : undefined,
    ...counts,
    spreads:
      cell.instability &&
      instabilitiesOf(cell.rounds).map(({ measure, lowest, spread }) => ({ from: measure.tokens(lowest), by: spread })),
    upfront: isCounted ? name : undefined,
    steps,
  };
}

export function outlinesOf({ header }: MeasuredRun): Baseline['scenarios'] {
  return Object.fromEntries(
    header.scenarios.map(({ name, task, steps, checks, volatile }) => [name, { task, steps, checks, volatile }]),
  );
}

/** With every text in full. `baselineText` shortens them for storing. */
export function baselineOf(run: MeasuredRun): Baseline {
  const { header, cells } = run;
  return {
    observe: header.observe,
    tokenizer: REFERENCE_TOKENIZER,
    scenarios: outlinesOf(run),
    cells: cells.map((cell) => baselineCell(cell)),
  };
}

function compacted(all: Texts, hashesOnly: boolean): Texts {
  return Object.fromEntries(Object.entries(all).map(([key, record]) => [key, compactText(record, hashesOnly)]));
}

/** JSON with each text on a line of its own, so that a change is one line of a diff. */
function print(value: unknown, indent: string): string {
  if (typeof value !== 'object' || value === null || storedTextSchema.safeParse(value).success)
    return JSON.stringify(value);
  const inner = `${indent}  `;
  const lines = Array.isArray(value)
    ? value.map((item) => print(item, inner))
    : Object.entries(value).flatMap(([key, item]) =>
        item === undefined ? [] : `${JSON.stringify(key)}: ${print(item, inner)}`,
      );
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  return lines.length > 0 ? `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}` : `${open}${close}`;
}

export function baselineText({ observe, tokenizer, scenarios, cells }: Baseline): string {
  const upfronts = new Map<string, Texts>();
  const keyByContent = new Map<string, string>();
  const store = (name: string, scenario: string, tools: Texts): string =>
    getOrAdd(keyByContent, JSON.stringify(tools), () => {
      let key = name;
      while (upfronts.has(key)) key += ` in ${scenario}`;
      upfronts.set(key, tools);
      return key;
    });
  const stored = cells.map(({ tools, ...cell }) =>
    cellSchema.parse({
      ...cell,
      upfront: cell.upfront && store(cell.upfront, cell.scenario, compacted(tools, true)),
      steps: compacted(cell.steps, false),
    }),
  );
  const file = { generator: 'toolmeter', format: BASELINE_FORMAT, observe, tokenizer, scenarios };
  return `${print({ ...file, upfronts: Object.fromEntries(upfronts), cells: stored }, '')}\n`;
}
