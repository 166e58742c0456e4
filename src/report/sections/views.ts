/** A part of a report that differs by host and model. */
import type { Comparison, HostChoice } from '../../analysis/choose/comparison.js';
import type { Volume } from '../../analysis/choose/volume.js';
import { USUAL_RUNS } from '../../base/numbers.js';
import { byScenario } from '../../recording/groups.js';
import type { Block, View } from '../document.js';
import type { Controls } from '../render/html.js';

function leadFirst({ choices, lead }: Comparison): HostChoice[] {
  return [lead, ...choices.filter((choice) => choice !== lead)];
}

function namesOf({ terms }: HostChoice): Omit<View, 'blocks'> {
  return { host: terms.host.id, model: terms.model.id };
}

/** A page has a view for each of them. Other media show the user's, or those that `isShown` picks. */
export function byHost(
  comparison: Comparison,
  blocksOf: (choice: HostChoice) => Block[],
  isShown = (choice: HostChoice): boolean => choice === comparison.lead,
): Block[] {
  const all = leadFirst(comparison).map((choice) => ({ choice, blocks: blocksOf(choice) }));
  if (all.every(({ blocks }) => blocks.length === 0)) return [];
  const otherwise = all.flatMap(({ choice, blocks }) => (isShown(choice) ? blocks : []));
  if (!comparison.hasAnswer) return otherwise;
  return [{ views: all.map(({ choice, blocks }) => ({ ...namesOf(choice), blocks })), otherwise }];
}

function volumeLabel({ runsADay, isMix, session }: Volume, tasks: number): string {
  if (session) return 'Sessions a day';
  const which = tasks === 1 ? '' : isMix ? ', of all tasks together' : ', of each task';
  return runsADay ? `Runs a day${which}` : `Runs${which.slice(1)}`;
}

export function controlsOf(comparison: Comparison): Controls | undefined {
  const { volume, cells, hasAnswer } = comparison;
  if (!hasAnswer) return undefined;
  return {
    places: leadFirst(comparison).map(namesOf),
    volumeLabel: volumeLabel(volume, byScenario(cells).size),
    volume: volume.runsADay ?? USUAL_RUNS,
  };
}
