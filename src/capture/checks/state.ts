/** Whether a saved state really opens a page, away from the browser that saved it. */

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import { planCell } from '../../spec/driver/plan.js';
import type { Step } from '../../spec/scenario/scenario.js';
import { effectOf } from '../../spec/scenario/steps.js';
import { stopIfAsked, within } from '../../system/signals.js';
import { Agent } from '../agents/scripted/agent.js';
import { Observer } from '../agents/scripted/observer.js';
import { Session } from '../session.js';
import type { Site } from '../sites/server.js';

interface StateCheck {
  file: string;
  path: string;
  shows: string;
}

async function opensInPlaywright(
  { file, path, shows }: StateCheck,
  session: Session,
  site: Site,
  waitMs: number,
): Promise<void> {
  const { sandbox, timeoutMs, signal } = session.launch;
  session.open(file);
  const { chromium } = await import('playwright');
  await stopIfAsked(signal);
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const options = {
    executablePath: sandbox.browser,
    env: sandbox.environment({ HOME: sandbox.privateDir }),
    timeout: timeoutMs,
  };
  // Playwright makes its profile under TMPDIR, where only the sandbox's own would be cleared after a kill.
  const context = await chromium.launchPersistentContext(mkdtempSync(join(sandbox.root, 'check-')), {
    ...options,
    ...signals,
    headless: true,
    artifactsDir: join(sandbox.root, 't'),
  });
  await context.setStorageState(join(sandbox.workDir, file));
  const page = context.pages()[0] ?? (await context.newPage());
  await page.goto(new URL(path, site.base).href, { timeout: timeoutMs });
  try {
    await page.getByText(shows).filter({ visible: true }).first().waitFor({ timeout: waitMs });
  } catch {
    throw new Error(
      `it led to ${new URL(page.url()).pathname}, which shows: ${excerpt(await page.innerText('body'), 160)}`,
    );
  }
}

async function opensInTheTool(
  { file, path, shows }: StateCheck,
  used: Session,
  site: Site,
  waitMs: number,
): Promise<void> {
  const step = (verb: 'loadState' | 'goto' | 'see', args: Step['args']): Step => ({
    verb,
    args,
    custom: false,
    targets: {},
    effect: effectOf(verb),
    place: 'in a fresh instance',
  });
  const steps = [step('loadState', { file }), step('goto', { url: path }), step('see', { text: shows })];
  const plan = planCell({ steps, site: { kind: 'shop', allow: [] } }, used.driver);
  if ('unsupported' in plan) throw new Error(plan.unsupported);
  const before = site.log?.length ?? 0;
  const session = await Session.open({ ...used.launch, flags: plan.flags });
  try {
    await new Agent(session, new Observer(session, 'needed', new Map(), waitMs), site).follow(steps, plan);
  } finally {
    await session.connection.close();
  }
  const wanted = new URL(path, site.base).pathname;
  if (site.log && !site.log.slice(before).some(({ url }) => url.pathname === wanted))
    throw new Error(`the server saw no request for ${path}.`);
}

export async function expectStateOpens(check: StateCheck, session: Session, site: Site, waitMs: number): Promise<void> {
  const { sandbox, timeoutMs, signal } = session.launch;
  // The tool goes first, so that only the saved state can open the page.
  await session.connection.close();
  await sandbox.endProcesses();
  const opens = session.driver.settings.state === 'own' ? opensInTheTool : opensInPlaywright;
  try {
    await within(3 * timeoutMs + waitMs, signal, () => sandbox.start(() => opens(check, session, site, waitMs)));
  } catch (error) {
    throw new Error(
      `${check.file} does not open ${check.path} with ${JSON.stringify(check.shows)}: ${excerpt(messageOf(error), 400)}`,
    );
  }
}
