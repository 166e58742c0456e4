import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shellWord } from '../../../src/base/shell-words.js';
import { mergeFlags } from '../../../src/base/flags.js';
import { render, renderWords } from '../../../src/spec/driver/template.js';

const tricky = fc.string({
  unit: fc.constantFrom(
    '{{a}}',
    '{{',
    '}}',
    '$&',
    '$1',
    '"',
    "'",
    '\\',
    '`',
    ' ',
    '-',
    '\n',
    '*',
    'é',
    '한',
    '!',
    '~',
    '#',
  ),
});

it('puts any value in once, unchanged', () => {
  fc.assert(
    fc.property(tricky, tricky, (a, b) => {
      expect(render({ whole: '{{a}}', mixed: '<{{a}}|{{b}}>' }, { a, b })).toEqual({ whole: a, mixed: `<${a}|${b}>` });
      expect(JSON.parse(render('{{a|json}}', { a }) as string)).toBe(a);
    }),
    { seed: 3 },
  );
});

it('keeps the type of a lone placeholder, drops what is optional, and names what is missing', () => {
  expect(render({ n: '{{n}}', gone: '{{x?}}' }, { n: 5 })).toEqual({ n: 5 });
  expect(renderWords(['go', '--x={{x?}}', '{{list}}'], { list: ['a', 2] })).toEqual(['go', 'a', '2']);
  expect(() => render('{{path}}', { pth: 1 })).toThrow('{{path}}, and the step gives no "path".');
});

it('charges for a command line that a real shell reads back as the same words', () => {
  const words = fc.sample(tricky, { seed: 4, numRuns: 200 });
  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`], { encoding: 'utf8' });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});

it('merges the flags that several verbs need', () => {
  expect(mergeFlags(['--caps=storage', '--x', '--caps=network', '--caps=storage'])).toEqual([
    '--caps=network,storage',
    '--x',
  ]);
});

it('keeps each flag with its values, in any order of verbs', () => {
  const [first, second] = [
    ['--mode', 'fast', '--level', '-1'],
    ['--level', '-1', '-e', 'A=1', '-e', 'A=2'],
  ];
  const merged = ['--level', '-1', '--mode', 'fast', '-e', 'A=1', '-e', 'A=2'];
  expect([mergeFlags(first, second), mergeFlags(second, first)]).toEqual([merged, merged]);
});
