/** The law "no secret leaves": what one command would mask, every command masks, in every file and stream. */
import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, fakeDriver } from '../support/fakes.js';
import { reference } from '../support/reference.js';
import { session } from '../support/transcripts.js';
import { workspace } from '../support/workspace.js';

const FORMS: ((value: string) => string)[] = [
  (value) => JSON.stringify({ user: 'ann', password: value }),
  (value) => JSON.stringify({ body: JSON.stringify({ access_token: value }) }),
  (value) => `user: ann\napi_key: ${value}\nregion: eu`,
  (value) => `{'client_secret': '${value}'}`,
  (value) => `export DB_PASSWORD=${value}`,
  (value) => `Connected to postgres://app:${value}@db.test/shop`,
  (value) => `See https://shop.test/a?page=2&access_token=${value}&v=1`,
  (value) => `Authorization: Bearer ${value}`,
  (value) => `Use the key ghp_${value.padEnd(36, 'x')} here`,
  (value) => `mysql --password ${value} shop`,
];

const secrets = fc.stringMatching(/^[A-Z][a-z]{3}\d[A-Za-z\d]{10,20}$/);
const forms = fc.constantFrom(...FORMS);

test('no command writes or prints a secret, and its counts are those of the real text', async () => {
  const property = fc.asyncProperty(secrets, secrets, forms, fc.boolean(), async (first, second, form, comesLate) => {
    // The secret also stands alone, where only its value shows what it is.
    const repliesWith = (value: string) => {
      const both = [form(value), `Noted ${/ghp_\w+/.exec(form(value))?.[0] ?? value}.`];
      return comesLate ? both.toReversed() : both;
    };
    const [one, two] = repliesWith(first) as [string, string];
    const folder = workspace({
      'in/one/reply': one,
      'in/two/reply': two,
      'in/one.yaml': { fixtures: 'one', steps: [call('read', { path: 'reply' })] },
      'in/two.yaml': { fixtures: 'two', steps: [call('read', { path: 'reply' })] },
      'in/d.yaml': fakeDriver(),
      'in/log.jsonl': session([one, two].map((text) => ['mcp__notes__add', { text }, text])),
      'toolmeter.yaml': { scenarios: ['in/one.yaml', 'in/two.yaml'], drivers: ['in/d.yaml'], rounds: 1 },
    });
    const printed: string[] = [];
    const run = async (line: string) => {
      const { code, stdout, stderr } = await folder.toolmeter(line.split(' '));
      printed.push(stdout, stderr);
      return code;
    };
    expect(await run('gate --update --out out/first --baseline out/baseline.json')).toBe(0);
    expect(await run('explain out/first --json')).toBe(0);
    expect(await run('import in/log.jsonl --out out/import --scenario out/draft.yaml')).toBe(0);
    for (const [index, reply] of repliesWith(second).entries())
      folder.write(`in/${['one', 'two'][index]}/reply`, `${reply}\n${'more words '.repeat(40)}`);
    expect(await run('gate --out out/second --baseline out/baseline.json --markdown out/a.md --junit out/a.xml')).toBe(
      1,
    );

    const files = readdirSync(folder.path('out'), { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.includes('.'),
    );
    const written = { ...Object.fromEntries(files.map((name) => [name, folder.read(`out/${name}`)])), printed };
    const leaks = Object.entries(written).filter(([, text]) =>
      [first, second].some((each) => String(text).includes(each)),
    );
    expect(leaks.map(([name]) => name)).toEqual([]);
    const { results } = JSON.parse(folder.read('out/first/summary.json'));
    expect(results.map(({ tokens }) => tokens.replies)).toEqual([one, two].map(reference));
  });
  await fc.assert(property, { seed: 22, numRuns: 20, endOnFailure: true });
});
