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
  ['TOON with keys', 'deps[2:]{id,used}:\n  ms: 7,false\n  os: 8,true'],
  ['TOON whose data looks like a header', 'rows[2]{k,v}:\n  a,id\n  b,zzz\nid: 7'],
  ['TOON after a null', 'rows[2]{id,ID}:\n  null,5\n  7,6\nowner:\n  id: 99'],
  ['TOON with a group', 'rows[1]{n,u{x,id},y}:\n  1,2,7,4'],
  ['YAML', "user:\n  id: '7'\n"],
  ["Node's own output", "{\n  id: '7',\n  a: 1\n}"],
  ['a line among sentences', 'Done: here it is: all of it.\nid: 7\nBye.'],
  ['a table with JSON in a cell', ' data | id\n------+----\n {"id":1} | 7'],
  ['a framed table', '+----+---+\n| id | a |\n+----+---+\n| 7  | b |\n+----+---+'],
  ['words', '  PID ID TTY\n   12  7 pts/0'],
  ['columns', 'NAME      ID\nthe one   7'],
])('finds a field in %s', (_format, text) => {
  expect(fieldIn(text, 'id')).toBe('7');
});

it.each([
  ['{"id":9007199254740993}', '9007199254740993'],
  ['rows[1]{a,id}:\n  1,9007199254740993', '9007199254740993'],
  ['id: 007', '007'],
  ['id: |-\n  a\n  b', 'a\nb'],
  ['n,id\n1,"C:\\new\\table"', 'C:\\new\\table'],
  ['n,id\n1,"a\nb"', 'a\nb'],
])('keeps a value exactly: %j', (text, value) => {
  expect(fieldIn(text, 'id')).toBe(value);
});

it.each([
  '{"user_id":1,"note":"id: 7"}',
  ' id\n----\n(0 rows)',
  ' id | a\n----+---\n(0 rows)',
  'title|id\na|b|7',
  'NAME  AGE  ID\nx          7',
  'No such id',
  'id: null',
  ' id\n----\n\n(1 row)',
])('gives no value where it would be a guess: %j', (text) => {
  expect(fieldIn(text, 'id')).toBeUndefined();
});
