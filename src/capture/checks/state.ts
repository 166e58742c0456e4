/** Whether a saved state really opens a page, away from the browser that saved it. */

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, isProgrammingError, messageOf, NotMeasuredError } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import { plainStep } from '../../spec/scenario/build.js';
import { stopIfAsked, within } from '../../system/signals.js';
import { takeSteps } from '../agents/scripted/agent.js';
import type { Site } from '../sites/server.js';
import type { TrialContext } from '../trial-context.js';

interface StateCheck {
  file: string;
  path: string;
  shows: string;
  site: Site;
  waitMs: number;
}

async function opensInPlaywright(
  { file, path, shows, site, waitMs }: StateCheck,
  context: TrialContext,
): Promise<void> {
  const { sandbox, timeoutMs, signal } = context;
  context.sessions[0]?.open(file);
  const { chromium } = await import('playwright');
  await stopIfAsked(signal);
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const options = {
    executablePath: sandbox.browser,
    env: sandbox.environment({ HOME: sandbox.privateDir }),
    timeout: timeoutMs,
  };
  // Playwright makes its profile under TMPDIR, where only the sandbox's own would be cleared after a kill.
  const browser = await chromium
    .launchPersistentContext(mkdtempSync(join(sandbox.root, 'check-')), {
      ...options,
      ...signals,
      headless: true,
      artifactsDir: join(sandbox.root, 't'),
    })
    .catch((error: unknown) => {
      throw new NotMeasuredError(`toolmeter's own browser did not start: ${excerpt(messageOf(error), 400)}`);
    });
  await browser.setStorageState(join(sandbox.workDir, file));
  const page = browser.pages()[0] ?? (await browser.newPage());
  await page.goto(new URL(path, site.base).href, { timeout: timeoutMs });
  try {
    await page.getByText(shows).filter({ visible: true }).first().waitFor({ timeout: waitMs });
  } catch {
    throw new Failure(
      `it led to ${new URL(page.url()).pathname}, which shows: ${excerpt(await page.innerText('body'), 160)}`,
    );
  }
}

async function opensInTheTool({ file, path, shows, site, waitMs }: StateCheck, context: TrialContext): Promise<void> {
  const place = 'in a fresh instance';
  const steps = [
    plainStep('loadState', { file }, place),
    plainStep('goto', { url: path }, place),
    plainStep('see', { text: shows }, place),
  ];
  const before = site.log?.length ?? 0;
  await takeSteps(steps, context, waitMs);
  const wanted = new URL(path, site.base).pathname;
  if (site.log && !site.log.slice(before).some(({ url }) => url.pathname === wanted))
    throw new Failure(`the server saw no request for ${path}.`);
}

export async function expectStateOpens(check: StateCheck, context: TrialContext): Promise<void> {
  const { sandbox, timeoutMs, signal } = context;
  // The tool is ended first, so that only the saved state can open the page.
  await context.disconnect();
  await sandbox.endProcesses();
  const opens = context.setup.driver.settings.state === 'own' ? opensInTheTool : opensInPlaywright;
  try {
    await within(3 * timeoutMs + check.waitMs, signal, () => sandbox.start(() => opens(check, context)));
  } catch (error) {
    if (isProgrammingError(error) || error instanceof NotMeasuredError) throw error;
    throw new Failure(
      `${check.file} does not open ${check.path} with ${JSON.stringify(check.shows)}: ${excerpt(messageOf(error), 400)}`,
    );
  }
}
