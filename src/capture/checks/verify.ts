/** Success is decided here, outside the tool: tools do report success when they have failed. */

import { withPlace } from '../../base/errors.js';
import type { Check, Scenario } from '../../spec/scenario/scenario.js';
import { runCommand, sendRequest } from '../outside.js';
import type { TrialContext } from '../trial-context.js';
import { expectFile, expectScreenshot, expectWidths } from './files.js';
import { expectNoRequest, expectRequest } from './requests.js';
import { expectStateOpens } from './state.js';

/** Throws at the first check that fails, naming its place. */
export async function verify(scenario: Scenario, context: TrialContext): Promise<void> {
  const { checks, waitSeconds } = scenario;
  const { sandbox, screenshots, signal, watch } = context;
  const { site } = context.setup;
  const waitMs = waitSeconds * 1000;
  const log = site?.log ?? [];
  // The last step's request or download may still be on its way.
  if (watch?.canRead && checks.some(({ http, command, file }) => http ?? command ?? file)) {
    await watch.settler.settle(waitMs, signal);
    await watch.downloads.collect(sandbox, waitMs, signal);
  }
  // Some checks make requests of their own, which must not count as the tool's. Opening a state also ends the tool.
  const turn = ({ stateOpens, http, command }: Check): number => (stateOpens ? 2 : (http ?? command) ? 1 : 0);
  const ordered = checks.toSorted((a, b) => turn(a) - turn(b));
  for (const check of ordered) {
    try {
      if (check.requested) await expectRequest(check.requested, log, signal);
      if (check.notRequested) expectNoRequest(check.notRequested, log);
      if (check.screenshot) await expectScreenshot(check.screenshot, screenshots);
      if (check.screenshotWidths) await expectWidths(check.screenshotWidths, screenshots);
      if (check.file) await expectFile(check.file, sandbox.workDir, signal);
      if (check.http) await sendRequest(check.http, scenario, context);
      if (check.command) await runCommand(check.command, scenario, context);
      if (check.stateOpens && site) await expectStateOpens({ ...check.stateOpens, site, waitMs }, context);
    } catch (error) {
      throw withPlace(`${check.place}: check failed`, error);
    }
  }
}
