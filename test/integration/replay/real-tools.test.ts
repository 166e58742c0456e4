/** The default set and the hard cases, through the published tools and a real browser. */
import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { html } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

const MCP = ['--driver', 'playwright-mcp'];
const versionOf = (name: string) =>
  JSON.parse(readFileSync(shippedPath('node_modules', name, 'package.json'), 'utf8')).version;

describe('the default set', () => {
  const folder = workspace();
  let ran: Awaited<ReturnType<typeof folder.bench>>;
  const cell = (scenario: string, driver: string) =>
    ran.results.find((result) => result.scenario === scenario && result.driver === `playwright-${driver}`)!;
  beforeAll(async () => void (ran = await folder.bench([])));

  it("passes on the real tools, names their versions, and writes only the run's folder", () => {
    expect([ran.code, ...ran.results.map(({ status, reason }) => reason ?? status)]).toEqual([
      0,
      ...Array(8).fill('passed'),
    ]);
    for (const tool of ['mcp', 'cli'])
      expect(ran.report).toContain(`| playwright-${tool} | ${versionOf(`@playwright/${tool}`)} |`);
    expect(ran.stdout.trimEnd()).toMatch(/Report: .*run\/report\.md$/);
    expect(readdirSync(folder.dir)).toEqual(['run']);
  });

  it('charges the whole skill file, and a longer tool list only where it is needed', () => {
    const skill = readFileSync(shippedPath('node_modules/@playwright/cli/skills/playwright-cli/SKILL.md'), 'utf8');
    expect(cell('login', 'cli').tokens.upfront).toBe(reference(skill));
    expect(cell('login', 'mcp').upfrontByTool).toHaveProperty('browser_storage_state');
    expect(cell('screenshot', 'mcp').upfrontByTool).not.toHaveProperty('browser_storage_state');
  });

  it('prices a picture by its pixels, and only when the agent gets it', () => {
    const picture = 1104; // ceil(1.2 × 40 × 23)
    expect(
      ['screenshot', 'visual-check']
        .flatMap((name) => [cell(name, 'mcp'), cell(name, 'cli')])
        .map(({ tokens }) => tokens.images),
    ).toEqual([picture, 0, picture, picture]);
  });

  it('charges the start, with no warm-up and no plumbing, and times it apart', () => {
    const { calls } = ran.trials.find(
      ({ scenario, label }) => scenario === 'route-mock' && label === 'playwright-cli',
    )!;
    expect(calls.map(({ verb, startup }) => `${verb}${startup ? '*' : ''}`)).toEqual([
      'start*',
      'route*',
      'goto',
      'snapshot',
    ]);
    expect(calls[0]?.request).toEqual({ type: 'shell', command: 'playwright-cli open' });
    expect(cell('route-mock', 'cli').latencyMs.median).toBeCloseTo(calls[2]!.ms + calls[3]!.ms, 0);
  });

  it('gives a forecast, says how far it was checked, and the shortest path', () => {
    expect(cell('login', 'mcp').bills.map(({ model }) => model)).toEqual([
      expect.stringMatching(/^claude/),
      expect.stringMatching(/^gpt/),
    ]);
    expect(ran.report).toMatch(/compared with real bills[^]*The forecast[^]*The shortest path/);
  });

  it('is rebuilt from the recording byte for byte, with no browser', async () => {
    expect((await folder.toolmeter(['report', 'run', '--out', 'again'], { TOOLMETER_BROWSER: '/nowhere' })).code).toBe(
      0,
    );
    const names = readdirSync(folder.path('again'));
    expect(names.sort()).toEqual(['context.svg', 'cost.svg', 'report.html', 'report.md', 'summary.json', 'tokens.svg']);
    for (const name of names) expect(folder.read(`again/${name}`)).toBe(folder.read(`run/${name}`));
  });

  it('is priced again for a host with no shell', async () => {
    await folder.toolmeter(['report', 'run', '--out', 'desktop', '--host', 'claude-desktop']);
    expect(folder.read('desktop/report.md')).toContain('| login | playwright-cli | unavailable |');
  });
});

it('catches a driver that lies about success', async () => {
  const done = {
    tool: 'browser_evaluate',
    args: { function: '() => [{{url|json}}, {{status}}, {{body|json}}] && "Done"' },
  };
  const verbs = {
    route: done,
    screenshot: { tool: 'browser_take_screenshot', args: { type: 'jpeg' } },
    saveState: {
      needs: ['--caps=storage'],
      calls: [{ tool: 'browser_cookie_clear' }, { tool: 'browser_storage_state', args: { filename: '{{file}}' } }],
    },
  };
  const folder = workspace({
    'liar.yaml': { name: 'liar', extends: 'playwright-mcp', verbs },
    'mock.yaml': {
      site: 'shop',
      steps: [{ route: { url: '**/api/products', status: 500, body: '' } }, { goto: '/products' }],
      verify: [{ notRequested: 'GET /api/*' }],
    },
    'state.yaml': readFileSync(shippedPath('scenarios/login.yaml'), 'utf8').replace('site:', 'wait: 2\nsite:'),
  });
  const { code, results } = await folder.bench(['mock.yaml', 'screenshot', 'state.yaml', '--driver', 'liar.yaml']);
  expect([code, ...results.map(({ reason }) => reason)]).toEqual([
    1,
    expect.stringContaining('its mock was not honoured: GET /api/products got 200'),
    expect.stringContaining('not a real PNG'),
    expect.stringMatching(/auth\.json does not open \/account.*it led to \/login/),
  ]);
});

