/** `calibrate` on a host whose rules are known. CI also runs it on a real one. */
import { existsSync, readFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import type { Played } from '../../../src/analysis/price/calibration/comparison.js';
import type { Profile } from '../../../src/spec/catalog/profile.js';
import { shippedPath } from '../../../src/system/paths.js';
import { isAlive } from '../../../src/system/processes.js';
import { call } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const PACKAGE = 'cache/packages/@google+gemini-cli/0.0.1/node_modules/@google/gemini-cli';
const PROFILE = 'profiles/gemini-cli_0.0.1_gemini-2.5-pro.yaml';

afterEach(() => vi.unstubAllEnvs());

function withHost(fault?: string, files = {}) {
  const folder = workspace({
    [`${PACKAGE}/bundle/gemini.js`]: readFileSync(new URL('fake-host.js', import.meta.url)),
    ...files,
  });
  folder.write(
    `${PACKAGE}/package.json`,
    JSON.stringify({ version: '0.0.1', type: 'module', fault, log: folder.path('log.json') }),
  );
  vi.stubEnv('TOOLMETER_CACHE', folder.path('cache'));
  return {
    ...folder,
    calibrate: (argv: string[] = [], signal?: AbortSignal) =>
      folder.toolmeter(['calibrate', 'gemini-cli@0.0.1', '--model', 'gemini-2.5-pro', ...argv], {}, signal),
    seen: () => JSON.parse(folder.read('log.json')) as { env: Record<string, string>; pids: number[]; cwd: string },
  };
}

it("finds a host's rules, stores none of its text, and then bills a recording as the host sends it", async () => {
  const driver = {
    name: 'notes',
    transport: 'cli',
    command: 'echo',
    typed: 'touch',
    instructions: './SKILL.md',
    verbs: { say: { argv: ['{{text}}'] } },
  };
  const { calibrate, read, write, path, bench, toolmeter, seen } = withHost(undefined, {
    'notes.yaml': driver,
    'SKILL.md': 'Use touch.',
  });
  vi.stubEnv('GEMINI_API_KEY', 'a real key');
  vi.stubEnv('NODE_EXTRA_CA_CERTS', '/dev/null');
  const first = await calibrate([shippedPath('test/samples/format-1/run'), '--json']);
  expect(first.code, first.stderr).toBe(0);

  const { fields, ...about } = parse(read(PROFILE)) as Profile;
  expect(about).toMatchObject({ format: 1, host: 'gemini-cli', version: '0.0.1', model: 'gemini-2.5-pro' });
  const near = (tokens: number) => expect.toSatisfy((found: number) => Math.abs(found - tokens) < 5);
  expect(fields).toMatchObject({
    systemPromptTokens: expect.toSatisfy((tokens: number) => tokens > 3000 && tokens < 3100),
    toolName: 'x_{server}--{tool}',
    toolSearch: null,
    descriptionLimit: null,
    instructionsLimit: near(700),
    prefersStructured: true,
    images: { dropped: true },
    added: { tool: 7, toolResult: near(28), shellResult: near(13) },
  });
  expect(fields.limits).toEqual({
    tool: { characters: 30_000, action: 'truncate', noticeTokens: near(40) },
    shell: { characters: 20_000, lines: 1000, action: 'tail', noticeTokens: near(0) },
  });
  expect(read(PROFILE)).not.toContain('word word');

  const { env, cwd } = seen();
  expect(env).toMatchObject({ GEMINI_API_KEY: 'dummy', HOME: expect.stringMatching(/\/tm-\d+\/p$/) });
  expect([env.NODE_EXTRA_CA_CERTS, env.TOOLMETER_CACHE, existsSync(cwd)]).toEqual([undefined, undefined, false]);

  const { played } = JSON.parse(first.stdout) as { played: Played[] };
  expect(played.length).toBeGreaterThan(1);
  for (const each of played) expect(Math.abs(each.error), each.driver).toBeLessThan(0.01);

  write('toolmeter.yaml', { profiles: [PROFILE] });
  write('s.yaml', { steps: [call('say', { text: path('touched') })] });
  await bench(['s.yaml', '--driver', 'notes.yaml', '--model', 'gemini-2.5-pro', '--host', 'gemini-cli']);
  const second = await calibrate(['run']);
  expect(second.stdout).toMatch(/Turn +Sent +Billed +Difference[^]*The largest error is 0\.\d%/);
  expect(second.stderr).not.toContain('Measuring');
  expect(existsSync(path('touched')), 'the recorded command is not run').toBe(false);

  write('toolmeter.yaml', {});
  await toolmeter(['report', 'run']);
  expect(read('run/report.md'), 'the recording keeps the profile').toContain('measured on gemini-cli 0.0.1');
}, 240_000);

it('says which Node a host needs, and does not start it on another', async () => {
  const { calibrate, write } = withHost();
  write(`${PACKAGE}/package.json`, JSON.stringify({ version: '0.0.1', engines: { node: '>=999' } }));
  expect(await calibrate()).toMatchObject({ code: 2, stderr: expect.stringContaining('needs Node >=999') });
});

it.each([
  ['exits', /gemini-cli@0\.0\.1: it ended early \(exit code 0\)\. Its output: No licence\./, '60'],
  ['hangs', /it sent no request with tools in 4 s/, '4'],
  ['denies', /did not make the call to run_shell_command, and told the model: .*Permission denied/, '60'],
  ['repeats', /It ignored a call/, '60'],
])('names the cause when the host %s, and leaves nothing running', async (fault, cause, seconds) => {
  const { calibrate, seen, path } = withHost(fault);
  expect(await calibrate(['--timeout', seconds])).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  expect([seen().pids.filter(isAlive), existsSync(path('profiles'))]).toEqual([[], false]);
});

it('ends the host on Ctrl-C', async () => {
  const [{ calibrate, seen }, stop] = [withHost('hangs'), new AbortController()];
  const running = calibrate([], stop.signal);
  const { pids } = await vi.waitFor(seen, { timeout: 30_000 });
  stop.abort();
  expect((await running).stderr).toContain('Stopped.');
  expect(pids.filter(isAlive)).toEqual([]);
});
