/** A trial's own folder, browser and processes. It isolates trials from each other; it is not a security boundary. */

import { spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type BrowserAccess, launchScript } from './browser-launch.js';
import { shippedPath } from './paths.js';
import { endMarkedProcesses, isAlive, MARK_VARIABLE, markedProcesses } from './processes.js';

/** Chromium crashes when its socket's path, which is under TMPDIR, grows too long. */
const LONGEST_TEMP_ROOT = 24;
/** All other variables are left out, because a tool's settings in the user's shell would change what is measured. */
const INHERITED = ['HOME', 'LOGNAME', 'PATH', 'SHELL', 'USER', 'LANG', 'LD_LIBRARY_PATH', 'NODE_EXTRA_CA_CERTS'];
/** Work that still waits this long after its processes have died will not start any more of them. */
const SETTLE_MS = 1500;

/** A shell outlives the harness. It keeps the last line, and starts the reaper only if a sandbox was still open. */
const WATCH_PIPE = 'while read -r line; do open=$line; done; [ "$open" = "{}" ] || exec "$0" "$1" "$open"';

const folderByMark: Record<string, string | undefined> = {};
let watcher: Socket | undefined;

function tellReaper(mark: string, folder: string | undefined): void {
  if (!watcher) {
    const args = ['-c', WATCH_PIPE, process.execPath, shippedPath('dist', 'system', 'reaper.js')];
    const options = { detached: true, env: { PATH: process.env.PATH }, cwd: '/' };
    const child = spawn('/bin/sh', args, { ...options, stdio: ['pipe', 'ignore', 'ignore'] });
    child.unref();
    watcher = (child.stdin as Socket).unref().on('error', () => {});
  }
  folderByMark[mark] = folder;
  watcher.write(`${JSON.stringify(folderByMark)}\n`);
}

export function sandboxParent(): string {
  const temp = realpathSync(tmpdir());
  return temp.length <= LONGEST_TEMP_ROOT ? temp : realpathSync('/tmp');
}

export class Sandbox {
  private readonly mark = randomBytes(12).toString('hex');
  private starting = 0;
  /** The variable that makes a process this sandbox's own, for one that keeps the user's environment. */
  readonly markVariable: Readonly<Record<string, string>> = { [MARK_VARIABLE]: this.mark };
  readonly root: string;
  /** The tool's working directory, where its outputs go. */
  readonly workDir: string;
  /** For the tool's settings and home. */
  readonly privateDir: string;
  /** A script that starts the browser with the same flags for every tool. */
  readonly browser: string;

  constructor(access?: BrowserAccess, prefix = 'tm') {
    // Digits only: a path that a tool echoes then costs the same tokens every time.
    this.root = join(sandboxParent(), `${prefix}-${randomInt(1e11, 1e12)}`);
    this.workDir = join(this.root, 'w');
    this.privateDir = join(this.root, 'p');
    this.browser = join(this.root, 'chrome');
    mkdirSync(this.root, { mode: 0o700 });
    tellReaper(this.mark, this.root);
    for (const dir of [this.workDir, this.privateDir, join(this.root, 't')]) mkdirSync(dir);
    if (access) writeFileSync(this.browser, launchScript(this.browser, access, this.mark), { mode: 0o755 });
  }

  /** The environment for a process that this sandbox is to own. */
  environment(own: Record<string, string>, kept = INHERITED): Record<string, string> {
    const inherited = kept.flatMap((name) => (process.env[name] ? [[name, process.env[name]] as const] : []));
    return { ...Object.fromEntries(inherited), TMPDIR: join(this.root, 't'), ...own, ...this.markVariable };
  }

  /** Runs work that starts processes. The work continues after a timeout, so `dispose` waits for it. */
  async start<T>(work: () => Promise<T>): Promise<T> {
    this.starting++;
    try {
      return await work();
    } finally {
      this.starting--;
    }
  }

  /** The browser that was started last, if it still runs. */
  browserPid(): number | undefined {
    const pid = existsSync(`${this.browser}.pid`) ? Number(readFileSync(`${this.browser}.pid`, 'utf8')) : 0;
    return pid > 0 && isAlive(pid) ? pid : undefined;
  }

  processes(): number[] {
    return markedProcesses(this.mark);
  }

  async endProcesses(): Promise<void> {
    // Our own browser has nothing to save and is slow to exit, so it is killed at once.
    await endMarkedProcesses(this.mark, existsSync(this.browser) ? 0 : undefined);
  }

  async dispose(): Promise<void> {
    const deadline = Date.now() + SETTLE_MS;
    while (this.starting > 0 && Date.now() < deadline) {
      await this.endProcesses();
      await sleep(20);
    }
    await this.endProcesses();
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
    tellReaper(this.mark, undefined);
  }
}
