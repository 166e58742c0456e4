/** The law: the gate follows the exact counts, and only noise is set aside. */
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { gateReplies } from '../../support/made-gate.js';
import { reference } from '../../support/reference.js';

const SEEDED = { seed: 24, numRuns: 150, endOnFailure: true };
const bytes = (length: number) =>
  fc.noBias(fc.uint8Array({ minLength: length, maxLength: length })).map((all) => Buffer.from(all));
const word = fc.constantFrom('basket', 'open', 'Picker12', 'iPhone15', 'src', 'tickets', 'żółć', 'getElementById');
const date = fc.date({ min: new Date('2020-01-01'), max: new Date('2030-01-01'), noInvalidDate: true });
const path = fc.array(word, { minLength: 1, maxLength: 12 }).map((parts) => parts.join('/'));
const uuid = bytes(16).map((all) => all.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));

/** What a tool may say, and say again in every round. */
const plainValue = fc.oneof(
  word,
  path,
  path.map((each) => `/${each}`),
  path.map((each) => `https://x.test/${each}`),
  fc.tuple(date, fc.constantFrom(10, 16, 19, 24)).map(([at, length]) => at.toISOString().slice(0, length)),
  date.map((at) => at.toISOString().replace('Z', '456789+02:00')),
  date.map((at) => at.toUTCString()),
  fc.oneof(fc.nat(), fc.double({ min: 0, max: 9999, noNaN: true }), fc.bigInt({ min: 0n })).map(String),
  fc.nat(99_999).map((number) => `${number} ms`),
  fc.nat(65_535).map((port) => `port ${port}`),
  fc.constant('00000000-0000-0000-0000-000000000000'),
);
const IDS = {
  'a UUID': uuid,
  'a UUID in capitals': uuid.map((id) => id.toUpperCase()),
  'a hash': bytes(20).map((all) => all.toString('hex')),
  'a short hash': bytes(4).map((all) => all.toString('hex').slice(1)),
  'a hash in base64': bytes(32).map((all) => `sha256-${all.toString('base64')}`),
  'an id with a prefix': bytes(12).map((all) => `cus_${all.toString('base64url')}`),
  'an id in base 36': bytes(12).map((all) => [...all].map((byte) => (byte % 36).toString(36)).join('')),
  'an id in a path': uuid.map((id) => `/api/v1/repositories/tickets/${id}/comments`),
  'a fingerprint': bytes(16).map((all) => all.toString('hex').replace(/..(?!$)/g, '$&:')),
  "a password's hash": bytes(39).map((all) => `$2b$10$${all.toString('base64').replaceAll('+', '.')}`),
  'a signed link': bytes(32).map((all) => `https://b.test/f?s=${encodeURIComponent(all.toString('base64'))}`),
};
const layout = fc.constantFrom(
  (values: string[]) => JSON.stringify(values.map((value) => ({ value }))),
  (values: string[]) => values.map((value) => `- value ${value}`).join('\n'),
  (values: string[]) => values.join('\t'),
);
const rowsOf = (value: fc.Arbitrary<string>) =>
  fc
    .tuple(fc.array(value, { minLength: 1, maxLength: 6 }), fc.integer({ min: 1, max: 10 }))
    .map(([values, times]) => Array.from({ length: times }, () => values).flat());

/** The changes, out of these, whose verdict is not that of their exact counts. */
function misjudged(...changes: [before: string, after: string][]) {
  return changes.filter(([before, after]) => {
    const growth = reference(after) - reference(before);
    const isPastTolerance = growth > Math.max(5, (reference(before) + reference('notes list')) / 100);
    return (gateReplies([before, before], [after, after]).verdict === 'regression') !== isPastTolerance;
  });
}

function bothWays(one: string, other: string): [string, string][] {
  return [
    [one, other],
    [other, one],
  ];
}

