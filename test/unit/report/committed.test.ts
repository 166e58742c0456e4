import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { workspace } from '../../support/workspace.js';

const committed = (name: string) => readFileSync(shippedPath(name), 'utf8');

it('has a committed report that is what its recording gives, and a README that quotes it', async () => {
  const folder = workspace();
  await folder.toolmeter(['report', shippedPath('reports/core'), '--out', '.']);
  for (const name of ['report.md', 'summary.json', 'tokens.svg', 'context.svg']) {
    expect(folder.read(name), name).toBe(committed(`reports/core/${name}`));
  }
  const [, cheaper, percent, costlier] = /in all:\*\* ([\d,]+), which is (\d+%) less than \S+ \(([\d,]+)\)/.exec(
    folder.read('report.md'),
  )!;
  expect(committed('README.md')).toContain(`${percent} fewer tokens: ${cheaper} against ${costlier}`);
  const forecasts = [...folder.read('report.md').matchAll(/ at (\\\$[\d,]+) \(/g)].map(([, usd]) => usd);
  expect(forecasts.map((usd) => committed('README.md').includes(`${usd} `))).toEqual([true, true, true, true]);
});
