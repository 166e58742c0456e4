/** Rule 13: every tool meets the same page, fully loaded. */
import { describe, expect, it } from 'vitest';
import { WebSocketServer } from 'ws';
import { html } from '../../support/fakes.js';
import { after, lastLook, ownSite } from '../../support/pages.js';
import { workspace } from '../../support/workspace.js';

const READ = [{ goto: '/' }, { snapshot: {} }];
const page = (script: string, body = '') =>
  html(`<h1>Shop</h1>${body}<p id=out></p><script>
const get = (path) => fetch(path).then((response) => response.text());
const show = (text) => (out.textContent = text);
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
(async () => { ${script} })();</script>`);

async function measure(routes: Parameters<typeof ownSite>[0], scenario: object = {}, driver = 'playwright-direct') {
  const { url, server } = await ownSite(routes);
  new WebSocketServer({ server }).on('connection', (socket) => {
    const ticks = setInterval(() => socket.send('Arrived'), 300);
    socket.on('close', () => clearInterval(ticks));
  });
  const user = workspace({ 's.yaml': { site: { url }, steps: READ, ...scenario } });
  const { results, trials } = await user.bench(['s.yaml', '--driver', driver]);
  return { ...results[0]!, trial: trials[0]! };
}

describe('one look, with nothing added to the scenario, sees content that comes', () => {
  const data = { '/data': after(1200, 'Arrived'), '/first': after(300, '') };
  it.each([
    ['from a slow request', page("show(await get('/data'))")],
    ['after a chain of requests and timers', page("await get('/first'); await sleep(700); show(await get('/data'))")],
    ['after a request that is tried again', page("await get('/data'); await get('/first'); show(await get('/data'))")],
    [
      'from a second query to one address',
      page("await get('/data?q=user'); await sleep(400); show(await get('/data?q=orders'))"),
    ],
    ['from a timer', page("await sleep(1800); show('Arrived')")],
    ['after a long splash screen', page("show('Loading…'); await sleep(4000); show('Arrived')")],
    ['piece by piece', page("for (const word of ['a', 'b', 'c', 'Arrived']) await sleep(500), show(word)")],
    ['over a socket', page('new WebSocket(`ws://${location.host}`).onmessage = ({ data }) => show(data)')],
    [
      'in a shadow root',
      page(
        "const root = out.attachShadow({ mode: 'open' }); for (const word of ['a', 'b', 'Arrived']) await sleep(600), root.innerHTML = `<b>${word}</b>`",
      ),
    ],
    [
      'in a frame of another site',
      page('', '<script>document.write(`<iframe src="//localhost:${location.port}/frame"></iframe>`)</script>'),
    ],
  ])('%s', async (_, body) => {
    const { trial, warnings } = await measure({ '/': body, '/frame': page("show(await get('/data'))"), ...data });
    expect(lastLook(trial)).toContain('Arrived');
    expect([trial.calls.map(({ verb }) => verb), warnings]).toEqual([['goto', 'snapshot'], []]);
  });
});

it('is not held up by polls, streams, sockets or clocks', async () => {
  const stream = (type: string) => (response: import('node:http').ServerResponse) => {
    const ticks = setInterval(() => response.write('data: 1\n\n'), 200);
    response.writeHead(200, { 'content-type': type }).on('close', () => clearInterval(ticks));
  };
  const script = `
    let count = 0;
    setInterval(() => get('/status?n=' + count++), 400);
    (async () => { for (;;) await get('/same'); })();
    (async () => { for (;;) await sleep(250), show(new Date().toISOString()); })();
    new EventSource('/events'); new WebSocket('ws://' + location.host); get('/feed'); get('/long-poll');`;
  const { status, warnings } = await measure({
    '/': page(script, '<iframe sandbox src=/status></iframe>'),
    '/status': after(600, 'ok'),
    '/same': after(50, 'ok'),
    '/events': stream('text/event-stream'),
    '/feed': stream('text/plain'),
    '/long-poll': () => {},
  });
  expect([status, warnings]).toEqual(['passed', []]);
});

