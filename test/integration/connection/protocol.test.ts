/** Where a client must follow the specification of MCP, or do as real hosts do. */
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { call } from '../../support/fakes.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

const measure = (script: string, files = {}, ...argv: string[]) => notesProject(script, files).measure(...argv);
const steps = (...all: object[]) => ({ 'read.yaml': { steps: all } });
const OK = "call: () => 'ok'";
const MAY_CHANGE = 'capabilities: { tools: { listChanged: true } }';
const BIG = "tool('more', { description: words(300) })";

describe('revision 2026-07-28', () => {
  const server = fileURLToPath(new URL('modern-server.js', import.meta.url));
  it.each([
    ['stdio', { args: [server] }],
    ['HTTP', { args: [server, '{{port}}'], url: 'http://127.0.0.1:{{port}}/mcp' }],
  ])('over %s has structured lists, late tools, roots and elicitation', async (_, how) => {
    const verbs = Object.fromEntries(['list', 'grow', 'late', 'ask'].map((tool) => [tool, { tool }]));
    const { results } = await workspace({
      'd.yaml': { name: 'modern', transport: 'mcp', command: '{{node}}', ...how, verbs },
      's.yaml': {
        steps: [
          call('list', {}, { shows: '[1,2,3]' }),
          call('grow'),
          call('late'),
          call('ask', {}, { shows: 'decline with 1 root' }),
        ],
      },
    }).bench(['s.yaml', '--driver', 'd.yaml']);
    expect(results[0]?.reason).toBeUndefined();
    expect(results[0]).toMatchObject({ version: '2.0.0', warningCodes: ['input-declined'] });
    expect(Object.keys(results[0]!.upfrontByTool)).toEqual(['list', 'grow', 'ask', 'late', '(instructions)']);
  });

  it('works in the built command, which loads its client from a file of its own', async () => {
    const { dir } = workspace({
      'd.yaml': {
        name: 'modern',
        transport: 'mcp',
        command: '{{node}}',
        args: [server],
        verbs: { list: { tool: 'list' } },
      },
      's.yaml': { steps: [call('list', {}, { shows: '[1,2,3]' })] },
    });
    const argv = [shippedPath('dist/cli/bin.js'), 'bench', 's.yaml', '--driver', 'd.yaml', '--rounds', '1'];
    expect((await execa(process.execPath, argv, { cwd: dir })).stderr).toContain('passed (1 call)');
  });

  it('gives both causes for a server that refuses every revision', async () => {
    const { reason } = await measure("start() { throw { message: 'No API key' } }");
    expect(reason).toMatch(/No API key.*2026-07-28 failed too/);
  });
});

