/** What one trial has around it. It is made for the trial, and removed afterwards. */

import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../base/errors.js';
import type { Secrets } from '../base/secrets/secrets.js';
import type { Trial } from '../recording/format.js';
import type { Warning } from '../recording/warning.js';
import { CompiledDriver } from '../spec/driver/compile.js';
import { allVariants, type Driver } from '../spec/driver/driver.js';
import type { Values } from '../spec/driver/template.js';
import type { Scenario } from '../spec/scenario/scenario.js';
import { movedTo } from '../spec/scenario/state.js';
import type { Target } from '../spec/target.js';
import { BrowserWatch } from '../system/browser-watch.js';
import { VIEWPORT } from '../system/browser.js';
import { writing } from '../system/files.js';
import { copyWithoutLinks } from '../system/folders.js';
import { allowToRun, findProgram } from '../system/programs.js';
import { Sandbox } from '../system/sandbox.js';
import { freePort } from '../system/servers.js';
import { connect } from './connection/connect.js';
import { type ConnectOptions, DEFAULT_TIMEOUT_SECONDS } from './connection/connection.js';
import { behind } from './connection/prefix.js';
import type { PageWatch } from './page/watch.js';
import { Session } from './session.js';
import { hostsOf } from './sites/open.js';
import type { Site } from './sites/server.js';

export interface HostShell {
  host: string;
  variables: Record<string, string>;
}

export interface TrialSetup {
  driver: Driver;
  /** It supplies the inputs and the checks. A trial without one has neither. */
  scenario?: Scenario;
  site?: Site;
  /** The path of the browser's executable. */
  browser?: string;
  /** The limit on each call. It overrides the scenario's and the driver's. */
  timeoutSeconds?: number;
  /** The user's environment, for the scenario's own commands. */
  env?: NodeJS.ProcessEnv;
  /** With `env`, it lets a remote server use OAuth. */
  secrets?: Secrets;
  /** The host in whose shell a CLI runs. */
  shell?: HostShell;
  /** After the steps, a call that changes nothing is timed several times. */
  timesOneCall?: boolean;
  signal: AbortSignal;
}

export interface Agent {
  /** Uses the tool. It throws when the trial fails. */
  act(context: TrialContext): Promise<void>;
  /** The agent's own fields of the recorded trial. It is called even when `act` has thrown. */
  evidence?(trial: Trial, context: TrialContext): Partial<Trial>;
}

function place(dir: string, name: string): string {
  const path = join(dir, name);
  if (!path.startsWith(`${dir}/`)) throw new Failure(`the driver's file "${name}" is outside {{private}}.`);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

export class TrialContext implements ConnectOptions {
  readonly sandbox: Sandbox;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  readonly shellVariables: Record<string, string> | undefined;
  readonly user: ConnectOptions['user'];
  /** The first session is the one that is measured. */
  readonly sessions: Session[] = [];
  /** Every screenshot taken, in order, for the checks. */
  readonly screenshots: Buffer[] = [];
  readonly notes: Warning[] = [];
  /** It follows the browser of the tool that is measured. */
  watch: PageWatch | undefined;
  private port: number | undefined;

  constructor(readonly setup: TrialSetup) {
    const { scenario, driver, site, browser, timeoutSeconds } = setup;
    const hosts = site ? hostsOf(site, scenario?.site?.allow ?? []) : [];
    this.sandbox = writing(
      "the trial's temporary folder",
      () => new Sandbox(browser ? { executable: browser, hosts } : undefined),
    );
    this.timeoutMs =
      1000 * (timeoutSeconds ?? scenario?.timeoutSeconds ?? driver.settings.timeout ?? DEFAULT_TIMEOUT_SECONDS);
    this.signal = setup.signal;
    this.shellVariables = setup.shell?.variables;
    this.user = setup.secrets && { env: setup.env ?? {}, secrets: setup.secrets };
  }

  copyInputs(): void {
    const { workDir } = this.sandbox;
    const { fixtures, inputs = {} } = this.setup.scenario ?? {};
    if (fixtures) copyWithoutLinks(fixtures, workDir);
    for (const [name, from] of Object.entries(inputs)) copyFileSync(from, place(workDir, name));
  }

  /** Fills in the driver's templates. The first call also writes the driver's files. */
  async compile(flags: string[], values: Values = {}): Promise<CompiledDriver> {
    const isFirst = this.port === undefined;
    this.port ??= await freePort();
    return this.compiled(this.setup.driver, flags, values, isFirst);
  }

  private compiled(driver: Driver, flags: string[], values: Values, writesFiles: boolean): CompiledDriver {
    const { site } = this.setup;
    const { sandbox } = this;
    const needed = allVariants(driver.settings).flatMap(({ programs = [] }) => programs);
    const compiled = new CompiledDriver(driver, flags, {
      node: process.execPath,
      platform: `${process.platform}-${process.arch}`,
      package: driver.packageDir,
      browser: sandbox.browser,
      private: sandbox.privateDir,
      dir: sandbox.workDir,
      port: this.port,
      origin: site && new URL(site.base).origin,
      ...VIEWPORT,
      ...Object.fromEntries(needed.map((name) => [`programs.${name}`, findProgram(name, process.env)])),
      ...values,
    });
    if (writesFiles) this.writeFiles(compiled);
    return compiled;
  }

  /** Starts the tool. The session fails as soon as its browser dies. */
  async startTool(flags: string[], isWatched = true): Promise<Session> {
    const compiled = await this.compile(flags);
    const { site, scenario } = this.setup;
    if (isWatched && site && scenario && !this.watch) {
      const state = scenario.state && (site.log ? movedTo(scenario.state, site.base) : scenario.state);
      this.watch = new (await import('./page/watch.js')).PageWatch(this.sandbox, state);
    }
    return this.open(compiled, compiled.target, new BrowserWatch(this.sandbox));
  }

  async open(compiled: CompiledDriver, target: Target, watch?: BrowserWatch): Promise<Session> {
    const session = new Session(compiled, await this.reach(compiled.driver, target), this, watch);
    this.sessions.push(session);
    return session;
  }

  /** Only the session that is measured goes through a bridge or a prefix. The others are checks. */
  private async reach({ name, front }: Driver, target: Target): Promise<Session['connection']> {
    const connection = await connect(target, this);
    if (!front || this.sessions.length > 0) return connection;
    if ('bridge' in front) {
      const { bridged } = await import('./connection/bridge.js');
      return bridged(connection, name, (values) => this.compiled(front.bridge, [], values, true), this);
    }
    return target.transport === 'cli'
      ? { ...connection, rewrite: behind(front, target.alias?.name ?? '') }
      : connection;
  }

  async disconnect(): Promise<void> {
    this.watch?.close();
    await Promise.allSettled(this.sessions.map(({ connection }) => connection.close()));
  }

  private writeFiles(compiled: CompiledDriver): void {
    const { privateDir } = this.sandbox;
    const { files, links } = compiled.privateFiles();
    for (const [name, content] of Object.entries(files)) writeFileSync(place(privateDir, name), content);
    for (const [name, target] of Object.entries(links)) symlinkSync(target, place(privateDir, name));
    allowToRun(compiled.program[0] ?? '', compiled.driver.packageDir);
  }
}
