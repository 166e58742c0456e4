/** The real SDKs, tools and browser. Only the model is scripted, and it takes its refs from what it is sent. */
import { expect, test } from 'vitest';
import { played, type Script, type Seen } from './endpoint.js';

const site = ({ all }: Seen, path: string) => `${/The site is at (\S+)/.exec(all)?.[1]}${path}`;
const ref = ({ all }: Seen, element: string) => new RegExp(`${element}.*?\\[ref=(\\w+)\\]`).exec(all)?.[1];

test("Claude's API signs in through an MCP server", async () => {
  const script: Script = [
    (seen) => [['browser_navigate', { url: site(seen, 'login') }]],
    [['browser_run_code_unsafe', { code: 'async () => 1' }]],
    [['browser_snapshot', {}]],
    (seen) => [
      ['browser_type', { target: ref(seen, 'textbox "Email"'), text: 'admin@test.com' }],
      ['browser_type', { target: ref(seen, 'textbox "Password"'), text: 'pass123' }],
      ['browser_click', { target: ref(seen, 'button "Sign in"') }],
    ],
    [['browser_storage_state', { filename: 'auth.json' }]],
    'Signed in.',
  ];
  const { code, stderr, requests, results } = await played(
    ['login', '--model', 'claude-sonnet-4-6', '--driver', 'playwright-mcp'],
    script,
  );
  const [live, floor] = results();
  expect([code, live?.reason], stderr).toEqual([0, undefined]);
  expect(JSON.stringify(requests[0]?.body.tools)).toContain('browser_storage_state');
  expect(JSON.stringify(requests[0]?.body.tools)).not.toContain('browser_run_code');
  expect(requests[2]?.last).toContain('is turned off');
  expect(live).toMatchObject({ calls: 7, snapshots: { count: 1 }, tokens: { upfront: floor?.tokens.upfront } });
  expect(live?.agent?.live?.ratioToFloor?.usd).toBeCloseTo(live!.bills[0]!.usd / floor!.bills[0]!.usd, 6);
});

test("OpenAI's API looks at a screenshot through a CLI", async () => {
  const script: Script = [
    [['read_file', { path: 'references/request-mocking.md' }]],
    (seen) => [['shell', { command: `playwright-cli open ${site(seen, 'products')}` }]],
    ({ last }) => [['read_file', { path: /\[Snapshot\]\((.+)\)/.exec(last)?.[1] }]],
    [['shell', { command: 'playwright-cli screenshot --filename="my page.png"' }]],
    [['read_file', { path: 'my page.png' }]],
    'The layout is fine.',
  ];
  const { code, stderr, requests, results } = await played(
    ['visual-check', '--model', 'gpt-5', '--driver', 'playwright-cli'],
    script,
  );
  const [live] = results();
  expect([code, live?.reason], stderr).toEqual([0, undefined]);
  expect(requests[1]?.last).toContain('playwright-cli route');
  expect(JSON.stringify(requests[5]?.body.messages.at(-1))).toContain('data:image/png;base64,');
  expect(live).toMatchObject({ tokens: { images: 1104 }, snapshots: { count: 1 } });
});
