import { expect, it } from 'vitest';
import { call } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

const echo = (name: string, verbs: object) => ({ name, transport: 'cli', command: 'echo', verbs });
const SAY = { argv: ['{{text}}'] };
const cost = (text: string) => reference(`echo ${text}`) + reference(`${text}\n`);

it('the capability table tells native, workaround, failed, unsupported and not measured apart', async () => {
  const drivers = {
    'own.yaml': echo('own', { say: SAY }),
    'detour.yaml': echo('detour', { say: { ...SAY, workaround: true } }),
    'broken.yaml': echo('broken', { say: { command: 'false', argv: [] } }),
    'mute.yaml': echo('mute', {}),
    'needy.yaml': echo('needy', { say: { ...SAY, programs: ['no-such-program'] } }),
  };
  const folder = workspace({
    ...drivers,
    'speak.yaml': { tags: ['capability'], steps: [call('say', { text: 'hi' })] },
  });
  const { report } = await folder.bench(['speak.yaml', ...Object.keys(drivers).flatMap((file) => ['--driver', file])]);
  expect(report).toContain('| Capability | own | detour | broken | mute | needy |');
  expect(report).toContain(
    `| speak | native, ${cost('hi')} | workaround, ${cost('hi')} | **failed** | unsupported | not measured |`,
  );
});

it('the sweep chart draws cost by page size, in the order of size', async () => {
  const text = (size: number) => 'x1'.repeat(size);
  const sizes = [100, 10, 40];
  const scenarios = sizes.map((size, n) => [`s/${n}.yaml`, { size, steps: [call('say', { text: text(size) })] }]);
  const folder = workspace({ ...Object.fromEntries(scenarios), 'd.yaml': echo('d', { say: SAY }) });
  const { report } = await folder.bench(['s', '--driver', 'd.yaml']);
  const costs = [10, 40, 100].map((size) => cost(text(size)));
  expect(report).toContain(`| d | ${costs.join(' | ')} |`);
  const points = /<polyline points="([^"]+)"/.exec(folder.read('run/sweep.svg'))![1]!.split(' ');
  const share = ([first, middle, last]: number[]) => (middle! - first!) / (last! - first!);
  const along = (axis: number) => share(points.map((point) => Number(point.split(',')[axis])));
  expect([along(0), along(1)]).toEqual([expect.closeTo(30 / 90), expect.closeTo(share(costs))]);
});
