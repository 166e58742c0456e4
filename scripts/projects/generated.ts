/** The projects on which the real hosts are started. A host runs a project's hooks, so none is anybody's own. */
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { globSync } from 'tinyglobby';
import { frontMatterOf } from '../../src/recording/skill.js';

export type Files = Record<string, string>;

/** Claude Code shows the output of `git status`, which has no untracked file once a project is committed. */
export const REPOSITORY: Files = {
  '.git/HEAD': 'ref: refs/heads/main\n',
  '.git/config': '[status]\n\tshowUntrackedFiles = no\n',
  '.git/objects/.keep': '',
  '.git/refs/.keep': '',
};

const SENTENCES = [
  'Run `npm test` before you commit, and fix what fails.',
  'Keep each database migration small, and never edit one that has shipped.',
  'Use it when the user asks to deploy, roll back or inspect a release.',
  'Errors from src/api/ must name their cause & the request (see <docs/errors.md>).',
  'Prefer a short function with a clear name to a long comment.',
];

function prose(characters: number, start = 0, separator = ' '): string {
  const all = Array.from({ length: characters / 40 + 1 }, (_, index) => SENTENCES[(start + index) % SENTENCES.length]);
  return all.join(separator).slice(0, characters).trim();
}

function page(characters: number): string {
  return `# Rules\n\n- ${prose(characters, 0, '\n- ')}\n`;
}

function listed(name: string, description: string, more = ''): string {
  return `---\nname: ${name}\ndescription: ${description}\n${more}---\n${page(600)}`;
}

function skills(byName: Files): Files {
  const folders = ['.claude', '.agents'];
  const files = Object.entries(byName).flatMap(([name, text]) =>
    folders.map((dir) => [`${dir}/skills/${name}/SKILL.md`, text]),
  );
  return Object.fromEntries(files) as Files;
}

function manySkills(count: number, characters: number): Files {
  const names = Array.from({ length: count }, (_, index) => `release-step-${index}`);
  return skills(
    Object.fromEntries(names.map((name, index) => [name, listed(name, JSON.stringify(prose(characters, index)))])),
  );
}

function instructions(text: string): Files {
  return { 'CLAUDE.md': text, 'AGENTS.md': text, 'GEMINI.md': text };
}

const TOOLS = ['list_orders', 'get_order', 'refund_order', 'search_products', 'update_stock'].map((name, index) => ({
  name,
  description: prose(200, index),
  inputSchema: {
    type: 'object',
    properties: { id: { type: 'string', description: prose(60, index) } },
    required: ['id'],
  },
}));
const SERVER = `require('node:readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } },
    'tools/list': { tools: ${JSON.stringify(TOOLS)} },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});`;

interface Off {
  tools: string[];
  skill: string;
}

/** With the lines that `inspect --usage` advises. */
function configs({ tools, skill }: Off): Files {
  const shop = { command: process.execPath, args: ['server.cjs'] };
  const denied = [...tools.map((tool) => `mcp__shop__${tool}`), `Agent(${skill})`];
  return {
    'server.cjs': SERVER,
    '.mcp.json': JSON.stringify({ mcpServers: { shop } }),
    '.pi/mcp.json': JSON.stringify({ mcpServers: { shop } }),
    '.claude/settings.json': JSON.stringify({ permissions: { deny: denied }, skillOverrides: { [skill]: 'off' } }),
    '.codex/config.toml': toToml({ mcp_servers: { shop: { ...shop, required: true, disabled_tools: tools } } }),
    '.gemini/settings.json': JSON.stringify({
      mcpServers: { shop: { ...shop, excludeTools: tools } },
      skills: { disabled: [skill] },
    }),
    'opencode.json': JSON.stringify({
      mcp: { shop: { type: 'local', command: [shop.command, ...shop.args] } },
      permission: {
        ...Object.fromEntries(tools.map((tool) => [`shop_${tool}`, 'deny'])),
        skill: { [skill]: 'deny' },
        task: { [skill]: 'deny' },
      },
    }),
  };
}

