/** The real runs of the reference data, as one record for each cell. A mean that a source does not give is absent. */
import { join } from 'node:path';
import { mean } from 'simple-statistics';
import * as z from 'zod';
import { groupBy, sum } from '../../src/base/lists.js';
import { readLines } from '../accuracy/data.js';
import { cellSchema } from './cells.js';

const FOLDERS = ['agent-runs', 'other-authors'];

const call = z.object({ role: z.string(), output: z.number().optional(), history: z.number().optional() });
const turn = z.object({
  subagent: z.unknown().optional(),
  text: z.object({ model: z.number() }),
  calls: z.array(call),
});
const runSchema = z.object({
  cell: z.string().nullish(),
  host: z.string(),
  source: z.object({ repo: z.string() }),
  complete: z.boolean(),
  totals: z.object({ output: z.number() }).nullish(),
  turns: z.array(turn).nullable(),
  calls: z.array(call).nullish(),
});
type Run = z.infer<typeof runSchema>;

const scoredCell = cellSchema.extend({
  suite: z.string(),
  task: z.string(),
  batch: z.string(),
  scored: z.literal(true),
  host: z.string().optional(),
  source: z.object({ repo: z.string() }).optional(),
  real: z.object({
    runs: z.number(),
    meanUsd: z.number(),
    meanCalls: z.number().optional(),
    meanTotals: z.object({ output: z.number() }).optional(),
  }),
});

/** The means over a cell's runs. */
interface Means {
  calls: number;
  /** All that the model wrote. */
  output: number;
  /** What the calls cost to write, and added to the history. */
  sizes?: { output: number; history: number };
  /** Only a source with whole transcripts gives these. */
  byTurn?: { turns: number; reads: number; answer: number };
}

export type RealCell = z.infer<typeof scoredCell> & { author: string; host: string; means: Means };

function turnsIn({ turns }: Run): z.infer<typeof turn>[] {
  return (turns ?? []).filter(({ subagent }) => !subagent);
}

function callsIn(run: Run): z.infer<typeof call>[] {
  return run.calls ?? turnsIn(run).flatMap(({ calls }) => calls);
}

function meansOf({ real }: z.infer<typeof scoredCell>, runs: Run[]): Means {
  const over = (valueOf: (run: Run) => number): number => mean(runs.map(valueOf));
  const size = (key: 'output' | 'history'): number => over((run) => sum(callsIn(run).map((each) => each[key] ?? 0)));
  const hasSizes = runs.some((run) => callsIn(run)[0]?.history !== undefined);
  return {
    calls: real.meanCalls ?? over((run) => callsIn(run).length),
    output: real.meanTotals?.output ?? over(({ totals }) => totals?.output ?? 0),
    sizes: hasSizes ? { output: size('output'), history: size('history') } : undefined,
    byTurn: runs[0]?.turns
      ? {
          turns: over((run) => turnsIn(run).length),
          reads: over((run) => callsIn(run).filter(({ role }) => role === 'spill').length),
          answer: over((run) => turnsIn(run).at(-1)?.text.model ?? 0),
        }
      : undefined,
  };
}

export function readRealCells(dir: string): RealCell[] {
  return FOLDERS.flatMap((folder) => {
    const runs = readLines(join(dir, folder, 'agent-runs.jsonl.gz'), runSchema).filter(({ complete }) => complete);
    const byCell = groupBy(runs, ({ cell }) => cell ?? '');
    const cells = readLines(
      join(dir, folder, 'cells.jsonl.gz'),
      z.union([scoredCell, z.object({ scored: z.literal(false) })]),
    );
    return cells.flatMap((cell) => {
      if (!cell.scored) return [];
      const own = byCell.get(cell.cell) ?? [];
      const author = (cell.source ?? own[0]?.source)?.repo ?? '';
      return { ...cell, author, host: cell.host ?? own[0]?.host ?? '', means: meansOf(cell, own) };
    });
  });
}
