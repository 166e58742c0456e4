/** What the gate remembers of a run. */
import * as z from 'zod';
import { PARTS, requestText } from '../../recording/call.js';
import { REFERENCE_TOKENIZER, STATUSES } from '../../recording/format.js';
import { nodeReader } from '../../recording/reply/page.js';
import { segmentsOf } from '../../recording/reply/parts.js';
import { type Cell, taskTokens } from '../cell.js';
import type { MeasuredRun } from '../measure.js';
import { INSTRUCTIONS, upfrontByTool } from '../tokens/trial.js';
import { withoutVolatile } from '../volatile.js';
import { compactText, textRecordShape } from './text-record.js';

export const BASELINE_FORMAT = 1;

const entrySchema = z.object({ tokens: z.number(), ...textRecordShape });
export type BaselineText = z.infer<typeof entrySchema>;

const cellSchema = z.object({
  scenario: z.string(),
  driver: z.string(),
  label: z.string(),
  version: z.string(),
  status: z.enum(STATUSES),
  upfrontTokens: z.number(),
  taskTokens: z.number(),
  /** How far its rounds differed, when that made it unstable. */
  spread: z.number().optional(),
  /** A key of the baseline's `upfronts`. */
  upfront: z.string().optional(),
  /** By step and part, as `2 snapshot`. */
  steps: z.record(z.string(), entrySchema),
});
export type BaselineCell = z.infer<typeof cellSchema>;

export const baselineSchema = z.object({
  generator: z.literal('toolmeter'),
  format: z.literal(BASELINE_FORMAT),
  observe: z.string(),
  tokenizer: z.string(),
  scenarios: z.record(
    z.string(),
    z.object({ task: z.string(), steps: z.array(z.string()), checks: z.array(z.string()) }),
  ),
  /** Each distinct up-front text, by tool. */
  upfronts: z.record(z.string(), z.record(z.string(), entrySchema)),
  cells: z.array(cellSchema),
});
export type Baseline = z.infer<typeof baselineSchema>;

function linesOf(text: string): string[] {
  return withoutVolatile(text)
    .split('\n')
    .filter((line) => line.trim());
}

function stepEntries({ trial, costs, driver: { syntax } }: Cell): Record<string, BaselineText> {
  const entries: Record<string, Required<Omit<BaselineText, 'lineHashes'>>> = {};
  const readNode = syntax.page && nodeReader(syntax.page);
  // One new element renumbers all after it, which would fill the diff with noise.
  const withoutRef = (line: string): string => {
    const ref = readNode?.(line)?.ref;
    if (!ref) return line;
    // The same characters may also be in the node's name, so look for the place that holds the ref itself.
    for (let at = line.indexOf(ref); at >= 0; at = line.indexOf(ref, at + 1)) {
      const hidden: string = `${line.slice(0, at)}…${line.slice(at + ref.length)}`;
      if (readNode?.(hidden)?.ref !== ref) return hidden;
    }
    return line;
  };
  for (const [index, { request, parts }] of costs.entries()) {
    const call = trial.calls[index];
    if (!call) continue;
    const add = (part: string, tokens: number, lines: string[]): void => {
      const { tokens: earlier = 0, text = [] } = entries[`${call.step + 1} ${part}`] ?? {};
      if (tokens !== 0) entries[`${call.step + 1} ${part}`] = { tokens: earlier + tokens, text: text.concat(lines) };
    };
    add('request', request, linesOf(requestText(call.request)));
    const segments = segmentsOf(call, syntax.parts);
    const pictures = call.reply.flatMap((content) =>
      content.type === 'image' ? [`a picture of ${content.width}×${content.height}`] : [],
    );
    for (const part of PARTS) {
      const lines = segments.filter((segment) => segment.part === part).flatMap(({ text }) => linesOf(text));
      const shown = part === 'snapshot' ? lines.map(withoutRef) : lines;
      add(part, parts[part], part === 'image' ? [...pictures, ...shown] : shown);
    }
  }
  return entries;
}

function upfrontEntries({ trial: { upfront } }: Cell): Record<string, BaselineText> {
  const entries = Object.entries(upfrontByTool(upfront)).map(([name, tokens]) => {
    const tool = upfront.tools?.find((each) => each.name === name);
    const lines = linesOf(name === INSTRUCTIONS ? upfront.instructions : JSON.stringify(tool, null, 1));
    return [name, { tokens, text: lines.map((line) => line.trim()).filter((line) => /\w/.test(line)) }] as const;
  });
  return Object.fromEntries(entries);
}

/** With every text in full. `baselineText` shortens them for storing. */
export function baselineOf({ header, cells }: MeasuredRun): Baseline {
  const upfronts: Baseline['upfronts'] = {};
  const keyByContent = new Map<string, string>();
  const upfrontKey = (cell: Cell): string => {
    const content = JSON.stringify(cell.trial.upfront);
    const name = [cell.driver.label, ...(cell.trial.flags ?? [])].join(' ');
    const key = keyByContent.get(content) ?? (name in upfronts ? `${name} in ${cell.scenario.name}` : name);
    keyByContent.set(content, key);
    upfronts[key] ??= upfrontEntries(cell);
    return key;
  };
  return {
    generator: 'toolmeter',
    format: BASELINE_FORMAT,
    observe: header.observe,
    tokenizer: REFERENCE_TOKENIZER,
    scenarios: Object.fromEntries(
      header.scenarios.map(({ name, task, steps, checks }) => [name, { task, steps, checks }]),
    ),
    upfronts,
    cells: cells.map((cell) => ({
      scenario: cell.scenario.name,
      driver: cell.driver.name,
      label: cell.driver.label,
      version: cell.version,
      status: cell.status,
      upfrontTokens: cell.ranked ? cell.tokens.upfront : 0,
      taskTokens: cell.ranked ? taskTokens(cell.tokens) : 0,
      spread: cell.unstable ? cell.tokenRange[1] - cell.tokenRange[0] : undefined,
      upfront: cell.ranked ? upfrontKey(cell) : undefined,
      steps: cell.ranked ? stepEntries(cell) : {},
    })),
  };
}

/** JSON with each entry on a line of its own, so that a change is one line of a diff. */
export function baselineText(baseline: Baseline): string {
  const print = (value: unknown, indent: string, hashesOnly: boolean): string => {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const entry = entrySchema.safeParse(value).data;
    if (entry) return JSON.stringify({ tokens: entry.tokens, ...compactText(entry, hashesOnly) });
    const inner = `${indent}  `;
    const lines = Array.isArray(value)
      ? value.map((item) => print(item, inner, hashesOnly))
      : Object.entries(value).flatMap(([key, item]) =>
          item === undefined
            ? []
            : `${JSON.stringify(key)}: ${print(item, inner, hashesOnly || item === baseline.upfronts)}`,
        );
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    return lines.length > 0 ? `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}` : `${open}${close}`;
  };
  return `${print(baseline, '', false)}\n`;
}
