/** The expected values are what the real hosts sent: see `npm run projects`. */
import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sentBy } from '../../../src/analysis/price/project.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';
import { readProject } from '../../../src/spec/project-files/project.js';
import { workspace } from '../../support/workspace.js';

type Files = Record<string, string | Buffer | object>;

const skill = (name: string, description = 'Does it.', more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nThe body.\n`;

function seenBy(host: string, files: Files, { model = '', below = '' } = {}) {
  const folder = workspace({ '.git/HEAD': '', ...files });
  const project = readProject(below ? folder.path(below) : folder.dir);
  const view = project.views.find((each) => each.host === host)!;
  const [pairing] = loadCatalog().pairings(model ? [model] : [], [host]);
  const sent = sentBy(pairing!, [], project).files.filter(({ entry }) => entry.kind !== 'file-tree');
  return {
    view,
    sent,
    paths: sent.map(({ entry }) => entry.path),
    text: sent.map(({ entry }) => entry.sent).join(''),
    notes: [...project.notes, ...view.notes].join('\n'),
  };
}

describe('instructions', () => {
  const BOTH = { 'CLAUDE.md': 'One.', 'AGENTS.md': 'Two.' };
  test.each([
    ['claude-code', BOTH, ['CLAUDE.md']],
    ['claude-code', { 'AGENTS.md': 'Two.' }, ['AGENTS.md']],
    ['opencode', BOTH, ['AGENTS.md']],
    ['pi', { 'CLAUDE.md': 'One.' }, ['CLAUDE.md']],
    ['codex', { ...BOTH, 'AGENTS.override.md': '' }, []],
    ['codex', { 'TEAM.md': 'x', '.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]' }, ['TEAM.md']],
    ['gemini-cli', { ...BOTH, '.gemini/settings.json': '{"context":{"fileName":"AGENTS.md"}}' }, ['AGENTS.md']],
    ['opencode', { 'docs/a.md': 'x', 'opencode.json': '{"instructions":["docs/*.md"]}' }, ['docs/a.md']],
    ['claude-code', { ...BOTH, '.claude/settings.json': '{"claudeMdExcludes":["**/CLAUDE.md"]}' }, []],
  ])('%s reads the right ones of %j', (host, files, paths) => {
    expect(seenBy(host, files).paths).toEqual(paths);
  });

  test('rules are read in folders below too, but not those for some paths', () => {
    const { paths, view } = seenBy('claude-code', {
      '.claude/rules/a/b/deep.md': 'Deep.',
      '.claude/rules/all.md': '---\npaths: "**"\n---\nAll.',
      '.claude/rules/api.md': '---\npaths:\n  - src/**\n---\nSome.',
    });
    expect(paths).toEqual(['.claude/rules/a/b/deep.md', '.claude/rules/all.md']);
    expect(view.unsent).toMatchObject([{ path: '.claude/rules/api.md', isLoss: false }]);
  });

  test('Claude Code leaves out front matter and comments, except in code', () => {
    const { sent } = seenBy('claude-code', {
      'CLAUDE.md': '---\na: 1\n---\nKeep.\n<!-- Drop. @x.md -->\n```\n<!-- Code. -->\n```',
      'x.md': 'x',
    });
    expect(sent.map(({ entry }) => entry.text)).toEqual(['Keep.\n```\n<!-- Code. -->\n```']);
  });

  test('imports go four hops, and what lies beyond is named', () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`${hop}.md`, `@${hop + 1}.md @1.md`]));
    const { paths, view } = seenBy('claude-code', { 'CLAUDE.md': '@1.md', ...chain });
    expect(paths).toEqual(['CLAUDE.md', '1.md', '2.md', '3.md', '4.md']);
    expect(view.unsent).toMatchObject([{ path: '5.md', isLoss: true }]);
  });

  test('an import may have an accent, a space, a fragment or a full stop, and is not read in code', () => {
    const files = Object.fromEntries(['règles', 'a b', 'c', 'd', 'code', 'fence'].map((name) => [`${name}.md`, 'x']));
    const text = '@règles.md, @a\\ b.md @c.md#top @d.md. ` @code.md `\n~~~\n@fence.md\n~~~\n@~/mine.md';
    const { paths, notes } = seenBy('claude-code', { ...files, 'CLAUDE.md': text });
    expect(paths).toEqual(['CLAUDE.md', 'règles.md', 'a b.md', 'c.md', 'd.md']);
    expect(notes).toContain('~/mine.md, which is outside the project');
  });

  test('Gemini CLI copies an import each time, up to a limit of ours', () => {
    expect(seenBy('gemini-cli', { 'GEMINI.md': '@a.md @a.md', 'a.md': 'WORD' }).text.match(/WORD/g)).toHaveLength(2);
    const names = Array.from({ length: 30 }, (_, index) => `t${index}.md`);
    const mutual = Object.fromEntries(['GEMINI.md', ...names].map((name) => [name, `@${names.join(' @')}`]));
    expect(seenBy('gemini-cli', mutual).notes).toContain('after the first 5,000');
  });

  test("Codex's limit is on all the files together, so it cuts the nearest", () => {
    const files = { 'AGENTS.md': 'a'.repeat(32_000), 'app/AGENTS.md': 'b\n'.repeat(500) };
    const { sent } = seenBy('codex', files, { below: 'app' });
    expect(sent.map(({ losses }) => losses)).toEqual([[], [expect.stringMatching(/line 385, .* last 231 bytes/)]]);
    const raised = seenBy(
      'codex',
      { ...files, '.codex/config.toml': 'project_doc_max_bytes = 65536' },
      { below: 'app' },
    );
    expect(raised.sent.flatMap(({ losses }) => losses)).toEqual([]);
  });
});

describe('skills', () => {
  const at = (name: string, text: string) => ({
    [`.claude/skills/${name}/SKILL.md`]: text,
    [`.agents/skills/${name}/SKILL.md`]: text,
  });

  test.each([
    ['paragraphs', skill('a', '|\n  One.\n\n  Two.'), '- a: One. Two.\n'],
    ['when_to_use', skill('a', 'One.', 'when_to_use: Two.\n'), '- a: One. - Two.\n'],
    ['a colon, which is not YAML', skill('a', 'Use when: this'), '- a: Use when: this\n'],
    ['a space after ---', '--- \nname: a\ndescription: One.\n--- \n', '- a: One.\n'],
    ['Windows', `\uFEFF${skill('a').replaceAll('\n', '\r\n')}`, '- a: Does it.\n'],
    ['no front matter', '# Title\n\nText.', '- a: Title\n'],
    ['another name', skill('b', '<x>'), '- a (b): &lt;x&gt;\n'],
    ['only for the user', skill('a', 'One.', 'disable-model-invocation: true\n'), ''],
    ['only for some paths', skill('a', 'One.', 'paths: src/**\n'), ''],
  ])('Claude Code lists a skill with %s', (_, text, line) => {
    expect(seenBy('claude-code', at('a', text)).text).toBe(line);
  });

  test.each([
    ['codex', `\uFEFF${skill('a')}`, 'byte-order mark'],
    ['codex', '# No fields', 'has no description'],
    ['pi', skill('a', 'Use when: this'), 'not valid YAML'],
    ['opencode', '---\ndescription: x\n---\n', 'has no name'],
  ])('%s drops a skill, and that is named: %j', (host, text, cause) => {
    const { paths, view } = seenBy(host, at('a', text));
    expect(paths).toEqual([]);
    expect(view.unsent[0]).toMatchObject({ isLoss: true, reason: expect.stringContaining(cause) });
  });

  test('opencode lists a name once, and Codex shows no description', () => {
    expect(seenBy('opencode', at('a', skill('a'))).paths).toHaveLength(1);
    expect(seenBy('codex', at('a', skill('a'))).text).toBe('- a: (file: r1/a/SKILL.md)\n');
  });

  test('pi does not look inside a skill', () => {
    const files = { '.agents/skills/a/SKILL.md': skill('a'), '.agents/skills/a/inner/SKILL.md': skill('inner') };
    expect(seenBy('pi', files).paths).toHaveLength(1);
    expect(seenBy('codex', files).paths).toHaveLength(2);
  });

  test.each([
    [674, 'claude-sonnet-4-6', 0],
    [675, 'claude-sonnet-4-6', 1],
    [675, 'claude-opus-5-6', 0],
  ])("Claude Code's list, with a second description of %i characters and %s, cuts %i", (length, model, cut) => {
    const files = { ...at('a', skill('a', 'x'.repeat(1000))), ...at('b', skill('b', 'y'.repeat(length))) };
    expect(seenBy('claude-code', files, { model }).sent.flatMap(({ losses }) => losses)).toHaveLength(cut);
  });

  test('a description is cut at 1,536 characters', () => {
    const [file] = seenBy('claude-code', at('a', skill('a', `${'x'.repeat(1596)}<`))).sent;
    expect(file!.losses).toEqual([expect.stringContaining('last 64 characters')]);
  });

  test("Codex's list ends after 598 short entries", () => {
    const names = Array.from({ length: 610 }, (_, index) => `s${String(index).padStart(3, '0')}`);
    const { sent } = seenBy(
      'codex',
      Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, skill(name)])),
    );
    expect(sent.filter(({ tokens }) => tokens > 0)).toHaveLength(598);
  });

  test('subagents and commands are listed without their bodies', () => {
    const { text } = seenBy('claude-code', {
      '.claude/commands/git/push.md': '---\ndescription: Pushes.\n---\nThe body.',
      '.claude/agents/team/one.md': skill('reviewer', 'Reviews.', 'tools: [Read, Grep]\n'),
    });
    expect(text).toBe('- git:push: Pushes.\n- reviewer: Reviews. (Tools: Read, Grep)\n');
  });
});

test("Gemini CLI's tree leaves out what git ignores, and ends at 200 names", () => {
  const treeOf = (files: Files) => seenBy('gemini-cli', files).view.sections.at(-1)!.entries[0]!.text;
  expect(treeOf({ '.gitignore': '*.log\nout/', 'a.log': '', 'out/a': '', 'src/a.ts': '' })).toBe(
    '├───.gitignore\n├───out/...\n└───src/\n    └───a.ts',
  );
  expect(
    treeOf(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`f${index}`, '']))).split('\n'),
  ).toHaveLength(201);
});

test('one bad file spares the rest, and is named', () => {
  const folder = workspace({
    'CLAUDE.md': 'See @logo.png and @data.txt.',
    'logo.png': Buffer.from([0x89, 0, 0xff]),
    'data.txt': 'x'.repeat(5 * 2 ** 20),
    '.claude/settings.json': '{ broken',
    '.claude/skills/good/SKILL.md': skill('good'),
  });
  symlinkSync('loop', folder.path('.claude/skills/loop'));
  symlinkSync('..', folder.path('.claude/skills/good/up'));
  const { views, notes, unread } = readProject(folder.dir);
  expect(views[0]!.sections.flatMap(({ entries }) => entries.map(({ name }) => name))).toEqual(['CLAUDE.md', 'good']);
  for (const name of ['logo.png', 'data.txt', 'settings.json']) expect([...notes, ...unread].join()).toContain(name);
});

test('what is not counted is named', () => {
  expect(seenBy('codex', { '.cursor/rules/a.mdc': 'x' }).notes).toContain('.cursor/rules/a.mdc');
  expect(seenBy('claude-code', { '.claude/settings.json': '{"hooks":{"SessionStart":[]}}' }).notes).toContain(
    'hooks.SessionStart',
  );
  expect(seenBy('pi', { '.pi/SYSTEM.md': 'x' }).notes).toContain('.pi/SYSTEM.md');
  expect(seenBy('opencode', { 'opencode.json': '{"instructions":["https://example.com/a.md"]}' }).notes).toContain(
    'outside the project',
  );
});
