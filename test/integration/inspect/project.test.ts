import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { countTokens } from '../../../src/analysis/count/text.js';
import { main } from '../../../dist/commands/main.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
import { type Exchange, jsonl, session, user } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

const skill = (name: string, more = '') =>
  `---\nname: ${name}\ndescription: Does ${name}.\n${more}---\n${'Long body. '.repeat(50)}`;

function project() {
  const folder = notesProject('start: visits', {
    'CLAUDE.md': 'See @docs/style.md, and not `@docs/code.md`.',
    'docs/style.md': 'Write short sentences.',
    'docs/code.md': 'Never read.',
    'AGENTS.md': 'Run the tests first.',
    '.claude/skills/deploy/SKILL.md': skill('deploy'),
    '.claude/skills/manual/SKILL.md': skill('manual', 'disable-model-invocation: true\n'),
    '.claude/rules/api.md': '---\npaths: [api]\n---\nOnly for the API.',
    '.vscode/settings.json': '{ "editor.tabSize": 2 }',
  });
  const config = JSON.stringify({
    mcpServers: { notes: { command: process.execPath, args: [NOTES_DRIVER.args[0], folder.path('script.mjs')] } },
  });
  for (const file of ['.mcp.json', '.cursor/mcp.json']) folder.write(file, config);
  return { ...folder, hasStarted: () => existsSync(folder.path('visits')) };
}

it('lists what it would start, and starts nothing without a yes', async () => {
  const { toolmeter, dir, hasStarted } = project();
  expect(await toolmeter(['inspect'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/notes \(\.mcp\.json\): .*script\.mjs[^]*--yes/),
  });
  const answering = (answer: string) =>
    main(['inspect'], {
      stdout() {},
      stderr() {},
      cwd: dir,
      env: process.env,
      signal: new AbortController().signal,
      ask: async () => answer,
    });
  expect([await answering(''), hasStarted(), await answering('y'), hasStarted()]).toEqual([2, false, 0, true]);
});

it('counts a server once, and each file on the hosts that read it', async () => {
  const { tokens, servers, files, bills } = JSON.parse(
    (await project().toolmeter(['inspect', '--yes', '--json'])).stdout,
  );
  const billed = (index: number) => files.filter((file) => file.bills[index].loaded.tokens > 0);
  const total = (rows: { tokens: number }[]) => rows.reduce((all, row) => all + row.tokens, 0);
  expect(servers).toMatchObject([
    { name: 'notes', config: '.mcp.json', notes: [expect.stringContaining('.cursor/mcp.json')] },
  ]);
  expect([0, 1].map((index) => billed(index).map(({ path }) => path))).toEqual([
    ['CLAUDE.md', 'docs/style.md', '.claude/skills/deploy/SKILL.md'],
    ['AGENTS.md'],
  ]);
  expect(billed(0)[2].tokens).toBe(countTokens('name: deploy\ndescription: Does deploy.'));
  expect(tokens).toBe(total([...servers, ...files]));
  // Codex reads neither of the two configs, and puts 26 tokens around its file.
  expect(servers[0].hosts).toEqual(['claude-code', 'copilot']);
  expect(bills[1].loaded.tokens).toBe(billed(1)[0].bills[1].loaded.tokens + 26);
});

it('ranks by what the host really sends, and gives the price that explain gives', async () => {
  const { toolmeter, write } = project();
  write('toolmeter.yaml', { session: { turns: 11, tasks: {}, perDay: 2 } });
  const json = async (...argv: string[]) => JSON.parse((await toolmeter([...argv, '--json'])).stdout);
  const { ranking, files, servers } = await json('inspect', '--yes');
  const server = ranking.items.find(({ kind }) => kind === 'server');
  expect(server.tokens).toBe(servers[0].bills[0].deferred.tokens);
  expect(ranking.items.indexOf(server)).toBeGreaterThan(ranking.items.findIndex(({ name }) => name === 'CLAUDE.md'));
  // 60 sessions, each of one write for an hour at $8 and ten reads at $0.20.
  expect(ranking.monthUsd).toBeCloseTo((ranking.tokens * 60 * 10) / 1e6, 9);
  for (const path of ['CLAUDE.md', '.claude/skills/deploy/SKILL.md'])
    expect((await json('explain', path)).drivers[0].standing.bills).toEqual(
      files.find((file) => file.path === path).bills,
    );
  expect((await json('explain', '.mcp.json')).drivers[0].standing.bills).toEqual(servers[0].bills);
});

