import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { LOCK_FOLDER, Lock } from '../../../src/system/lock/lock.js';
import { lastingAncestor } from '../../../src/system/lock/owner.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const EXPIRED = -1;

test('of 20 processes that race for a free or an expired lock, exactly one wins, every time', async () => {
  const outfile = workspace().path('racer.mjs');
  buildSync({
    entryPoints: [shippedPath('test/unit/system/racer.mjs')],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
  });
  const racers = Array.from({ length: 20 }, () => fork(outfile, { execArgv: [] }));
  const crash = Promise.race(racers.map((racer) => once(racer, 'exit'))).then(() => [] as boolean[]);
  const answers = () =>
    Promise.race([crash, Promise.all(racers.map(async (racer) => (await once(racer, 'message'))[0]))]);
  try {
    await answers();
    const { dir } = workspace();
    const lock = new Lock(dir);
    for (let race = 0; race < 100; race++) {
      if (race % 2) lock.tryAcquire('gone', EXPIRED);
      const [won, at] = [answers(), Date.now() + 10];
      for (const racer of racers) racer.send({ dir, at });
      const winners = (await won).flatMap((acquired, index) => (acquired ? [String(racers[index]?.pid)] : []));
      expect(winners).toEqual([lock.release(() => true).lease?.owner]);
      expect(readdirSync(dir)).toEqual([]);
    }
  } finally {
    for (const racer of racers) racer.kill();
  }
});

test('whoever saw an expired lease and acts late removes neither its successor nor its renewal', () => {
  const lock = new Lock(workspace().dir);
  const { lease: seen } = lock.tryAcquire('slow', EXPIRED);
  const renewed = lock.renew(seen, 600);
  expect(lock.remove(seen)).toBe(false);
  expect(lock.read()).toEqual(renewed);

  const expiredAgain = lock.renew(renewed!, EXPIRED)!;
  const { lease: successor } = lock.tryAcquire('quick', 600);
  expect(lock.remove(expiredAgain)).toBe(false);
  expect(lock.renew(expiredAgain, 600)).toBeUndefined();
  expect(lock.read()).toEqual({ ...successor, owner: 'quick' });
});

test('what a killed process can leave behind does not block the lock', () => {
  const { dir, path } = workspace({ [`${LOCK_FOLDER}.5f0c2a9e41d7b863.tmp/v1-5f0c2a9e41d7b863-4102444800000`]: '' });
  mkdirSync(path(LOCK_FOLDER));
  expect(new Lock(dir).read()).toBeUndefined();
  expect(new Lock(dir).tryAcquire('next', 600).acquired).toBe(true);
});

test('a lock in the first format is honoured', () => {
  const { dir, path } = workspace();
  cpSync(shippedPath('test/samples/lock-1'), path(LOCK_FOLDER), { recursive: true });
  expect(new Lock(dir).tryAcquire('next', 600)).toMatchObject({
    acquired: false,
    lease: { owner: 'agent-1', expiresAt: Date.parse('2100-01-01') },
  });
});

test.each([
  ['a terminal', ['-bash', 'sshd: me'], 0],
  ['npx in a terminal', ['sh -c toolmeter lock acquire', 'npm exec toolmeter lock acquire', '/bin/zsh -l', 'tmux'], 2],
  ['an agent with a shell for each command', ['/bin/bash -c -l eval x', 'node /usr/bin/agent', '-bash'], 1],
  ['the same, with joined flags', ['timeout 60 toolmeter', 'bash --norc -lc x', 'agent -c', '-bash'], 2],
  ['a script', ['/bin/sh ./job.sh -c', '-bash'], 0],
  ['a subshell of a script', ['bash job.sh', 'bash job.sh', '-bash'], 1],
  ['a package manager run by node', ['node /usr/lib/yarn/bin/yarn.js toolmeter', 'fish'], 1],
  ['a container with nothing above', ['npm exec toolmeter', 'sh -c job'], 1],
])('the default owner under %s', (_, commandLines, owner) => {
  expect(lastingAncestor(commandLines.map((commandLine, pid) => ({ pid, commandLine })))?.pid).toBe(owner);
});
