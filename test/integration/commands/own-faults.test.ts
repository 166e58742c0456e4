/** An error in toolmeter's own code is never a tool's failure, and never a stack trace. */
import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { afterEach, expect, it, vi } from 'vitest';
import { ShownTools } from '../../../dist/capture/connection/mcp-shown.js';
import { Session } from '../../../dist/capture/session.js';
import { run } from '../../../dist/index.js';
import { shippedPath } from '../../../src/system/paths.js';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

const OWN_FAULT = /^toolmeter itself failed \(.*: broken\)\. This says nothing about your tool\.[^\n]*\n$/m;
const NOTES = "call: () => 'Buy milk.'";

afterEach(() => vi.restoreAllMocks());

function breakMethod(owner, method: string, error: Error = new TypeError('broken')) {
  vi.spyOn(owner.prototype, method).mockImplementation(() => {
    throw error;
  });
}

/** Runs the command in a process of its own, after some code. */
function runAfter(code: string, argv: string[], cwd: string) {
  const preload = `data:text/javascript,${encodeURIComponent(code)}`;
  const options = { cwd, reject: false, stripFinalNewline: false };
  return execa(process.execPath, ['--import', preload, shippedPath('dist/cli/bin.js'), ...argv], options);
}

it.each([
  ['while it connects', ShownTools, 'update', new TypeError('broken')],
  ['during a step', Session, 'perform', new TypeError('broken')],
  ['of a kind that a tool could cause', Session, 'perform', new Error('broken')],
])('an error %s stops the run, and no report blames the tool', async (_, owner, method, error) => {
  const { toolmeter, path } = notesProject(NOTES);
  breakMethod(owner, method, error);
  const { code, stderr } = await toolmeter(['bench']);
  expect(code).toBe(2);
  expect(stderr).toMatch(OWN_FAULT);
  expect(stderr).not.toMatch(/^ +at /m);
  expect(existsSync(path('reports/latest/report.md'))).toBe(false);
});

it('an error inside a call to the SDK is not wrapped as the fault of the server', async () => {
  const { StdioTransport } = await import('../../../dist/capture/connection/stdio-transport.js');
  breakMethod(StdioTransport, 'start');
  expect((await notesProject(NOTES).toolmeter(['bench'])).stderr).toMatch(OWN_FAULT);
});

it.each([
  ['gate', '--update'],
  ['doctor', '--driver', 'notes.yaml'],
  ['inspect', '--', process.execPath, NOTES_DRIVER.args[0]!, 'SCRIPT'],
])('%s does not blame the tool either', async (...argv) => {
  const { toolmeter, path } = notesProject(NOTES);
  breakMethod(ShownTools, 'update');
  const { code, stderr } = await toolmeter(argv.map((word) => word.replace('SCRIPT', path('script.mjs'))));
  expect(code).toBe(2);
  expect(stderr).toMatch(OWN_FAULT);
});

it('the library throws it', async () => {
  const { path } = notesProject(NOTES);
  breakMethod(Session, 'perform');
  const options = { scenarios: [path('read.yaml')], drivers: [path('notes.yaml')], out: path('run') };
  await expect(run(options)).rejects.toThrow('broken');
});

it('an error that nothing catches ends in a sentence', async () => {
  const { dir } = notesProject('call: () => new Promise(() => {})');
  const throwLater = `const timer = setInterval(() => {
    if (process.listenerCount('uncaughtException')) throw (clearInterval(timer), new TypeError('broken'));
  }, 10)`;
  const { exitCode, stderr } = await runAfter(throwLater, ['bench'], dir);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(OWN_FAULT);
});

it('on Windows it says to use WSL', async () => {
  const { dir } = notesProject(NOTES);
  const { exitCode, stderr } = await runAfter(
    "Object.defineProperty(process, 'platform', { value: 'win32' })",
    ['bench'],
    dir,
  );
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/^toolmeter does not run on Windows itself\. Use WSL/);
});

const nested = (levels: number) => `JSON.parse('{"a":'.repeat(${levels}) + '1' + '}'.repeat(${levels}))`;

it.each([
  ['a schema', `tools: [tool('read', { inputSchema: ${nested(1500)} })], ${NOTES}`],
  ['structured content', `call: () => ({ content: [], structuredContent: ${nested(1500)} })`],
])('%s that is nested too deeply is refused in a sentence', async (_, script) => {
  const { status, reason } = await notesProject(script).measure();
  expect(status).toBe('failed');
  expect(reason).toContain('nested over the limit of 200 levels');
});

it('deep JSON in the text of a reply is measured as text', async () => {
  const { gate, toolmeter } = notesProject(`call: () => '['.repeat(20000) + ']'.repeat(20000)`);
  expect((await gate('--update')).code).toBe(0);
  expect((await toolmeter(['explain'])).code).toBe(0);
});

it('an output schema that is only a reference to itself gets a warning', async () => {
  const script = `tools: [tool('read', { outputSchema: { allOf: [{ $ref: '#' }] } })], call: () => ({ content: [], structuredContent: {} })`;
  expect(await notesProject(script).measure()).toMatchObject({ status: 'passed', warningCodes: ['protocol'] });
});
