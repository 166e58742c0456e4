/** What every shipped driver must do, with the real tool and a real browser. */

import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { serve } from '../../../src/capture/sites/server.js';
import { syntaxOf, variantsOf } from '../../../src/spec/driver/driver.js';
import { readDriver, settingsAt, shippedDriverFiles } from '../../../src/spec/driver/load.js';
import { BUILT_IN_VERBS } from '../../../src/spec/scenario/steps.js';
import { testContext } from '../../support/context.js';
import { driversUnderTest, tagsFor } from '../../support/drivers.js';
import { workspace } from '../../support/workspace.js';

const VALUES = { Dash: '-5 --below zero', Quotes: `it's "so" \\ $HOME \`id\` $(id) {{ref}}` };
const NAMES = { quotes: 'Say "hi" now', colon: 'Total: 5', hangul: '예약하기' };

/** What a tool cannot do, with the reason that its cell must give. */
const LIMITS: Record<string, Record<string, RegExp>> = {
  'browser-cli': { quotes: /Stale ref/, colon: /gave no ref/, nth: /would act on an earlier button/ },
  'chrome-devtools-mcp': { state: /no saved state/ },
};

const CLICKS = Object.entries({
  ...Object.fromEntries(Object.entries(NAMES).map(([id, name]) => [id, { role: 'button', name }])),
  nth: { role: 'button', name: 'Same', nth: 1 },
});

function page(elsewhere = '') {
  const button = (id: string, name: string) => `<button onclick="tell('clicked', '${id}')">${name}</button>`;
  const field = (name: string) => `<input aria-label="${name}" autocomplete="off" oninput="tell('${name}', value)">`;
  return `<!doctype html><meta charset="utf-8"><title>Contract</title><link rel="icon" href="data:,">
<script>
const get = (url) => { const request = new XMLHttpRequest(); request.open('GET', url, false); request.send(); };
const tell = (name, value) => get('/seen?' + new URLSearchParams({ [name]: value }));
if (location.search === '?first') try { get('${elsewhere}'); } catch { tell('elsewhere', 'refused'); }
</script>
${[...Object.keys(VALUES), 'Option'].map(field).join('')}
${Object.entries(NAMES)
  .map(([id, name]) => button(id, name))
  .join('')}
${button('first', 'Same')}${button('nth', 'Same')}
<button onclick="tell('tab', location.search + ' ' + innerWidth + 'x' + innerHeight)">Where</button>`;
}

/** Processes whose arguments or environment name this folder. */
function processesUnder(folder: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return (
        /^\d+$/.test(pid) &&
        ['cmdline', 'environ'].some((name) => readFileSync(`/proc/${pid}/${name}`, 'latin1').includes(`${folder}/tm-`))
      );
    } catch {
      return false;
    }
  });
}

test.for([...shippedDriverFiles().keys()])('%s says how it does every verb, or why it cannot', (name) => {
  const { layers, version } = readDriver(name, process.cwd(), testContext());
  const settings = settingsAt(layers, version);
  const byAgent = syntaxOf(settings).page ? ['do', 'call', 'run', 'see', 'gone'] : ['do', 'call', 'run'];
  const unsaid = BUILT_IN_VERBS.filter((verb) => variantsOf({ settings }, verb).length === 0);
  expect(unsaid.filter((verb) => !byAgent.includes(verb))).toEqual([]);
});

const drivers = await driversUnderTest();
const onLinux = process.platform === 'linux';

