/** The harness under faults, with real processes. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { processesUnder } from '../../../scripts/perf/leftovers.js';
import { serve } from '../../../src/capture/sites/server.js';
import { shippedPath } from '../../../src/system/paths.js';
import { call, fakeDriver, html } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const BIN = shippedPath('dist/cli/bin.js');
/** In a mount namespace of its own, a command can have a read-only folder that nothing else sees, even as root. */
const PRIVATE_MOUNTS = ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...PRIVATE_MOUNTS, 'true']).status === 0;

/** Starts a bench whose second scenario hangs on a page that never loads, and resolves once it does. */
async function stuckBench(driver: string, scenarios = ['quick.yaml', 'stuck.yaml']) {
  const site = await serve(({ url }) =>
    url.pathname === '/never' ? new Promise(() => {}) : { body: html('<h1>Hi</h1>') },
  );
  const temp = mkdtempSync('/tmp/tf-');
  const visit = (...paths: string[]) => ({
    site: { url: site.base },
    timeout: 100,
    steps: paths.map((goto) => ({ goto })),
  });
  const folder = workspace({ 'quick.yaml': visit('/'), 'stuck.yaml': visit('/', '/never') });
  const argv = [BIN, 'bench', ...scenarios, '--driver', driver, '--rounds', '1', '--out', 'run'];
  const harness = spawn(process.execPath, argv, {
    cwd: folder.dir,
    env: { ...process.env, TMPDIR: temp },
    stdio: 'ignore',
  });
  const exited = once(harness, 'exit');
  onTestFinished(async () => {
    harness.kill();
    await site.stop();
    rmSync(temp, { recursive: true, force: true });
  });
  await expect.poll(() => site.log.some(({ url }) => url.pathname === '/never'), { timeout: 120_000 }).toBe(true);
  expect(processesUnder(temp).length).toBeGreaterThan(1);
  const results = () =>
    JSON.parse(folder.read('run/summary.json')).results.map(
      (each: { status: string; reason?: string }) => each.reason ?? each.status,
    );
  return { harness, exited, temp, folder, results };
}

describe.skipIf(!existsSync('/proc/self/cwd'))('a run that is cut off', () => {
  it.each([
    ['SIGINT', 'playwright-cli', 130],
    ['SIGTERM', 'playwright-mcp-http', 143],
  ] as const)(
    'by %s leaves nothing of %s, keeps the finished trials, and spares other processes',
    async (signal, driver, code) => {
      const { harness, exited, temp, folder, results } = await stuckBench(driver);
      const bystander = spawn('sleep', ['600'], { cwd: `${temp}/${readdirSync(temp)[0]}` });
      onTestFinished(() => void bystander.kill());
      harness.kill(signal);
      expect((await exited)[0]).toBe(code);
      expect([processesUnder(temp), readdirSync(temp)]).toEqual([[String(bystander.pid)], []]);
      expect(results()).toEqual(['passed']);
      expect(folder.read('run/report.md')).toContain('This report is partial.');
      expect((await folder.toolmeter(['gate', 'run', '--update'])).code).toBe(3);
    },
  );

  it('by SIGKILL is cleared up all the same, and its finished trials can be reported', async () => {
    const { harness, temp, folder, results } = await stuckBench('playwright-cli');
    harness.kill('SIGKILL');
    await expect.poll(() => [...processesUnder(temp), ...readdirSync(temp)], { timeout: 30_000 }).toEqual([]);
    expect((await folder.toolmeter(['report', 'run'])).stdout).toContain('This report is partial.');
    expect(results()).toEqual(['passed']);
  });

  it('by the death of its browser fails that cell with the cause, and goes on', async () => {
    const { exited, temp, results } = await stuckBench('playwright-mcp', ['stuck.yaml', 'quick.yaml']);
    process.kill(Number(readFileSync(`${temp}/${readdirSync(temp)[0]}/chrome.pid`, 'utf8')), 'SIGKILL');
    expect((await exited)[0]).toBe(1);
    expect(results()).toEqual([expect.stringContaining('browser died'), 'passed']);
    expect([processesUnder(temp), readdirSync(temp)]).toEqual([[], []]);
  });
});

