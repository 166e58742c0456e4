import { expect, it } from 'vitest';
import { problemsIn } from '../../scripts/targets.js';

it.each([
  ['a target that is met', { value: 10 }, false, 0],
  ['a target that is missed', { value: 10.9, published: 10.9 }, false, 1],
  ['a figure that is not a number', { value: Number.NaN, published: 10.9 }, true, 1],
  ['a held figure that is as published', { value: 10.94, published: 10.9 }, true, 0],
  ['a held figure that has become worse', { value: 11, published: 10.9 }, true, 1],
  ['a held run that loses a target that was met', { value: 10.1 }, true, 1],
])('judges %s', (_, figure, hold, problems) => {
  expect(problemsIn([{ name: 'The error', target: 10, ...figure }], hold)).toHaveLength(problems);
});
