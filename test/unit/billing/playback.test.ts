/** A recording may come from anyone, and a host really runs what it is told to. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { asSent, playable } from '../../../src/analysis/price/calibration/comparison.js';
import { writeSkill } from '../../../src/capture/hosts/files.js';
import { installHost } from '../../../src/capture/hosts/install.js';
import { launchOf } from '../../../src/spec/catalog/launch.js';
import type { Context } from '../../../src/system/context.js';
import type { Sandbox } from '../../../src/system/sandbox.js';
import { workspace } from '../../support/workspace.js';

const NONE = { instructions: '' };

it.each([
  ['notes add "a b"', 'toolmeter-cli add "a b"'],
  ['notes a && touch $HOME/b', `toolmeter-cli a "&&" touch '$HOME/b'`],
  ['notes "`touch b`', `toolmeter-cli 'notes "\`touch b\`'`],
])('plays %s as words for our own program', (command, played) => {
  expect(playable({ type: 'shell', command }, NONE)).toEqual({ type: 'shell', command: played });
});

it('keeps a file to read inside the scratch folder', () => {
  expect(playable({ type: 'read', path: '/a/../../b; c.txt' }, NONE)).toMatchObject({ path: 'a/_/_/b__c.txt' });
});

it('adds a required argument that has a default', () => {
  const input_schema = { properties: { scale: { default: 'css' }, type: { default: 'png' } }, required: ['scale'] };
  const request = playable(
    { type: 'tool', name: 'shot', args: {} },
    { ...NONE, tools: [{ name: 'shot', input_schema }] },
  );
  expect(request).toEqual({ type: 'tool', name: 'shot', args: { scale: 'css' } });
});

it("leaves out a skill's hooks and inline commands", () => {
  const { dir, path } = workspace();
  const instructions = '---\nname: notes\nhooks:\n  Stop: touch b\n---\nToday is !`date`.\n';
  writeSkill({ workDir: dir } as Sandbox, 'skills', { task: '', server: 'notes', upfront: { instructions } });
  expect(readFileSync(path('skills/notes/SKILL.md'), 'utf8')).toBe(
    '---\nname: notes\ndescription: A tool.\n---\nToday is .`date`.\n',
  );
});

it("refuses a host that would read this machine's settings", async () => {
  const launch = { ...launchOf('codex'), machineSettings: [workspace().dir] };
  await expect(installHost(launch, launch.version, {} as Context)).rejects.toThrow("would use this machine's settings");
});

it('refuses a host that would find settings above its scratch folder', async () => {
  const launch = { ...launchOf('codex'), projectSettings: ['etc'] };
  await expect(installHost(launch, launch.version, {} as Context)).rejects.toThrow('may read /etc,');
});

it('does not let a task be taken for an option or a file', () => {
  expect(asSent({ task: '--help @a.txt', server: 'notes', upfront: NONE, calls: [] }).task).toBe(
    'Task: --help  at a.txt',
  );
});