describe('definitions', () => {
  it.each([
    ['300 ms after the start', `${OK}, start: (s) => setTimeout(() => s.setTools([tool('read'), ${BIG}]), 300)`],
    ['during a call', `call: (_, s) => (s.setTools([tool('read'), ${BIG}]), 'ok')`],
    ['just after the last call', `call: (_, s) => (setTimeout(() => s.setTools([tool('read'), ${BIG}]), 100), 'ok')`],
    ['in place of others', `call: (_, s) => (s.setTools([${BIG}]), 'ok')`],
  ])('count when they arrive %s', async (_, script) => {
    const { upfrontByTool } = await measure(`${MAY_CHANGE}, ${script}`);
    expect(Object.keys(upfrontByTool)).toEqual(['read', 'more']);
    expect(upfrontByTool.more).toBeGreaterThan(1500);
  });

  it.each([
    [
      'not waited for',
      `call: (_, s) => (s.setTools(s.tools), setTimeout(() => s.setTools([tool('read'), ${BIG}]), 450), 'ok')`,
      ['read'],
    ],
    ['still followed', `call: (_, s) => (s.setTools([tool('read'), ${BIG}]), 'ok')`, ['read', 'more']],
  ])('are %s with waitForTools: false', async (_, script, names) => {
    const driver = { 'notes.yaml': { ...NOTES_DRIVER, waitForTools: false } };
    expect(Object.keys((await measure(`${MAY_CHANGE}, ${script}`, driver)).upfrontByTool)).toEqual(names);
  });

  it('count in their longest version, from a server that never said that they may change', async () => {
    const { tokens } = await measure("call: (_, s) => (s.setTools([tool('read', { description: words(300) })]), 'ok')");
    expect(tokens.upfront).toBeGreaterThan(1500);
  });

  it('are waited for by a call that needs them, off the clock', async () => {
    const later = `setTimeout(() => s.setTools([tool('read'), ${BIG}]), 200)`;
    const script = `${MAY_CHANGE}, call: ({ name }, s) => name === 'read' ? (${later}, 'ok') : s.tools.length + ' tools'`;
    expect((await measure(script, steps(call('read'), call('more', {}, { shows: '2 tools' })))).status).toBe('passed');
  });

  it('are billed from the turn after they arrive, and then miss the cache', async () => {
    const [three, api] = [steps(call('read'), call('read'), call('read')), ['--host', 'api']];
    const first = `tool('read', { description: words(300) })`;
    const early = await measure(`tools: [${first}, ${BIG}], ${OK}`, three, ...api);
    const late = await measure(
      `tools: [${first}], call: (_, s) => (s.setTools([${first}, ${BIG}]), 'ok')`,
      three,
      ...api,
    );
    const [a, b] = [early.bills[0]!, late.bills[0]!];
    expect(Math.abs(b.peakContext - a.peakContext)).toBeLessThan(2);
    expect(b.cacheWrite).toBeGreaterThan(a.cacheWrite + 1500);
    expect(b.cacheWrite + b.cacheRead).toBeLessThan(a.cacheWrite + a.cacheRead - 1500);
  });

  it('do not count when they are hidden from the model', async () => {
    const hidden = (name: string, visibility: string[]) =>
      `tool('${name}', { _meta: { ui: { visibility: ${JSON.stringify(visibility)} } } })`;
    const { upfrontByTool } = await measure(
      `${OK}, tools: [${hidden('read', ['model', 'app'])}, ${hidden('poll', ['app'])}]`,
    );
    expect(Object.keys(upfrontByTool)).toEqual(['read']);
  });

  it.each([
    [
      'leads to more',
      "(cursor) => cursor === undefined ? { tools: [tool('a')], nextCursor: '' } : { tools: [tool('b')] }",
      ['a', 'b'],
    ],
    ['starts the list again', "() => ({ tools: [tool('a')], nextCursor: '' })", ['a']],
    [
      'is refused',
      "(cursor) => { if (cursor === '') throw { message: 'no' }; return { tools: [tool('a')], nextCursor: '' } }",
      ['a'],
    ],
  ])('follow an empty cursor that %s', async (_, list, names) => {
    const { trial } = await measure(`${OK}, list: ${list}`);
    expect([trial.status, trial.upfront.tools?.map(({ name }) => name)]).toEqual(['passed', names]);
  });

  it('may hold any JSON Schema, and a tool at fault is named', async () => {
    const legal = await measure(
      `${OK}, tools: [tool('read', { inputSchema: { type: 'object', properties: { a: true } } })]`,
    );
    expect([legal.status, legal.warnings]).toEqual(['passed', []]);
    expect((await measure(`${OK}, tools: [tool('weed', { inputSchema: {} })]`)).warnings[0]).toContain(
      'schema of weed',
    );
    expect((await measure(`${OK}, tools: [tool('weed', { description: 5 })]`)).reason).toContain(
      '"weed" has no valid "description"',
    );
  });

  it('are not deferred when the server or the config says so', async () => {
    const deferred = async (meta: object, entry: object) => {
      const { toolmeter, write, path } = notesProject(
        `tools: [tool('a', { description: words(99), _meta: ${JSON.stringify(meta)} })]`,
      );
      write(
        '.mcp.json',
        JSON.stringify({
          mcpServers: { n: { command: process.execPath, args: [NOTES_DRIVER.args[0], path('script.mjs')], ...entry } },
        }),
      );
      const { bills } = JSON.parse((await toolmeter(['inspect', '.mcp.json', '--json'])).stdout);
      return bills.map((bill) => bill.deferred.tokens < bill.loaded.tokens / 2);
    };
    expect([
      await deferred({}, {}),
      await deferred({ 'anthropic/alwaysLoad': true }, {}),
      await deferred({}, { alwaysLoad: true }),
    ]).toEqual([
      [true, true],
      [false, true],
      [false, true],
    ]);
  });
});

describe('output schemas', () => {
  const pair = { type: 'object', properties: { pair: { prefixItems: [{ type: 'string' }], items: false } } };
  const replying = (value: unknown, schema: object = pair) =>
    measure(
      `tools: [tool('read', { outputSchema: ${JSON.stringify(schema)} })], call: () => ({ content: [], structuredContent: ${JSON.stringify(value)} })`,
    );

  it('are read as 2020-12, and reported beside the up-front text', async () => {
    const [fits, plain] = [await replying({ pair: ['a'] }), await measure(`tools: [tool('read')], ${OK}`)];
    const tokens = reference(JSON.stringify(pair));
    expect(fits).toMatchObject({ status: 'passed', outputSchemas: { tokens, byTool: { read: tokens } } });
    expect(fits.tokens.upfront).toBe(plain.tokens.upfront);
  });

  it('fail a reply that breaks them, by the draft that they name', async () => {
    const tuple = {
      $schema: 'http://json-schema.org/draft-07/schema#',
      properties: { pair: { items: [{ type: 'string' }] } },
    };
    for (const schema of [pair, tuple])
      expect((await replying({ pair: [1] }, schema)).reason).toContain('pair/0 must be string');
    expect((await replying(undefined)).reason).toContain('no structured content');
    expect((await replying({}, { $ref: '#/nowhere' })).warnings[0]).toContain('is not valid');
  });
});