describe('when the rounds agree', () => {
  it('any change of spelling is a regression exactly when the exact count grows past the tolerance', () => {
    const property = fc.property(layout, rowsOf(plainValue), rowsOf(plainValue), (written, before, after) => {
      expect(misjudged([written(before), written(after)])).toEqual([]);
    });
    fc.assert(property, SEEDED);
  });

  it('ids that stay, come or go cost exactly what they cost', () => {
    const id = fc.oneof(...Object.values(IDS));
    const property = fc.property(layout, rowsOf(id), rowsOf(fc.oneof(id, plainValue)), (written, kept, more) => {
      expect(misjudged(...bothWays(written(kept), written([...kept, ...more])))).toEqual([]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 60 });
  });

  it.each([
    ['zeros that become a real id', '00000000-0000-0000-0000-000000000000', 'f47ac10b-58cc-4372-a567-0e02b2c3d479'],
    ['an id that becomes longer', 'f47ac10b', 'f47ac10b58cc4372'],
    ['an id that is now escaped', 'q8Zk+3Lm/9XwT+b2Rv/7YdHs', 'q8Zk%2B3Lm%2F9XwT%2Bb2Rv%2F7YdHs'],
    ['an id that now has colons', 'f47ac10b58cc4372a5670e02b2c3d479', 'f4:7a:c1:0b:58:cc:43:72:a5:67:0e'],
    ['a duration with more digits', 'took 5 ms', 'took 5000 ms'],
    ['a relative time that becomes a date', '2 days ago', '2026-03-04T10:15:07Z'],
    ['a date that becomes a relative time', 'May', 'about 25 minutes ago'],
  ])('%s is counted exactly', (_, before, after) => {
    expect(misjudged(...bothWays(`${before}\n`.repeat(20), `${after}\n`.repeat(20)))).toEqual([]);
  });
});

describe('noise raises no alarm, and hides no growth of 3%', () => {
  const milliseconds = fc.noBias(fc.integer({ min: 1, max: 3_000_000 })).map((micro) => micro / 1000);
  const age = fc.constantFrom('now', 'just now', '25 minutes ago', 'about an hour ago', '3h ago', 'yesterday');
  const NUMBERS = {
    'a duration': milliseconds.map((ms) => (ms < 1000 ? `${Math.round(ms)}ms` : `${ms / 1000} s`)),
    'a duration of ISO 8601': milliseconds.map((ms) => `PT${ms > 1500 ? '1M' : ''}${ms > 900 ? 5 : ms}S`),
    'a time whose fraction comes and goes': milliseconds.map((ms) => `0:00:05${ms > 1500 ? '.123456' : ''}`),
    'a number': fc.double({ min: 0.001, max: 1e9, noNaN: true }).map(String),
  };
  const OTHERS = { 'a relative time': age, 'a time': date.map((at) => at.toISOString()) };

  const cases = [
    ['new in each round', { ...IDS, ...NUMBERS, ...OTHERS }, (first, second) => [first, second]],
    ['new in each run', { ...IDS, 'a time': OTHERS['a time'] }, (first) => [first, first]],
    ['with one round', { ...IDS, 'a duration': milliseconds.map((ms) => `${Math.round(ms)} ms`) }, (first) => [first]],
  ].flatMap(([when, values, roundsOf]) => Object.entries(values).map(([what, value]) => [what, when, value, roundsOf]));

  it.each(cases)('%s, %s', (_what, _when, value, roundsOf) => {
    const reply = fc
      .array(value, { minLength: 20, maxLength: 20 })
      .map((values) => JSON.stringify(values.map((each, n) => ({ title: `Ticket ${n}`, value: each }))));
    const property = fc.property(reply, reply, reply, reply, (a, b, c, d) => {
      const more = ' more'.repeat(Math.ceil(0.03 * reference(a)));
      expect(gateReplies(roundsOf(a, b), roundsOf(c, d)).findings).toEqual([]);
      expect(gateReplies(roundsOf(a, b), roundsOf(c + more, d + more)).verdict).toBe('regression');
    });
    fc.assert(property, { ...SEEDED, numRuns: 8 });
  });
});

it.each([4, 8, 16])('a random id of %i bytes fails when it is spelled longer', (length) => {
  const reply = (size: number) =>
    fc
      .array(bytes(size), { minLength: 30, maxLength: 30 })
      .map((all) => all.map((id) => id.toString('hex')).join('\n'));
  const property = fc.property(reply(length), reply(length), reply(length + 2), reply(length + 2), (a, b, c, d) => {
    expect(gateReplies([a, b], [c, d]).verdict).toBe('regression');
    expect(gateReplies([c, d], [a, b]).verdict).toBe('pass');
  });
  fc.assert(property, { ...SEEDED, numRuns: 10 });
});

it('a column that varies does not hide the growth of its neighbour, or of a time that is always new', () => {
  const table = (seed: number, price: string, fraction = '') =>
    Array.from({ length: 20 }, (_, n) => `${(seed * 7919) ** (n % 3)},${price},10:15:0${seed}${fraction}`).join('\n');
  const before = [table(1, '5'), table(2, '5')];
  expect(gateReplies(before, [table(8, '5'), table(9, '5')]).findings).toEqual([]);
  expect(gateReplies(before, [table(3, '5.00'), table(4, '5.00')]).verdict).toBe('regression');
  expect(gateReplies(before, [table(3, '5', '.123456'), table(4, '5', '.654321')]).verdict).toBe('regression');
});

it('a baseline of one round learns from the run which numbers vary', () => {
  const rows = (load: string) => `load ${load}\n`.repeat(20);
  expect(gateReplies([rows('1')], [rows('0.123456'), rows('0.654321')]).findings).toEqual([]);
  expect(gateReplies([rows('1')], [rows('0.123456'), rows('0.123456')]).verdict).toBe('regression');
});

it('with one round, a duration that is spelled longer still fails', () => {
  expect(gateReplies(['took 5 ms\n'.repeat(20)], ['took 5.123456 ms\n'.repeat(20)]).verdict).toBe('regression');
});

it("the run's own folder has one cost, and what follows it does not", () => {
  const list = (folder: string, file: string) => ({ text: `${folder}/${file}\n`.repeat(20), folders: [folder] });
  const before = list('/app', 'a.md');
  expect(gateReplies([before], [list('/Users/Ann Lee/work/my notes', 'a.md')])).toMatchObject({ findings: [] });
  expect(gateReplies([before], [list('/app', 'deep/down/a.md')]).verdict).toBe('regression');
});

it('shows exact counts, and says how much of their difference is noise', () => {
  const before = 'opened now\n'.repeat(20);
  const after = 'opened 25 minutes ago\n'.repeat(20);
  const request = reference('notes list');
  expect(gateReplies([before], [after]).cells).toMatchObject([
    { before: reference(before) + request, after: reference(after) + request, noise: 60 },
  ]);
});

it.each([
  ['now', '5 min. ago'],
  ['now', 'one minute ago'],
  ['tomorrow', 'in 5 hours'],
  ['in 5 minutes', 'in about 1 hour'],
  ['2 hours ago', '2 hours and 5 minutes ago'],
  ['6d ago', '2 wks ago'],
  ['an hour ago', 'a couple of hours ago'],
  ['5 minutes ago', 'yesterday at 3:45 PM'],
  ['1 hour left', '59 minutes, 3 seconds left'],
  ['Up 2 hours', 'Up Less than a second'],
])('"%s" may become "%s", and other growth is seen beside it', (early, late) => {
  const rows = (age: string, more = '') => Array(2).fill(`Ticket: ${age}${more}\n`.repeat(10));
  expect(gateReplies(rows(early), rows(late)).findings).toEqual([]);
  expect(gateReplies(rows(late), rows(early)).findings).toEqual([]);
  expect(gateReplies(rows(early), rows(late, ' by kim')).verdict).toBe('regression');
});

it('a relative time that is added costs all that it costs', () => {
  const due = 'due today\n'.repeat(20);
  expect(misjudged([due, `${due}Synced 3 hours, 12 minutes, 5 seconds ago`])).toEqual([]);
});

it.each([1, 2])('one value that varies hides no growth in its constant neighbours, after %i rounds', (rounds) => {
  const reply = (span: string, took: number) => `${`job ${span}\n`.repeat(20)}took ${took}ms`;
  const before = [reply('2m10s', 10), reply('2m10s', 1200)].slice(0, rounds);
  expect(gateReplies(before, [reply('2m10s', 1234567890), reply('2m10s', 1234567891)]).findings).toEqual([]);
  expect(gateReplies(before, [reply('0h2m10s', 10), reply('0h2m10s', 11)]).verdict).toBe('regression');
});

it.each([
  ['relative times', () => '3 years, 2 months ago', () => 'edited yesterday'],
  ['durations', (round: number) => `${round}23.456789ms`, (round: number) => `took ${round}23ms`],
  ['numbers', (round: number) => `cpu ${round}2.345678901234`, (round: number) => `cpu ${round}2.3 percent`],
])('an exact count that falls is no regression, when %s get shorter and a word is added', (_, before, after) => {
  const rounds = (row: (round: number) => string) => [1, 2].map((round) => `${row(round)}\n`.repeat(20));
  expect(gateReplies(rounds(before), rounds(after)).verdict).toBe('pass');
});
