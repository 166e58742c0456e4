import { expect, it, onTestFinished, vi } from 'vitest';
import { call } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const cli = (name: string) => ({
  name,
  transport: 'cli',
  command: 'sh',
  verbs: { ask: { argv: ['-c', 'echo "certificates: $NODE_EXTRA_CA_CERTS."'] } },
});

it.each([
  ['/no/such.pem', true],
  ['', false],
])('with NODE_EXTRA_CA_CERTS=%j, tools inherit it and the report cautions: %s', async (value, cautions) => {
  vi.stubEnv('NODE_EXTRA_CA_CERTS', value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const ask = call('ask', undefined, { shows: `certificates: ${value}.` });
  const folder = workspace({ 's.yaml': { steps: [ask, ask] }, 'a.yaml': cli('a'), 'b.yaml': cli('b') });
  const { code, stdout, report } = await folder.bench(['s.yaml', '--driver', 'a.yaml', '--driver', 'b.yaml']);
  expect([code, stdout.includes('NODE_EXTRA_CA_CERTS was set'), /Node [\d.]+ with NODE/.test(report)]).toEqual([
    0,
    cautions,
    cautions,
  ]);

  // The caution is the recording's, and not that of the shell that reports on it.
  vi.stubEnv('NODE_EXTRA_CA_CERTS', value ? '' : '/no/such.pem');
  await folder.toolmeter(['report', 'run']);
  expect(folder.read('run/report.md')).toBe(report);
});
