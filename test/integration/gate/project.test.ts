import { existsSync, renameSync } from 'node:fs';
import { execaSync } from 'execa';
import { describe, expect, it } from 'vitest';
import { findProgram } from '../../../src/system/programs.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

const skill = (name: string) =>
  `---\nname: ${name}\ndescription: Use it to ${name} the shop, when asked.\n---\nThe body.`;
const RULES = '- Water the bed before noon.\n'.repeat(2000);

async function gated(more: Record<string, string | object> = {}) {
  const folder = workspace({ 'CLAUDE.md': RULES, '.claude/skills/deploy/SKILL.md': skill('deploy'), ...more });
  const gate = async (...flags: string[]) => {
    const ran = await folder.toolmeter(['gate', '--project', '--json', ...flags]);
    return { ...ran, ...(ran.stdout && JSON.parse(ran.stdout)) };
  };
  return { ...folder, gate, updated: await gate('--update') };
}

it('fails for a new skill in a large project, and names it everywhere', async () => {
  const { gate, write, read } = await gated();
  expect((await gate()).code).toBe(0);
  write('.claude/skills/audit/SKILL.md', skill('audit'));
  const { code, causes } = await gate('--markdown', 'c.md', '--junit', 'j.xml', '--badge', 'b.json');
  expect(code).toBe(1);
  expect(causes).toMatchObject([{ subject: '.claude/skills/audit/SKILL.md', driver: 'claude-code' }]);
  for (const file of ['c.md', 'j.xml']) expect(read(file)).toContain('audit/SKILL.md (new)');
  expect(read('b.json')).toMatch(/tokens up front, regression/);
  expect((await gate('--accept')).code).toBe(0);
});

it('shows the new line of a longer file, also where the host would cut it', async () => {
  const { gate, write } = await gated({ 'AGENTS.md': RULES });
  write('AGENTS.md', `${RULES}Never push to main on a Friday afternoon.`);
  const { code, causes, warnings } = await gate();
  expect(code).toBe(1);
  expect(causes).toMatchObject([{ driver: 'codex', diff: ['+ Never push to main on a Friday afternoon.'] }]);
  expect(warnings).toMatchObject([{ code: 'text-dropped' }]);
});

it("passes a moved file, a longer body, and growth within the user's tolerance", async () => {
  const { gate, write, path } = await gated();
  renameSync(path('.claude/skills/deploy'), path('.claude/skills/ship'));
  write('.claude/skills/ship/SKILL.md', skill('ship') + RULES);
  expect((await gate()).code).toBe(0);
  write('CLAUDE.md', `${RULES}One more rule, of about ten tokens in all.`);
  expect((await gate()).code).toBe(1);
  write('toolmeter.yaml', { gate: { tolerance: { percent: 1 } } });
  expect((await gate()).code).toBe(0);
});

it.each([
  [{ budgets: { total: 1000 } }, 1],
  [{ budgets: { total: 100_000 } }, 0],
  [{ budgets: { total: 1000 }, project: { budgets: { total: 100_000 } } }, 0],
  [{ project: { budgets: { usd: 0.01 } } }, 1],
  [{ project: { budgets: { tools: { 'CLAUDE.md': 1000 } } } }, 1],
  [{ project: { budgets: { tools: { 'CLAUDE.txt': 1000 } } } }, 3],
  [{}, 2],
])('with no baseline and the rules %j, exits %i', async (gate, code) => {
  const { toolmeter } = workspace({ 'CLAUDE.md': RULES, 'toolmeter.yaml': { gate } });
  expect((await toolmeter(['gate', '--project'])).code).toBe(code);
});

it('counts a file with a byte that is not text, and takes no file that it cannot read for a saving', async () => {
  const { gate, write } = await gated();
  write('CLAUDE.md', Buffer.concat([Buffer.from(RULES + RULES), Buffer.from([0x92])]));
  expect((await gate()).code).toBe(1);
  write('CLAUDE.md', RULES.repeat(100));
  expect((await gate()).code).toBe(3);
});

it('names a budget that the new baseline is over', async () => {
  const { updated } = await gated({ 'toolmeter.yaml': { gate: { budgets: { total: 10 } } } });
  expect(updated.stdout).toContain('Over the budget');
});

