import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import type { Inspection, MeasuredServer } from '../../../src/analysis/explain/inspection.js';
import { countTokens } from '../../../src/analysis/count/text.js';
import type { Unmeasured } from '../../../src/spec/client-config/server.js';
import { isAlive } from '../../../src/system/processes.js';
import { workspace } from '../../support/workspace.js';

const SERVER = fileURLToPath(new URL('server.mjs', import.meta.url));
const fake = (...tools: string[]) => ({ command: process.execPath, args: [SERVER, ...tools] });
const shell = (script: string, ...args: string[]) => ({ command: 'sh', args: ['-c', script, 'sh', ...args] });
const mcpJson = (mcpServers: object) => ({ '.mcp.json': JSON.stringify({ mcpServers }) });

async function inspect(files: Record<string, string | Buffer>, env = {}, ...flags: string[]) {
  const folder = workspace(files);
  const ran = await folder.toolmeter(['inspect', Object.keys(files)[0]!, '--json', ...flags], env);
  const inspection = JSON.parse(ran.stdout || '{"servers":[]}') as Inspection;
  const server = (name: string) => inspection.servers.find((each) => each.name === name) as MeasuredServer;
  const reason = (name: string) => (server(name) as unknown as Unmeasured).reason;
  const tools = (name: string) =>
    server(name)
      .tools?.map((tool) => tool.name)
      .sort() ?? reason(name);
  return { ...ran, folder, inspection, server, reason, tools };
}

describe('figures', () => {
  it('counts every page as the bench does, and prices it loaded and deferred', async () => {
    const files = {
      ...mcpJson({ notes: fake('read', 'write'), mail: fake('send') }),
      'toolmeter.yaml': 'models: { claude-sonnet-4-6: { window: 1000, price: { cacheWrite: 4, cacheRead: 1 } } }',
    };
    const pricing = ['--model', 'claude-sonnet-4-6', '--host', 'claude-code', '--host', 'api'];
    const { code, server, inspection, stderr, folder } = await inspect(files, {}, ...pricing);
    const list = ['read', 'write'].map((name) => ({
      name,
      description: 'Does a thing.',
      input_schema: { type: 'object' },
    }));
    const { tokens, tools, instructions, bills } = server('notes');
    expect(code).toBe(0);
    expect(stderr).toContain(`Starting notes: ${process.execPath} `);
    expect(tokens).toBe(countTokens(JSON.stringify(list)) + countTokens('Be brief.'));
    expect(tools[0]!.tokens + tools[1]!.tokens + instructions.tokens).toBe(tokens);
    expect(inspection.tokens).toBe(tokens + server('mail').tokens);

    const { loaded, deferred } = bills[0]!;
    // The host wraps a server's instructions in the same words, whether or not it defers the tools.
    const wrapping = loadCatalog().pairing('claude-code').host.added!.instructions!;
    expect(deferred!.tokens).toBeGreaterThan(wrapping);
    expect(deferred!.tokens - wrapping).toBeLessThan((loaded.tokens - wrapping) / 2);
    expect(loaded.windowShare).toBeCloseTo(loaded.tokens / 1000, 9);
    expect(loaded.firstTurnUsd).toBeCloseTo((loaded.tokens * 4) / 1e6, 9);
    expect(loaded.laterTurnUsd).toBeCloseTo(loaded.tokens / 1e6, 9);
    expect(bills[1]).toMatchObject({ host: 'api', deferred: null });
    expect(inspection.bills[0]!.loaded.tokens).toBe(loaded.tokens + server('mail').bills[0]!.loaded.tokens);

    const { stdout } = await folder.toolmeter(['inspect', '.mcp.json', '--model', 'claude-sonnet-4-6']);
    const row = `notes +${tokens} +${loaded.tokens} +${(loaded.tokens / 10).toFixed(2)}% +\\$${(loaded.tokens * 0.004).toFixed(4)}`;
    expect(stdout).toMatch(new RegExp(`^${row}`, 'm'));
    expect(stdout).toMatch(/^write +\d+/m);
  });

  it('keeps the fields of its JSON', async () => {
    const sample: unknown = JSON.parse(readFileSync(new URL('../../samples/inspect-1.json', import.meta.url), 'utf8'));
    const { inspection } = await inspect(mcpJson({ notes: fake('read'), off: { disabled: true } }), {}, '--host=codex');
    const shape = (value: unknown): unknown =>
      JSON.parse(JSON.stringify(value, (_, item) => (typeof item === 'object' ? item : typeof item)));
    expect(shape(inspection)).toMatchObject(shape(sample) as object);
  });
});

