import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { countTokens } from '../../../src/analysis/count/text.js';
import { main } from '../../../dist/commands/main.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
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
  expect([tokens, bills[1].loaded.tokens]).toEqual([
    total([...servers, ...files]),
    total([...servers, ...billed(1)].map((row) => row.bills[1].loaded)),
  ]);
});

it('names a setting that adds instructions, which it does not count', async () => {
  const { stdout } = await workspace({
    'opencode.json': '{ "instructions": ["docs/*.md"] }',
    '.gemini/settings.json': '{ "context": { "fileName": ["TEAM.md"] } }',
    '.vscode/settings.json': '{ "editor.tabSize": 2 }',
  }).toolmeter(['inspect']);
  expect(stdout.match(/\S+ sets "[\w.]+"/g)).toEqual([
    '.gemini/settings.json sets "context.fileName"',
    'opencode.json sets "instructions"',
  ]);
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
