import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { serve } from '../../../src/capture/sites/server.js';
import { shop } from '../../../src/capture/sites/shop/routes.js';
import { loadScenario } from '../../../src/spec/scenario/load.js';
import { testContext } from '../../support/context.js';
import { workspace } from '../../support/workspace.js';
import { type Exchange, imported, session } from '../../support/transcripts.js';

const TREE = `- generic [ref=e1]:
  - textbox "Email" [ref=e2]
  - textbox "Password" [ref=e3]
  - button "Sign in" [ref=e4]
  - link "More" [ref=e5]
  - link "More" [ref=e6]`;
const mcp = (tool: string, input: object, reply = 'ok', isError = false): Exchange => [
  `mcp__any__${tool}`,
  input,
  reply,
  isError,
];
const bash = (command: string, reply = 'ok'): Exchange => ['Bash', { command }, reply];
const opened = (url = 'http://localhost:3000/login') => mcp('browser_navigate', { url }, `### Snapshot\n${TREE}`);

async function drafted(exchanges: Exchange[]) {
  const run = await imported({ 'log.jsonl': session(exchanges) }, '--scenario', 'draft.yaml');
  return { ...run, yaml: run.read('draft.yaml'), steps: parse(run.read('draft.yaml')).steps };
}

test("refs become roles and names, under any release's argument names", async () => {
  const { steps, stdout } = await drafted([
    opened(),
    mcp('browser_snapshot', {}, `### Snapshot\n${TREE}`),
    mcp('browser_fill_form', { fields: [{ name: 'Mail', type: 'textbox', ref: 'e2', value: 'a@b.c' }] }),
    mcp('browser_type', { element: 'The field', target: 'e3', text: '007', slowly: true }),
    mcp('browser_click', { element: 'The second link', ref: 'e6' }),
    mcp('browser_tabs', { action: 'select', index: 0 }),
    mcp('browser_snapshot', {}),
  ]);
  expect(steps).toEqual([
    { goto: '/login' },
    { fill: { role: 'textbox', name: 'Email', value: 'a@b.c' } },
    { type: { role: 'textbox', name: 'Password', value: '007' } },
    { click: { role: 'link', name: 'More', nth: 1 } },
    { selectTab: 0 },
    { snapshot: {} },
  ]);
  expect(stdout).not.toContain('Not translated');
});

test("a CLI's lines are read as a shell would, and its snapshot from the file that the agent read", async () => {
  const { steps, first } = await drafted([
    bash(
      'cd app && npx playwright-cli -s=one open http://localhost:3000/#/login 2>&1',
      '### Snapshot\n- [Snapshot](.cli/page-1.yml)',
    ),
    ['Read', { file_path: '/app/.cli/page-1.yml' }, TREE.replace(/^/gm, '     1→')],
    bash(
      "playwright-cli click e2\nplaywright-cli type 'it costs $5'; playwright-cli screenshot --filename out/a.png --full-page",
    ),
    bash('playwright-cli resize 375 812 | tail -1'),
    bash('echo playwright-cli reload'),
  ]);
  expect(steps).toEqual([
    { goto: '/#/login' },
    { type: { role: 'textbox', name: 'Email', value: 'it costs $5' } },
    { screenshot: { file: 'a.png', fullPage: true } },
    { resize: { width: 375, height: 812 } },
  ]);
  expect(first).toMatchObject({ driver: 'playwright-cli', snapshots: { count: 1, nodes: 6 } });
});

test('what cannot be translated is listed, in the terminal and in its place in the draft', async () => {
  const { steps, stdout, yaml, path } = await drafted([
    opened(),
    mcp('browser_click', { ref: 'e99' }),
    mcp('browser_click', { ref: 'e1' }),
    mcp('browser_click', { ref: 'e4' }, 'Timeout', true),
    mcp('browser_type', { ref: 'e2', text: '${HOME}\n- x', submit: true }),
    mcp('browser_wait_for', { text: 'a\nsteps: []' }),
  ]);
  expect(steps).toHaveLength(2);
  const remarks = [
    /Turn 2.*"e99" is not a ref/,
    /Turn 3.*no role and name/,
    /Turn 4.*it failed/,
    /Turn 5.*without "submit"/,
    /Turn 6.*no step stands/,
  ];
  for (const remark of remarks) for (const text of [stdout, yaml]) expect(text).toMatch(remark);
  expect(loadScenario(path('draft.yaml'), testContext({})).steps[1]?.args.value).toBe('${HOME}\n- x');
});

test("a user's own driver gives do steps", async () => {
  const driver = {
    name: 'notes',
    transport: 'mcp',
    command: 'node',
    verbs: { read: { tool: 'read_note', args: { path: '{{path}}' } } },
  };
  const files = { 'log.jsonl': session([mcp('read_note', { path: 'a.md' })]), 'notes.yaml': driver };
  const { read } = await imported(files, '--driver', 'notes.yaml', '--scenario', 'draft.yaml');
  expect(parse(read('draft.yaml')).steps).toEqual([{ do: { verb: 'read', with: { path: 'a.md' } } }]);
});

test('a draft replaces no file, and is not written empty', async () => {
  const { toolmeter, read } = workspace({ 'log.jsonl': session([bash('ls')]), 'mine.yaml': 'mine' });
  expect((await toolmeter(['import', 'log.jsonl', '--scenario', 'mine.yaml'])).stderr).toContain(
    'will not be replaced',
  );
  expect(read('mine.yaml')).toBe('mine');
  expect(await toolmeter(['import', 'log.jsonl', '--scenario', 'new.yaml'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no call in the transcript became a step'),
  });
});

test("one tool's run replays through another", async () => {
  const site = await serve(shop);
  try {
    const { bench } = await drafted([
      opened(new URL('/login', site.base).href),
      mcp('browser_type', { ref: 'e2', text: 'admin@test.com' }),
      mcp('browser_type', { ref: 'e3', text: 'pass123' }),
      mcp('browser_click', { ref: 'e4' }),
    ]);
    const { results } = await bench(
      ['draft.yaml', '--driver', 'playwright-cli', '--timeout', '90'],
      { PASSWORD: 'pass123' },
      'replay',
    );
    expect(results[0]?.status).toBe('passed');
    expect(site.log?.map(({ url }) => url.pathname)).toContain('/account');
  } finally {
    await site.stop();
  }
});