it('fails a cell on an open dialog, or on a page that never loads, and goes on', async () => {
  const site = await serve(({ url }) =>
    url.pathname === '/never' ? new Promise(() => {}) : { body: html('<button onclick="confirm(1)">Go</button>') },
  );
  onTestFinished(() => site.stop());
  const folder = workspace({
    'a.yaml': { site: { url: site.base }, timeout: 3, steps: [{ goto: '/never' }] },
    'b.yaml': { site: { url: site.base }, steps: [{ goto: '/' }, { click: { role: 'button' } }, { goto: '/next' }] },
  });
  const { results } = await folder.bench(['a.yaml', 'b.yaml', '--driver', 'playwright-mcp']);
  expect(results.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('did not answer in 3 s'),
    expect.stringContaining('a dialog is open'),
  ]);
});

describe("the run's folder", () => {
  const files = { 's.yaml': { steps: [call('repeat', { value: 'word ', times: 4000 })] }, 'd.yaml': fakeDriver() };
  const ARGV = ['s.yaml', '--driver', 'd.yaml'];

  const full = (blocks: number) => ['sh', '-c', `ulimit -f ${blocks}; exec "$@"`];
  const READ_ONLY = 'mount --bind -o ro "$PWD" "$PWD" && cd "$PWD" && exec "$@"';
  const readOnly = () => ['unshare', ...PRIVATE_MOUNTS, 'sh', '-c', READ_ONLY];

  it.for([
    ['takes no more', full, /Cannot write .*EFBIG/],
    ['is read-only', readOnly, /Cannot write .*: the disk is read-only \(EROFS\)/],
  ] as const)(
    'keeps the earlier report, recording and baseline whole when the disk %s',
    async ([, wrapper, cause], { skip }) => {
      skip(wrapper === readOnly && !canMount, 'this system gives no mount namespace');
      const folder = workspace(files);
      await folder.bench(ARGV);
      await folder.toolmeter(['gate', 'run', '--update', '--baseline', 'base.json']);
      const state = () => ['run/report.md', 'run/summary.json', 'run/recording.jsonl', 'base.json'].map(folder.read);
      const before = state();
      const limited = (blocks: number, ...argv: string[]) =>
        execa('env', [...wrapper(blocks), 'sh', process.execPath, BIN, ...argv], { cwd: folder.dir, reject: false });
      for (const { exitCode, stderr } of [
        await limited(16, 'bench', ...ARGV, '--out', 'run'),
        await limited(16, 'report', 'run', '--host', 'api'),
        await limited(1, 'gate', 'run', '--update', '--baseline', 'base.json'),
      ]) {
        expect([exitCode, stderr]).toEqual([2, expect.stringMatching(cause)]);
      }
      expect(state()).toEqual(before);
      expect(readdirSync(folder.dir, { recursive: true }).join()).not.toMatch(/\.tmp|unfinished/);
    },
  );

  it('hears a signal that comes while the report is written, and then makes no baseline', async () => {
    const folder = workspace({
      ...files,
      'signal.cjs': `const fs = require('node:fs');
        const rename = fs.renameSync;
        fs.renameSync = (from, to) => {
          if (to.endsWith('report.md')) process.kill(process.pid, 'SIGTERM');
          rename(from, to);
        };`,
    });
    const stopped = async (...argv: string[]) =>
      (await execa(process.execPath, ['-r', './signal.cjs', BIN, ...argv], { cwd: folder.dir, reject: false }))
        .exitCode;
    expect(await stopped('bench', ...ARGV, '--out', 'run')).toBe(143);
    expect(JSON.parse(folder.read('run/summary.json'))).toMatchObject({ partial: false });
    expect(await stopped('gate', '--update', '--baseline', 'base.json', '--scenario', ...ARGV)).toBe(143);
    expect(existsSync(folder.path('base.json'))).toBe(false);
  });

  it('keeps its report after a run that was killed with nothing to show, which the gate does not pass', async () => {
    const folder = workspace(files);
    const { report } = await folder.bench(ARGV);
    await folder.toolmeter(['gate', 'run', '--update']);
    const killed = (id: string) => `run/recording.${spawnSync('true').pid}-${id}.unfinished.jsonl`;
    const [begun, claimed] = [killed('a'), killed('b')];
    folder.write(begun, `${folder.read('run/recording.jsonl').split('\n')[0]}\n`);
    folder.write(claimed, '');
    expect(await folder.toolmeter(['report', 'run'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(begun),
    });
    expect(folder.read('run/report.md')).toBe(report);
    const { code, stdout } = await folder.toolmeter(['gate', 'run']);
    expect([code, stdout]).toEqual([3, expect.not.stringContaining('--update')]);
    await folder.bench(ARGV);
    expect([begun, claimed].map((name) => existsSync(folder.path(name)))).toEqual([true, false]);
  });

  it("says when a report goes beside another run's recording", async () => {
    const folder = workspace(files);
    await folder.bench(ARGV, {}, 'a');
    await folder.bench(ARGV, {}, 'b');
    expect((await folder.toolmeter(['report', 'a'])).stderr).toBe('');
    expect((await folder.toolmeter(['report', 'a', '--out', 'b'])).stderr).toContain("another run's recording");
  });

  it('says so when it cannot be made', async () => {
    const { code, stderr } = await workspace(files).toolmeter(['bench', ...ARGV, '--out', 's.yaml/run']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('a file is where a folder should be')]);
  });

  it('loses nothing that toolmeter did not write', async () => {
    const folder = workspace({ ...files, 'run/notes.txt': 'mine', 'other/report.md': 'my report' });
    mkdirSync(folder.path('run/photos'));
    await folder.bench(ARGV);
    await folder.bench(ARGV);
    expect(readdirSync(folder.path('run'))).toEqual(expect.arrayContaining(['notes.txt', 'photos']));
    const { code, stderr } = await folder.toolmeter(['bench', ...ARGV, '--out', 'other']);
    expect([code, folder.read('other/report.md'), stderr]).toEqual([
      2,
      'my report',
      expect.stringContaining('not written by toolmeter'),
    ]);
  });

  it('is not shared by two runs at once', async () => {
    const folder = workspace({
      'd.yaml': { name: 'd', transport: 'cli', command: 'sh', verbs: { meet: { argv: ['-c', '{{script}}'] } } },
    });
    // Each run waits for the other, so they are sure to overlap.
    const meet = (own: string, other: string) => ({
      steps: [
        call('meet', {
          script: `touch "${folder.path(own)}"; until [ -e "${folder.path(other)}" ]; do sleep 0.1; done`,
        }),
      ],
    });
    folder.write('a.yaml', meet('a', 'b'));
    folder.write('b.yaml', meet('b', 'a'));
    await Promise.all(
      ['a.yaml', 'b.yaml'].map((name) =>
        execa(process.execPath, [BIN, 'bench', name, '--driver', 'd.yaml'], { cwd: folder.dir }),
      ),
    );
    const runs = readdirSync(folder.path('reports')).filter((name) =>
      existsSync(folder.path(`reports/${name}/summary.json`)),
    );
    const cells = runs.map((name) =>
      JSON.parse(folder.read(`reports/${name}/summary.json`))
        .results.map((each: { scenario: string }) => each.scenario)
        .join(),
    );
    expect(cells.sort((a, b) => a.localeCompare(b))).toEqual(['a', 'b']);
  });
});