for (const driver of drivers) {
  const limits = LIMITS[driver.name] ?? {};
  const bench = (user: ReturnType<typeof workspace>, ...scenarios: string[]) =>
    user.bench([...scenarios, '--driver', driver.name, '--timeout', '90']);
  const tags = tagsFor(driver.name);

  describe.skipIf(driver.absent)(`${driver.name}${driver.absent ? ' (not installed)' : ''}`, { tags }, () => {
    describe('on an awkward page', () => {
      const clicks = CLICKS.filter(([id]) => !limits[id]);
      let temp: string;
      const seen: URLSearchParams[] = [];
      const told = (name: string) => seen.flatMap((fields) => fields.getAll(name));
      let reachedElsewhere = 0;
      let running: string[] = [];
      let user: ReturnType<typeof workspace>;
      let cell: { status: string; reason?: string };

      beforeAll(async () => {
        // Short, or the sandbox would pass it over for /tmp.
        temp = mkdtempSync('/tmp/tmc');
        const other = createServer((_, response) => {
          reachedElsewhere++;
          response.writeHead(200, { 'access-control-allow-origin': '*', connection: 'close' }).end();
        });
        if (onLinux) await once(other.listen(0, '127.0.0.2'), 'listening');
        const elsewhere = onLinux ? `http://127.0.0.2:${(other.address() as AddressInfo).port}/` : '';
        if (onLinux) await fetch(elsewhere);
        const site = await serve(({ url }) => {
          if (url.pathname === '/seen') seen.push(url.searchParams);
          if (onLinux && url.search === '?first') running = processesUnder(temp);
          return { headers: { 'content-type': 'text/html' }, body: url.pathname === '/' ? page(elsewhere) : '' };
        });
        const steps = [
          { goto: '/?first' },
          ...Object.entries(VALUES).map(([name, value]) => ({
            fill: { role: 'textbox', name, value: value.replace('{{ref}}', '{{$&}}') },
          })),
          ...clicks.map(([, click]) => ({ click })),
          { newTab: '/?second' },
          { newTab: '/?third' },
          { closeTab: 1 },
          { selectTab: 1 },
          { click: { role: 'button', name: 'Where' } },
          { fill: { role: 'textbox', name: 'Option', value: '--json' } },
        ];
        user = workspace({ 'awkward.yaml': { site: { url: site.base }, steps } });
        vi.stubEnv('TMPDIR', temp);
        try {
          cell = (await bench(user, 'awkward.yaml')).results[0]!;
        } finally {
          vi.unstubAllEnvs();
          other.close();
          await site.stop();
        }
      });
      afterAll(() => rmSync(temp, { recursive: true, force: true }));

      test('values reach the page as written', () => {
        for (const [name, value] of Object.entries(VALUES)) expect(told(name).at(-1), cell.reason).toBe(value);
      });

      test('a value that looks like an option arrives, or the cell fails and says why', () => {
        const refused = expect.stringMatching(/^failed: .*would take the value "--json" for an option/);
        const outcome = `${cell.status}: ${cell.reason ?? told('Option').at(-1)}`;
        expect(outcome).toEqual(driver.settings.refuses ? refused : 'passed: --json');
      });

      test(`it clicks the right one of: ${clicks.map(([id]) => id).join(', ')}`, () => {
        expect([...new Set(told('clicked'))], cell.reason).toEqual(clicks.map(([id]) => id));
      });

      test('tabs count from 0 after one has closed, and a new one has the pinned viewport', () => {
        expect(told('tab').at(-1), cell.reason).toBe('?third 1280x720');
      });

      test.runIf(onLinux)('the browser reaches no other host', () => {
        expect(told('elsewhere')).toContain('refused');
        // The one request is the test's own, which shows that the server could be reached.
        expect(reachedElsewhere).toBe(1);
      });

      test.runIf(onLinux)('no process is left', () => {
        expect(running).not.toEqual([]);
        expect(processesUnder(temp)).toEqual([]);
      });

      test('no file is left', () => {
        expect(readdirSync(temp)).toEqual([]);
        expect(readdirSync(user.dir).sort()).toEqual(['awkward.yaml', 'run']);
      });
    });

    test(`it signs in, takes a PNG of the viewport${limits.state ? '' : ', and saves a state that opens again'}`, {
      tags: ['tools'],
    }, async () => {
      const steps = [
        { goto: '/login' },
        { fill: { role: 'textbox', name: 'Email', value: 'admin@test.com' } },
        { fill: { role: 'textbox', name: 'Password', value: 'pass123' } },
        { click: { role: 'button', name: 'Sign in' } },
        { see: 'Welcome back' },
        { screenshot: { view: true } },
        ...(limits.state ? [] : [{ saveState: 'auth.json' }]),
      ];
      const verify = [
        { requested: { request: 'GET /account', cookie: 'session' } },
        { screenshot: { width: 1280, height: 720 } },
        ...(limits.state ? [] : [{ stateOpens: { file: 'auth.json', path: '/account', shows: 'Welcome back' } }]),
      ];
      const { results } = await bench(workspace({ 'in.yaml': { site: 'shop', steps, verify } }), 'in.yaml');
      expect(results[0]?.status, results[0]?.reason).toBe('passed');
    });

    test('a wrong target fails with its line', { tags: ['tools'] }, async () => {
      const wrong = 'site: shop\nwait: 0.5\nsteps:\n  - goto: /login\n  - click: { role: button, name: Sign }\n';
      const { code, results } = await bench(workspace({ 'wrong.yaml': wrong }), 'wrong.yaml');
      expect(code).toBe(1);
      expect(results).toMatchObject([
        { status: 'failed', reason: expect.stringMatching(/wrong\.yaml:5: click: .*Sign/) },
      ]);
    });

    test.runIf(limits.state)('a saved state is unsupported, with the reason', async () => {
      const { results } = await bench(workspace(), 'login');
      expect(results).toMatchObject([{ status: 'unsupported', reason: expect.stringMatching(limits.state!) }]);
    });

    test.for(CLICKS.filter(([id]) => limits[id]))('a target that it misses does not pass: %s', async ([id, click]) => {
      const verify = [{ requested: `GET /seen?clicked=${id}` }];
      const scenario = { site: { dir: 'site' }, wait: 0.5, steps: [{ goto: '/' }, { click }], verify };
      const user = workspace({ 'miss.yaml': scenario, 'site/index.html': page(), 'site/seen': '' });
      const { results } = await bench(user, 'miss.yaml');
      const status = id === 'nth' ? 'unsupported' : 'failed';
      expect(results).toMatchObject([{ status, reason: expect.stringMatching(limits[id]!) }]);
    });
  });
}
