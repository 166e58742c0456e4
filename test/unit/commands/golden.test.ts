/** What a user reads, word for word. After a deliberate change, run `npx vitest run golden --update` and read the diff. */
import { expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const golden = (name: string) => shippedPath('test/golden', `${name}.txt`);

const COMMANDS = 'bench report gate count inspect init doctor list contend lock import calibrate live'.split(' ');
const LOCK_COMMANDS = ['check', 'acquire', 'release', 'run'].map((name) => `lock ${name}`);

it.each(['', ...COMMANDS, ...LOCK_COMMANDS])('toolmeter %s --help', async (command) => {
  const words = command.split(' ').filter(Boolean);
  const { code, stdout, stderr } = await workspace().toolmeter([...words, '--help']);
  expect([code, stderr]).toEqual([0, '']);
  await expect(stdout).toMatchFileSnapshot(golden(`help/${words.join('-') || 'toolmeter'}`));
});

const CLI = 'name: mine\ntransport: cli\ncommand: cat\n';
const scenario = (text: string) => ['bench s.yaml', { 's.yaml': text }] as const;
const driver = (text: string) => ['bench --driver d.yaml', { 'd.yaml': text }] as const;

const ERRORS: Record<string, readonly [line: string, files?: Record<string, string | Buffer>]> = {
  'unknown-command': ['bnech'],
  'unknown-flag': ['bench --round 2'],
  'bad-number': ['bench --rounds 0'],
  'unknown-scenario': ['bench logn'],
  'unknown-driver': ['bench --driver playwright-mpc'],
  'unknown-model': ['bench --model claude-sonet-4-6'],
  'missing-state': ['bench --url http://127.0.0.1:1/ --state auth.json'],
  'scenario-unknown-key': scenario('site: shop\nsteps:\n  - goto: /\n  - clik: { role: button }\n'),
  'scenario-unknown-role': scenario('site: shop\nsteps:\n  - click: { name: 예약하기, role: buton }\n'),
  'scenario-wrong-type': scenario('site: shop\ntimeout: soon\nsteps: []\n'),
  'scenario-syntax': scenario('site: shop\nsteps:\n  - click: { role: button\n  - see: Done\n'),
  'scenario-tab': scenario('site: shop\nsteps:\n\t- goto: /\n'),
  'scenario-unset-variable': scenario('site: shop\nsteps:\n  - goto: "/${NOT_SET}"\n'),
  'scenario-many-mistakes': scenario(`site: shop\nsteps:\n${'  - press: []\n'.repeat(7)}`),
  'scenario-on-one-line': scenario(
    JSON.stringify({ task: 'word '.repeat(60), site: 'shop', stpes: [], tags: Array(40).fill('tag') }),
  ),
  'scenario-not-text': ['bench s.yaml', { 's.yaml': Buffer.from('task: café\n', 'latin1') }],
  'scenario-newer-format': scenario('format: 99\nsteps: []\n'),
  'driver-unknown-placeholder': driver(`${CLI}args: ["{{driverdir}}/x"]\n`),
  'driver-no-command': driver('name: mine\ntransport: mcp\n'),
  'config-unknown-key': ['gate', { 'toolmeter.yaml': 'gate:\n  budget: { total: 100 }\n' }],
  'no-baseline': ['gate'],
  'not-a-run': ['report .'],
  'client-config-syntax': ['inspect mcp.json', { 'mcp.json': '{\n  "mcpServers": { "a": { "command" "x" } }\n}\n' }],
  'not-a-transcript': ['import log.jsonl', { 'log.jsonl': '{"a":1}\n' }],
  'calibrate-unknown-host': ['calibrate codx'],
  'calibrate-other-provider': ['calibrate codex --model claude-sonnet-4.6'],
  'profile-missing': ['list', { 'toolmeter.yaml': 'profiles: [codex.yaml]\n' }],
  'live-no-price': ['live login --model claude-mythos-preview --base-url http://127.0.0.1:1'],
  'live-no-key': ['live login --model claude-sonnet-4-6'],
};

it.each(Object.keys(ERRORS))('the error for %s', async (name) => {
  const [line, files] = ERRORS[name]!;
  const { toolmeter, dir } = workspace(files);
  const { code, stdout, stderr } = await toolmeter(line.split(' '), { ANTHROPIC_API_KEY: '', ANTHROPIC_BASE_URL: '' });
  expect([code, stdout]).toEqual([2, '']);
  const shown = stderr.replaceAll(`${dir}/`, '').replaceAll(dir, '.');
  await expect(`$ toolmeter ${line}\n${shown}`).toMatchFileSnapshot(golden(`errors/${name}`));
});
