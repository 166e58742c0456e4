/** Remote servers: OAuth against the SDK's own example server, and what that one lacks against a small mock. */
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { describe, expect, it, vi } from 'vitest';
import { main } from '../../../dist/commands/main.js';
import { shippedPath } from '../../../src/system/paths.js';
import { freePort, isListening } from '../../../src/system/servers.js';
import { cleanUps } from '../../support/clean-ups.js';
import { workspace } from '../../support/workspace.js';

const EXAMPLE = shippedPath('node_modules/@modelcontextprotocol/sdk/dist/esm/examples/server/simpleStreamableHttp.js');

/** Runs a command at a terminal, where a person opens each address that is printed. */
async function atTerminal(argv, cwd, env, open = (address) => fetch(address)) {
  let output = '';
  const write = (written) => {
    output += written;
    if (/^http\S+state=/.test(written)) void open(written.trim());
  };
  const io = { cwd, env: { ...process.env, ...env }, signal: new AbortController().signal, ask: async () => '' };
  const code = await main(argv, { ...io, stdout: write, stderr: write });
  return { code, output };
}

function stateOf() {
  const { dir } = workspace();
  const file = () => join(dir, 'toolmeter/oauth', readdirSync(join(dir, 'toolmeter/oauth'))[0]);
  return { env: { XDG_STATE_HOME: dir }, file, tokens: () => JSON.parse(readFileSync(file(), 'utf8')).tokens };
}

function allFiles(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('');
}

