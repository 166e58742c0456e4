/** Several runs as one: the shards of a matrix, or runs of different tools and releases. */
import { UserError } from '../base/errors.js';
import { mayBeSame } from '../base/secrets/mask.js';
import type { DriverInfo, Header, Recording, ScenarioInfo } from './format.js';

export interface Merged extends Recording {
  /** Each missing shard, written as `2/3`. */
  missingShards: string[];
  /** Each trial's run, by its index in `trials`: times from different runs are not paired. */
  runOf: number[];
  /** The header of each run. */
  runs: Header[];
}

function missingShards(headers: Header[]): string[] {
  const shards = headers.flatMap(({ shard }) => shard ?? []);
  const [first] = shards;
  if (!first) return [];
  if (shards.some(({ count, of }) => count !== first.count || of.join('\n') !== first.of.join('\n'))) {
    throw new UserError('These shards are not parts of one run: they differ in their number or in their scenarios.');
  }
  const all = Array.from({ length: first.count }, (_, index) => index + 1);
  return all
    .filter((index) => !shards.some((shard) => shard.index === index))
    .map((index) => `${index}/${first.count}`);
}

function areSame(first: string[], second: string[]): boolean {
  return first.length === second.length && first.every((line, index) => mayBeSame(line, second[index] ?? ''));
}

function mergeScenarios(headers: Header[]): ScenarioInfo[] {
  const byName = new Map<string, ScenarioInfo>();
  for (const scenario of headers.flatMap(({ scenarios }) => scenarios)) {
    const other = byName.get(scenario.name) ?? scenario;
    if (!areSame(other.steps, scenario.steps) || !areSame(other.checks, scenario.checks)) {
      throw new UserError(`The runs cannot be merged: the scenario "${scenario.name}" differs between them.`);
    }
    byName.set(scenario.name, other);
  }
  const order = headers.find(({ shard }) => shard)?.shard?.of ?? [];
  return [...byName.values()].sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
}

export function mergeRecordings(recordings: Recording[]): Merged {
  const headers = recordings.map(({ header }) => header);
  const [first] = headers;
  if (!first) throw new UserError('There is no run to read.');
  if (headers.length > 1 && headers.some(({ kind }) => kind === 'contend'))
    throw new UserError('A run of contend cannot be merged with another run.');
  const policies = new Set(headers.filter(({ kind }) => kind === 'replay').map(({ observe }) => observe));
  if (policies.size > 1)
    throw new UserError(`The runs cannot be merged: their policies differ (${[...policies].join(', ')}).`);
  const everyDriver = headers.flatMap(({ drivers }) => drivers);
  const drivers = new Map<string, DriverInfo>();
  const taken = new Set<string>();
  const trialsByRun = recordings.map(({ header, trials }) => {
    const labels = new Map<string, string>();
    for (const driver of header.drivers) {
      const several = everyDriver.some(({ name, version }) => name === driver.name && version !== driver.version);
      const base =
        several && driver.label === driver.name && driver.version ? `${driver.name}@${driver.version}` : driver.label;
      // The same cell from two runs stays two cells: nothing is dropped.
      const cells = (label: string): string[] => header.scenarios.map(({ name }) => `${name}\n${label}`);
      let label = base;
      for (let copy = 2; cells(label).some((cell) => taken.has(cell)); copy++) label = `${base}#${copy}`;
      for (const cell of cells(label)) taken.add(cell);
      labels.set(driver.label, label);
      const through = driver.through && { ...driver.through, of: labels.get(driver.through.of) ?? driver.through.of };
      drivers.set(label, { ...driver, label, through });
    }
    return trials.map((trial) => ({ ...trial, label: labels.get(trial.label) ?? trial.label }));
  });
  const missing = missingShards(headers);
  return {
    header: {
      ...first,
      kind: policies.size > 0 ? 'replay' : first.kind,
      observe: [...policies][0] ?? first.observe,
      shard: undefined,
      scenarios: mergeScenarios(headers),
      drivers: [...drivers.values()],
    },
    trials: trialsByRun.flat(),
    runOf: trialsByRun.flatMap((trials, run) => trials.map(() => run)),
    partial: missing.length > 0 || recordings.some(({ partial }) => partial),
    missingShards: missing,
    runs: headers,
  };
}
