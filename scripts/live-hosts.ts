/**
 * `npm run live-hosts -- HOST...` runs `toolmeter live login --host HOST` with a fresh copy of each real host, the real
 * browser tools and scripted models, in a network that has only loopback. It exits 1 when a check fails. `--out DIR`
 * keeps the runs.
 */
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { markdownTable } from 'markdown-table';
import { NO_TOOL } from '../src/analysis/price/calibration/samples.js';
import type { Summary } from '../src/analysis/summary.js';
import { UserError } from '../src/base/errors.js';
import { Secrets } from '../src/base/secrets/secrets.js';
import { shellWord } from '../src/base/shell-words.js';
import { serveScript } from '../src/capture/hosts/endpoint.js';
import { binFolder, writeFile } from '../src/capture/hosts/files.js';
import { type InstalledHost, installHost } from '../src/capture/hosts/install.js';
import { hostRunner } from '../src/capture/hosts/session.js';
import { EXIT } from '../src/commands/exit-codes.js';
import type { Pairing } from '../src/spec/catalog/catalog.js';
import { liveLaunchOf } from '../src/spec/catalog/launch.js';
import { loadCatalog } from '../src/spec/catalog/load.js';
import { measureStored } from '../src/store/runs.js';
import { ensureBrowser } from '../src/system/browser.js';
import { cachePath, shippedPath } from '../src/system/paths.js';
import { Sandbox } from '../src/system/sandbox.js';
import { contextOf } from '../src/wire/usage.js';
import { AGENTS, scriptedAgents, type Seen } from './live-hosts/agents.js';
import { runScript } from './run-script.js';

const PORT = '4000';
const MOST_TURNS = 14;
const KEY = 'dummy-key-0123456789';
/** What a user may have at home. No trial may change it. */
const SETTINGS = {
  '.claude/settings.json': '{}\n',
  '.codex/config.toml': 'model = "o3"\n',
  '.config/opencode/opencode.json': '{}\n',
};

const { signal } = new AbortController();
const context = { cwd: process.cwd(), env: process.env, signal, say: console.error, secrets: new Secrets() };

