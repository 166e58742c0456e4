import { expect, it } from 'vitest';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { readClientConfig } from '../../../src/spec/client-config/load.js';
import { planServer } from '../../../src/spec/client-config/server.js';
import { workspace } from '../../support/workspace.js';

const node = process.execPath;
const URL = 'http://127.0.0.1:1/mcp';

/** Each server, as what it starts and which of the tools a and b it offers, or as its status. */
function planned(file: string, data: object | string, others = {}, cwd = '.') {
  const json = (value: object | string) => (typeof value === 'string' ? value : JSON.stringify(value));
  const { path, dir, write } = workspace(others);
  write(file, json(data).replaceAll('<dir>', dir));
  const config = readClientConfig(path(file), path(cwd));
  const servers = Object.keys(config.entries).map((name) => {
    const server = planServer(name, config, { env: { KEY: 'value' }, secrets: new Secrets() });
    if ('status' in server) return [name, server.status];
    const { program, remote } = server.target;
    const start = [
      ...(program?.words.slice(1) ?? [remote?.url]),
      program?.env.X ?? remote?.headers.X,
      server.timeoutSeconds,
    ];
    return [
      name,
      [...start, ...['a', 'b'].filter(server.offers), ...server.notes]
        .filter(Boolean)
        .join(' ')
        .replaceAll(dir, '<dir>'),
    ];
  });
  return Object.fromEntries(servers);
}

it("reads Gemini CLI's", () => {
  const mcpServers = {
    some: { command: node, args: ['$KEY'], includeTools: ['a(x)', 'b'], excludeTools: ['b'] },
    none: { httpUrl: URL, url: 'http://127.0.0.1:2/', includeTools: [] },
    off: { command: node },
    unlisted: { command: node },
  };
  expect(
    planned('.gemini/settings.json', { mcp: { excluded: ['off'], allowed: ['some', 'none', 'off'] }, mcpServers }),
  ).toEqual({
    some: 'value a',
    none: URL,
    off: 'skipped',
    unlisted: 'skipped',
  });
});

it("reads Windsurf's, Copilot CLI's and Codex's", () => {
  expect(planned('mcp_config.json', { mcpServers: { s: { serverUrl: URL, disabledTools: ['a'] } } })).toEqual({
    s: `${URL} b`,
  });
  const mcpServers = {
    all: { type: 'local', command: node, tools: ['*'], env: { X: '$KEY' } },
    one: { command: node, tools: ['b'] },
  };
  expect(planned('mcp-config.json', { mcpServers })).toEqual({ all: 'value a b', one: 'b' });
  expect(planned('config.toml', `[mcp_servers.s]\ncommand = "${node}"\nstartup_timeout_ms = 2500`)).toEqual({
    s: '2.5 a b',
  });
});

it("reads Claude Code's by the repository's root, and a plugin's flat file", () => {
  const project = { mcpServers: { own: { command: node } }, disabledMcpServers: ['shared'] };
  const claude = { mcpServers: { shared: { command: node } }, projects: { '<dir>': project } };
  expect(planned('home/.claude.json', claude, { '.git/HEAD': '', 'src/a': '' }, 'src')).toEqual({
    own: 'a b',
    shared: 'skipped',
  });
  const flat = { s: { command: node, args: ['${CLAUDE_PLUGIN_ROOT}/s.js'] }, off: { command: node } };
  const settings = { 'plugin/.claude/settings.local.json': '{"disabledMcpjsonServers":["off"]}' };
  expect(planned('plugin/.mcp.json', flat, settings)).toEqual({ s: '<dir>/plugin/s.js a b', off: 'skipped' });
});

it("reads opencode's two shapes", () => {
  const s = { type: 'local', command: [node, '{env:KEY}'], environment: { X: '{file:key.txt}' } };
  const tools = { 's_*': false, s_b: true };
  expect(planned('opencode.json', { mcp: { s, off: { enabled: false } }, tools }, { 'key.txt': 'text\n' })).toEqual({
    s: 'value text b',
    off: 'skipped',
  });
  expect(planned('opencode.jsonc', { mcp: { timeout: 5, servers: { s: { type: 'remote', url: URL } } } })).toEqual({
    s: `${URL} a b`,
  });
});

it("reads Zed's, Goose's and a VS Code workspace", () => {
  const servers = {
    now: { command: node, args: ['x'] },
    old: { command: { path: node, args: ['y'], env: null }, settings: {} },
    extension: { settings: {} },
  };
  expect(planned('.zed/settings.json', { context_servers: servers })).toEqual({
    now: 'x a b',
    old: 'y a b',
    extension: 'skipped',
  });
  const extensions = {
    s: { type: 'stdio', name: 's', cmd: node, envs: { X: '1' }, available_tools: [] },
    web: { type: 'streamable_http', uri: URL, headers: { X: '$OWN' }, envs: { OWN: 'mine' }, available_tools: ['a'] },
    developer: { type: 'builtin', enabled: true },
  };
  expect(planned('config.yaml', { extensions })).toEqual({ s: '1 a b', web: `${URL} mine a`, developer: 'skipped' });
  const settings = { mcp: { servers: { s: { command: node, args: ['${workspaceFolder}'] } } } };
  expect(planned('a.code-workspace', { folders: [{ path: 'app' }], settings }, { 'app/a': '' })).toEqual({
    s: '<dir>/app a b',
  });
});

it("names a wrong key as the client's file has it", () => {
  const { path } = workspace({
    'mcp.json': JSON.stringify({ mcpServers: { s: { command: node, disabledTools: 'a' } } }),
  });
  expect(planServer('s', readClientConfig(path('mcp.json'), '.'), { env: {}, secrets: new Secrets() })).toMatchObject({
    reason: expect.stringContaining('"disabledTools"'),
  });
});