describe('clients', () => {
  it("fills in Claude Code's variables, and hands on the environment", async () => {
    const servers = { a: { ...fake('${ONE}', '${UNSET_HERE:-two}', '${UNSET_HERE}', '{{dir}}', 'env:ONE'), arg: 1 } };
    const { tools, server } = await inspect(mcpJson(servers), { ONE: 'one' });
    expect(tools('a')).toEqual(['${UNSET_HERE}', 'ONE=one', 'one', 'two', '{{dir}}']);
    expect(server('a').notes).toEqual([
      'toolmeter does not read "arg".',
      'The environment variable UNSET_HERE is not set.',
    ]);
  });

  it("reads VS Code's file as saved on Windows, with comments, inputs, cwd and envFile", async () => {
    const entry = {
      ...fake(
        'cwd',
        'env:A',
        'env:B',
        'env:C',
        '${workspaceFolderBasename}',
        '${input:a-b}',
        '${input:c}',
        '${input:d}',
      ),
      cwd: '${workspaceFolder}${/}sub',
      envFile: '${workspaceFolder}/.env',
      env: { B: 2, C: null },
    };
    const confined = JSON.stringify({ ...fake(), sandboxEnabled: true });
    const text = `\ufeff{ // ours\r\n"inputs": [{ "id": "c", "default": "sea" }], /* and */\r\n"servers": { "a": ${JSON.stringify(entry)}, "b": ${confined}, },\r\n}`;
    const files = {
      'app/.vscode/mcp.json': Buffer.from(text, 'utf16le'),
      'app/.env': 'A="x y"\r\nB=1',
      'app/sub/f': '',
    };
    const { tools, server, folder } = await inspect(files, { C: 'set', TOOLMETER_INPUT_A_B: 'given' });
    expect(tools('a')).toEqual(
      [folder.path('app/sub'), 'A=x y', 'B=2', 'C=undefined', 'app', 'given', 'sea', '${input:d}'].sort(),
    );
    expect(server('a').notes).toEqual([expect.stringContaining('Set TOOLMETER_INPUT_D')]);
    expect(server('b').status).toBe('skipped');
  });

  it("reads Cursor's, where the command may be a whole line", async () => {
    const config = { mcpServers: { a: { command: `"${process.execPath}" "${SERVER}" cwd \${env:ONE}` } } };
    const { tools, folder } = await inspect({ 'app/.cursor/mcp.json': JSON.stringify(config) }, { ONE: 'one' });
    expect(tools('a')).toEqual([folder.path('app'), 'one']);
  });

  it("takes Claude Desktop's as written", async () => {
    const config = JSON.stringify({ mcpServers: { a: fake('${ONE}', 'env:ONE') } });
    const { tools } = await inspect({ 'claude_desktop_config.json': config }, { ONE: 'one' });
    expect(tools('a')).toEqual(['${ONE}', 'ONE=undefined']);
  });

  it("reads Codex's, with its lists of tools and of variables", async () => {
    const toml = `model = "m"
      [mcp_servers."my server"]
      command = ${JSON.stringify(process.execPath)}
      args = ${JSON.stringify([SERVER, 'a', 'b', 'c', 'env:ONE', 'env:TWO', 'env:THREE'])}
      env_vars = ["ONE"]
      enabled_tools = ["a", "b", "ONE=1", "TWO=undefined", "THREE=3"]
      disabled_tools = ["b"]
      [mcp_servers."my server".env]
      THREE = "3"
      [mcp_servers.off]
      command = "absent"
      enabled = false`;
    const { code, tools, server } = await inspect({ 'config.toml': toml }, { ONE: '1', TWO: '2' });
    expect(tools('my server')).toEqual(['ONE=1', 'THREE=3', 'TWO=undefined', 'a']);
    expect([code, server('off').status]).toEqual([0, 'skipped']);
  });

  it('reaches HTTP and SSE servers with their headers', async () => {
    const streams = new Map<string, SSEServerTransport>();
    const http = createServer((request, response) => {
      const { pathname, searchParams } = new URL(request.url!, 'http://127.0.0.1');
      if (request.headers.authorization !== 'Bearer open-sesame') return void response.writeHead(401).end();
      const server = new McpServer({ name: 'fake', version: '1' });
      server.registerTool(pathname.slice(1), {}, () => ({ content: [] }));
      if (pathname === '/mcp') {
        const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
        void server.connect(transport).then(() => transport.handleRequest(request, response));
      } else if (pathname === '/post') {
        void streams.get(searchParams.get('sessionId')!)!.handlePostMessage(request, response);
      } else if (pathname === '/sse' && request.method === 'GET') {
        const stream = new SSEServerTransport('/post', response);
        streams.set(stream.sessionId, stream);
        void server.connect(stream);
      } else response.writeHead(404).end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => http.close().closeAllConnections());
    await once(http, 'listening');
    const base = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
    const headers = { Authorization: 'Bearer ${env:PHRASE}' };
    const env = { PHRASE: 'open-sesame', WHOLE: 'Bearer open-sesame' };

    const json = await inspect(
      mcpJson({
        http: { type: 'http', url: `${base}/mcp`, headers },
        sse: { type: 'sse', url: `${base}/sse`, headers },
        guessed: { url: `${base}/sse`, headers },
        lost: { url: `${base}/lost`, headers },
        signedOut: { url: `${base}/mcp` },
      }),
      env,
    );
    expect(['http', 'sse', 'guessed'].map(json.tools)).toEqual([['mcp'], ['sse'], ['sse']]);
    expect(json.reason('lost')).toContain('404');
    expect(json.reason('signedOut')).toMatch(/401.*OAuth/);

    const toml = `[mcp_servers.a]\nurl = "${base}/mcp"\nbearer_token_env_var = "PHRASE"
      [mcp_servers.b]\nurl = "${base}/mcp"\nenv_http_headers = { Authorization = "WHOLE" }
      [mcp_servers.c]\nurl = "${base}/mcp"\nhttp_headers = { Authorization = "Bearer open-sesame" }`;
    const codex = await inspect({ 'config.toml': toml }, env);
    expect(['a', 'b', 'c'].map(codex.tools)).toEqual([['mcp'], ['mcp'], ['mcp']]);
  });
});

describe('trouble', () => {
  it('measures the rest when servers are broken, and leaves none running', async () => {
    const { code, reason, tools, folder } = await inspect({
      'config.toml': Object.entries({
        hangs: `command = "sh"\nargs = ["-c", "echo $$ > pid; exec sleep 600"]\nstartup_timeout_sec = 1`,
        dies: `command = "sh"\nargs = ["-c", "echo no database >&2; exit 1"]`,
        absent: 'command = "no-such-program"',
        misspelt: 'comand = "sh"',
        odd: 'command = "sh"\nargs = "-c"',
        lost: 'command = "sh"\ncwd = "nowhere"',
        works: `command = ${JSON.stringify(process.execPath)}\nargs = ${JSON.stringify([SERVER, 'read'])}`,
      })
        .map(([name, body]) => `[mcp_servers.${name}]\n${body}\n`)
        .join(''),
    });
    expect(code).toBe(1);
    expect(tools('works')).toEqual(['read']);
    expect(reason('hangs')).toContain('did not answer in 1 s');
    expect(reason('dies')).toContain('no database');
    expect(reason('absent')).toContain('there is no program no-such-program');
    expect(reason('misspelt')).toContain('needs a "command" or a "url"');
    expect(reason('odd')).toBe('"args" must be a list.');
    expect(reason('lost')).toContain('"cwd" is not a folder');
    expect(isAlive(Number(folder.read('pid')))).toBe(false);
  });

  it('prints no secret, though the server echoes each', async () => {
    const echo = 'echo "said $* $PLAIN $FILED $DB $SHELL_TOKEN" >&2; exit 1';
    const loud = {
      ...shell(echo, '--api-key', 'hush-1', '${FROM_SHELL}', '${MY_KEY:-hush-3}', 'hush-6'),
      env: { PLAIN: 'hush-4', DB: 'postgres://me:hush-6@db/x' },
      envFile: '.env',
    };
    const named = { ...fake('env:API_KEY'), env: { API_KEY: 'hush-8' } };
    const files = { ...mcpJson({ loud, named }), '.env': 'FILED=hush-5' };
    const { stdout, stderr, reason, tools } = await inspect(files, { FROM_SHELL: 'hush-2', SHELL_TOKEN: 'hush-7' });
    expect(reason('loud')).toContain('said --api-key *** *** *** *** *** *** *** ***');
    expect(tools('named')).toEqual(['API_KEY=***']);
    expect(stdout + stderr).not.toContain('hush');
  });

  it.each([
    ['a.json', '{ "mcpServers": {\n "a": { "env": { "K": "hush" "L": 1 } } } }', /a\.json:2:30: .*comma expected/],
    ['a.toml', '[mcp_servers.a]\nK = "hush" x', /a\.toml:2:\d+: /],
    ['a.json', '{ "mcpservers": {} }', /It has "mcpservers"\. Did you mean "mcpServers"/],
    ['a.json', '{ "servers": ["hush"] }', /"servers" must be a mapping/],
    ['a.json', '', /there is no "mcpServers" or "servers"/],
    ['a.json', '['.repeat(200_000), /nested too deeply/],
  ])('refuses a bad %s (%#) with the place, and quotes no value', async (name, text, message) => {
    const { code, stderr } = await inspect({ [name]: text });
    expect(code).toBe(2);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain('hush');
  });
});
