/** The gate on replies that are written down, through a baseline as it is stored. */
import { cellOf } from '../../src/analysis/cell.js';
import { baselineOf, baselineText, openBaseline } from '../../src/analysis/gate/baseline.js';
import { judge } from '../../src/analysis/gate/judge.js';
import type { MeasuredRun } from '../../src/analysis/measure.js';
import { loadCatalog } from '../../src/spec/catalog/load.js';
import { recordingOf, shellCall } from './made-run.js';

type Reply = string | { text: string; folders: string[] };

/** One cell, with a round for each reply. Its step is checked, so a large saving is not doubted. */
export function runOf(replies: Reply[], volatile?: string[]): MeasuredRun {
  const { header, trials } = recordingOf({ notes: { list: 1 } }, { rounds: replies.length });
  const scenario = Object.assign(header.scenarios[0]!, { checked: [0], volatile });
  const rounds = replies.map((reply, round) => {
    const { text, folders } = typeof reply === 'string' ? { text: reply, folders: undefined } : reply;
    return { ...trials[round]!, calls: [shellCall(text)], folders };
  });
  const pricing = { catalog: loadCatalog(), terms: [], at: new Date(header.startedAt) };
  const cell = cellOf(scenario, header.drivers[0]!, rounds, { ...pricing, timed: false, run: 0 });
  return { header, runs: [header], partial: false, missingShards: [], cells: [cell], ...pricing };
}

export function gateReplies(before: Reply[], after: Reply[], volatile?: string[]) {
  const baseline = openBaseline(JSON.parse(baselineText(baselineOf(runOf(before, volatile)))));
  return judge(runOf(after, volatile), baseline, {});
}
