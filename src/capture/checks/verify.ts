/** Success is decided here, outside the tool: tools do report success when they have failed. */

import { messageOf } from '../../base/errors.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import type { TrialContext } from '../trial-context.js';
import { expectFile, expectScreenshot, expectWidths } from './files.js';
import { expectNoRequest, expectRequest } from './requests.js';
import { expectStateOpens } from './state.js';

/** Throws at the first check that fails, naming its place. */
export async function verify({ checks, waitSeconds }: Scenario, context: TrialContext): Promise<void> {
  const { sandbox, screenshots, signal } = context;
  const [{ site }, waitMs] = [context.setup, waitSeconds * 1000];
  const log = site?.log ?? [];
  // Opening a state makes requests of its own, which must not count as the tool's.
  const ordered = [...checks.filter((check) => !check.stateOpens), ...checks.filter((check) => check.stateOpens)];
  for (const check of ordered) {
    try {
      if (check.requested) await expectRequest(check.requested, log, signal);
      if (check.notRequested) expectNoRequest(check.notRequested, log);
      if (check.screenshot) await expectScreenshot(check.screenshot, screenshots);
      if (check.screenshotWidths) await expectWidths(check.screenshotWidths, screenshots);
      if (check.file) expectFile(check.file, sandbox.workDir);
      if (check.stateOpens && site) await expectStateOpens({ ...check.stateOpens, site, waitMs }, context);
    } catch (error) {
      throw new Error(`${check.place}: check failed: ${messageOf(error)}`, { cause: error });
    }
  }
}