const IMPORTS: Files = {
  ...instructions(
    `${page(500)}\n<!-- ${prose(300)} -->\n\nSee @docs/part1.md and @docs/règles.md but not \`@docs/code.md\` or @team.\n`,
  ),
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((hop) => [`docs/part${hop}.md`, `${page(700)}Then @part${hop + 1}.md or @part1.md\n`]),
  ),
  'docs/règles.md': page(900),
  'docs/code.md': page(900),
};
const RULES: Files = {
  '.claude/rules/style.md': page(900),
  '.claude/rules/web/react.md': `---\ndescription: React\n---\n${page(900)}`,
  '.claude/rules/api.md': `---\npaths: ["src/api/**"]\n---\n${page(900)}`,
};
const HELPERS: Files = Object.fromEntries(
  ['reviewer', 'team/tester', 'writer'].flatMap((path, index) =>
    ['.claude/agents', '.opencode/agents', '.claude/commands/run'].map((dir) => [
      `${dir}/${path}.md`,
      listed(basename(path), JSON.stringify(prose(300, index))),
    ]),
  ),
);
const ODD_SKILLS = skills({
  paragraphs: listed('paragraphs', `|\n  ${prose(150)}\n\n  ${prose(150, 2)}`),
  triggers: listed('triggers', 'Deploys the shop.', `when_to_use: ${JSON.stringify(prose(300))}\n`),
  manual: listed('manual', JSON.stringify(prose(300)), 'disable-model-invocation: true\n'),
  colon: listed('colon', 'Use when: the stock is low, and a supplier must be asked for more.'),
  marked: `\uFEFF${listed('marked', JSON.stringify(prose(200)))}`,
  windows: listed('windows', JSON.stringify(prose(200))).replaceAll('\n', '\r\n'),
  bare: page(300),
  long: listed('long', JSON.stringify(prose(3000))),
});

export const GENERATED: Record<string, Files> = {
  'Instructions, 2 KB': instructions(page(2000)),
  'AGENTS.md alone, 48 KB': { 'AGENTS.md': page(48_000) },
  'Imports and rules': { ...IMPORTS, ...RULES },
  'Subagents and commands': HELPERS,
  'Unusual skills': ODD_SKILLS,
  '100 skills': manySkills(100, 400),
  'A server of five tools': configs({ tools: [], skill: 'none' }),
  'Tools and a skill turned off': {
    ...configs({ tools: ['get_order', 'update_stock'], skill: 'writer' }),
    ...HELPERS,
    ...skills({
      writer: listed('writer', JSON.stringify(prose(600))),
      reader: listed('reader', JSON.stringify(prose(400))),
    }),
    '.agents/skills/writer/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
  },
  'All of these': {
    ...IMPORTS,
    ...RULES,
    ...HELPERS,
    ...ODD_SKILLS,
    ...manySkills(100, 400),
    ...configs({ tools: [], skill: 'none' }),
    'AGENTS.md': page(48_000),
  },
};

/** Other fields, such as `hooks`, can make a host run a command. */
const LISTING_FIELD =
  /^(name|description|when_to_use|paths|tools|mode|disable-model-invocation):.*(?:(?:\r?\n)+[ \t].*)*/gm;

/** Only the Markdown of a real project, with nothing in it that a host would run. */
export function markdownOf(dir: string): Files {
  const files = globSync('**/*.md', { cwd: dir, dot: true, ignore: ['.git', '**/node_modules'] }).map((path) => {
    const text = readFileSync(join(dir, path), 'utf8');
    const { frontMatter, fields } = frontMatterOf(text);
    const top = frontMatter && `---\n${fields.match(LISTING_FIELD)?.join('\n') ?? ''}\n---\n`;
    return [path, top + text.slice(frontMatter.length).replace(/!(?=`)|(?<=`)!/g, '.')];
  });
  return Object.fromEntries(files) as Files;
}
