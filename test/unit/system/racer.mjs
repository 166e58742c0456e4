// One of many processes that go for the same lock at the same moment, as often as they are told to.
import { Lock } from '../../../src/system/lock/lock.js';

process.on('message', ({ dir, at }) => {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, at - Date.now()));
  process.send(new Lock(dir).tryAcquire(String(process.pid), 600).acquired);
});
process.send('ready');
