import { describe, expect, it } from 'vitest';
import { run } from '../../../dist/index.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

const SERVER = `
  capabilities: { tools: {}, resources: {}, prompts: {} },
  tools: [
    tool('add_note', { inputSchema: { type: 'object', properties: { text: { type: 'string' } } } }),
    tool('read_note', { inputSchema: { type: 'object', properties: { id: { type: 'integer' }, label: { type: 'string' } } } }),
    tool('anything', { inputSchema: { type: 'object', properties: { a: {} }, additionalProperties: true } }),
  ],
  call: ({ name, arguments: args }) =>
    name === 'add_note' ? 'Added note 41' : args.id === 0 ? { content: [{ type: 'text', text: 'no such note' }], isError: true } : JSON.stringify(args),
  methods: {
    'resources/list': () => ({ resources: [{ name: 'todo', uri: 'note://todo' }] }),
    'resources/read': ({ uri }) => { if (uri !== 'note://todo') throw { code: -32002, message: 'not found' }; return { contents: [{ uri, text: 'Buy milk' }] }; },
    'prompts/list': () => ({ prompts: [{ name: 'summary', arguments: [{ name: 'length' }] }] }),
    'prompts/get': ({ arguments: args }) => ({ messages: [{ role: 'user', content: { type: 'text', text: 'Sum up in ' + JSON.stringify(args.length) } }] }),
  }`;

const project = (...calls: object[]) =>
  notesProject(SERVER, { 'read.yaml': { steps: calls.map((call) => ({ call })) } });

describe('the call step', () => {
  it('calls a tool, reads a resource and gets a prompt, and the gate has no warning', async () => {
    const folder = project(
      { tool: 'add_note', args: { text: 'milk' }, shows: 'Added' },
      { resource: 'note://todo', shows: 'Buy milk' },
      { prompt: 'summary', args: { length: 3 }, shows: 'Sum up in "3"' },
      { tool: 'read_note', args: { id: 0 }, fails: true, shows: 'no such note' },
      { tool: 'anything', args: { b: 1 } },
    );
    expect(await folder.measure()).toMatchObject({ status: 'passed', calls: 5 });
    expect(await folder.changeTo(SERVER)).toMatchObject({ code: 0, warnings: [] });
  });

  it('sends a kept value as a number only where the schema wants one, and sends an escaped name as text', async () => {
    const { trial } = await project(
      { tool: 'add_note', keep: { id: 'note (\\d+)' } },
      { tool: 'read_note', args: { id: '{{id}}', label: '{{id}}' } },
      { tool: 'add_note', args: { text: 'Dear {{{{customer}}}}' } },
    ).measure();
    expect(trial.calls.slice(1).map(({ request }) => request)).toMatchObject([
      { args: { id: 41, label: '41' } },
      { args: { text: 'Dear {{customer}}' } },
    ]);
  });

  it.each([
    [{ tool: 'read_notes' }, 'no tool "read_notes". Did you mean "read_note"?'],
    [{ tool: 'read_notes', fails: true }, 'no tool "read_notes"'],
    [{ tool: 'add_note', args: { txet: 'a' } }, 'add_note has no argument "txet". Did you mean "text"?'],
    [{ tool: 'add_note', fails: true }, 'it should fail, and the server answered: Added note 41'],
    [{ tool: 'read_note', args: { id: 0 } }, 'the tool answered: no such note'],
    [{ resource: 'note://tood' }, 'not found Did you mean "note://todo"?'],
    [{ prompt: 'sumary' }, 'Did you mean "summary"?'],
    [{ prompt: 'summary', args: { lenght: 1 } }, 'Did you mean "length"?'],
  ])('fails for %j', async (call, reason) => {
    expect(await project(call).measure()).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
  });

  it.each([
    [[{ tool: 'a', prompt: 'b' }], 'exactly one of'],
    [[{ resource: 'a://b', args: {} }], 'takes no "args"'],
    [
      [
        { tool: 'a', keep: { noteId: '.' } },
        { tool: 'b', args: { id: '{{noteid}}' } },
      ],
      'Did you mean "noteId"?',
    ],
  ])('refuses %j before anything starts', async (calls, message) => {
    expect(await project(...calls).toolmeter(['bench'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  it("gives a server that starts in the project only its own folder as a root, and the trial's", async () => {
    const folder = project({ tool: 'read' });
    folder.behave(
      "call: async (_, s) => (await s.ask('roots/list')).roots.map(({ uri }) => uri.split('/').pop()).join()",
    );
    folder.write('data/a.txt', '');
    folder.write('notes.yaml', { ...NOTES_DRIVER, cwd: '.', args: [...NOTES_DRIVER.args, 'data'] });
    expect((await folder.measure()).trial.calls[0]?.reply).toEqual([{ type: 'text', text: 'data,w' }]);
  });

  it('is unsupported on a CLI', async () => {
    const folder = project({ tool: 'a' });
    folder.write('notes.yaml', { name: 'cli', transport: 'cli', command: '{{node}}' });
    expect(await folder.measure()).toMatchObject({
      status: 'unsupported',
      reason: expect.stringContaining('needs an MCP server'),
    });
  });
});

describe("the library's run()", () => {
  it('takes a scenario and a driver as objects', async () => {
    const { path } = project();
    const driver = {
      name: 'notes',
      transport: 'mcp',
      command: '{{node}}',
      args: [NOTES_DRIVER.args[0]!, path('script.mjs')],
    } as const;
    const scenarios = [{ steps: [{ call: { tool: 'add_note', shows: 'Added' } }] }, { name: 'idle', steps: [] }];
    const { summary } = await run({ scenarios, drivers: [driver], rounds: 1, out: path('out') });
    expect(summary.results.map(({ scenario, driver, status }) => [scenario, driver, status])).toEqual([
      ['scenario-1', 'notes', 'passed'],
      ['idle', 'notes', 'passed'],
    ]);
  });

  it('checks an object as it checks a file', async () => {
    await expect(run({ scenarios: [{ steps: [{ cal: {} }] }] })).rejects.toThrow(
      /scenario-1:2:5: .*Did you mean "call"/,
    );
  });
});
