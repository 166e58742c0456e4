/**
 * Starts a browser, and shares its one DevTools pipe between the tool and the harness. A DevTools port would be open to
 * every user of the machine, with any sign-in that the browser holds. The harness's socket is in a private folder.
 *
 * The harness gets a browser session of its own, so neither side sees the other's commands or events.
 * The arguments are that socket's path, and then the browser's command.
 */
import { spawn } from 'node:child_process';
import { connect, Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { FIRST_WATCH_ID, readMessages, writeMessage } from './devtools-pipe.js';

const PIPE_FLAG = '--remote-debugging-pipe';
/** Chromium writes a message's id or method first, and its session last. Those are read without parsing the rest. */
const ENDS = 100;

interface DevToolsMessage {
  result?: { sessionId: string };
  params?: { sessionId: string };
  sessionId?: string;
}

const [socketPath = '', executable = '', ...args] = process.argv.slice(2);
const hasPipe = args.includes(PIPE_FLAG);
const browser = spawn(executable, hasPipe ? args : [...args, PIPE_FLAG], {
  stdio: ['inherit', 'inherit', 'inherit', 'pipe', 'pipe'],
});
const toBrowser = browser.stdio[3] as Writable;
const fromBrowser = browser.stdio[4] as Readable;
const fromTool = hasPipe ? new Socket({ fd: 3, writable: false }) : undefined;
const toTool = hasPipe ? new Socket({ fd: 4, readable: false }) : undefined;
const watch = connect(socketPath);
const watchSessions = new Set<string | undefined>();
let isToolHeld = true;

/** The tool waits for the harness's first command, so that its first page cannot load unseen. */
function releaseTool(): void {
  if (!isToolHeld || !fromTool) return;
  isToolHeld = false;
  readMessages(fromTool, (message) => writeMessage(toBrowser, message));
  // A browser ends when its pipe does.
  fromTool.on('close', () => toBrowser.end());
}

function openWatch(session: string | undefined): void {
  watchSessions.add(session);
  readMessages(watch, (message) => {
    writeMessage(toBrowser, { sessionId: session, ...(JSON.parse(message.toString()) as DevToolsMessage) });
    releaseTool();
  });
  watch.on('close', releaseTool);
  if (watch.destroyed) releaseTool();
}

function route(message: Buffer): void {
  const start = message.toString('latin1', 0, ENDS);
  const id = Number(/^\{"id":(\d+)/.exec(start)?.[1]);
  const session = /"sessionId":"(\w+)"\}$/.exec(message.toString('latin1', Math.max(0, message.length - ENDS)))?.[1];
  const parsed = (): DevToolsMessage => JSON.parse(message.toString()) as DevToolsMessage;
  if (id === FIRST_WATCH_ID) return openWatch(parsed().result?.sessionId);
  // Until the watch has its session, nothing else has been asked.
  if (watchSessions.size === 0) return;
  if (id > FIRST_WATCH_ID || (session && watchSessions.has(session))) {
    if (start.startsWith('{"method":"Target.attachedToTarget"')) watchSessions.add(parsed().params?.sessionId);
    writeMessage(watch, message);
  } else if (toTool) writeMessage(toTool, message);
}

// Each of these ends with an event of its own, and the relay ends with the browser.
for (const stream of [toBrowser, fromBrowser, fromTool, toTool, watch]) stream?.on('error', () => {});
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, () => browser.kill(name));
browser.on('error', ({ message }) => process.stderr.write(`${message}\n`, () => process.exit(127)));
browser.on('exit', (code, killer) =>
  setImmediate(() => process.exit(code ?? 128 + constants.signals[killer ?? 'SIGTERM'])),
);

readMessages(fromBrowser, route);
writeMessage(toBrowser, { id: FIRST_WATCH_ID, method: 'Target.attachToBrowserTarget' });