it('answers for the host that the project shows, and says what that host drops', async () => {
  const { stdout } = await workspace({ 'AGENTS.md': 'A rule.\n'.repeat(5000) }).toolmeter(['inspect']);
  expect(stdout).toMatch(/^\nWith \S+ in codex, this project takes/);
  expect(stdout).toContain('AGENTS.md, in codex: It is cut at line 4,097');
});

it('names what no transcript used, and its lines save what it says', async () => {
  const { toolmeter, write, read, dir } = project();
  for (const name of ['typed', 'read', 'idle']) write(`.claude/skills/${name}/SKILL.md`, skill(name));
  const log = (cwd: string, ...calls: Exchange[]) =>
    jsonl([user('<command-name>/typed</command-name>', { cwd })]) + session(calls);
  write(
    'logs/a.jsonl',
    log(
      dir,
      ['Skill', { skill: 'deploy' }, ''],
      ['ToolSearch', { query: 'select:mcp__notes__read' }, ''],
      ['Bash', { command: 'cat .claude/skills/read/SKILL.md' }, ''],
    ),
  );
  write('logs/b.jsonl', log('/elsewhere', ['Skill', { skill: 'idle' }, '']));
  const inspected = async (...flags: string[]) =>
    JSON.parse((await toolmeter(['inspect', '--yes', '--json', ...flags])).stdout);
  const config = read('.mcp.json');
  const { usage, ranking, month } = await inspected('--usage', 'logs');
  expect(usage.unused.map(({ name }) => name).sort()).toEqual(['idle', 'notes']);
  expect(month).toMatchObject({ from: 'transcripts', sessions: 30 / 7 });
  expect(read('.mcp.json')).toBe(config);
  for (const { file, data } of usage.settings) write(file, JSON.stringify(data));
  expect((await inspected('--model', ranking.model)).ranking.tokens).toBe(ranking.tokens - usage.saving.tokens);
  write('.claude/settings.json', '{}');
  write('logs/c.jsonl', log(dir, ['mcp__notes__read', {}, '']));
  expect((await inspected('--usage', 'logs')).usage.unused).toMatchObject([{ name: 'idle' }]);
});

it("takes a server's command, and says when a project has nothing", async () => {
  const { toolmeter, path } = project();
  const { stdout } = await toolmeter([
    'inspect',
    '--json',
    '--',
    process.execPath,
    NOTES_DRIVER.args[0]!,
    path('script.mjs'),
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ servers: [{ status: 'measured', tools: [{ name: 'read' }] }] });
  expect(await workspace().toolmeter(['inspect'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no MCP server, skill'),
  });
});

it('takes what is reached through an alias, a subagent, a folder or a worktree for used', async () => {
  const { toolmeter, write, dir, path } = workspace({
    '.git/HEAD': '',
    '.claude/skills/dir/SKILL.md': skill('nice-name', 'agent: runner\n'),
    '.claude/agents/runner.md': skill('runner', 'skills: [preloaded]\n'),
    ...Object.fromEntries(
      ['preloaded', 'one', 'two', 'idle'].map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name)]),
    ),
  });
  const worktree = workspace({ '.git': `gitdir: ${path('.git')}/worktrees/feature` });
  write('logs/a.jsonl', jsonl([user('Go.', { cwd: dir })]) + session([['Skill', { skill: 'nice-name' }, '']]));
  write(
    'logs/b.jsonl',
    jsonl([user('Go.', { cwd: worktree.dir })]) +
      session([['Bash', { command: 'cat .claude/skills/{one,two}/SKILL.md' }, '']]),
  );
  const { usage } = JSON.parse((await toolmeter(['inspect', '--json', '--usage', 'logs'])).stdout);
  expect(usage.unused).toMatchObject([{ name: 'idle' }]);
});

it('does not say of a file that no host reads that it is in every request', async () => {
  const { stdout } = await workspace({ 'README.md': 'Hello.' }).toolmeter(['explain', 'README.md']);
  expect(stdout).toContain('claude-code does not send it from here. If it did');
});