it('opens a state that lives in local storage, and keeps nothing of one state for the next', async () => {
  const page = 'document.body.append(localStorage.user ? `Hello ${localStorage.user}` : "Signed out")';
  const opens = (file: string, shows: string) => ({ stateOpens: { file, path: '/', shows } });
  const folder = workspace({
    'site/index.html': html(`<body><script>${page}</script>`),
    's.yaml': {
      site: { dir: 'site' },
      steps: [
        { goto: '/' },
        { saveState: 'out.json' },
        { setLocalStorage: { key: 'user', value: 'Ada' } },
        { saveState: 'in.json' },
      ],
      verify: [opens('in.json', 'Hello Ada'), opens('out.json', 'Signed out')],
    },
  });
  const { results } = await folder.bench(['s.yaml', ...MCP]);
  expect(results.map(({ status, reason }) => reason ?? status)).toEqual(['passed']);
});

it('finds no difference between a driver and itself', async () => {
  const steps = [{ goto: '/products' }, { snapshot: {} }];
  const { results, report } = await workspace({ 's.yaml': { site: 'shop', steps } }).bench(['s.yaml', ...MCP, ...MCP]);
  expect(results[1]?.tokens).toEqual(results[0]?.tokens);
  expect(results[0]?.snapshots.tokens).toBeGreaterThan(2000);
  expect(report).toContain('No difference in tokens in all');
});

it('charges a fast and a slow tool one look each for content that arrives late', async () => {
  const folder = workspace({
    'site/index.html': html('<p>Loading</p><script>setTimeout(() => document.body.append("Arrived"), 1500)</script>'),
    's.yaml': { site: { dir: 'site' }, steps: [{ goto: '/' }, { see: 'Arrived' }] },
  });
  const { results } = await folder.bench(['s.yaml']);
  expect(results.map(({ status, calls }) => [status, calls])).toEqual([
    ['passed', 2],
    ['passed', 2],
  ]);
  expect(results[0]?.snapshots).toEqual(results[1]?.snapshots);
});

it('prices a screenshot of noise, over 1 MB as base64, like a blank one', async () => {
  const noise = `<body style="margin:0"><canvas width="1280" height="720" style="display:block"></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d'), image = pen.createImageData(1280, 720);
    image.data.forEach((_, at) => (image.data[at] = at % 4 === 3 ? 255 : Math.random() * 256));
    pen.putImageData(image, 0, 0);</script>`;
  const folder = workspace({
    'site/index.html': html(noise),
    's.yaml': { site: { dir: 'site' }, steps: [{ goto: '/' }, { screenshot: {} }] },
  });
  const { results, trials } = await folder.bench(['s.yaml', ...MCP]);
  expect(JSON.stringify(trials[0]?.calls[1]?.reply).length).toBeGreaterThan(2 ** 20);
  expect(results[0]?.tokens.images).toBe(1104);
  expect(results[0]?.tokens.replies).toBeLessThan(300);
});

it('counts a table of 500 rows whole, while bills follow the host and warn, as they do past the window', {
  tags: ['tools'],
}, async () => {
  const look = (rows: number) => [{ goto: `/table.html?rows=${rows}` }, { snapshot: {} }];
  const site = { dir: shippedPath('scenarios/work/site') };
  const folder = workspace({ 's.yaml': { site, timeout: 120, steps: [...look(500), ...look(501), ...look(502)] } });
  const { results } = await folder.bench(['s.yaml', ...MCP, '--model', 'gpt-4o', '--host', 'api', '--host', 'codex']);
  const { snapshots, bills, warnings } = results[0]!;
  expect(snapshots.nodes).toBeGreaterThan(3 * 500 * 8);
  expect(bills[0]?.peakContext).toBeGreaterThan(snapshots.tokens);
  // Codex cuts each snapshot, and the step needs all of it, so the bill reads the rest in further turns.
  expect(bills[1]?.peakContext).toBeGreaterThan(snapshots.tokens);
  expect(bills[1]?.turns).toBeGreaterThan(bills[0]!.turns + 3);
  expect(warnings).toEqual(
    expect.arrayContaining([
      expect.stringContaining('past the window of 128,000'),
      expect.stringContaining('codex cuts the middle'),
    ]),
  );
});

it('tunes a driver, and prints the cheapest settings that still pass', { tags: ['tools'] }, async () => {
  const tune = [
    { name: 'no-images', set: { extraArgs: ['--image-responses', 'omit'] } },
    { name: 'no-code', set: { extraArgs: ['--codegen', 'none'] } },
    { name: 'broken', set: { verbs: { screenshot: { tool: 'browser_wait_for', args: { time: 0.01 } } } } },
  ];
  const folder = workspace({ 'd.yaml': { name: 'mine', extends: 'playwright-mcp', tune } });
  const { code, stdout } = await folder.bench(['screenshot', '--driver', 'd.yaml', '--tune', '--jobs', '2']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/broken \(not kept: screenshot failed\)/);
  expect(stdout).toMatch(/cheapest that still passes is no-images \+ no-code: it lowers what the tool adds by [\d.]+%/);
  expect(stdout).toMatch(/extends: d\.yaml\s+extraArgs:\s+- --image-responses\s+- omit\s+- --codegen\s+- none/);
});
