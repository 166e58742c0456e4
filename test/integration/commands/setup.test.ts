import { chmodSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { checkNode } from '../../../src/commands/doctor/machine.js';
import { shippedDriverFiles } from '../../../src/spec/driver/load.js';
import { shippedScenarioFiles } from '../../../src/spec/scenario/load.js';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

it.each(['init', 'doctor', 'list', 'inspect'])('%s --help has examples', async (command) => {
  expect((await workspace().toolmeter([command, '--help'])).stdout).toContain(`Examples:\n  toolmeter ${command}`);
});

describe('init', () => {
  const schemaOf = (text: string) => /^# yaml-language-server: \$schema=(.*)\n/.exec(text)![1]!;

  it("writes a project that passes its workflow's command", async () => {
    const { toolmeter, read } = workspace();
    await toolmeter(['init']);
    expect(fileURLToPath(schemaOf(read('toolmeter.yaml')))).toBe(shippedPath('schemas/config.json'));
    const { steps } = parse(read('.github/workflows/toolmeter.yml')).jobs.gate;
    expect(steps).toContainEqual(expect.objectContaining({ run: expect.stringContaining(' gate --comment') }));
    const gate = await toolmeter([
      'gate',
      '--comment',
      '--rounds',
      '1',
      '--driver',
      'playwright-mcp',
      '--timeout',
      '90',
    ]);
    expect(gate.code, gate.stdout + gate.stderr).toBe(0);
    expect(JSON.parse(read('reports/latest/summary.json')).results).toMatchObject([{ status: 'passed' }]);
  });

  it("points editors at the project's own copy of the schemas", async () => {
    const { toolmeter, read, path } = workspace({ 'node_modules/.keep': '', 'package-lock.json': '{}' });
    symlinkSync(shippedPath(), path('node_modules/toolmeter'));
    await toolmeter(['init']);
    for (const [file, format] of Object.entries({ 'toolmeter.yaml': 'config', 'scenarios/sign-in.yaml': 'scenario' })) {
      const address = schemaOf(read(file));
      expect(address).toMatch(/^\.\.?\//);
      expect(resolve(dirname(path(file)), address)).toBe(path(`node_modules/toolmeter/schemas/${format}.json`));
    }
  });

  it('overwrites nothing, hides no other config, and follows no link', async () => {
    const files = { 'scenarios/sign-in.yaml': 'mine', 'toolmeter.yml': 'rounds: 1', '.github/workflows/ci.yml': '' };
    const { toolmeter, read, path } = workspace(files);
    symlinkSync(path('elsewhere'), path('.github/workflows/toolmeter.yml'));
    const { code, stdout } = await toolmeter(['init']);
    expect([code, stdout.match(/^Kept/gm)?.length, read('scenarios/sign-in.yaml')]).toEqual([0, 3, 'mine']);
    expect(['toolmeter.yaml', 'elsewhere'].map(path).filter(existsSync)).toEqual([]);
  });

  it('names what stands in its way', async () => {
    const { code, stderr } = await workspace({ scenarios: 'a file' }).toolmeter(['init']);
    expect(code).toBe(2);
    expect(stderr).toContain('a file is where a folder should be');
  });
});

describe('list', () => {
  it("shows all that ships, and the project's own models", async () => {
    const { toolmeter } = workspace({ 'toolmeter.yaml': { models: { ours: { extends: 'gpt-4.1', window: 64_000 } } } });
    const { stdout } = await toolmeter(['list']);
    const names = stdout.split('\n').map((line) => line.split(' ')[0]);
    const shipped = [...shippedScenarioFiles().keys(), ...shippedDriverFiles().keys()];
    expect(names).toEqual(expect.arrayContaining([...shipped, 'gpt-4.1', 'claude-code']));
    expect(stdout).toMatch(/^ours +64,000/m);
    expect((await toolmeter(['list', 'hosts'])).stdout).toMatch(/^Host (.+\n)+$/);
  });
});

describe('doctor', () => {
  const cli = (rest: object) => ({ name: 'mine', transport: 'cli', command: 'cat', ...rest });

  it.each([
    ['node', /^ok +d\.yaml: [\d.]+ opened a page\.\n\n/m],
    ['no-such-program', /^note +d\.yaml: [\d.]+ opened a page\.\n +Some of its verbs need no-such-program on/m],
  ])('opens a page with the browser, and with a driver that films with %s', async (program, line) => {
    // The shipped verb needs ffmpeg, which a machine may or may not have.
    const verbs = { startVideo: { tool: 'browser_start_video', programs: [program] } };
    const { toolmeter } = workspace({ 'd.yaml': { name: 'd', extends: 'playwright-mcp', verbs } });
    const { code, stdout } = await toolmeter(['doctor', '--driver', 'd.yaml']);
    expect(stdout).toMatch(/^ok +Browser: /m);
    expect(stdout).toMatch(line);
    expect(code).toBe(0);
  });

  it('says how to fix each thing, and installs nothing', async () => {
    const drivers = {
      'fine.yaml': cli({}),
      'absent.yaml': cli({ verbs: { go: { command: 'no-such-program', argv: [] } } }),
      'misspelt.yaml': cli({ comand: 'cat' }),
      'dies.yaml': { name: 'dies', transport: 'mcp', command: 'sh', args: ['-c', 'echo refused ${PHRASE} >&2'] },
      'later.yaml': cli({ package: { name: 'markdown-table', version: '3.0.4' } }),
    };
    const { toolmeter, path } = workspace({
      ...drivers,
      'toolmeter.yaml': { drivers: [...Object.keys(drivers), 'playwright-cli'] },
      browser: '#!/bin/sh\necho libnss3.so is missing >&2; exit 127',
      'cache/.keep': '',
    });
    chmodSync(path('browser'), 0o755);
    vi.stubEnv('TOOLMETER_CACHE', path('cache'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { code, stdout } = await toolmeter(['doctor'], { TOOLMETER_BROWSER: path('browser'), PHRASE: 'hush-hush' });
    expect(stdout).toMatch(/^broken +Browser: .*libnss3\.so is missing\n +Install Chrome/m);
    expect(stdout).toMatch(/^ok +fine\.yaml/m);
    expect(stdout).toMatch(/^broken +absent\.yaml: There is no program no-such-program\.\n +Install it/m);
    expect(stdout).toMatch(/^broken +misspelt\.yaml: .*Did you mean "command"/m);
    expect(stdout).toMatch(/^broken +dies\.yaml: .*refused \$\{PHRASE\}/m);
    expect(stdout).toMatch(/^note +later\.yaml: markdown-table@3\.0\.4 is not installed yet\.\n +toolmeter bench/m);
    expect(stdout).toMatch(/^note +playwright-cli: It was not tried/m);
    expect(stdout).toContain('4 things to fix.');
    expect(code).toBe(2);
    expect(readdirSync(path('cache'))).not.toContain('packages');
  });

  it('knows a Node that is too old', () => {
    expect(['20.18.3', '20.19.0', '24.1.0'].map((version) => checkNode(version).state)).toEqual(['broken', 'ok', 'ok']);
  });
});
