/** A run that is written down and not replayed, for tests of what follows from it. */
import { analyse } from '../../src/analysis/analyse.js';
import { emptyTrial, type Header, type Status, type Trial } from '../../src/recording/format.js';
import { mergeRecordings } from '../../src/recording/merge.js';
import type { CatalogOverrides } from '../../src/spec/catalog/catalog.js';
import { loadCatalog } from '../../src/spec/catalog/load.js';

/** A number is how many calls a passed task took. */
type Outcome = number | Status | Partial<Trial>;
/** By tool, and then by task. A task that a tool lacks is unsupported. */
export type Tools = Record<string, Record<string, Outcome>>;

export interface Settings extends Partial<Header['pricing']> {
  overrides?: CatalogOverrides;
  rounds?: number;
  /** By tool: the milliseconds of starting, and of each call. */
  times?: Record<string, { start?: number; call?: number | ((round: number) => number) }>;
  /** The tasks whose first step views its picture. */
  viewed?: string[];
  /** Each task's step needs one text of its reply, and not all of it. */
  checked?: boolean;
  /** The scenarios that have no steps. */
  idle?: string[];
  /** By label: the tool that it is a setting of. */
  tuned?: Record<string, string>;
}

export function shellCall(text = 'note 0 note 1 note 2 note 3 note 4', more = {}) {
  const request = { type: 'shell' as const, command: 'notes list' };
  return { step: 0, verb: 'list', request, reply: [{ type: 'text' as const, text }], ms: 10, ...more };
}

function trialOf(task: string, tool: string, outcome: Outcome, round: number, { times }: Settings): Trial {
  if (typeof outcome === 'string') return { ...emptyTrial(task, tool, outcome, 'it says so.'), round };
  const { start = 0, call = 10 } = times?.[tool] ?? {};
  const ms = typeof call === 'number' ? call : call(round);
  const own = typeof outcome === 'number' ? { calls: Array(outcome).fill(shellCall(undefined, { ms })) } : outcome;
  return { ...emptyTrial(task, tool, 'passed'), round, connectMs: start, ...own };
}

export function recordingOf(tools: Tools, settings: Settings = {}) {
  const {
    // The tests work out dollars from this model's prices and window.
    models = settings.hosts ? [] : ['claude-sonnet-4-6'],
    hosts = ['claude-code'],
    runsPerDay,
    session,
    rounds = 1,
    viewed,
    tuned,
    checked,
    idle,
  } = settings;
  const tasks = [...new Set(Object.values(tools).flatMap(Object.keys))].sort();
  const header: Header = {
    kind: 'replay',
    toolmeter: '0.1.0',
    startedAt: '2026-12-01T00:00:00.000Z',
    machine: { node: '20', system: 'Linux', cpu: 'any' },
    observe: 'needed',
    rounds,
    timed: true,
    pricing: { models, hosts, runsPerDay, session },
    scenarios: tasks.map((name) => ({
      name,
      task: '',
      tags: [],
      steps: idle?.includes(name) ? [] : ['do: { verb: list }'],
      checked: checked ? [0] : [],
      checks: [],
      viewed: viewed?.includes(name) ? [0] : [],
    })),
    drivers: Object.keys(tools).map((name) => ({
      name,
      label: name,
      transport: 'cli',
      tree: [],
      syntax: { parts: [] },
      tuning: tuned?.[name] ? { of: tuned[name], specifier: tuned[name], names: [name], settings: {} } : undefined,
    })),
  };
  const trials = Object.entries(tools).flatMap(([tool, outcomes]) =>
    tasks.flatMap((task) =>
      Array.from({ length: rounds }, (_, round) =>
        trialOf(task, tool, outcomes[task] ?? 'unsupported', round, settings),
      ),
    ),
  );
  return { header, trials, partial: false };
}

export function analysed(tools: Tools, settings: Settings = {}) {
  return analyse(mergeRecordings([recordingOf(tools, settings)]), loadCatalog(settings.overrides));
}
