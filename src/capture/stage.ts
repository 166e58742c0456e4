/** Everything that one trial needs around it, made afresh and removed afterwards. */

import { copyFileSync, cpSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Driver } from '../spec/driver/driver.js';
import type { Secrets } from '../spec/environment.js';
import type { Scenario } from '../spec/scenario/scenario.js';
import { writing } from '../system/files.js';
import { findProgram } from '../system/programs.js';
import { Sandbox } from '../system/sandbox.js';
import { freePort } from '../system/servers.js';
import { DEFAULT_TIMEOUT_SECONDS, prepareLaunch } from './connection/connection.js';
import { Session } from './session.js';
import { hostsOf } from './sites/open.js';
import type { Site } from './sites/server.js';

/** Shorter values are settings such as `en` or `true`, and masking them would riddle every page. */
const SHORTEST_SAVED_SECRET = 6;

const savedValues = z.array(z.object({ name: z.string(), value: z.string() })).catch([]);
const savedState = z.object({
  cookies: savedValues,
  origins: z.array(z.object({ localStorage: savedValues })).catch([]),
});

export interface Setting {
  scenario: Scenario;
  driver: Driver;
  site: Site | undefined;
  /** The browser's executable. */
  browser: string | undefined;
  /** Overrides the scenario's and the driver's. */
  timeoutSeconds?: number;
  signal: AbortSignal;
}

export class Stage {
  readonly sandbox: Sandbox;
  session: Session | undefined;

  constructor(private readonly setting: Setting) {
    const { scenario, site, browser } = setting;
    const hosts = scenario.site && site ? hostsOf(scenario.site, site) : [];
    this.sandbox = writing(
      "the trial's temporary folder",
      () => new Sandbox(browser ? { executable: browser, hosts } : undefined),
    );
  }

  /** Lays out the inputs and starts the tool. */
  async open(flags: string[]): Promise<Session> {
    const { scenario, driver, site, signal } = this.setting;
    const { sandbox } = this;
    if (scenario.fixtures) cpSync(scenario.fixtures, sandbox.workDir, { recursive: true, dereference: true });
    for (const [name, from] of Object.entries(scenario.inputs)) {
      mkdirSync(dirname(join(sandbox.workDir, name)), { recursive: true });
      copyFileSync(from, join(sandbox.workDir, name));
    }
    const seconds =
      this.setting.timeoutSeconds ?? scenario.timeoutSeconds ?? driver.settings.timeout ?? DEFAULT_TIMEOUT_SECONDS;
    const needed = Object.values(driver.settings.verbs ?? {})
      .flat()
      .flatMap(({ programs = [] }) => programs);
    const programs = Object.fromEntries(needed.map((name) => [`programs.${name}`, findProgram(name, process.env)]));
    const values = { ...programs, port: await freePort(), origin: site && new URL(site.base).origin };
    this.session = await Session.open(
      prepareLaunch({ driver, sandbox, flags, values, timeoutMs: seconds * 1000, signal }),
    );
    return this.session;
  }

  /** The values from the environment, and the cookies and storage in every state that was saved or loaded. */
  secrets(): Secrets {
    const { scenario, driver } = this.setting;
    const files = scenario.steps
      .filter(({ verb }) => verb === 'saveState' || verb === 'loadState')
      .map(({ args }) => String(args.file));
    const saved = files.flatMap((file) => {
      try {
        const { cookies, origins } = savedState.parse(
          JSON.parse(readFileSync(join(this.sandbox.workDir, file), 'utf8')),
        );
        return [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)];
      } catch {
        // Not saved after all, or in a format of the tool's own.
        return [];
      }
    });
    const values = [...new Set(saved.map(({ value }) => value))].filter(
      (value) => value.length >= SHORTEST_SAVED_SECRET,
    );
    return {
      ...Object.fromEntries(values.map((value, index) => [`SAVED_${index + 1}`, value])),
      ...driver.secrets,
      ...scenario.secrets,
    };
  }

  async close(): Promise<void> {
    await this.session?.connection.close();
    await this.sandbox.dispose();
  }
}
