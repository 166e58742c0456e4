import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import { LOCK_FOLDER, Lock } from '../../../src/system/lock/lock.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const BIN = shippedPath('dist/cli/bin.js');
const PATIENCE = { timeout: 60_000 };

function folder(files = {}) {
  const place = workspace(files);
  const lock = (line: string, env = {}) => place.toolmeter(['lock', ...line.split(' ')], env);
  const spawn = (...args: string[]) =>
    execa(process.execPath, [BIN, 'lock', ...args], { cwd: place.dir, reject: false });
  return { ...place, lock, spawn, held: new Lock(place.dir) };
}

test('a held lock refuses everyone, and only its owner or --force releases it', async () => {
  const { lock, dir } = folder();
  expect(await lock('check')).toMatchObject({ code: 0, stdout: 'The lock is free.\n' });
  expect(await lock('acquire --owner a')).toMatchObject({ code: 0, stdout: 'Acquired by "a" for 600 s.\n' });
  expect(await lock('check')).toMatchObject({ code: 1, stdout: expect.stringContaining('held by "a"') });
  for (const refused of ['acquire --owner a', 'acquire --owner b --wait 0.05', 'release --owner b', 'release'])
    expect(await lock(refused), refused).toMatchObject({ code: 1, stderr: expect.stringContaining('held by "a"') });
  expect(await lock('release', { TOOLMETER_LOCK_OWNER: 'a' })).toMatchObject({ code: 0, stdout: 'Released.\n' });
  await lock('acquire --owner b');
  expect(await lock('release --force')).toMatchObject({ code: 0, stdout: 'Released.\n' });
  expect(await lock('release')).toMatchObject({ code: 0, stdout: 'The lock was already free.\n' });
  expect(readdirSync(dir)).toEqual([]);
});

test('a waiter gets the lock when the lease expires, and the old owner cannot release it', async () => {
  const { lock } = folder();
  await lock('acquire --owner a --lease 0.2');
  expect((await lock('acquire --owner b --wait 60')).code).toBe(0);
  expect((await lock('release --owner a')).code).toBe(1);
});

test('a wait can be stopped', async () => {
  const { lock, toolmeter, held } = folder();
  await lock('acquire --owner a');
  const { stderr } = await toolmeter(['lock', 'acquire', '--wait', '600'], {}, AbortSignal.timeout(50));
  expect([stderr, held.read()?.owner]).toEqual(['Stopped.\n', 'a']);
});

test('with no name given, one script is one owner, through subshells, and another script is not', async () => {
  const { dir } = folder({
    'one.sh': `sh -c '"$NODE" "$BIN" lock acquire; true'; sh other.sh; echo "other $?"; ("$NODE" "$BIN" lock release; true); true`,
    'other.sh': '"$NODE" "$BIN" lock release; exit $?',
  });
  const { stdout } = await execa('sh', ['one.sh'], { cwd: dir, env: { NODE: process.execPath, BIN } });
  expect(stdout).toMatch(/^Acquired by "process \d+ on .*\nother 1\nReleased\.$/);
});

test("run holds the lock, passes on the command's output and exit code, and releases", async () => {
  const { spawn, dir } = folder();
  const script = `ls ${LOCK_FOLDER}; exit 7`;
  expect(await spawn('run', '--', 'sh', '-c', script)).toMatchObject({
    exitCode: 7,
    stdout: expect.stringMatching(/^v1-\S+$/),
  });
  expect(readdirSync(dir)).toEqual([]);
});

test('run starts nothing when the lock is held, and releases when the command is killed or cannot start', async () => {
  const { lock, path, held } = folder({ 'plain.txt': '', 'dies.sh': 'kill -KILL $$' });
  expect((await lock('run -- sh dies.sh')).code).toBe(137);
  expect(await lock('run -- ./absent')).toMatchObject({ code: 127, stderr: './absent: there is no such command.\n' });
  expect((await lock('run -- ./plain.txt')).code).toBe(126);
  expect((await lock('run -- ./plain.txt/below')).code).toBe(126);
  expect(held.tryAcquire('a', 600).acquired).toBe(true);
  expect((await lock('run -- touch ran')).code).toBe(1);
  expect(existsSync(path('ran'))).toBe(false);
});

test('run renews its lease, passes each signal on, and holds the lock until the command has ended', async () => {
  const { spawn, held } = folder({
    'stubborn.cjs': `process.on('SIGINT', () => console.log('staying')).on('SIGTERM', () => process.exit(9));
      setTimeout(() => {}, 60_000); console.log('ready');`,
  });
  const running = spawn('run', '--lease', '0.3', '--', process.execPath, 'stubborn.cjs');
  await once(running.stdout, 'data');
  const first = held.read()!;
  running.kill('SIGINT');
  await once(running.stdout, 'data');
  await vi.waitFor(() => expect(held.read()?.expiresAt).toBeGreaterThan(first.expiresAt + 300), PATIENCE);
  running.kill('SIGTERM');
  expect(await running).toMatchObject({ exitCode: 9, stdout: 'ready\nstaying' });
  expect(held.read()).toBeUndefined();
});

test("run says when it lost the lock, and leaves the next owner's alone", async () => {
  const { lock, held, write } = folder({ 'waits.sh': 'until [ -e done ]; do sleep 0.05; done' });
  const running = lock('run --owner a -- sh waits.sh');
  await vi.waitFor(() => expect(held.read()).toBeDefined(), PATIENCE);
  await lock('release --force');
  await lock('acquire --owner a');
  write('done', '');
  expect(await running).toMatchObject({ code: 0, stderr: expect.stringContaining('may not have been alone') });
  expect(held.read()?.owner).toBe('a');
});

test('a working directory that has been removed is not taken for a held lock', async () => {
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$0" "$1" lock check';
  const ran = await execa('sh', ['-c', script, process.execPath, BIN], { cwd: folder().dir, reject: false });
  expect(ran).toMatchObject({ exitCode: 2, stderr: 'The working directory no longer exists.' });
});

test.each([
  ['acquire --lease 0', {}, 'must be a number above 0'],
  ['acquire --lease 2000000', {}, 'at most 1000000'],
  ['acquire --owner=', {}, '--owner is blank'],
  ['run', {}, "missing required argument 'command'"],
  ['acquire', { [LOCK_FOLDER]: 'mine' }, 'a file is where a folder should be'],
  ['release --force', { [`${LOCK_FOLDER}/notes.txt`]: 'mine' }, 'notes.txt is not a lease'],
])('"lock %s" is refused, and nothing is lost', async (line, files, cause) => {
  const { lock, read } = folder(files);
  expect(await lock(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  for (const name of Object.keys(files)) expect(read(name)).toBe('mine');
});
