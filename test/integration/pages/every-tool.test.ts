/**
 * Rule 13: a target means the same element in every tool, and what a real flow needs works on all of them.
 * @module-tag tools
 */
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../../../src/system/sandbox.js';
import { driversUnderTest } from '../../support/drivers.js';
import { html } from '../../support/fakes.js';
import { ownSite } from '../../support/pages.js';
import { testBrowser } from '../../support/set-up.js';
import { workspace } from '../../support/workspace.js';

const PAGE = html(String.raw`<style>.up { text-transform: uppercase } .icon::before { content: "\F0193" }</style>
<script>const tell = (what) => fetch('/told?' + what).then((response) => response.text());</script>
<button class=up onclick="tell('case')">Save draft</button>
<button onclick="tell('glyph')"><i class=icon></i> Send</button>
<a href=# onclick="tell('markup')">Basket (<strong>3</strong>)</a>
<ul><li>Order 11 <button onclick="tell('wrong')">Delete</button><li>Order 12 <button onclick="tell('within')">Delete</button></ul>
<label>Email * <input onchange="tell('label')"></label>
<button onclick="tell('matches')">Inbox 42</button>
<div tabindex=0 style="cursor: pointer" onclick="tell('text')">Flow <b>one</b></div>
<button ondblclick="tell('double')" oncontextmenu="tell('right'); return false">Node</button>
<p><a href=/stock download="stock list.csv">Export stock</a>
<script>tell(document.cookie + localStorage.token); localStorage.removeItem('token');</script>`);

const STEPS = {
  case: { click: { role: 'button', name: 'Save draft' } },
  glyph: { click: { role: 'button', name: 'Send' } },
  label: { fill: { label: 'Email', value: 'a@example.com' } },
  markup: { click: { role: 'link', name: 'Basket (3)' } },
  within: { click: { role: 'button', name: 'Delete', within: { role: 'listitem', contains: 'Order 12' } } },
  matches: { click: { role: 'button', matches: String.raw`^Inbox \d+$` } },
  text: { click: { text: 'Flow one' } },
  double: { doubleClick: { role: 'button', name: 'Node' } },
  right: { rightClick: { role: 'button', name: 'Node' } },
};
/** docs/internals/tools.md gives the reasons. */
const LIMITS: Record<string, string[]> = { 'browser-cli': ['within', 'text', 'double', 'right'] };

const drivers = await driversUnderTest();

test.for(drivers.filter(({ absent, name }) => !absent && name !== 'playwright-mcp-http').map(({ name }) => name))(
  '%s is signed in by the harness, finds every target, and downloads a file',
  async (driver) => {
    const told: string[] = [];
    const { url } = await ownSite({
      '/': PAGE,
      '/told': (response, request) => response.end(void told.push(request.url!.split('?')[1]!)),
      '/stock': 'radish,14',
    });
    const steps = Object.entries(STEPS).filter(([name]) => !LIMITS[driver]?.includes(name));
    const user = workspace({
      'auth.json': JSON.stringify({
        cookies: [{ name: 'id', value: 'c00kie-value', domain: '127.0.0.1', path: '/', expires: -1 }],
        origins: [{ origin: new URL(url).origin, localStorage: [{ name: 'token', value: 'st0red-value' }] }],
      }),
      's.yaml': {
        site: { url },
        state: 'auth.json',
        steps: [
          { goto: '/' },
          ...steps.map(([, step]) => step),
          { click: { role: 'link', contains: 'Export' } },
          { reload: {} },
        ],
        verify: [{ file: { path: 'stock list.csv', contains: 'radish,14' } }],
      },
    });
    const { results } = await user.bench(['s.yaml', '--driver', driver, '--timeout', '90']);
    expect([results[0]?.reason, results[0]?.warnings]).toEqual([undefined, []]);
    // The page removed its token, and the state does not bring it back.
    expect(told.slice(-steps.length - 2)).toEqual([
      'id=c00kie-valuest0red-value',
      ...steps.map(([name]) => name),
      'id=c00kie-valueundefined',
    ]);
  },
);

test.for(['playwright-direct', 'playwright-mcp', 'playwright-cli'])(
  '%s mocks one method, and stops mocking it',
  async (driver) => {
    const script = `Promise.all(['GET', 'POST'].map((method) => fetch('/api', { method }).then(async (response) => (await response.text(), response)))).then((all) => (document.body.innerText = 'Got ' + all.map(({ status }) => status).join(' and ')))`;
    const { url } = await ownSite({ '/': html(`<body><script>${script}</script>`) });
    const steps = [
      { route: { url: '**/api', method: 'GET', status: 503 } },
      { goto: '/' },
      { see: 'Got 503 and 200' },
      { unroute: '**/api' },
      { goto: '/?again' },
      { see: 'Got 200 and 200' },
    ];
    const { results } = await workspace({ 's.yaml': { site: { url }, steps } }).bench(['s.yaml', '--driver', driver]);
    expect([results[0]?.status, results[0]?.reason]).toEqual(['passed', undefined]);
  },
);

test('playwright-direct reaches frames and shadow roots, and not the page behind a modal', async () => {
  const { url } = await ownSite({
    '/': html(`<div aria-hidden=true><button>Pay</button></div><p id=host></p><iframe role=presentation src=/frame></iframe>
<script>host.attachShadow({ mode: 'open' }).innerHTML = '<label>Note <input></label>'</script>`),
    '/frame': html(`<button onclick="this.textContent = 'Paid'">Pay</button>`),
  });
  const steps = [
    { goto: '/' },
    { fill: { label: 'Note', value: 'a' } },
    { click: { role: 'button', name: 'Pay' } },
    { see: 'Paid' },
    { gone: { role: 'button', name: 'Pay' } },
  ];
  const user = workspace({ 's.yaml': { site: { url }, steps } });
  const { results } = await user.bench(['s.yaml', '--driver', 'playwright-direct']);
  expect([results[0]?.status, results[0]?.reason]).toEqual(['passed', undefined]);
});

test('a shipped scenario signs in to a real application, installed from npm', { timeout: 400_000 }, async () => {
  const { results } = await workspace().bench(['verdaccio-sign-in', '--driver', 'chrome-devtools-mcp']);
  expect([results[0]?.status, results[0]?.reason, results[0]?.warnings]).toEqual(['passed', undefined, []]);
});

test("agent-browser's double click is one release, with no harness around it", async () => {
  const [{ dir }, { url }] = [
    workspace(),
    await ownSite({ '/': html('<button onmouseup="document.title += 1">Tab</button>') }),
  ];
  const program = `${drivers.find(({ name }) => name === 'agent-browser')!.packageDir}/bin/agent-browser-${process.platform}-${process.arch}`;
  const sandbox = new Sandbox({ executable: await testBrowser(), hosts: ['127.0.0.1'] });
  onTestFinished(() => sandbox.dispose());
  const own = {
    HOME: dir,
    AGENT_BROWSER_SOCKET_DIR: sandbox.privateDir,
    AGENT_BROWSER_EXECUTABLE_PATH: sandbox.browser,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
  };
  const bare = (...argv: string[]) => execa(program, argv, { env: sandbox.environment(own), extendEnv: false });
  await bare('open', url);
  await bare('dblclick', 'button');
  expect((await bare('get', 'title')).stdout).toBe('Test1');
});
