import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { Sandbox } from '../../../src/system/sandbox.js';

it('clears what abandoned work starts after the clean-up has begun', async () => {
  const sandbox = new Sandbox();
  let late: ChildProcess | undefined;
  onTestFinished(() => void late?.kill());
  const abandoned = sandbox.start(async () => {
    await sleep(200);
    mkdirSync(`${sandbox.root}/profile`, { recursive: true });
    late = spawn('sleep', ['5'], { env: sandbox.environment({}) });
    return (await once(late, 'exit'))[1];
  });
  await sandbox.dispose();
  expect([await abandoned, existsSync(sandbox.root)]).toEqual(['SIGTERM', false]);
});

it('does not wait for ever on work that never ends', async () => {
  const sandbox = new Sandbox();
  void sandbox.start(() => new Promise(() => {}));
  await sandbox.dispose();
  expect(existsSync(sandbox.root)).toBe(false);
});
