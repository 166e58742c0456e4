import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { isSetting } from '../../../src/base/secrets/command.js';
import { Secrets } from '../../../src/base/secrets/secrets.js';
import { CarriedValues } from '../../../src/import/drafts/carried.js';
import { findInReplies } from '../../../src/capture/session.js';
import { imported, session } from '../../support/transcripts.js';

const answered = (text: string) =>
  ({
    step: 0,
    verb: 'call',
    ms: 0,
    request: { type: 'tool', name: 'a', args: {} },
    reply: [{ type: 'text', text }],
  }) as const;

it.each([
  ['{"count": 7, "id": 7}', { id: 7 }, '{"count": 1, "id": 23}', '23'],
  ['Created note #12.', { noteId: '12' }, 'Created note #345.', '345'],
  ['[{"id":"a1b2c3"},{"id":"d4e5f6"}]', { ids: ['d4e5f6'] }, '[{"id":"x"},{"id":"abcdef"}]', 'abcdef'],
  ['f00dcafe42', { path: '/notes/f00dcafe42/body' }, '99beef', '99beef'],
  ['next: QUJD+x==', { cursor: 'QUJD+x==' }, 'next: a/b=', 'a/b='],
])('finds the id of %s in another run', (reply, args, other, id) => {
  const [carried, keep] = [new CarriedValues(new Secrets()), {}];
  carried.remember(answered(reply), keep);
  expect(JSON.stringify(carried.inArguments(args))).toContain('{{');
  expect(findInReplies([answered(other)], Object.values<string>(keep)[0]!)).toBe(id);
});

it('carries neither an ordinary word nor an id that the agent chose', () => {
  const [carried, args] = [new CarriedValues(new Secrets()), { id: 'abc123', title: 'milk', limit: 5 }];
  carried.inArguments({ id: 'abc123' });
  carried.remember(answered('id: abc123, title: milk, limit: 5'), {});
  expect(carried.inArguments(args)).toEqual(args);
});

it("drafts call steps for the transcript's busiest server, with no driver", async () => {
  const log = session([
    ['mcp__notes__add', { text: 'milk', password: 'hunter2' }, '{"id": "n7f3a9"}'],
    ['mcp__time__now', {}, 'noon'],
    ['mcp__notes__read', { id: 'n7f3a9' }, 'milk'],
    ['mcp__notes__wipe', {}, 'The user refused.', true],
  ]);
  const { read, stdout } = await imported({ 'log.jsonl': log }, '--scenario', 'draft.yaml');
  expect(parse(read('draft.yaml')).steps).toEqual([
    { call: { tool: 'add', args: { text: 'milk', password: '${PASSWORD}' }, keep: { id: expect.any(String) } } },
    { call: { tool: 'read', args: { id: '{{id}}' } } },
  ]);
  expect(stdout).toMatch(/wipe: left out[^]*1 call to the server time: left out[^]*init --mcp/);
});

it('carries an id from the reply that made it, and not from a later list', () => {
  const [carried, made, listed] = [new CarriedValues(new Secrets()), {}, {}];
  carried.remember(answered('{"id": "req-1"}'), made);
  carried.remember(answered('[{"id": "req-1"}]'), listed);
  carried.inArguments({ requestId: 'req-1' });
  expect([Object.keys(made), listed]).toEqual([['requestId'], {}]);
});

it('masks a named secret of any shape in a reply, and no ordinary word that holds one', () => {
  const secrets = new Secrets();
  const text =
    '{"password": "admin", "secret": "pa55;wordTAIL", "token": "string"}\nDB_PASSWORD=correcthorsebattery\nadministrator';
  secrets.findIn(text);
  expect(secrets.mask(text)).toBe(
    '{"password": "${PASSWORD}", "secret": "${SECRET}", "token": "string"}\nDB_PASSWORD=${DB_PASSWORD}\nadministrator',
  );
});

it('writes only a plain setting into a driver', () => {
  const plain = { DB_NAME: 'Task', REGION: 'us-east-1', API: 'https://example.com/api/v4', DATA: './data', PORT: '80' };
  const secret = {
    PIN: '4821',
    ACME: 'x9f3k2m8q1',
    HOOK: 'https://example.com/T0A1B2C3D4E5F6G7H8',
    DB: 'postgres://a:b@c/d',
  };
  expect(Object.entries({ ...plain, ...secret }).filter((entry) => isSetting(...entry))).toEqual(Object.entries(plain));
});

it.each([
  'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmF0dXJl',
  'Zq81ab+Xk29sj3/Yt55qq0==',
  '12|Zq81abXk29sj3Yt55qq0',
])('carries all of the secret %s from inside a longer text', async (token) => {
  const log = session([
    ['mcp__api__login', {}, `Signed in as ${token} today`],
    ['mcp__api__get', { note: `Use ${token} now` }, 'ok'],
    ['mcp__api__get', { headers: { Authorization: `Bearer ${token}` } }, 'ok'],
  ]);
  const { read } = await imported({ 'log.jsonl': log }, '--scenario', 'draft.yaml');
  const [login, ...later] = parse(read('draft.yaml')).steps.map(({ call }) => call);
  expect(later.map(({ args }) => args)).toEqual([
    { note: 'Use {{note}} now' },
    { headers: { Authorization: 'Bearer {{note}}' } },
  ]);
  expect(findInReplies([answered(`Signed in as ${token} today`)], login.keep.note)).toBe(token);
});