describe('a call', () => {
  it.each([-32000, -32001])("that fails with the server's own code %i keeps its message", async (code) => {
    const { reason } = await measure(`call() { throw { code: ${code}, message: 'Quota used up' } }`);
    expect(reason).toMatch(/the tool answered: .*Quota used up$/);
  });

  it('has a progress token, and comes from a client with roots and elicitation and no sampling', async () => {
    const { trial } = await measure('call: ({ _meta }, s) => Object.keys({ ..._meta, ...s.client }).sort().join()');
    expect(trial.calls[0]?.reply).toEqual([{ type: 'text', text: 'elicitation,progressToken,roots' }]);
  });

  it("has the folders on the server's command line as roots, and then the trial's own", async () => {
    const args = [...NOTES_DRIVER.args, '{{driverDir}}/data', '--profile', '{{driverDir}}/profile'];
    const { trial } = await measure(
      "call: async (_, s) => (await s.ask('roots/list')).roots.map(({ uri }) => uri.split('/').pop()).join()",
      {
        'notes.yaml': { ...NOTES_DRIVER, args },
        'data/a': '',
        'profile/a': '',
      },
    );
    expect(trial.calls[0]?.reply).toEqual([{ type: 'text', text: 'data,w' }]);
  });

  it('declines to give input and says so, unless the driver has an answer', async () => {
    const form = { type: 'object', properties: { a: { type: 'string', default: 'x' }, b: { type: 'number' } } };
    const script = `call: async (_, s) => JSON.stringify(await s.ask('elicitation/create', { message: 'Sure?', requestedSchema: ${JSON.stringify(form)} }))`;
    const declined = await measure(script, steps(call('read', {}, { shows: '"decline"' })));
    expect([declined.status, declined.warnings]).toEqual(['passed', [expect.stringMatching(/Sure\?.*declined/)]]);
    const accepted = await measure(script, {
      ...steps(call('read', {}, { shows: '{"a":"x","b":2}' })),
      'notes.yaml': { ...NOTES_DRIVER, elicitation: { action: 'accept', content: { b: 2 } } },
    });
    expect([accepted.status, accepted.warnings]).toEqual(['passed', []]);
  });

  it('counts a link as one line, and a text blob and an SVG as text', async () => {
    const [note, svg] = ['Grüße aus Köln', '<svg><rect/></svg>'];
    const content = [
      {
        type: 'resource_link',
        name: 'a',
        uri: 'note://a',
        icons: [{ src: `data:image/png;base64,${'iVBO'.repeat(900)}` }],
      },
      { type: 'resource', resource: { uri: 'note://b', blob: Buffer.from(note).toString('base64') } },
      { type: 'image', mimeType: 'image/svg+xml', data: Buffer.from(svg).toString('base64') },
    ];
    const { tokens } = await measure(`call: () => (${JSON.stringify({ content })})`);
    expect(tokens.replies).toBe(reference('[Resource link: a] note://a') + reference(note) + reference(svg));
  });

  it('is billed whole up to the limit that its tool asks for', async () => {
    const codes = async (most: number) => {
      const tools = `[tool('read', { _meta: { 'anthropic/maxResultSizeChars': ${most} } })]`;
      return (await measure(`tools: ${tools}, call: () => 'word '.repeat(13000)`, {}, '--host', 'claude-code'))
        .warningCodes;
    };
    expect([await codes(70_000), await codes(60_000)]).toEqual([[], ['reply-shortened']]);
  });
});

it('skips a banner and a log line on stdout, and says so', async () => {
  const { status, warnings } = await measure(
    `start: () => console.log('Ready!'), call: () => (console.log('{"level":30}'), 'ok')`,
  );
  expect([status, warnings]).toEqual(['passed', [expect.stringContaining('“Ready!” to stdout')]]);
});

it('measures the official server that has everything, and gates it with no alarm', { tags: ['tools'] }, async () => {
  const verbs = {
    weather: { tool: 'get-structured-content', args: { location: 'Chicago' } },
    blob: { tool: 'get-resource-reference', args: { resourceType: 'Blob' } },
    links: { tool: 'get-resource-links' },
    roots: { tool: 'get-roots-list' },
    ask: { tool: 'trigger-elicitation-request' },
    slow: { tool: 'trigger-long-running-operation', args: { duration: 0.2, steps: 2 } },
  };
  const shown = {
    weather: 'humidity',
    blob: 'base64 blob created',
    links: 'Resource link',
    roots: 'file:///',
    ask: 'declined',
    slow: 'completed',
  };
  const { gate, read } = notesProject('', {
    'notes.yaml': {
      ...NOTES_DRIVER,
      package: {
        name: '@modelcontextprotocol/server-everything',
        version: '2026.8.31',
        with: { '@modelcontextprotocol/sdk': '1.32.3', zod: '4.6.7' },
      },
      args: ['{{package}}/dist/index.js'],
      verbs,
    },
    ...steps(...Object.entries(shown).map(([verb, shows]) => call(verb, {}, { shows }))),
  });
  expect(await gate('--update')).toMatchObject({ code: 0, said: '' });
  expect(await gate()).toMatchObject({ code: 0, said: '', moved: [], warnings: [{ code: 'input-declined' }] });
  expect(JSON.parse(read('reports/latest/summary.json')).results[0].upfrontByTool).toHaveProperty('get-roots-list');
});
