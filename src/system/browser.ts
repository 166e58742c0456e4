import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { UserError } from '../base/errors.js';
import { excerpt } from '../base/text.js';
import type { Context } from './context.js';
import { findProgram } from './programs.js';

export const VIEWPORT = { width: 1280, height: 720 };

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const PLACES = [
  '/opt/google/chrome/chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];
const INSTALL_TIMEOUT_MS = 600_000;

let hasSandbox: boolean | undefined;

/** Chromium's sandbox refuses root, and needs user namespaces, which Ubuntu 24.04 and most containers forbid. */
export function canHaveSandbox(uid: number | undefined, env: NodeJS.ProcessEnv): boolean {
  if (uid === 0) return false;
  // A system without unshare, such as macOS, gives no status.
  return !spawnSync('unshare', ['--user', '--map-root-user', 'true'], { env, stdio: 'ignore' }).status;
}

export function browserFlags(hosts: string[]): string[] {
  hasSandbox ??= canHaveSandbox(process.getuid?.(), process.env);
  return [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--no-first-run',
    '--no-proxy-server',
    '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    `--host-resolver-rules=${['MAP * ~NOTFOUND', ...hosts.map((host) => `EXCLUDE ${host}`)].join(', ')}`,
    ...(hasSandbox ? [] : ['--no-sandbox']),
  ];
}

/** The browser that is already on this machine, if any. */
export async function findBrowser(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (env.TOOLMETER_BROWSER) {
    const named = findProgram(env.TOOLMETER_BROWSER, env);
    if (named) return named;
    throw new UserError(
      `TOOLMETER_BROWSER is ${env.TOOLMETER_BROWSER}, which is not a program. Point it at Chrome or Chromium, or unset it.`,
    );
  }
  // A snap cannot read the trial's folder under /tmp.
  const installed = [...NAMES, ...PLACES]
    .map((name) => findProgram(name, env))
    .find(
      (path) =>
        path && !path.startsWith('/snap/') && !(path.endsWith('chromium-browser') && existsSync('/snap/bin/chromium')),
    );
  return installed ?? findProgram((await import('playwright')).chromium.executablePath(), env);
}

function installRoutes(env: NodeJS.ProcessEnv): { name: string; commands: string[][] }[] {
  const playwright = join(dirname(createRequire(import.meta.url).resolve('playwright/package.json')), 'cli.js');
  const debian = [
    ['apt-get', 'update', '-qq'],
    ['apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'],
  ];
  return [
    ...(process.getuid?.() === 0 && findProgram('apt-get', env)
      ? [{ name: "Debian's chromium package", commands: debian }]
      : []),
    { name: "Playwright's Chromium", commands: [[process.execPath, playwright, 'install', '--no-shell', 'chromium']] },
  ];
}

/** Finds a browser, or installs one and says so. */
export async function ensureBrowser({ env, say, signal }: Pick<Context, 'env' | 'say' | 'signal'>): Promise<string> {
  const present = await findBrowser(env);
  if (present) return present;
  const failures: string[] = [];
  for (const { name, commands } of installRoutes(env)) {
    say(`No browser found. Installing ${name}.`);
    let output = '';
    for (const [command = '', ...args] of commands) {
      const options = {
        env: { ...env, DEBIAN_FRONTEND: 'noninteractive' },
        timeout: INSTALL_TIMEOUT_MS,
        cancelSignal: signal,
      };
      const { execa } = await import('execa');
      const result = await execa(command, args, { ...options, reject: false, all: true, stdin: 'ignore' });
      signal.throwIfAborted();
      if (result.failed)
        output = result.all.split('\n').find((line) => /^E:|error/i.test(line)) ?? result.shortMessage ?? '';
    }
    const installed = await findBrowser(env);
    if (installed) return installed;
    failures.push(`${name}: ${excerpt(output, 160) || 'it left no browser'}`);
  }
  throw new UserError(
    `No browser could be found or installed (${failures.join('; ')}). ` +
      'Install Chrome or Chromium, or set TOOLMETER_BROWSER to its executable.',
  );
}

export async function browserVersion(executable: string): Promise<string> {
  const { execa } = await import('execa');
  const { stdout, stderr } = await execa(executable, ['--version'], {
    reject: false,
    timeout: 30_000,
    stdin: 'ignore',
  });
  const version = /^.*?\d+(\.\d+)+/m.exec(stdout)?.[0];
  if (version) return version;
  throw new UserError(
    `${executable} does not run as a browser${stderr && ` (${excerpt(stderr, 200)})`}. ` +
      'Install Chrome or Chromium with its libraries, or set TOOLMETER_BROWSER to one that works.',
  );
}
