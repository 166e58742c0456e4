import { stringify } from 'yaml';
import { percent, whole } from '../../base/numbers.js';
import { type Block, table } from '../document.js';

export interface Tried {
  name: string;
  before: number;
  after: number;
  saves: boolean;
  failure?: string;
  /** Fields of a driver file. */
  settings: object;
  observe?: string;
}

export interface Advice {
  label: string;
  /** What a driver file would extend. */
  specifier: string;
  tried: Tried[];
}

function effect({ before, after, saves, failure }: Tried): string {
  if (failure) return `not kept: ${failure}`;
  if (saves) return `saves ${percent(1 - after / before)}`;
  return after > before + 5 ? `costs ${percent(after / before - 1)} more` : 'saves nothing';
}

function snippet({ label, specifier }: Advice, { settings, observe }: Tried): Block[] {
  const fields = Object.entries(settings).filter(
    ([, value]) => typeof value !== 'object' || Object.keys(value as object).length > 0,
  );
  const file = { name: `${label.replace(/[@#]/g, '-')}-tuned`, extends: specifier, ...Object.fromEntries(fields) };
  const lean = observe ? ` --observe ${observe}` : '';
  const caution = observe
    ? ' A lean look is a best case: tell your agent to search the page before it takes a whole snapshot.'
    : '';
  if (fields.length === 0) return [{ paragraph: `Measure it with${lean}.${caution}` }];
  return [
    {
      paragraph: `Give your tool these settings. To measure them, save this as tuned.yaml and pass --driver tuned.yaml${lean}.${caution}`,
    },
    { listing: stringify(file).trimEnd(), language: 'yaml' },
  ];
}

export function adviceBlocks(all: Advice[]): Block[] {
  return all.flatMap((advice): Block[] => {
    const { label, tried } = advice;
    const rows = tried.map((each) => [each.name, effect(each), each.failure ? '' : whole(each.after)]);
    const [best] = tried.filter(({ saves }) => saves).sort((a, b) => a.after - b.after);
    const verdict = best
      ? `The cheapest that still passes is ${best.name}: ${whole(best.after)} tokens against ${whole(best.before)}, which ${effect(best)}.`
      : 'No setting both passed and saved tokens.';
    return [
      { heading: `Tuning ${label}`, level: 2 },
      ...table(['Setting', 'Result', 'Tokens'], [['default', '', whole(tried[0]?.before ?? 0)], ...rows], 2),
      { paragraph: verdict },
      ...(best ? snippet(advice, best) : []),
    ];
  });
}
