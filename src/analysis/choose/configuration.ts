/** People start a tool in one way for all their tasks, where a replay gives each task only the flags that it needs. */
import { mergeFlags } from '../../base/flags.js';
import { oncePerObject } from '../../base/lists.js';
import type { Upfront } from '../../recording/call.js';
import { byDriver } from '../../recording/groups.js';
import type { Cell } from '../cell.js';

export function flagsOf(cells: Cell[]): string[] {
  return mergeFlags(...cells.map(({ trial }) => trial.flags ?? []));
}

/** The tools that a server offers from its start with other flags are added to its own. */
function joined(own: Upfront, other: Upfront): Upfront {
  const isLate = (name: string): boolean => !!other.details?.some((each) => each.name === name && each.afterCalls);
  const tools = other.tools?.filter(({ name }) => !own.tools?.some((each) => each.name === name) && !isLate(name));
  if (!own.tools || !tools?.length) return own;
  const details = other.details?.filter(({ name }) => tools.some((each) => each.name === name)) ?? [];
  return {
    ...own,
    instructions: other.instructions.length > own.instructions.length ? other.instructions : own.instructions,
    tools: [...own.tools, ...tools],
    details: [...(own.details ?? []), ...details],
  };
}

/** Each cell, to be priced with the definitions that all of its tool's flags together bring. */
export function inOneConfiguration(cells: Cell[]): Cell[] {
  const flagsIn = ({ trial }: Cell): string => (trial.flags ?? []).join(' ');
  const setUps = new Map(
    [...byDriver(cells.filter(({ ranked }) => ranked))].map(([label, own]) => [
      label,
      new Map(own.map((cell) => [flagsIn(cell), cell.conversation.upfront])),
    ]),
  );
  const once = oncePerObject<Upfront>();
  const configured = (cell: Cell): Cell => {
    const { conversation, fluent } = cell;
    const others = [...(setUps.get(cell.driver.label) ?? [])].filter(([flags]) => flags !== flagsIn(cell));
    const upfront = others.reduce((own, [, other]) => once(own, other, () => joined(own, other)), conversation.upfront);
    if (upfront === conversation.upfront) return cell;
    return { ...cell, conversation: { ...conversation, upfront }, fluent: fluent && configured(fluent) };
  };
  return cells.map((cell) => (cell.ranked ? configured(cell) : cell));
}
