/** The time of one call to a tool that is already running. */
import { ForeseenError } from '../../../base/errors.js';
import type { Trial } from '../../../recording/format.js';
import type { Driver } from '../../../spec/driver/driver.js';
import { planCell, variantFor } from '../../../spec/driver/plan.js';
import type { CallTemplate } from '../../../spec/driver/schema.js';
import type { Scenario } from '../../../spec/scenario/scenario.js';
import { sampled } from '../../clock.js';
import type { Session } from '../../session.js';

function idleCallOf(driver: Driver, { site }: Scenario): CallTemplate | undefined {
  const snapshot = site && variantFor(driver, 'snapshot', {});
  return driver.settings.idle ?? (snapshot && !snapshot.calls && !snapshot.unsupported ? snapshot : undefined);
}

/** A tool's last task. If there is one that all the tools can do, it is the last of those, so that they meet the same page. */
export function lastTaskOf(driver: Driver, drivers: Driver[], scenarios: Scenario[]): Scenario | undefined {
  const canDo = (tool: Driver, scenario: Scenario): boolean => !('unsupported' in planCell(scenario, tool));
  const own = scenarios.filter((scenario) => idleCallOf(driver, scenario) && canDo(driver, scenario));
  const usual = own.filter(({ size, tags }) => size === undefined && !tags.includes('capability'));
  return usual.findLast((scenario) => drivers.every((tool) => canDo(tool, scenario))) ?? usual.at(-1) ?? own[0];
}

/** The calls are not recorded or charged. A tool that cannot make them has passed its task all the same. */
export async function warmTimes(session: Session, scenario: Scenario): Promise<Trial['warmMs']> {
  const call = idleCallOf(session.driver, scenario);
  try {
    return call && (await sampled(() => session.tryCall(call)));
  } catch (error) {
    session.options.signal.throwIfAborted();
    if (!(error instanceof ForeseenError)) throw error;
    const message = `The time of one call was not measured: ${error.message}`;
    if (session.driver.settings.idle) session.connection.notes.push({ code: 'idle-failed', message });
    return undefined;
  }
}
