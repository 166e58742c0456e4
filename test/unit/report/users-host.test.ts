import { expect, it } from 'vitest';
import { samePagesOf } from '../../../src/analysis/choose/same-pages.js';
import { measureStored } from '../../../src/store/runs.js';
import { shippedPath } from '../../../src/system/paths.js';
import { call } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const echo = (name: string) => ({ name, transport: 'cli', command: 'echo', verbs: { say: { argv: [name] } } });

it.each([
  [{}, 'claude-code with claude-opus-5-6'],
  [{ 'AGENTS.md': 'Hi.' }, 'codex with gpt-6.3-astra'],
  [{ 'AGENTS.md': 'Hi.', 'opencode.json': '{"model":"anthropic/claude-opus-5"}' }, 'opencode with claude-opus-5'],
  [{ '.claude/settings.json': '{"model":"no such model"}' }, 'claude-code with claude-opus-5-6'],
  [
    { '.claude/settings.json': '{"model":"sonnet"}', 'toolmeter.yaml': { bill: { hosts: ['claude-code'] } } },
    'claude-code with claude-sonnet-5-6',
  ],
  [{ 'CLAUDE.md': 'Hi.', 'toolmeter.yaml': { bill: { hosts: ['pi', 'codex'] } } }, 'pi with claude-sonnet-4-6'],
])('a project with %j is answered for %s', async (files, place) => {
  const folder = workspace({ ...files, 's.yaml': { steps: [call('say')] }, 'a.yaml': echo('a'), 'b.yaml': echo('b') });
  const { stdout, report } = await folder.bench(['s.yaml', '--driver', 'a.yaml', '--driver', 'b.yaml']);
  expect(stdout).toContain(`In ${place},`);
  expect(stdout.includes('toolmeter does not know')).toBe(JSON.stringify(files).includes('no such'));
  const elsewhere = workspace();
  await elsewhere.toolmeter(['report', folder.path('run'), '--out', '.']);
  expect(elsewhere.read('report.md')).toBe(report);
});

it('compares snapshots only where the tools met the same page', async () => {
  const { cells } = await measureStored([shippedPath('reports/core')]);
  const [own, other] = cells.filter(({ scenario }) => scenario.name === 'login');
  const [before, after] = own!.pagesRead;
  expect([before?.afterStep, after?.afterStep]).toEqual([0, 3]);
  const { pages, meanTokens } = samePagesOf([{ ...own!, pagesRead: [after!] }, other!]);
  expect(pages).toMatchObject([{ step: expect.stringContaining('Sign in'), tools: { length: 2 } }]);
  expect([...meanTokens.values()]).toEqual([after?.tokens, after?.tokens]);
});