it.each([
  ["get('/stuck?key=1')", 'GET /stuck had no answer'],
  [
    "for (let n = 0; ; n++) await sleep(150), show('Offer ' + 'abcde'[n % 5])",
    'its content kept changing, last at “Offer',
  ],
  ["show('Loading…'); setInterval(() => {}, 500)", 'it still showed that it was loading'],
])('names what keeps a page from settling, and waits for it only once: %s', async (script, said) => {
  const steps = [{ goto: '/' }, { press: 'a' }, { snapshot: {} }];
  const { status, warningCodes, warnings } = await measure(
    { '/': page(script), '/stuck': () => {} },
    { wait: 2, steps },
  );
  expect([status, warningCodes, warnings]).toEqual(['passed', ['page-unsettled'], [expect.stringContaining(said)]]);
});

it('sees a message that is gone by the time that the page has settled', async () => {
  const save =
    "save.onclick = async () => { show('Saving'); await get('/save'); show('Saved'); await sleep(1000); show(''); }";
  const steps = [{ goto: '/' }, { click: { text: 'Save' } }, { see: 'Saving' }, { gone: 'Saving' }];
  const routes = { '/': page(save, '<button id=save>Save</button>'), '/save': after(2000, '') };
  const { status, reason, trial, warnings } = await measure(routes, { steps });
  expect([status, reason, trial.calls.length, warnings]).toEqual(['passed', undefined, 5, []]);
});

it('needs no rehearsal for a message that a timer removes, or for words that come very late', async () => {
  let saves = 0;
  const save =
    "save.onclick = async () => { await get('/save'); show('Saved'); await sleep(2900); show(''); await sleep(3100); show('Later'); }";
  const steps = [{ goto: '/' }, { click: { text: 'Save' } }, { see: 'Saved' }, { gone: 'Saved' }, { see: 'Later' }];
  const { reason } = await measure(
    { '/': page(save, '<button id=save>Save</button>'), '/save': (response) => response.end(`${++saves}`) },
    { steps },
  );
  expect([reason, saves]).toEqual([undefined, 1]);
});

it('reads the page again when the one in a reply was half loaded', { tags: ['tools'] }, async () => {
  const routes = { '/': page("show(await get('/data'))"), '/data': after(3000, 'Arrived') };
  const { trial } = await measure(routes, { steps: [{ goto: '/' }, { see: 'Shop' }] }, 'playwright-mcp@0.0.68');
  expect(lastLook(trial)).toContain('Arrived');
});

it('--wait-for reads the whole page once it shows the text, under any policy', async () => {
  const { url } = await ownSite({ '/': page("await sleep(4500); show('Arrived')") });
  const flags = ['--url', url, '--wait-for', 'Arrived', '--driver', 'playwright-mcp', '--observe', 'lean'];
  const { trials } = await workspace().bench(flags);
  expect(trials[0]!.calls.map(({ verb }) => verb)).toEqual(['goto', 'snapshot']);
  expect(lastLook(trials[0]!)).toMatch(/Shop[^]*Arrived/);
});

it('does not rank tools that met very different pages', { tags: ['tools'] }, async () => {
  let visits = 0;
  const list = '<p>An order of seeds, for the garden.</p>'.repeat(30);
  const { url } = await ownSite({ '/page': (response) => response.end(page('', visits++ === 0 ? '' : list)) });
  const user = workspace({ 's.yaml': { site: { url }, steps: [{ goto: '/page' }, { snapshot: {} }] } });
  const { results } = await user.bench(['s.yaml', '--driver', 'playwright-mcp', '--driver', 'agent-browser']);
  expect(results.map(({ warningCodes }) => warningCodes)).toEqual([['different-pages'], ['different-pages']]);
  expect(user.read('run/report.md')).toContain(
    'In s, the trials met very different pages, so there is nothing to compare.',
  );
  expect(user.read('run/report.md')).not.toMatch(/fewest|, use |too close/);
});
