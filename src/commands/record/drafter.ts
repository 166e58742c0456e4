/**
 * A process that writes a session's drafts, so that no message waits for them. The proxy appends its messages to a file
 * that both have open. The input only says that there is more to read, and ends when the proxy does.
 */
import { readSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { explanationOf } from '../../base/errors.js';
import { Secrets } from '../../base/secrets/secrets.js';
import { LineBuffer } from '../../capture/connection/lines.js';
import { RECORDING_FILE } from '../../recording/format.js';
import { maskAgain } from '../../store/write.js';
import { type DraftMessage, SessionDrafts } from './drafts.js';

const SPOOL = 3;
const CHUNK_BYTES = 2 ** 16;
const SAVE_AFTER_MS = 100;
/** Each save writes the whole draft, so saving gets only a small share of a long session's time. */
const REST_FACTOR = 10;

const secrets = new Secrets(process.env);
const lines = new LineBuffer(Infinity);
let position = 0;
let drafts: SessionDrafts | undefined;
let timer: NodeJS.Timeout | undefined;
let restMs = SAVE_AFTER_MS;

function save(): void {
  const began = performance.now();
  timer = undefined;
  try {
    drafts?.write();
  } catch {
    // The last save reports a fault that lasts.
  }
  restMs = Math.max(SAVE_AFTER_MS, REST_FACTOR * (performance.now() - began));
}

function readSpool(): void {
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(SPOOL, chunk, { position });
    if (length === 0) return;
    position += length;
    for (const line of lines.add(chunk.subarray(0, length)).filter(Boolean)) {
      const message = JSON.parse(line) as DraftMessage;
      if (message.session) drafts = new SessionDrafts(message.session, secrets);
      drafts?.add(message);
      if (message.call ?? message.cut) timer ??= setTimeout(save, restMs);
    }
  }
}

async function follow(): Promise<void> {
  for await (const _ of process.stdin) readSpool();
  readSpool();
  clearTimeout(timer);
  if (!drafts) return;
  try {
    drafts.write();
    await maskAgain(join(drafts.session.dir, RECORDING_FILE), secrets);
  } finally {
    rmSync(drafts.session.claim, { force: true });
  }
}

// A client may signal every process under the proxy. The proxy's end then ends the input.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => {});
process.stderr.on('error', () => {});
await follow().catch((error: unknown) => {
  process.stderr.write(secrets.mask(explanationOf(error)), () => process.exit(1));
});
