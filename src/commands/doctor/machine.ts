/** Checks on what every run needs of the machine. */

import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import satisfies from 'semver/functions/satisfies.js';
import { messageOf } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import { browserVersion, findBrowser } from '../../system/browser.js';
import type { Context } from '../../system/context.js';
import { cachePath, MANIFEST } from '../../system/paths.js';
import { findProgram } from '../../system/programs.js';
import { Sandbox } from '../../system/sandbox.js';

export interface Diagnosis {
  subject: string;
  /** A `note` stops no run: the thing is installed on first use, or is not one that the project uses. */
  state: 'ok' | 'note' | 'broken';
  detail: string;
  remedy?: string;
}

const START_LIMIT_MS = 60_000;

export function checkNode(version: string): Diagnosis {
  const subject = 'Node';
  const range = MANIFEST.engines.node;
  if (satisfies(version, range, { includePrerelease: true })) return { subject, state: 'ok', detail: version };
  return { subject, state: 'broken', detail: `${version} is too old.`, remedy: `Install Node ${range}.` };
}

export function checkNpm(env: NodeJS.ProcessEnv): Diagnosis {
  const npm = findProgram('npm', env);
  if (npm) return { subject: 'npm', state: 'ok', detail: npm };
  const remedy = 'Put npm on the PATH to measure a tool that is not installed yet.';
  return { subject: 'npm', state: 'note', detail: 'It is not on the PATH.', remedy };
}

/** The folder is made on first use, so the nearest one that exists must take a write. */
export function checkCache(): Diagnosis {
  let dir = cachePath();
  while (!existsSync(dir)) dir = dirname(dir);
  try {
    if (!statSync(dir).isDirectory()) throw new Error(`${dir} is a file.`);
    accessSync(dir, constants.W_OK);
    return { subject: 'Cache', state: 'ok', detail: cachePath() };
  } catch (error) {
    const remedy = 'Set TOOLMETER_CACHE to a folder that you can write to.';
    return { subject: 'Cache', state: 'broken', detail: `It cannot be written: ${messageOf(error)}`, remedy };
  }
}

/** Opens a blank page, since a browser with a library missing may still print its version. */
async function startBrowser(executable: string, signal: AbortSignal): Promise<void> {
  const sandbox = new Sandbox({ executable, hosts: [] });
  try {
    // Some systems forbid Chromium's own sandbox, and a blank page needs none. Each driver is tried with its own flags.
    const flags = ['--headless', '--no-sandbox', `--user-data-dir=${join(sandbox.privateDir, 'profile')}`];
    const { stdout, stderr, shortMessage } = await execa(sandbox.browser, [...flags, '--dump-dom', 'about:blank'], {
      cwd: sandbox.workDir,
      env: sandbox.environment({ HOME: sandbox.privateDir }),
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
      timeout: START_LIMIT_MS,
      cancelSignal: signal,
    });
    if (stdout.includes('<html')) return;
    throw new Error(`${executable} did not open a page. ${excerpt(stderr || (shortMessage ?? ''), 300)}`);
  } finally {
    await sandbox.dispose();
  }
}

/** `executable` is there when the browser works. */
export async function checkBrowser({ env, signal }: Context): Promise<Diagnosis & { executable?: string }> {
  const subject = 'Browser';
  const remedy = 'Install Chrome or Chromium with its libraries, or set TOOLMETER_BROWSER to one that works.';
  try {
    const executable = await findBrowser(env);
    if (!executable) {
      return { subject, state: 'note', detail: 'None was found. The first run that needs one installs it.', remedy };
    }
    await startBrowser(executable, signal);
    return { subject, state: 'ok', detail: `${await browserVersion(executable)}, at ${executable}`, executable };
  } catch (error) {
    signal.throwIfAborted();
    return { subject, state: 'broken', detail: messageOf(error), remedy };
  }
}
