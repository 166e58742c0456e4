/** What a fluent agent does with the steps that are still to come on the same page. */
import { type Driver, variantsOf } from '../../../spec/driver/driver.js';
import type { Plan } from '../../../spec/driver/plan.js';
import type { Variant } from '../../../spec/driver/schema.js';
import type { Step } from '../../../spec/scenario/scenario.js';

/** No agent plans further than this. */
const MOST_AHEAD = 20;

/** The steps after this one whose needs a look can already meet: up to the first that changes the page. */
export function stepsAhead(steps: Step[], index: number): Step[] {
  const near = steps.slice(index, index + MOST_AHEAD);
  const last = near.findIndex(({ effect }) => effect === 'changes');
  const samePage = last < 0 ? near : near.slice(0, last + 1);
  // A text that is awaited after an edit is not there yet.
  const isEarly = (at: number): boolean => samePage.slice(0, at).every(({ effect }) => effect === 'none');
  return samePage.filter(({ verb }, at) => at > 0 && verb !== 'gone' && (verb !== 'see' || isEarly(at)));
}

/** The fields from this step on that the tool has one call for, and that call. A script is no such call. */
export function formAt(
  steps: Step[],
  index: number,
  { variants }: Plan,
  driver: Driver,
): { fields: Step[]; variant: Variant } | undefined {
  const variant = variantsOf(driver, 'batch').find(({ each, workaround, needs }) => each && !workaround && !needs);
  const fields: Step[] = [];
  for (const step of steps.slice(index, index + MOST_AHEAD)) {
    const isField = step.effect === 'edits' && variant?.each?.[step.verb] !== undefined;
    // A call that is chosen for certain values may do what the form's does not.
    if (!isField || variants[index + fields.length]?.when) break;
    fields.push(step);
  }
  return variant && fields.length > 1 ? { fields, variant } : undefined;
}

/** Whether a step selects an option after another `select` on the same page, as a town follows its country. */
export function followsChoice(steps: Step[], step: Step): boolean {
  const isChoice = ({ verb, custom }: Step): boolean => verb === 'select' && !custom;
  if (!isChoice(step)) return false;
  const earlier = steps.slice(0, Math.max(steps.indexOf(step), 0));
  return earlier.slice(earlier.findLastIndex(({ effect }) => effect === 'changes') + 1).some(isChoice);
}
