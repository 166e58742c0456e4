/** How the harness reaches a tool's browser. */
import { existsSync, readdirSync, readFileSync, readlinkSync, chmodSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, it, vi } from 'vitest';
import { DevTools } from '../../../dist/capture/page/devtools.js';
import { PageTraffic } from '../../../dist/capture/page/traffic.js';
import { html } from '../../support/fakes.js';
import { after, lastLook, ownSite } from '../../support/pages.js';
import { testBrowser } from '../../support/set-up.js';
import { workspace } from '../../support/workspace.js';

const READ = [{ goto: '/' }, { snapshot: {} }];

afterEach(() => vi.restoreAllMocks());

it("sees a frame's first request, however late the watch reaches the frame", async () => {
  const send = Object.getOwnPropertyDescriptor(DevTools.prototype, 'send')!.value;
  // The first session is the tab's. The commands for any other keep their order, and come late.
  const delays = new Map<string, Promise<unknown>>();
  vi.spyOn(DevTools.prototype, 'send').mockImplementation(async function (method, params, session) {
    if (session && !delays.has(session)) delays.set(session, sleep(delays.size > 0 ? 700 : 0));
    await delays.get(session);
    return send.call(this, method, params, session);
  });
  const { url } = await ownSite({
    '/': html('<script>document.write(`<iframe src="//localhost:${location.port}/frame"></iframe>`)</script>'),
    '/frame': html(
      "<p id=out></p><script>fetch('/data').then(async (reply) => (out.textContent = await reply.text()))</script>",
    ),
    '/data': after(3000, 'Arrived'),
  });
  const { trials } = await workspace({ 's.yaml': { site: { url }, steps: READ } }).bench([
    's.yaml',
    '--driver',
    'playwright-direct',
  ]);
  expect(delays.size).toBe(2);
  expect(lastLook(trials[0]!)).toContain('Arrived');
});

it("still waits for a frame's request when its parent reports the frame's move after that request", () => {
  const traffic = new PageTraffic();
  const request = (requestId: string) => ({
    requestId,
    loaderId: 'l',
    frameId: 'f',
    type: 'Fetch',
    request: { url: `http://site/${requestId}`, method: 'GET' },
  });
  traffic.listeners['Network.requestWillBeSent'](request('old'), 'parent');
  traffic.listeners['Network.requestWillBeSent'](request('new'), 'frame');
  traffic.listeners['Page.frameDetached']({ frameId: 'f', reason: 'swap' }, 'parent');
  expect(traffic.awaited(0).map(({ name }) => name)).toEqual(['GET /new']);
});

function listeningPortsOf(pid: string) {
  const sockets = readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
    const path = `/proc/${pid}/fd/${fd}`;
    return existsSync(path) ? readlinkSync(path) : [];
  });
  const rows = ['tcp', 'tcp6']
    .filter((name) => existsSync(`/proc/net/${name}`))
    .flatMap((name) => readFileSync(`/proc/net/${name}`, 'utf8').trim().split('\n'));
  const listening = rows.map((row) => row.trim().split(/\s+/)).filter((fields) => fields[3] === '0A');
  return listening.filter((fields) => sockets.includes(`socket:[${fields[9]}]`)).map((fields) => fields[1]);
}

it.skipIf(process.platform !== 'linux').each(['playwright-direct', 'playwright-mcp', 'playwright-cli'])(
  'opens no port to the browser of %s while it holds a sign-in',
  async (driver) => {
    const user = workspace();
    let seen;
    const { url } = await ownSite({
      '/': (response, request) => {
        seen = { cookie: request.headers.cookie, ports: user.read('pids').trim().split(' ').flatMap(listeningPortsOf) };
        response.end(html('<h1>Account</h1>'));
      },
    });
    const cookie = { name: 'sid', value: 'signed-in', domain: '127.0.0.1', path: '/', expires: -1 };
    user.write('state.json', JSON.stringify({ cookies: [cookie], origins: [] }));
    user.write('s.yaml', { site: { url }, state: 'state.json', steps: READ });
    user.write('browser', `#!/bin/sh\necho $$ $PPID > '${user.path('pids')}'\nexec '${await testBrowser()}' "$@"\n`);
    chmodSync(user.path('browser'), 0o755);
    await user.bench(['s.yaml', '--driver', driver], { TOOLMETER_BROWSER: user.path('browser') });
    expect(seen).toEqual({ cookie: 'sid=signed-in', ports: [] });
  },
);
