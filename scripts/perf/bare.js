// The yardstick for the harness's overhead: the default set's calls, written out by hand, with nothing counted,
// checked or recorded. It prints the summed time of each driver's calls after the first step, and of closing the tools.
// The caller serves the shop. Plain JavaScript, so that it starts as quickly as the built harness does.
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const shipped = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const [site, executablePath, flags, ...names] = process.argv.slice(2);
const spent = { 'playwright-mcp': 0, 'playwright-cli': 0, closing: 0 };

async function timed(account, work) {
  const began = performance.now();
  const result = await work();
  spent[account] += performance.now() - began;
  return result;
}

const url = (path) => site + path;
const refOf = (page, element) => new RegExp(`${element}.*?\\[ref=(\\w+)\\]`).exec(page)[1];

async function withMcp(options, caps, script) {
  const client = new Client({ name: 'bare', version: '1' });
  const args = [shipped('node_modules/@playwright/mcp/cli.js'), '--config', 'config.json', ...caps];
  await client.connect(new StdioClientTransport({ ...options, command: process.execPath, args }));
  await client.listTools();
  let started = false;
  await script(async (tool, values = {}) => {
    const call = () => client.callTool({ name: `browser_${tool}`, arguments: values });
    const { content, isError } = await (started ? timed('playwright-mcp', call) : call());
    if (isError) throw new Error(content[0].text);
    started = true;
    return content[0].text;
  });
  await timed('closing', () => client.close());
}

async function withCli(options, script) {
  const run = async (...words) => {
    const child = spawn(
      process.execPath,
      [shipped('node_modules/@playwright/cli/playwright-cli.js'), ...words],
      options,
    );
    const [output, code] = await Promise.all([text(child.stdout), new Promise((done) => child.on('close', done))]);
    if (code !== 0) throw new Error(output);
    return output;
  };
  const call = (...words) => timed('playwright-cli', () => run(...words));
  try {
    await script((...words) => run('open', '--config=config.json', ...words), call, run);
  } finally {
    await timed('closing', () => run('close'));
  }
}

const mcpPicture = (options) =>
  withMcp(options, [], async (call) => {
    await call('navigate', { url: url('products') });
    await call('take_screenshot');
  });

const cliPicture = (view) => (options) =>
  withCli(options, async (open, call) => {
    await open(url('products'));
    const reply = await call('screenshot');
    if (view) readFileSync(`${options.cwd}/${/\((.*\.png)\)/.exec(reply)[1]}`);
  });

const trials = {
  screenshot: [mcpPicture, cliPicture(false)],
  'visual-check': [mcpPicture, cliPicture(true)],
  login: [
    (options) =>
      withMcp(options, ['--caps=storage'], async (call) => {
        await call('navigate', { url: url('login') });
        const page = await call('snapshot');
        await call('type', { target: refOf(page, 'textbox "Email"'), text: 'admin@test.com' });
        await call('type', { target: refOf(page, 'textbox "Password"'), text: 'pass123' });
        await call('click', { target: refOf(page, 'button "Sign in"') });
        await call('snapshot');
        await call('storage_state', { filename: 'auth.json' });
      }),
    (options) =>
      withCli(options, async (open, call) => {
        await open(url('login'));
        const page = await call('snapshot');
        await call('fill', refOf(page, 'textbox "Email"'), 'admin@test.com');
        await call('fill', refOf(page, 'textbox "Password"'), 'pass123');
        await call('click', refOf(page, 'button "Sign in"'));
        await call('snapshot');
        await call('state-save', 'auth.json');
      }),
  ],
  'route-mock': [
    (options) =>
      withMcp(options, ['--caps=network'], async (call) => {
        await call('route', { pattern: '**/api/products', status: 500, body: '[]' });
        await call('navigate', { url: url('products') });
        await call('snapshot');
      }),
    (options) =>
      withCli(options, async (open, call, untimed) => {
        await open();
        await untimed('route', '--status=500', '--body=[]', '**/api/products');
        await call('goto', url('products'));
        await call('snapshot');
      }),
  ],
};

for (const trial of names.flatMap((name) => trials[name])) {
  const cwd = mkdtempSync('/tmp/bare-');
  const launchOptions = { executablePath, headless: true, args: JSON.parse(flags) };
  const contextOptions = { viewport: { width: 1280, height: 720 } };
  writeFileSync(
    `${cwd}/config.json`,
    JSON.stringify({ browser: { browserName: 'chromium', isolated: true, launchOptions, contextOptions } }),
  );
  try {
    await trial({ cwd, env: { PATH: process.env.PATH, HOME: cwd, TMPDIR: cwd, NO_UPDATE_NOTIFIER: '1' } });
  } finally {
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}
console.log(JSON.stringify(spent));
