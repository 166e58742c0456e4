/** What the harness does around a trial: before, checks of its own, and signing in. */
import { existsSync, statSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { call, fakeDriver, html } from '../../support/fakes.js';
import { ownSite } from '../../support/pages.js';
import { workspace } from '../../support/workspace.js';

const bench = (scenario: object, files = {}, ...argv: string[]) =>
  workspace({ 'd.yaml': fakeDriver(), 's.yaml': scenario, ...files }).bench(['s.yaml', '--driver', 'd.yaml', ...argv]);
const refusal = async (scenario: object, files = {}, ...argv: string[]) => {
  const { code, stderr } = await workspace({ 'd.yaml': fakeDriver(), 's.yaml': scenario, ...files }).toolmeter([
    'bench',
    's.yaml',
    '--driver',
    'd.yaml',
    ...argv,
  ]);
  return code === 2 ? stderr : `exit ${code}`;
};

/** Each visit adds an item, and the page is right only with one. Its last line comes late, so there is a rehearsal. */
async function counter() {
  let items = 0;
  const { url } = await ownSite({
    '/add': (response) => response.end(++items === 1 ? '- text: Start\n@300 - text: Added' : '- text: It exists'),
    '/reset': (response) => response.end(String((items = 0))),
    '/count': (response) => response.end(`items: ${items}`),
  });
  return { site: { url }, wait: 1, steps: [{ goto: '/add' }, { see: 'Added' }] };
}

describe('before', () => {
  it('runs ahead of every trial and rehearsal, and keeps them apart whatever the jobs', async () => {
    const scenario = {
      ...(await counter()),
      before: [{ http: 'POST /reset' }],
      verify: [{ http: { request: 'GET /count', shows: 'items: 1' } }],
    };
    const { results } = await bench(scenario, {}, '--rounds', '3', '--jobs', '3');
    expect(results).toMatchObject([{ status: 'passed', rounds: 3 }]);
  });

  it('is named as the remedy when a rehearsal may have caused a failure', async () => {
    const { results } = await bench(await counter());
    expect(results[0]?.reason).toMatch(/did not show "Added".*a rehearsal, whose side effects.*"before"/);
  });

  it("serves a scenario with no browser, from the scenario's folder", async () => {
    const { results } = await bench(
      {
        before: [{ command: 'cp seed.txt "$TOOLMETER_TRIAL_DIR/a.txt"; sleep 60 &' }],
        steps: [call('append', { path: 'a.txt', value: '2' })],
        verify: [{ command: 'test "$(cat "$TOOLMETER_TRIAL_DIR/a.txt")" = 12' }],
      },
      { 'seed.txt': '1' },
    );
    expect([results[0]?.status, results[0]?.reason]).toEqual(['passed', undefined]);
  });

  it('sends headers and a JSON body', async () => {
    let got: unknown;
    const { url } = await ownSite({
      '/seed': async (response, request) =>
        response.end(void (got = [request.headers['content-type'], request.headers.key, await text(request)])),
    });
    await bench({
      before: [{ http: { request: `PUT ${url}seed`, headers: { Key: 'k' }, body: { a: 1 } } }],
      steps: [],
    });
    expect(got).toEqual(['application/json', 'k', '{"a":1}']);
  });

  it("stops the run when it fails, since that is no tool's failure", async () => {
    const { url } = await ownSite({ '/reset': (response) => response.writeHead(500).end('No database') });
    expect(await refusal({ before: [{ command: 'echo No seed >&2; exit 3' }], steps: [] })).toMatch(
      /s\.yaml:2: "before" failed: .*exit code 3.*No seed/,
    );
    expect(await refusal({ before: [{ http: `POST ${url}reset` }], steps: [] })).toContain(
      'answered 500. It had: No database',
    );
    expect(await refusal({ before: [{ http: 'POST /reset' }], steps: [] })).toContain('give a whole address');
  });
});

it.each([
  [{ http: { request: 'GET /a', shows: 'milk' } }, 'did not hold "milk". It had: bread'],
  [{ http: { request: 'GET /a', status: 404 } }, 'answered 200'],
  [{ http: 'GET /b' }, 'answered 404'],
  [{ command: 'echo No milk; false' }, 'exit code 1. Its output: No milk'],
])('the check %j fails the cell', async (check, said) => {
  const { results } = await bench({ site: { dir: 'site' }, steps: [], verify: [check] }, { 'site/a': 'bread' });
  expect(results).toMatchObject([{ status: 'failed', reason: expect.stringContaining(said) }]);
});

it("does not take a check's own request for the tool's", async () => {
  const verify = [{ http: 'GET /a' }, { notRequested: 'GET /a' }];
  const { results } = await bench(
    { site: { dir: 'site' }, before: [{ http: 'GET /a' }], steps: [], verify },
    { 'site/a': 'a' },
  );
  expect(results[0]?.status).toBe('passed');
});

describe('a state', () => {
  const cookie = { name: 'id', value: 'c00kie-value', domain: '127.0.0.1', path: '/', expires: -1 };
  const SIGNED_IN = { site: { dir: 'site' }, state: 'auth.json', steps: [{ goto: '/a' }, { snapshot: {} }] };

  it('is kept from a login, and then signs in a tool that cannot load one, with no call and no leak', {
    tags: ['tools'],
  }, async () => {
    const user = workspace({
      'account.yaml': {
        site: 'shop',
        state: 'auth.json',
        steps: [
          { goto: '/account' },
          { see: 'Welcome back' },
          { evaluate: { expression: 'JSON.stringify(localStorage)' } },
        ],
      },
    });
    expect((await user.bench(['login', '--driver', 'playwright-direct', '--keep-state', 'auth.json'])).code).toBe(0);
    expect(statSync(user.path('auth.json')).mode & 0o077).toBe(0);
    const { results } = await user.bench(['account.yaml', '--driver', 'chrome-devtools-mcp']);
    expect([results[0]?.reason, results[0]?.calls]).toEqual([undefined, 3]);
  });

  it('is a secret, also with --url', async () => {
    const { url } = await ownSite({
      '/': (response, request) => response.end(html(`Hello, ${request.headers.cookie}`)),
    });
    const user = workspace({ 'auth.json': JSON.stringify({ cookies: [cookie] }) });
    await user.bench(['--url', url, '--state', 'auth.json', '--driver', 'playwright-direct']);
    expect(user.read('run/recording.jsonl')).toContain('Hello, id=${SAVED_1}');
  });

  it('leaves a tool not measured when the harness cannot reach its browser', async () => {
    const { results } = await bench(SIGNED_IN, {
      'auth.json': JSON.stringify({ cookies: [cookie] }),
      'site/a': '- text: Sign in',
    });
    expect(results).toMatchObject([
      { status: 'not-measured', reason: expect.stringContaining('does not start {{browser}}') },
    ]);
  });

  it.each([
    [undefined, 'there is no file'],
    ['{"a":1}', 'not a state as Playwright saves it'],
    [{ cookies: [{ ...cookie, domain: '.example.com' }] }, 'is for .example.com, and the site is on 127.0.0.1'],
    [{ cookies: [{ ...cookie, expires: 1000 }] }, 'has expired'],
    [{ origins: [{ origin: 'http://127.0.0.1', indexedDB: [{}] }] }, 'holds IndexedDB'],
  ])('is refused when it is %j', async (state, said) => {
    const files = {
      'site/a': '',
      ...(state && { 'auth.json': typeof state === 'string' ? state : JSON.stringify(state) }),
    };
    expect(await refusal(SIGNED_IN, files)).toContain(said);
  });

  it('is not kept over another file, nor from a run that saved none', async () => {
    const saving = { site: 'shop', steps: [{ saveState: 'a.json' }] };
    expect(await refusal(saving, {}, '--keep-state', 's.yaml')).toContain('will not be replaced');
    expect(await refusal({ steps: [] }, {}, '--keep-state', 'a.json')).toContain(
      'one scenario with a "saveState" step',
    );
    const user = workspace({ 'd.yaml': fakeDriver(), 's.yaml': saving });
    const { code } = await user.bench(['s.yaml', '--driver', 'd.yaml', '--keep-state', 'a.json']);
    expect([code, existsSync(user.path('a.json'))]).toEqual([1, false]);
  });
});

describe('a tool whose browser cannot be watched', () => {
  const rounds = async (...pages: string[]) => {
    const { url } = await ownSite({ '/page': (response) => response.end(`- text: ${pages.shift()}`) });
    const { results } = await bench(
      { site: { url }, steps: [{ goto: '/page' }, { snapshot: {} }] },
      {},
      '--rounds',
      '2',
    );
    return results[0]!.warningCodes.filter((code) => code !== 'unstable');
  };
  const ORDERS = 'Your orders of seeds, bulbs and tools were sent on Monday from our warehouse. '.repeat(3);

  it('has a warning, and small differences between its rounds are no more than that', async () => {
    expect(await rounds(ORDERS, `${ORDERS} Tip: water early.`)).toEqual(['page-unwatched']);
  });

  it.each(['Loading', 'Please sign in with a password, or ask an administrator to create one account. '.repeat(3)])(
    'is not ranked when one round met another page',
    async (other) => {
      expect(await rounds(ORDERS, other)).toEqual(['different-pages', 'page-unwatched']);
    },
  );
});

it('cannot use "within" on a tool that takes no refs, and says so', async () => {
  const driver = fakeDriver({ verbs: { click: { tool: 'echo', args: { value: '{{role}} {{name}}' } } } });
  const steps = [{ click: { role: 'button', name: 'Delete', within: { role: 'dialog' } } }];
  const { results } = await bench({ site: 'shop', steps }, { 'd.yaml': driver });
  expect(results).toMatchObject([{ status: 'unsupported', reason: expect.stringContaining('cannot take "within"') }]);
});

it.each([
  [{ name: 'Save' }, '"role" is missing'],
  [{ role: 'button', name: 'a', contains: 'b' }, 'give only one of "name" and "contains"'],
  [{ text: 'a', within: { role: 'dialgo' } }, 'Did you mean "dialog"?'],
  [{ role: 'button', matches: '(' }, 'matches'],
])('refuses the target %j', async (click, said) => {
  expect(await refusal({ site: 'shop', steps: [{ click }] })).toContain(said);
});
