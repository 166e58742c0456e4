/** The releases that the claims are about, and the runs that measure them. Claims share runs. */

import { Secrets } from '../../src/base/secrets/secrets.js';
import type { BenchOptions } from '../../src/commands/run/options.js';
import { readDriver } from '../../src/spec/driver/load.js';
import type { Specifier } from '../../src/spec/specifier.js';
import { shippedPath } from '../../src/system/paths.js';
import { GIT_DRIVERS, GIT_SCENARIOS } from './git/tasks.js';

/** What the paths of scenarios and drivers below are relative to. */
export const CLAIMS_DIR = shippedPath('scripts', 'claims');

export interface Release {
  /** A shipped driver's name, or a file named after its driver. */
  driver: string;
  /** Absent for a tool that may come from a checkout. */
  version?: string;
}

function today(driver: string): Release {
  return { driver, version: readDriver(driver, CLAIMS_DIR, { env: process.env, secrets: new Secrets() }).version };
}

const mcp = (version: string): Release => ({ driver: 'playwright-mcp', version });

export const MCP = { past: mcp('0.0.68'), now: today('playwright-mcp') };
export const CLI = { past: { driver: 'playwright-cli', version: '0.1.1' }, now: today('playwright-cli') };
export const MCP_OF_NOVEMBER = mcp('0.0.41');
export const MCP_BEFORE_RISE = mcp('0.0.30');
export const MCP_AFTER_RISE = mcp('0.0.32');
export const MCP_OF_AUGUST = { past: MCP_AFTER_RISE, now: MCP.now };
export const BROWSER_CLI: Release = { driver: 'browser-cli' };

const through =
  (file: string) =>
  ({ version }: Release): Release => ({ driver: `drivers/${file}.yaml`, version });
export const withEveryOption = through('every-option');
export const mcpHelp = through('mcp-help');
export const cliHelp = through('cli-help');

export interface Run extends Pick<BenchOptions, 'observe' | 'rounds' | 'jobs'> {
  scenarios: Specifier[];
  releases: Release[];
  /** Those that are no release of a shipped driver. */
  drivers?: Specifier[];
}

/** Tokens are exact, so one round gives them, and cells may run side by side. */
function counting(scenarios: string[], releases: Release[], observe?: Run['observe']): Run {
  return { scenarios, releases, observe, rounds: 1, jobs: 2 };
}

const MCPS = Object.values(MCP);
const CLIS = Object.values(CLI);
const ABILITIES = ['route', 'login', 'cookies', 'local-storage', 'reload', 'forward', 'check', 'trace', 'video'];

export const RUNS = {
  tasks: counting(['checkout', 'login', 'screenshot', 'scenarios/tour.yaml', 'canvas-chart'], [...CLIS, ...MCPS]),
  always: counting(['checkout'], MCPS, 'always'),
  lean: counting(['checkout'], [...CLIS, BROWSER_CLI], 'lean'),
  abilities: counting([...ABILITIES, 'scenarios/full-page.yaml'], MCPS),
  'tool-lists': counting(
    ['scenarios/connect.yaml'],
    [MCP_OF_NOVEMBER, ...MCPS].flatMap((release) => [release, withEveryOption(release)]),
  ),
  help: counting(['scenarios/help.yaml'], [...MCPS.map(mcpHelp), ...CLIS.map(cliHelp)]),
  upgrade: counting(['checkout', 'console-flood'], [MCP_BEFORE_RISE, MCP_AFTER_RISE, MCP.now]),
  'browser-cli': counting(['checkout', 'scenarios/tour.yaml'], [BROWSER_CLI]),
  timed: { scenarios: ['checkout'], releases: [BROWSER_CLI], rounds: 3, jobs: 1 },
  git: { scenarios: GIT_SCENARIOS, releases: [], drivers: GIT_DRIVERS, rounds: 1, jobs: 1 },
} satisfies Record<string, Run>;
export type RunName = keyof typeof RUNS;

/** The one run with several agents, which `contend` makes. */
export const CROWD = {
  name: 'contention',
  agents: 4,
  rounds: 1,
  setups: ['shared-connection', 'shared-connection-lock', 'server-each', 'server-each-default-profile'],
  releases: Object.values(MCP_OF_AUGUST),
};

export function referenceTo({ driver, version }: Release): string {
  return version ? `${driver}@${version}` : driver;
}
