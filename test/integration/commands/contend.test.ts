import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isSafe } from '../../../src/analysis/choose/crowd.js';
import type { Contention } from '../../../src/analysis/count/contention.js';
import { isMeasured } from '../../../src/recording/crowd.js';
import { shippedPath } from '../../../src/system/paths.js';
import { isAlive } from '../../../src/system/processes.js';
import { workspace } from '../../support/workspace.js';

/** A tool with no browser, for the harness's own behaviour. With "hang", it writes its pid and never answers. */
const FAKE_TOOL = `
import { readFileSync, writeFileSync } from 'node:fs';
const [word, url] = process.argv.slice(2);
if (word === 'hang') { writeFileSync(new URL('hung.pid', import.meta.url), String(process.pid)); setTimeout(() => {}, 120_000); }
else if (word === 'goto') writeFileSync('page', /<p>(.*?)</.exec(await (await fetch(url)).text())[1]);
else if (word === 'look') console.log('- ' + readFileSync('page'));
else { console.log('no access with ' + process.env.TOKEN); process.exit(1); }`;

function withFake(contend: object[], more = {}) {
  return workspace({
    'tool.mjs': FAKE_TOOL,
    'fake.yaml': {
      name: 'fake',
      transport: 'cli',
      command: '{{node}}',
      args: ['{{driverDir}}/tool.mjs'],
      parts: [{ part: 'snapshot' }],
      page: { node: ['^- (?<text>.*)'] },
      verbs: { goto: { argv: ['goto', '{{url}}'] }, snapshot: { argv: ['look'] } },
      contend,
      ...more,
    },
  });
}

test('with the real tools, sharing mixes up pages, the lock cures that alone, and isolation cures cookies too', {
  tags: ['tools'],
  timeout: 400_000,
}, async () => {
  const { toolmeter, read, path } = workspace();
  const names = ['shared-connection', 'shared-connection-lock', 'http-isolated', 'named-sessions'];
  const chosen = names.flatMap((name) => ['--setup', name]);
  const { code, stdout } = await toolmeter(['contend', '--agents', '2', '--rounds', '1', '--timeout', '60', ...chosen]);
  const run = JSON.parse(read('reports/contention-latest/contention.json')) as Contention;
  const measured = run.results.filter(isMeasured);
  const [shared, locked, ...apart] = names.map((name) => measured.find(({ setup }) => setup === name)!);

  expect([code, measured.length]).toEqual([0, names.length]);
  expect(shared?.staggered).toMatchObject({ rightPages: 1, silentWrongPages: 1, errors: 0, leakedCookies: 1 });
  expect(shared?.tokens.wasted).toBeGreaterThan(0);
  expect(locked).toMatchObject({ rightPages: 2, wrongPages: 0, errors: 0, leakedCookies: 1, tokens: { wasted: 0 } });
  expect(locked?.waitingMs.lock).toBeGreaterThan(0);
  expect(apart.map(isSafe)).toEqual([true, true]);
  expect(measured.every(({ memoryMiB = 0 }) => memoryMiB > 50)).toBe(existsSync('/proc/self/smaps_rollup'));
  expect(stdout).toMatch(/cheapest safe set-up, by \w+, is (http-isolated|named-sessions)/);
  expect(readdirSync(path('reports/contention-latest')).sort()).toEqual([
    'contention.json',
    'recording.jsonl',
    'report.md',
  ]);

  const sample = JSON.parse(readFileSync(shippedPath('test/samples/contention-1.json'), 'utf8')) as Contention;
  const stored = sample.results.find(({ setup }) => setup === 'named-sessions')!;
  expect(Object.keys(run)).toEqual(Object.keys(sample));
  expect(Object.keys({ ...apart[1], memoryMiB: 0 })).toEqual(Object.keys(stored));
});

test('Ctrl-C keeps the finished set-ups, marks the report partial, and leaves nothing running', async () => {
  const { dir, read } = withFake([
    { name: 'works', shares: 'folder' },
    { name: 'hangs', shares: 'folder', set: { extraArgs: ['hang'] } },
  ]);
  const line = 'contend --driver fake.yaml --agents 2 --rounds 1 --out run'.split(' ');
  const running = execa(process.execPath, [shippedPath('dist/cli/bin.js'), ...line], { cwd: dir, reject: false });
  await vi.waitFor(() => expect(Number(read('hung.pid'))).toBeGreaterThan(0), { timeout: 120_000 });
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  expect(isAlive(Number(read('hung.pid')))).toBe(false);
  expect(JSON.parse(read('run/contention.json'))).toMatchObject({
    partial: true,
    results: [{ setup: 'works', wrongPages: 1 }],
  });
  expect(read('run/report.md')).toContain('Partial');
});

