import { readdirSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { serve } from '../../../src/capture/sites/server.js';
import { shop } from '../../../src/capture/sites/shop/routes.js';
import { staticSite } from '../../../src/capture/sites/static.js';
import { shippedPath } from '../../../src/system/paths.js';
import { freePort, isListening } from '../../../src/system/servers.js';
import { fakeDriver } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

it('serves a folder on 127.0.0.1 alone, and nothing outside it', async () => {
  const folder = workspace({
    'public/index.html': 'home',
    'public/a b/é.txt': 'accent',
    'secret.txt': 'secret',
    'public2/x.txt': 'secret',
  });
  symlinkSync(folder.path('secret.txt'), folder.path('public/link.txt'));
  const site = await serve(staticSite([folder.path('public')]));
  onTestFinished(() => site.stop());
  const { port } = new URL(site.base);
  const raw = (path: string) =>
    new Promise<string>((done) => get({ host: '127.0.0.1', port, path }, (response) => done(text(response))));
  expect([await raw('/'), await raw('/a%20b/e%CC%81.txt')]).toEqual(['home', 'accent']);
  for (const path of [
    '/../secret.txt',
    '/..%2fsecret.txt',
    '/%2e%2e/secret.txt',
    '/..%2fpublic2/x.txt',
    '/link.txt',
    '/%00',
    '/%zz',
  ]) {
    expect(await raw(path)).toMatch(/^(Not found|Bad request)$/);
  }
  expect(await isListening(new URL(`http://127.0.0.2:${port}`))).toBe(false);
});

it('signs in to the shop with an HttpOnly cookie, and only with the right password', async () => {
  const post = async (password: string) =>
    shop({
      method: 'POST',
      url: new URL('http://shop/login'),
      body: `email=admin@test.com&password=${password}`,
      cookies: [],
    });
  expect((await post('pass123')).headers?.['set-cookie']).toContain('HttpOnly');
  expect((await post('wrong')).headers?.['set-cookie']).toBeUndefined();
});

it("starts a user's dev server, waits for it, and ends it", async () => {
  const PORT = String(await freePort());
  const folder = workspace({
    'app/server.js': `setTimeout(() => require('http').createServer((_, r) => r.end('- text: From dev')).listen(process.env.PORT, '127.0.0.1'), 300)`,
    'app/s.yaml': {
      notSecret: ['PORT'],
      site: { command: 'node server.js; true', url: 'http://127.0.0.1:${PORT}' },
      steps: [{ goto: '/' }, { see: 'From dev' }],
    },
    'app/broken.yaml': {
      site: { command: 'echo no such script >&2; exit 1', url: `http://127.0.0.1:${PORT}` },
      steps: [],
    },
    'd.yaml': fakeDriver(),
  });
  expect((await folder.bench(['app/s.yaml', '--driver', 'd.yaml'], { PORT })).results[0]?.status).toBe('passed');
  expect(folder.read('run/recording.jsonl')).toContain(`127.0.0.1:${PORT}`);
  expect(await isListening(new URL(`http://127.0.0.1:${PORT}`))).toBe(false);
  const both = await folder.toolmeter(['bench', 'app/s.yaml', 'app/broken.yaml', '--driver', 'd.yaml'], { PORT });
  expect([both.code, both.stderr]).toEqual([2, expect.stringContaining('already listens')]);
  const broken = await folder.toolmeter(['bench', 'app/broken.yaml', '--driver', 'd.yaml']);
  expect([broken.code, broken.stderr]).toEqual([2, expect.stringMatching(/The site did not start.*no such script/)]);
});

it('reads one page by --url, signed in by --state, and stores no cookie', async () => {
  const site = await serve(async (request) => {
    const response = await shop(request);
    return { ...response, body: `${String(response.body)}<p>${request.cookies.join()}</p>` };
  });
  onTestFinished(() => site.stop());
  const folder = workspace();
  expect(await folder.toolmeter(['bench', '--url', `${site.base}acount`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('answers 404'),
  });
  const { results, trials } = await folder.bench([
    '--url',
    `${site.base}account`,
    '--state',
    shippedPath('scenarios/work/signed-in.json'),
    '--driver',
    'playwright-mcp',
  ]);
  expect(results[0]?.status).toBe('passed');
  expect(JSON.stringify(trials[0]?.calls.at(-1))).toMatch(/Welcome back.*session=\$\{SAVED_1\}/);
  for (const name of readdirSync(folder.path('run')))
    expect(folder.read(`run/${name}`)).not.toContain('fernhill-demo-session');
});