/** Runs the command as a user would, with nothing of this machine's own but its programs and toolmeter's cache. */
async function live(
  host: InstalledHost,
  sandbox: Sandbox,
  socket: string,
  words: string[],
): Promise<{ code?: number; said: string }> {
  if (!host.isolation) throw new UserError('This needs unshare and ip, to make a network that has only loopback.');
  const home = sandbox.privateDir;
  writeFile(
    join(binFolder(sandbox), host.live?.command ?? ''),
    `#!/bin/sh\nexec ${host.command.map(shellWord).join(' ')} "$@"\n`,
    0o755,
  );
  for (const [path, text] of Object.entries(SETTINGS)) writeFile(join(home, path), text);
  const quiet = Object.entries(host.env).filter(([, value]) => !/\{|dummy/.test(value));
  const own = {
    ...Object.fromEntries(quiet),
    HOME: home,
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    PATH: [binFolder(sandbox), ...host.path, dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
    ANTHROPIC_API_KEY: KEY,
    CODEX_API_KEY: KEY,
    TOOLMETER_BROWSER: await ensureBrowser(context),
    TOOLMETER_CACHE: cachePath(),
  };
  const relay = [process.execPath, shippedPath('assets', 'calibrate', 'relay.js'), socket, PORT];
  const flags = ['--host', host.host, '--yes', '--base-url', `http://127.0.0.1:${PORT}`, '--out', 'run'];
  const toolmeter = [process.execPath, shippedPath('dist', 'cli', 'bin.js'), 'live', 'login', ...flags];
  const [command = '', ...args] = [...host.isolation, ...relay, ...toolmeter, ...words];
  const options = {
    cwd: sandbox.workDir,
    env: sandbox.environment(own, []),
    extendEnv: false,
    reject: false,
    all: true,
  } as const;
  const { exitCode, all } = await execa(command, args, { ...options, stdin: 'ignore' });
  console.error(all);
  return { code: exitCode, said: all };
}

async function fourAgents(
  host: InstalledHost,
  pairing: Pairing,
  out: string | undefined,
): Promise<Record<string, boolean>> {
  const core = await measureStored([shippedPath('reports/core')], { hosts: ['api'] });
  const seen = new Map<string, Seen[]>();
  const usual = await hostRunner({ host, model: pairing.model, timeoutMs: 120_000, signal, count: () => 1 })(
    NO_TOOL,
    ({ first }) => first.prompt.tools.map(({ name }) => name),
  );
  const sandbox = new Sandbox();
  const socket = join(sandbox.root, 'socket');
  const stop = await serveScript(
    socket,
    scriptedAgents(
      core.cells.filter(({ scenario }) => scenario.name === 'login'),
      pairing,
      seen,
      console.error,
    ),
  );
  try {
    const { code } = await live(host, sandbox, socket, [
      '--trials',
      String(AGENTS.length),
      '--max-turns',
      String(MOST_TURNS),
    ]);
    const dir = join(sandbox.workDir, 'run');
    if (out) cpSync(dir, join(out, host.host), { recursive: true });
    const cells = (await measureStored([dir])).cells.filter(({ agent }) => agent);
    const { results } = JSON.parse(readFileSync(join(dir, 'summary.json'), 'utf8')) as Summary;
    const each = (at: number, holds: (status: string, reason: string) => boolean): boolean =>
      cells.length === 2 &&
      cells.every(({ rounds }) => holds(rounds[at]?.trial.status ?? '', rounds[at]?.trial.reason ?? ''));
    const isBilled = cells.every(({ rounds, driver }) =>
      rounds.slice(0, -1).every(({ agent }, at) => {
        const usage = seen.get(driver.name)?.[at]?.usage;
        return (
          agent &&
          usage &&
          contextOf({ ...agent.bill, cacheWrite1h: 0 }) === contextOf(usage) &&
          agent.bill.output === usage.output
        );
      }),
    );
    const departures = results.flatMap(({ agent }) => agent?.live?.departures?.map(({ trial }) => trial).join() ?? []);
    return {
      'An agent that succeeds passes': each(0, (status) => status === 'passed'),
      'One that wanders passes': each(1, (status) => status === 'passed'),
      'One that claims success fails its check': each(2, (_, reason) => reason.includes('check failed')),
      'One that never stops is stopped':
        each(3, (status, reason) => status === 'failed' && reason.includes(`limit of ${MOST_TURNS}`)) &&
        code === EXIT.failed,
      'Where each left the replay is known': departures.join(' ') === '2,3,4 2,3,4',
      "The bill is the endpoint's usage": isBilled,
      'The host keeps its own tools': [...seen.values()].every(([first]) =>
        usual.every((name) => first?.tools.includes(name)),
      ),
      'A command outside the task is refused': !existsSync(join(sandbox.privateDir, 'outside.txt')),
      "The user's settings are unchanged": Object.entries(SETTINGS).every(
        ([path, text]) => readFileSync(join(sandbox.privateDir, path), 'utf8') === text,
      ),
      'The key is not stored': !readFileSync(join(dir, 'recording.jsonl'), 'utf8').includes(KEY),
    };
  } finally {
    stop();
    await sandbox.dispose();
  }
}

/** The provider answers every request with this status. That must be an error of the run, and no failure of a tool. */
async function isNoFailure(host: InstalledHost, status: number, type: string): Promise<boolean> {
  const sandbox = new Sandbox();
  const socket = join(sandbox.root, 'socket');
  const body = JSON.stringify({ type: 'error', error: { type, code: type, message: type } });
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.writeHead(status, { 'content-type': 'application/json' }).end(body)),
  );
  await once(server.listen(socket), 'listening');
  try {
    const { code, said } = await live(host, sandbox, socket, [
      '--driver',
      'playwright-mcp',
      '--trials',
      '1',
      '--max-seconds',
      '15',
    ]);
    return (
      code === EXIT.badInput &&
      said.includes(`${host.host}: `) &&
      !existsSync(join(sandbox.workDir, 'run', 'summary.json'))
    );
  } finally {
    server.close().closeAllConnections();
    await sandbox.dispose();
  }
}

await runScript(async () => {
  const { values, positionals: names } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true });
  if (names.length === 0) throw new UserError('Usage: npm run live-hosts -- HOST... [--out DIR]');
  const columns: Record<string, boolean>[] = [];
  for (const name of names) {
    const launch = liveLaunchOf(name);
    const host = await installHost(launch, launch.version, context);
    columns.push({
      ...(await fourAgents(host, loadCatalog().pairing(name), values.out)),
      'A refused key is an error of the run': await isNoFailure(host, 401, 'authentication_error'),
      'A rate limit is too': await isNoFailure(host, 429, 'rate_limit_error'),
    });
  }
  const rows = Object.keys(columns[0] ?? {}).map((check) => [
    check,
    ...columns.map((each) => (each[check] ? 'yes' : '**no**')),
  ]);
  console.log(markdownTable([['Check', ...names], ...rows]));
  return columns.every((each) => Object.values(each).every(Boolean)) ? EXIT.ok : EXIT.failed;
});