async function listen(handle) {
  const server = createServer(
    (request, response) => void text(request).then((body) => handle(request, body, response)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A server with one tool. `before` may answer first. */
function mcpServer(before) {
  let sessions = 0;
  return listen((request, body, response) => {
    const send = (status, value, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const message = body.startsWith('{') ? JSON.parse(body) : {};
    if (before({ request, body, response, send, ...message })) return;
    const { id, method, params } = message;
    if (id === undefined) return send(request.method === 'POST' ? 202 : 405);
    const serverInfo = { name: 'mock', version: '1' };
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      'tools/list': { tools: [{ name: 'who', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [{ type: 'text', text: `you sent ${request.headers.authorization?.slice(7)}` }] },
    }[method];
    const session = method === 'initialize' ? { 'mcp-session-id': `s${++sessions}` } : {};
    send(result ? 200 : 400, { jsonrpc: '2.0', id, result }, session);
  });
}

/** It is its own authorization server, and takes only the last token that it issued. */
async function guardedServer(before = () => false) {
  const seen = { grants: [], valid: '' };
  const origin = await mcpServer((given) => {
    const { request, body, send } = given;
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname.includes('oauth-protected-resource'))
      return send(200, { resource: `${origin}/mcp`, authorization_servers: [origin] });
    const endpoints = Object.fromEntries(
      ['authorization', 'token', 'registration'].map((name) => [`${name}_endpoint`, `${origin}/${name}`]),
    );
    if (pathname.includes('well-known'))
      return send(200, {
        issuer: origin,
        ...endpoints,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    if (pathname === '/registration') return send(201, { ...JSON.parse(body), client_id: 'registered' });
    if (pathname === '/authorization')
      return send(
        302,
        {},
        { location: `${searchParams.get('redirect_uri')}?code=c&state=${searchParams.get('state')}` },
      );
    if (pathname === '/token') {
      seen.grants.push(new URLSearchParams(body).get('grant_type'));
      seen.valid = `plainword${'abc'[seen.grants.length]}plainword`;
      return send(200, { access_token: seen.valid, refresh_token: `again-${seen.valid}`, token_type: 'Bearer' });
    }
    return request.headers.authorization === `Bearer ${seen.valid}` ? before(given) : send(401, {});
  });
  return { url: `${origin}/mcp`, seen };
}

function project(url, more = {}) {
  return workspace({
    'd.yaml': { name: 'far', transport: 'mcp', url, ...more },
    's.yaml': { steps: [{ call: { tool: 'who' } }] },
  });
}
const BENCH = ['s.yaml', '--driver', 'd.yaml'];

describe('OAuth', () => {
  it("signs in to the SDK's example server once, and then needs no terminal", async () => {
    const [port, authPort] = [await freePort(), await freePort()];
    const args = ['--require', join(import.meta.dirname, 'loopback-only.cjs'), EXAMPLE, '--oauth'];
    const server = execa(process.execPath, args, {
      env: { MCP_PORT: `${port}`, MCP_AUTH_PORT: `${authPort}` },
      reject: false,
    });
    cleanUps.push(() => void server.kill('SIGKILL'));
    const url = `http://localhost:${port}/mcp`;
    await vi.waitUntil(() => isListening(new URL(`http://127.0.0.1:${port}`)), 30_000);
    const folder = workspace();
    const { env, file, tokens } = stateOf();

    const refused = await folder.toolmeter(['inspect', url], env);
    expect(refused.stdout).toMatch(/answered\s+401\.\s+To\s+sign\s+in/);
    expect(refused.code).toBe(1);

    const signed = await atTerminal(['init', '--mcp', url], folder.dir, env);
    expect(signed.output).toMatch(/Signed in to localhost[^]*lists \d+ tools/);
    expect(statSync(file()).mode & 0o777).toBe(0o600);

    folder.write('scenarios/basic-use.yaml', {
      steps: [
        { call: { tool: 'greet', args: { name: 'Ada' }, shows: 'Hello, Ada' } },
        // It runs only as a task.
        { call: { tool: 'delay', args: { duration: 1 }, shows: 'Completed' } },
      ],
    });
    expect((await folder.bench([], env)).results).toMatchObject([{ status: 'passed' }]);
    expect((await folder.toolmeter(['explain', url], env)).stdout).toContain('before any call');
    expect(allFiles(folder.dir) + signed.output).not.toContain(tokens().access_token);
  });

  it('refreshes a token with no terminal, and masks it in a reply', async () => {
    const { url, seen } = await guardedServer();
    const folder = project(url);
    const { env, tokens } = stateOf();
    expect((await atTerminal(['inspect', url], folder.dir, env)).code).toBe(0);
    seen.valid = 'expired';
    const { trials } = await folder.bench([...BENCH, '--rounds', '2'], env);
    expect(seen.grants).toEqual(['authorization_code', 'refresh_token']);
    expect(tokens().access_token).toBe(seen.valid);
    expect(trials[0].calls[0].reply[0].text).toBe('you sent ${ACCESS_TOKEN}');
  });

  it('says how to sign in again when a stored token gets a 500', async () => {
    const { url } = await guardedServer(({ method, send }) => method === 'tools/call' && send(500, {}));
    const { env, file } = stateOf();
    await atTerminal(['inspect', url], workspace().dir, env);
    expect((await project(url).bench(BENCH, env)).results[0].reason).toContain(`To sign in again, delete ${file()}`);
  });

  it('takes no callback with another state', async () => {
    const { url, seen } = await guardedServer();
    const statuses = [];
    const open = async (address) => {
      statuses.push((await fetch(`${new URL(address).searchParams.get('redirect_uri')}?error=x&state=other`)).status);
      await fetch(address);
    };
    expect((await atTerminal(['inspect', url], workspace().dir, stateOf().env, open)).code).toBe(0);
    expect(statuses).toEqual([400]);
    expect(seen.grants).toHaveLength(1);
  });

  it('uses client credentials once for a whole run, and stores nothing', async () => {
    const { url, seen } = await guardedServer();
    const { env } = stateOf();
    const folder = project(url, { oauth: { clientId: 'ci', clientSecret: '${SECRET}' } });
    expect((await folder.bench([...BENCH, '--rounds', '2'], { ...env, SECRET: 'hush-hush-1234' })).code).toBe(0);
    expect(seen.grants).toEqual(['client_credentials']);
    expect(readdirSync(env.XDG_STATE_HOME)).toEqual([]);
    expect(allFiles(folder.dir)).not.toContain(seen.valid);
  });

  it('sends a token to no other server, by a redirect or by another address', async () => {
    const sent = [];
    const other = await mcpServer(({ request }) => void sent.push(request.headers.authorization));
    const { url } = await guardedServer(
      ({ method, send }) => method === 'tools/call' && send(307, {}, { location: other }),
    );
    const { env } = stateOf();
    await atTerminal(['inspect', url], workspace().dir, env);
    await project(url).bench(BENCH, env);
    await project(`${other}/mcp`).bench(BENCH, env);
    expect(new Set(sent)).toEqual(new Set([undefined]));
  });
});

describe('a call over HTTP', () => {
  const resultWith = async (answer) => {
    let calls = 0;
    const url = await mcpServer((given) => given.method === 'tools/call' && answer(given, calls++));
    return (await project(url).bench(BENCH, stateOf().env)).results[0];
  };

  it('starts a new session after a 404', async () => {
    const { status } = await resultWith(({ request, send }) => request.headers['mcp-session-id'] === 's1' && send(404));
    expect(status).toBe('passed');
  });

  it('waits as long as the server asks, and says so', async () => {
    const { status, warnings } = await resultWith(
      ({ send }, calls) => calls === 0 && send(429, {}, { 'retry-after': '1' }),
    );
    expect(status).toBe('passed');
    expect(warnings.join()).toContain('The times include that wait');
  });

  it.each([
    [401, {}, 'answered 401'],
    [429, { 'retry-after': '3600' }, 'answered 429. It asks for a wait of 3600 s'],
    [502, {}, 'answered 502'],
    [200, { 'content-type': 'text/event-stream' }, 'closed the stream'],
  ])('names a %i with %j', async (status, headers, reason) => {
    expect((await resultWith(({ send }) => send(status, undefined, headers))).reason).toContain(reason);
  });
});

describe('revisions and schemas', () => {
  const BOTH = `import { McpServer } from '${shippedPath('node_modules/@modelcontextprotocol/server/dist/index.mjs')}';
    import { serveStdio } from '${shippedPath('node_modules/@modelcontextprotocol/server/dist/stdio.mjs')}';
    serveStdio(({ era }) => {
      const server = new McpServer({ name: 'both', version: '1' });
      server.registerTool(era, {}, () => ({ content: [] }));
      return server;
    });`;
  const inspected = async (files, ...words) =>
    (await workspace(files).toolmeter(['inspect', '--json', '--', 'node', ...words])).stdout;
  const scripted = (script) =>
    inspected(
      { 's.mjs': script },
      shippedPath('test/support/scripted-server.js'),
      `data:text/javascript,${encodeURIComponent(script)}`,
    );

  it('measures a server that speaks both revisions in the later one', async () => {
    expect(await inspected({ 's.mjs': BOTH }, 's.mjs')).toContain('"modern"');
  });

  it('does not wait for, or time, a first start that will not end', async () => {
    const driver = { name: 'both', transport: 'mcp', command: 'sh', args: ['-c', 'node s.mjs; true'], cwd: '.' };
    const folder = workspace({
      's.mjs': `${BOTH} setInterval(() => {}, 1000);`,
      'd.yaml': driver,
      's.yaml': { steps: [] },
    });
    const before = performance.now();
    const [trial] = (await folder.bench(BENCH)).trials;
    expect(trial.status).toBe('passed');
    // The first start is given two seconds to end.
    expect(trial.connectMs).toBeLessThan(performance.now() - before - 2000);
  });

  it('measures a server that exits on server/discover', async () => {
    expect(await scripted(`export default { methods: { 'server/discover': () => process.exit(1) } };`)).toContain(
      '"name":"read"',
    );
  });

  it.each([
    ['{ capabilities: {} }', 'declares no'],
    [`{ tools: [{ name: 'a', inputSchema: { type: 'object', anyOf: [] } }] }`, 'at its top level'],
  ])('has a note for %s', async (script, note) => {
    expect(await scripted(`export default ${script};`)).toContain(note);
  });
});