test('a browser that is killed fails its set-up, and is not taken for contention', { tags: ['tools'] }, async () => {
  const { dir, read } = workspace();
  const temp = mkdtempSync('/tmp/tc-');
  onTestFinished(() => rmSync(temp, { recursive: true, force: true }));
  const line = 'contend --setup server-each --agents 2 --rounds 200 --out run'.split(' ');
  const options = { cwd: dir, env: { TMPDIR: temp }, reject: false };
  const running = execa(process.execPath, [shippedPath('dist/cli/bin.js'), ...line], options);
  const browserAfter = (earlier: number) =>
    vi.waitFor(
      () => {
        const pid = Number(readFileSync(`${temp}/${readdirSync(temp)[0]}/chrome.pid`, 'utf8'));
        expect([0, earlier]).not.toContain(pid);
        return pid;
      },
      { timeout: 120_000 },
    );
  const first = await browserAfter(0);
  await browserAfter(first);
  process.kill(first, 'SIGKILL');
  const { exitCode, stdout } = await running;
  expect([exitCode, stdout]).toEqual([1, expect.not.stringContaining('is safe')]);
  expect(JSON.parse(read('run/contention.json')).results).toMatchObject([
    { status: 'failed', reason: expect.stringContaining('browser died') },
  ]);
});

test('it says when its folder is in use, or holds the recording of a bench', async () => {
  const { toolmeter, write } = withFake([{ name: 'one', shares: 'folder' }]);
  const contend = async () =>
    (await toolmeter('contend --driver fake.yaml --agents 1 --rounds 1 --out run'.split(' '))).stderr;
  expect(await contend()).not.toMatch(/another run/i);
  write('run/recording.jsonl', readFileSync(shippedPath('test/samples/format-1/run/recording.jsonl')));
  expect(await contend()).toContain("also holds another run's recording");
  write(`run/recording.${process.ppid}-abc.unfinished.jsonl`, '');
  expect(await contend()).toMatch(/Another run is using .*run, so this one goes to .*run-\w+\./);
});

test('report rebuilds its folder from the recording, which the gate and a merge refuse', async () => {
  const { toolmeter, read, write, path } = withFake([{ name: 'one', shares: 'folder' }]);
  const bench = readFileSync(shippedPath('test/samples/format-1/run/recording.jsonl'), 'utf8');
  write('run/recording.jsonl', bench);
  await toolmeter('contend --driver fake.yaml --agents 2 --rounds 1 --out run'.split(' '));
  const kept = readdirSync(path('run')).find((name) => /^recording\.\w+\.jsonl$/.test(name));
  expect(read(`run/${kept}`)).toBe(bench);

  expect((await toolmeter(['report', 'run', '--out', 'again'])).code).toBe(0);
  for (const name of ['contention.json', 'report.md']) expect(read(`again/${name}`)).toBe(read(`run/${name}`));
  for (const argv of [
    ['gate', 'run', '--update'],
    ['report', 'run', `run/${kept}`],
  ])
    expect(await toolmeter(argv)).toMatchObject({ code: 2, stderr: expect.stringContaining('run of contend') });
});

test('a set-up that fails for one agent alone has a reason, without its secret, and no figures', async () => {
  const { toolmeter, read } = withFake([
    { name: 'broken', shares: 'folder', set: { extraArgs: ['fail'], env: { TOKEN: '${KEY}' } } },
  ]);
  const { code } = await toolmeter('contend --driver fake.yaml --agents 2 --out run'.split(' '), {
    KEY: 'hunter2-hunter2',
  });
  const [result] = JSON.parse(read('run/contention.json')).results;
  expect([code, result.status, result.tasks]).toEqual([1, 'failed', undefined]);
  expect(result.reason).toMatch(/one agent alone could not open its page: .*no access with \$\{KEY\}/);
});

const ONE = { name: 'one', shares: 'folder' };
test.each([
  [[ONE], {}, '--setup ome', 'There is no set-up "ome". Did you mean "one"?'],
  [[ONE], {}, '--agents 65', 'At most 64 agents'],
  [[ONE], {}, '--out .', 'report.md was not written by toolmeter'],
  [[], {}, '--agents 2', 'fake.yaml has no set-ups'],
  [[ONE, ONE], {}, '--agents 2', /fake\.yaml:\d+.*already a set-up "one"/s],
  [[{ ...ONE, shares: 'connection' }], {}, '--agents 2', /fake\.yaml:\d+.*a CLI has no connection/s],
  [[{ ...ONE, shares: 'server' }], {}, '--agents 2', 'only a driver with a "url"'],
  [[{ ...ONE, set: { files: { a: '{{agent}}' } } }], {}, '--agents 2', '{{agent}} has a value only in'],
  [[ONE], { verbs: {} }, '--agents 2', 'the verbs "goto" and "snapshot"'],
])('bad input %# is refused before anything runs', async (setups, more, flags, cause) => {
  const { toolmeter, write, read, dir } = withFake(setups, more);
  write('report.md', 'mine');
  const { code, stderr } = await toolmeter(['contend', '--driver', 'fake.yaml', ...flags.split(' ')]);
  expect(stderr).toMatch(cause);
  expect([code, read('report.md'), readdirSync(dir).length]).toEqual([2, 'mine', 3]);
});