it('does not pass a project in which there is nothing to check', async () => {
  expect((await workspace().toolmeter(['gate', '--project', '--update'])).code).toBe(3);
});

it('takes a server that fails for a failure, unless it is skipped', async () => {
  const { gate, write, updated, path } = await gated({
    '.mcp.json': '{"mcpServers":{"gone":{"command":"no-such-program"}}}',
  });
  expect(updated.code).toBe(1);
  expect(existsSync(path('reports/project-baseline.json'))).toBe(false);
  write('toolmeter.yaml', { gate: { project: { skip: ['gome'] } } });
  expect((await gate('--update')).stderr).toContain('"gone"');
  write('toolmeter.yaml', { gate: { project: { skip: ['gone'] } } });
  expect(await gate('--update')).toMatchObject({ code: 0, warnings: [{ code: 'not-counted' }] });
});

it("names a new server's tool, and keeps the two kinds of baseline apart", async () => {
  const { toolmeter, write, path, read } = notesProject('', { 'CLAUDE.md': 'Use tabs.' });
  await toolmeter(['gate', '--project', '--update']);
  write(
    '.mcp.json',
    JSON.stringify({
      mcpServers: { notes: { command: process.execPath, args: [NOTES_DRIVER.args[0], path('script.mjs')] } },
    }),
  );
  expect(await toolmeter(['gate', '--project'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('notes: read (new)'),
  });
  write('.cursor/mcp.json', read('.mcp.json'));
  write('.mcp.json', '{}');
  expect((await toolmeter(['gate', '--project'])).stdout).toContain('other clients: What it reads grew');
  const before = read('reports/project-baseline.json');
  expect((await toolmeter(['gate', '--update', '--baseline', 'reports/project-baseline.json'])).code).toBe(2);
  expect(read('reports/project-baseline.json')).toBe(before);
});

describe.skipIf(!findProgram('git', process.env))('gate --against, for a project', () => {
  it('compares with the commit, and leaves out a file that git ignores', async () => {
    const { dir, toolmeter, write } = workspace({
      'CLAUDE.md': 'Use tabs.',
      '.gitignore': '*.local.*',
      '.agents/skills/a/SKILL.md': skill('a'),
    });
    for (const args of ['init -q', 'add -A', '-c user.name=a -c user.email=a@example.com commit -qm first'])
      execaSync('git', args.split(' '), { cwd: dir });
    const against = () =>
      toolmeter(['gate', '--project', '--against', 'HEAD', '--host', 'claude-code', '--host', 'opencode']);
    write('CLAUDE.local.md', RULES);
    expect(await against()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('CLAUDE.local.md, which git ignores'),
    });
    write('.mcp.json', '{"mcpServers":{"gone":{"command":"no-such-program"}}}');
    write('.claude/settings.local.json', '{"disabledMcpjsonServers":["gone"]}');
    expect((await against()).stdout).toContain('gone failed');
    write('.mcp.json', '{}');
    write('CLAUDE.md', 'Use tabs. And write a test for every fault that you fix.');
    expect(await against()).toMatchObject({ code: 1, stdout: expect.stringContaining('tokens-accepted') });
  });
});

it('init --project writes a workflow of its own, with the secrets that the servers read, and starts nothing', async () => {
  const server = {
    command: process.execPath,
    args: ['-e', 'require("fs").writeFileSync("ran", "")'],
    env: { KEY: '${SHOP_KEY}' },
  };
  const { toolmeter, read, path } = workspace({
    '.mcp.json': JSON.stringify({ mcpServers: { shop: server } }),
    'package.json': '{"devDependencies":{"toolmeter":"1"}}',
  });
  expect((await toolmeter(['init', '--project'])).code).toBe(0);
  const workflow = read('.github/workflows/toolmeter-project.yml');
  expect(workflow).toContain('gate --project --comment --against HEAD^1');
  expect(workflow).toContain('SHOP_KEY: ${{ secrets.SHOP_KEY }}');
  expect(existsSync(path('ran'))).toBe(false);
  expect((await toolmeter(['inspect', '--yes', '--timeout', '1'])).stderr).not.toContain('toolmeter.yaml');
});
