import { expect, it } from 'vitest';
import { fieldIn } from '../../../src/capture/agents/scripted/fields.js';

it.each([
  ['JSON', '{"rows":[{"title":"id: 1","user_id":2,"id":7},{"id":8}]}'],
  ['JSON in a fence', 'Found:\n```json\n[\n  {\n    "id": "7"\n  }\n]\n```'],
  ['lines of JSON', '{"id":7}\n{"id":8}'],
  ['TOON', 'rows[2]{title,user_id,id}:\n  "a, b",2,7\n  c,3,8'],
  ['TOON with tabs', 'data:\n  rows[#1\t]{title\tid}:\n    a, b\t7'],
  ['names and values', 'user_id: 2\nrows[1]:\n  - id: "7"'],
  ['psql', ' title | user_id | id\n-------+---------+----\n       |       2 |  7\n(1 row)'],
  ['one column', ' id\n----\n  7\n(1 row)'],
  ['Markdown', '| title | id |\n|---|---|\n| a | 7 |'],
  ['CSV', 'title,id\r\n"a, ""b""",7\r\n'],
  ['columns', 'NAME      ID\nthe one   7'],
])('finds a field in %s', (_format, text) => {
  expect(fieldIn(text, 'id')).toBe('7');
});

it('keeps the digits of a large id', () => {
  expect(fieldIn('{"id":9007199254740993}', 'id')).toBe('9007199254740993');
});

it.each([
  '{"user_id":1,"note":"id: 7"}',
  ' id\n----\n(0 rows)',
  ' id | a\n----+---\n(0 rows)',
  'title|id\na|b|7',
  'NAME  AGE  ID\nx          7',
  'No such id',
])('gives no value where it would be a guess: %j', (text) => {
  expect(fieldIn(text, 'id')).toBeUndefined();
});
