import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chooseSetUp } from '../../../src/analysis/choose/crowd.js';
import type { Contention, MeasuredSetup, SetupResult } from '../../../src/analysis/count/contention.js';
import { contentionFiles } from '../../../src/report/contention.js';
import { plainText } from '../../../src/report/document.js';
import { contentionFindings } from '../../../src/report/sections/contention-findings.js';
import { shippedPath } from '../../../src/system/paths.js';

const STORED = readFileSync(shippedPath('test/samples/contention-1.json'), 'utf8');
const SAMPLE = JSON.parse(STORED) as Contention;
const SAFE = SAMPLE.results.find(({ setup }) => setup === 'named-sessions') as MeasuredSetup;

function result(label: string, changes: Partial<MeasuredSetup> = {}): MeasuredSetup {
  return { ...SAFE, label, ...changes };
}

function findings(...results: SetupResult[]) {
  return contentionFindings(chooseSetUp({ ...SAMPLE, results }))
    .map(plainText)
    .join('\n');
}

test('a stored run of the first format gives a report, with every set-up in it', () => {
  const files = contentionFiles(chooseSetUp(SAMPLE));
  expect(JSON.parse(files['contention.json']!)).toEqual(SAMPLE);
  expect(files['contention.json']).toMatch(/^\{\s*"generator": "toolmeter"/);
  for (const { label } of SAMPLE.results) expect(files['report.md']).toContain(`| ${label} |`);
});

test.each([
  ['a wrong page', [result('small', { memoryMiB: 1, wrongPages: 1 })]],
  ['an error', [result('small', { memoryMiB: 1, errors: 1 })]],
  ['a leaked cookie', [result('small', { memoryMiB: 1, leakedCookies: 1 })]],
  ['a fault in the staggered round', [result('small', { memoryMiB: 1, staggered: { ...SAFE.staggered, errors: 1 } })]],
  ['a fault with fewer agents', [result('small', { memoryMiB: 1 }), result('small', { agents: 2, errors: 1 })]],
  ['no result at the most agents', [result('small', { memoryMiB: 1, agents: 2 })]],
])('a set-up with %s is not the cheapest safe one', (_, unsafe) => {
  const safe = [result('large', { memoryMiB: 900 }), result('middle', { memoryMiB: 500 })];
  expect(findings(...unsafe, ...safe)).toContain('the cheapest safe set-up, by memory, is middle: 500 MiB');
});

test('without PSS the cheapest has the fewest tokens', () => {
  const costing = (label: string, total: number) =>
    result(label, { memoryMiB: undefined, tokens: { total, wasted: 0 } });
  expect(findings(costing('wordy', 900), costing('terse', 500))).toContain('by tokens, is terse');
});

test('no set-up is called safe when none is, or when one agent ran alone', () => {
  expect(findings(result('a', { leakedCookies: 1 }))).toMatch(
    /none of the set-ups measured is safe.*a keeps pages apart/s,
  );
  expect(findings(result('a', { agents: 1 }))).toBe(
    'One agent has nobody to contend with, so this run calls no set-up safe.',
  );
});

test('several numbers of agents give a chart, in which names stay text', () => {
  const results = [1, 2].map((agents) => result('<b>', { agents, memoryMiB: undefined }));
  const files = contentionFiles(chooseSetUp({ ...SAMPLE, results }));
  expect(files['report.md']).toContain('(contention.svg)');
  expect(files['contention.svg']).toContain('&lt;b&gt;');
  expect(files['contention.svg']).not.toContain('Memory');
  expect(Object.values(files).slice(1).join()).not.toContain('<b>');
});
