import { describe, expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const SERVER = `let calls = 0;
const rows = Array.from({ length: 60 }, (_, n) => ({ id: n + 7, title: 'Export fails', status: 'open' }));
export default {
  tools: ['list', 'get', 'bad'].map((name) => ({ name, description: 'About ' + name, inputSchema: { type: 'object', properties: { id: { type: 'integer' } } } })),
  call({ name, arguments: args }) {
    calls++;
    if (name === 'bad') return { isError: true, content: [{ type: 'text', text: 'no' }] };
    if (process.env.LINK) return { content: [{ type: 'text', text: 'See:' }, { type: 'resource_link', name: 'n', uri: 'a://b' }] };
    return name === 'list' ? JSON.stringify({ rows }, null, 2) : 'call ' + calls + ' for ' + JSON.stringify(args.id);
  },
};`;
/** A stdio proxy that writes rows as CSV, or with "cut" keeps only a reply's start. */
const PROXY = `import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
const [mode, command, ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['inherit', 'pipe', 'inherit'] });
const csv = ({ rows }) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\\n');
for await (const line of createInterface({ input: server.stdout })) {
  const message = JSON.parse(line);
  for (const block of message.result?.content ?? [])
    block.text = mode === 'cut' ? block.text.slice(0, 3) : block.text[0] === '{' ? csv(JSON.parse(block.text)) : block.text;
  console.log(JSON.stringify(message));
}`;
const steps = [
  { call: { tool: 'list', keep: { id: { field: 'id' } } } },
  { call: { tool: 'get', args: { id: '{{id}}' }, shows: 'call 2 for 7' } },
  { call: { tool: 'bad', fails: true } },
];
const ARGS = ['s.yaml', '--driver', 'd.yaml'];

function withServer(files = {}) {
  const args = [shippedPath('test/support/scripted-server.js'), '{{driverDir}}/script.mjs'];
  const driver = { name: 'notes', transport: 'mcp', command: '{{node}}', args };
  return workspace({ 'script.mjs': SERVER, 'proxy.mjs': PROXY, 'd.yaml': driver, 's.yaml': { steps }, ...files });
}

function withCli(runs: unknown[]) {
  const driver = { name: 'say', transport: 'cli', command: 'printf', verbs: { hi: { argv: ['hi there'] } } };
  const own = runs.map((run) => (run === 'verb' ? { do: { verb: 'hi' } } : { run }));
  return workspace({ 'd.yaml': driver, 's.yaml': { steps: own }, 'loud.sh': '"$@" | tr a-z A-Z' });
}
const exchanges = ({ calls }) => calls.map(({ request, reply }) => [request.command, reply[0]?.text]);

describe('a proxy', () => {
  it('gives the saving in each host, and the turns that would cancel it', async () => {
    const { code, summary, results, report } = await withServer().bench([...ARGS, '--through', 'node proxy.mjs csv']);
    expect(code).toBe(0);
    const [{ label, lost, tokens, hosts }] = summary.through!;
    expect(label).toBe('notes+proxy');
    expect(lost).toEqual([]);
    expect(tokens).toEqual({ before: results[0].tokens.total, after: results[1].tokens.total });
    const [before, after] = results.map(({ bills }) => bills[0].forecast.addedUsd);
    expect(hosts[0].savedUsd).toBeCloseTo(before - after, 6);
    expect(hosts[0].extraTurns).toBeGreaterThan(0.1);
    expect(hosts.map(({ host }) => host)).toContain('opencode');
    expect(report).toMatch(/notes through proxy: the task still passes.*it saves \\\$/);
  });

  it('claims no saving for a task that it breaks', async () => {
    const { summary, report } = await withServer().bench([...ARGS, '--through', 'node proxy.mjs cut']);
    expect(summary.through).toMatchObject([{ lost: ['s'], scenarios: [], hosts: [] }]);
    expect(report).toContain('notes through proxy: s no longer passes.');
  });

  it.each([
    ['no-such-program', 'there is no program no-such-program'],
    ['node a && node b', 'one command'],
    ['| cat', 'only the output of a CLI'],
  ])('refuses %s', async (through, message) => {
    const { code, stderr } = await withServer().toolmeter(['bench', ...ARGS, '--through', through]);
    expect(stderr).toContain(message);
    expect(code).toBe(2);
  });
});

describe('a CLI', () => {
  it('has a prefix before each of its own commands, and is charged for it', async () => {
    const folder = withCli(['verb', "cd . && printf 'a; printf b' | cat"]);
    const { trials } = await folder.bench([...ARGS, '--through', 'sh loud.sh']);
    expect(exchanges(trials[1])).toEqual([
      ['sh loud.sh printf "hi there"', 'HI THERE'],
      ["cd . && sh loud.sh printf 'a; printf b' | cat", 'A; PRINTF B'],
    ]);
  });

  it('has a filter after the whole line, which hides no failure', async () => {
    const folder = withCli(['verb', 'printf a; printf b', { command: 'printf c; false', fails: true }]);
    const { code, trials } = await folder.bench([...ARGS, '--through', '| tr a-z A-Z']);
    expect(code).toBe(0);
    expect(exchanges(trials[1]).slice(0, 2)).toEqual([
      ['printf "hi there" | tr a-z A-Z', 'HI THERE'],
      ['(printf a; printf b) | tr a-z A-Z', 'AB'],
    ]);
  });

  it.each([
    ['| head -1', 'passed'],
    ['| false', 'failed'],
  ])('with %s has %s', async (filter, status) => {
    const { results } = await withCli(['seq 100000']).bench([...ARGS, '--through', filter]);
    expect(results[1].status).toBe(status);
  });
});

it('makes a server a CLI through mcporter', { tags: ['tools'] }, async () => {
  const folder = withServer({ 'r.yaml': { steps: [{ call: { resource: 'a://b' } }] } });
  const { trials, results } = await folder.bench(['r.yaml', ...ARGS, '--through', 'mcporter', '--style', 'fluent']);
  const bridged = trials.find(({ label, scenario }) => label === 'notes+mcporter' && scenario === 's')!;
  expect(bridged.status).toBe('passed');
  expect(bridged.upfront.tools).toBeUndefined();
  expect(bridged.calls.map(({ request, sharesTurn }) => [request.command, !!sharesTurn])).toEqual([
    ['mcporter list notes --all-parameters', false],
    ['mcporter call notes.list', false],
    [`mcporter call notes.get --args '{"id":7}'`, false],
    ['mcporter call notes.bad', true],
  ]);
  expect(bridged.calls[0].reply[0].text).toContain('About get');
  expect(results.find(({ label, scenario }) => label === 'notes+mcporter' && scenario === 'r')?.status).toBe(
    'unsupported',
  );
});

it("reads no other client's config, and relays for the bridge alone", { tags: ['tools'] }, async () => {
  const verbs = {
    all: { shell: 'command -v mcporter >/dev/null && mcporter list && mcporter list notes' },
    knock: {
      shell: 'node -e "fetch(process.argv[1], { method: \'POST\' }).then((r) => console.log(r.status))" {{url}}',
    },
  };
  const own = [
    { do: { verb: 'all', keep: { url: 'http://127\\S+' } } },
    { do: { verb: 'knock', with: { url: '{{url}}' }, shows: '403' } },
  ];
  const folder = withServer({
    'files/.cursor/mcp.json': JSON.stringify({ mcpServers: { stranger: { command: 'false' } } }),
    'e.yaml': { name: 'notes', extends: 'd.yaml', verbs },
    's.yaml': { fixtures: 'files', steps: own },
  });
  const { trials } = await folder.bench(['s.yaml', '--driver', 'e.yaml', '--through', 'mcporter']);
  expect(trials[1].status).toBe('passed');
  expect(JSON.stringify(trials[1].calls)).not.toContain('stranger');
});

it('warns of what the bridge drops', { tags: ['tools'] }, async () => {
  const folder = withServer({
    's.yaml': { steps: [{ call: { tool: 'list' } }] },
    'e.yaml': { name: 'e', extends: 'd.yaml', env: { LINK: '1' } },
  });
  const { results } = await folder.bench(['s.yaml', '--driver', 'e.yaml', '--through', 'mcporter']);
  expect(results[1].warnings.join()).toContain('does not show content of the type "resource_link"');
});

it('says what changed from each release to the next, and asks for no choice', async () => {
  const release = (version: string, env: object) => ({
    name: 'notes',
    version,
    transport: 'mcp',
    command: '{{node}}',
    args: [shippedPath('test/support/scripted-server.js'), '{{driverDir}}/script.mjs'],
    env,
  });
  const folder = workspace({
    'script.mjs': `const tool = (name) => ({ name, description: 'About ' + name, inputSchema: { type: 'object' } });
      export default { tools: process.env.NAMES.split(' ').map(tool), call: () => ({
        content: [{ type: 'text', text: 'word '.repeat(process.env.WORDS) }],
        structuredContent: { short: 'word '.repeat(process.env.WORDS / 10) } }) };`,
    's.yaml': { steps: [{ call: { tool: 'get' } }] },
    'a.yaml': release('1.10.0', { NAMES: 'get put', WORDS: '300' }),
    'b.yaml': release('1.9.0', { NAMES: 'get', WORDS: '100' }),
    'c.yaml': release('2.0.0', { NAMES: 'put', WORDS: '1' }),
  });
  const { summary, report } = await folder.bench([
    's.yaml',
    ...['a', 'b', 'c'].flatMap((name) => ['--driver', `${name}.yaml`]),
  ]);
  const [grown, broken] = summary.releases!.steps;
  expect(grown.causes).toMatchObject([
    { part: 'other', tokens: 200 },
    { subjects: ['put'], fate: 'added' },
  ]);
  expect(grown.causes[0].tokens + grown.causes[1].tokens).toBe(grown.tokens.after - grown.tokens.before);
  expect(grown.hosts[0].after).toBeGreaterThan(grown.hosts[0].before);
  expect(broken).toMatchObject({ from: '1.10.0', to: '2.0.0', broken: ['s'] });
  expect(summary.choices).toEqual([]);
  expect(folder.read('run/report.html')).toContain('Cost by release');
  expect(report).toMatch(
    /# What changed in notes\?[^]*From 1\.9\.0 to 1\.10\.0[^]*The tool put was added[^]*releases\.svg/,
  );
});
