import { describe, expect, it } from 'vitest';
import { Evidence, Unmeasured } from '../../../scripts/claims/evidence.js';
import { claimsBlocks } from '../../../scripts/claims/report.js';
import { atLeast } from '../../../scripts/claims/threshold.js';
import { judge } from '../../../scripts/claims/verdict.js';
import { toMarkdown } from '../../../src/report/render/markdown.js';

const [MET, MISSED, UNKNOWN] = [10, 9, undefined];
const NO_RUNS = new Evidence({});

function check(past, now) {
  return {
    what: 'a figure',
    threshold: atLeast(10, String),
    read(_, era) {
      const value = { past, now }[era];
      if (value === undefined) throw new Unmeasured('the <tool> is absent.');
      return { value, shown: `${value} units` };
    },
  };
}

function judged(parts, conditions = []) {
  return judge({ number: 1, title: 'T', words: 'W.', source: 'S', method: 'M.', parts, conditions }, NO_RUNS);
}

describe('the verdict', () => {
  it.each([
    [MET, MET, 'holds'],
    [MISSED, MET, 'holds'],
    [UNKNOWN, MET, 'holds'],
    [MET, MISSED, 'held then'],
    [MISSED, MISSED, 'does not hold'],
    [UNKNOWN, MISSED, 'not measured'],
    [MET, UNKNOWN, 'not measured'],
    [MISSED, UNKNOWN, 'not measured'],
    [UNKNOWN, UNKNOWN, 'not measured'],
  ])('of %s then and %s now, against 10, is "%s"', (past, now, verdict) => {
    expect(judged([check(past, now)]).verdict).toBe(verdict);
  });

  it('needs every part, in the same era', () => {
    expect(judged([check(MET, MET), check(MET, MET)]).verdict).toBe('holds');
    expect(judged([check(MET, MET), check(MET, MISSED)]).verdict).toBe('held then');
    expect(judged([check(MISSED, MET), check(MET, MISSED)]).verdict).toBe('does not hold');
    expect(judged([]).verdict).toBe('not measured');
  });

  it('is left open by a missing part, whatever the others show', () => {
    expect(judged([check(MET, MET), check(UNKNOWN, UNKNOWN)]).verdict).toBe('not measured');
    expect(judged([check(MISSED, MISSED), check(UNKNOWN, UNKNOWN)]).verdict).toBe('not measured');
  });

  it('is not moved by a condition', () => {
    expect(judged([check(MISSED, MISSED)], [check(MET, MET)]).verdict).toBe('does not hold');
    expect(judged([check(MET, MET)], [check(MISSED, MISSED)]).verdict).toBe('holds');
  });

  it('takes nothing from a division by zero', () => {
    expect(judged([check(1 / 0, 1 / 0)]).verdict).toBe('not measured');
    expect(judged([check(0 / 0, 0 / 0)]).verdict).toBe('not measured');
  });

  it('does not pass off a defect as a missing figure', () => {
    expect(() => judged([{ ...check(MET, MET), read: () => undefined.value }])).toThrow(TypeError);
  });
});

describe('the report', () => {
  it('opens with the verdicts, and puts each threshold beside its figures', () => {
    const page = toMarkdown(claimsBlocks([judged([check(MET, MISSED)], [check(MET, UNKNOWN)])], NO_RUNS));
    const [overview, details] = page.split('## How to read this');
    expect(overview).toContain('| 1 | T | **held then** | 10 units | 9 units | 1 then, 0 now, of 1 |');
    expect(details).toContain('| a figure | at least 10 | **met**: 10 units | not met: 9 units |');
    expect(details).toContain('- Not measured: the &lt;tool> is absent.');
  });

  it('gives each part of a claim its own verdict', () => {
    const page = toMarkdown(claimsBlocks([judged([check(MET, MET), check(MISSED, MISSED)])], NO_RUNS));
    expect(page).toContain('| **does not hold** | 1 of 2 parts | 1 of 2 parts |');
    expect(page).toContain('10 units | holds |');
    expect(page).toContain('9 units | does not hold |');
  });
});
