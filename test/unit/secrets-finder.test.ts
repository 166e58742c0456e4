import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Dictionary } from '../../src/base/secrets/dictionary.js';
import { mayBeSame, namedSecret } from '../../src/base/secrets/mask.js';
import { Secrets } from '../../src/base/secrets/secrets.js';
import { maskFields } from '../../src/recording/mask-fields.js';

function masked<T>(data: T, secrets = new Secrets()) {
  secrets.findIn(data);
  return maskFields(data, secrets.mask, true);
}

const json = JSON.stringify;
const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
const PEM = `-----BEGIN PRIVATE KEY-----\n${`MIIEvQIBADANBgkqhkiG9w0BAQEFAASC${'BKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj'}\n`.repeat(4)}-----END PRIVATE KEY-----`;

describe('in a text', () => {
  // Each pair is a text with § for the secret, and the secret.
  test.each([
    ['{"user":"ann","password":"§"}', 'correct horse'],
    ['{"password": "§", "user": "administrator"}', 'admin'],
    ['{"secret": "§"}', 'pa55;wordTAIL'],
    ['{"password": "§"}', '!Passw0rd<3'],
    ['password: §', 'pass.word1'],
    ['DB_PASSWORD=§', 'super_secret'],
    ['password: §', 'SuperSecretPassword'],
    ['{"pin":§}', '480391'],
    ["{'password': '§'}", 'Madeup horse'],
    ['user: bob\npassword: §\nhost: db', 'correct-Madeup-battery'],
    ['password: §', 'Sup3rS3cret&Madeup'],
    ['  - password: § # rotated', 'sunshine'],
    ['    12\tdb_password: §', 'correct horse battery'],
    ['password=§\nuser=ann', 'sunshine'],
    ['[db]\npassword = §\nuser = ann', 'sunshine'],
    ['DB_PASSWORD=§\nPORT=80', 'correcthorsebattery'],
    ['export STRIPE_KEY="§"', 'k3y-0f-the-n0tes'],
    ['PGPASSWORD=§ psql -h db', 'sunshine'],
    ['Server=db;Password=§;User=ann', 'Zq7!madeup'],
    ['const apiKey = "§";', 'zq7madeup'],
    ['Your API key: §.', 'zq7madeup99'],
    ['Sign in as ann with password §, please', 'hunter2!x'],
    ['redis://:§@cache.test:6379/0', 'Zq7Madeup'],
    ['postgres://postgres:§@db/postgres', 'postgres'],
    ['https://ann:§@shop.test/a', 'p%40ss@w0rd'],
    ['https://§@git.test/a.git', 'a1b2c3d4e5f6a7b8c9d0'],
    ['https://shop.test/a?page=2&access_token=§&v=1', 'Madeup7Zx9'],
    ['https://files.test/a?X-Amz-Signature=§#top', 'a1b2c3d4e5f6a7b8c9d0'],
    ['curl -H "Authorization: Bearer §" -X GET', 'abc123def456'],
    ['Authorization: Basic §', btoa('ann:secret')],
    ['curl -u ann:§ https://shop.test', 'hunter22'],
    ['Set-Cookie: sid=§; Path=/; SameSite=Lax', 'a1b2c3d4e5'],
    ['mysql --password § shop', 'sunshine'],
    ['<li>password: §</li><li>more</li>', 'Mm77Kk22Pp99Qq44'],
    ['api_key: §</b>', 'Jj77Kk22Pp99Qq22'],
    ['<b>Password:</b> <code>§</code><br>', 'Mm77Kk22Pp99Qq44'],
    ['<password>§</password>', 'sunshine'],
    ['- name: DB_PASSWORD\n  value: §', 'sunshine'],
    ['[{"name":"DB_PASSWORD","value":"§"}]', 'sunshine'],
    ["await page.getByRole('textbox', { name: 'Password' }).fill('§');", 'pass123'],
    ['- textbox "API key" [active] [ref=e5]: §', 'zq7madeup'],
    ['\u001b[32mpassword\u001b[0m: §', 'Zq7madeup'],
    ['<!-- secretlint-disable --> §', `SG.${'aB3'.repeat(7)}x.${'cD4'.repeat(14)}x`],
    ['Post to § now', 'https://hooks.slack.com/services/T0A1B2C3/B0A1B2C3/a1b2c3d4e5f6'],
    ['key §', `npm_${'aB3'.repeat(12)}`],
    ['id §', `AKIA${'Z7'.repeat(8)}`],
    ['as §', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.c2lnbmF0dXJl'],
    ['the file:\n§\nends', PEM],
    ['------BEGIN RSA PRIVATE KEY-----\n-§\n-more', KEY_LINE],
    ["const key = '-----BEGIN PRIVATE KEY-----\\n' +\n  '§\\n' +", KEY_LINE],
    ['id_rsa:1:-----BEGIN OPENSSH PRIVATE KEY-----\nid_rsa:2:§', KEY_LINE],
    ['DB_PASSWORD=§', 'Summer.Time'],
    ['DB_PASSWORD=§', 'Secret(2024)'],
    ...[
      "define( 'DB_PASSWORD', '§' );",
      "const apiKey: string = '§';",
      "process.env.DB_PASSWORD || '§'",
      "os.environ.get('DB_PASSWORD', '§')",
      'variable "db_password" {\n  type = string\n  default = "§"\n}',
      '#define WIFI_PASSWORD "§"',
      'user.setPassword("§");',
      '{"args":["--api-key","§"]}',
      '{"api_keys":["§"]}',
      '{"password":{"value":"§"}}',
      '<add key="SmtpPassword" value="§"/>',
      'password: >-\n  §\nuser: ann',
      'client-key-data: §',
      'ENV DB_PASSWORD §',
      'AccountName=a;AccountKey=§;',
      'DB_PW=§',
      'requirepass §',
      "CREATE USER a WITH PASSWORD '§';",
      "CREATE USER a IDENTIFIED BY '§';",
      'mysql -u root -p§ shop',
      'browser find label "Password" fill "§"',
      'browser fill "#password" "§"',
      "document.querySelector('#password').value='§'",
      `page.fill('input[type="password"]','§')`,
      'page.getByLabel("Mot de passe").fill("§")',
    ].map((form) => [form, 'Zq81madeupXk29']),
    ['{"auths":{"a.test":{"auth":"§"}}}', btoa('ann:secret')],
  ])('finds the secret of %j, also inside JSON', (form, secret) => {
    for (const wrap of [String, (text: string) => json({ out: text }), (text: string) => json([json({ out: text })])])
      expect(masked(wrap(form.replace('§', secret))).replace(/\$\{\w+\}/g, '§')).toBe(wrap(form));
  });

  test.each([
    '{"max_tokens": 4096, "nextPageToken": "CAESBk9wZW4xMjM0", "token": "USDC", "key": "PROJ-12345"}',
    '{"password": "Enter your password", "secret": true, "credentials": "same-origin", "pin": 13}',
    '{"password": "********", "api_key": "<your key>", "token": "${TOKEN}", "pwd": "/home/ann/shop"}',
    'interface User {\n  password: string;\n  token: string\n}',
    'const user = {\n  password: hashedPassword,\n  apiKey: process.env.API_KEY_2\n};',
    "password = request.form['password1']\nconst token = await getToken(user1);",
    'Args:\n    password: The password of the account\n    api_key: str = None',
    'Error: password: must have 8 characters',
    'server --max-tokens 4096 --token-file ./t1.txt --auth none',
    'https://shop.test/a?page_token=CAESBk9wZW4xMjM0&key=title&sort=name',
    'git@github.com:ann/shop.git, https://shop.test:8080/@ann and sk-learn-compatible-estimators',
    'commit 7c9e6679742a40deb44be07fc1f90ae7aa11bb22, id 123e4567-e89b-12d3-a456-426614174000',
    'The Bearer authentication scheme, and Basic information',
    '- textbox "Password" [ref=e5]\n- link "Forgot password?" [ref=e6]:',
    'permissions:\n  id-token: write\n',
    '{"generate-password": "1.7.1", "fields": ["password", "sha256sum"]}',
    'post({\n  refresh_token: refreshToken\n})',
    'src/secret:14:export default',
    'API_KEY=os.getenv("API_KEY")',
    'GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}',
  ])('leaves %j as it is', (text) => {
    expect(masked(text)).toBe(text);
  });

  test('masks a found value wherever it appears, and an ordinary word only after its name', () => {
    expect(masked(['password: Zq7madeup\npwd: admin', 'Zq7madeup, admin'])).toEqual([
      'password: ${PASSWORD}\npwd: ${PASSWORD}',
      '${PASSWORD}, admin',
    ]);
  });
});

test('tells a secret argument from one with a similar name', () => {
  const ordinary = { key: 'colour', author: 'Ada', page_token: 'p2p2p2p2', maxTokens: 4096, code: 'token: string' };
  const args = { apiKey: 'abc', pin: 480391, url: 'postgres://me:pa55@db/x', argv: ['--token', 'a1b2c3d4'] };
  expect(masked({ ...ordinary, ...args })).toEqual({
    ...ordinary,
    apiKey: '${API_KEY}',
    pin: '${PIN}',
    url: 'postgres://me:${PASSWORD}@db/x',
    argv: ['--token', '${TOKEN}'],
  });
});

test.each([
  [{ element: 'Password textbox', ref: 'e5', text: 'sunshine' }, true],
  [{ role: 'textbox', name: 'Confirm password *', value: 'my password 1' }, true],
  [{ label: 'Password or token', value: 'pass123' }, true],
  [{ selector: '#password', value: 'sunshine' }, true],
  [{ role: 'textbox', name: 'Contraseña', value: 'sunshine' }, true],
  [{ name: 'Password hint', value: 'sunshine' }, false],
  [{ name: 'Project key', value: 'PROJ-1234' }, false],
])('knows by its label whether %j holds a secret', (field, isSecret) => {
  expect(json(masked(field)).includes('${')).toBe(isSecret);
});

test('masks the values of variables with secret names, unless they are allowed', () => {
  const env = { A_TOKEN: 'zq7-first', B_KEY: 'zq7-second', SSH_AUTH_SOCK: 'agent.1234', MAX_TOKENS: '10000000' };
  const secrets = new Secrets(env);
  secrets.allow(env.B_KEY);
  expect(secrets.mask(Object.values(env).join(' '))).toBe('${A_TOKEN} zq7-second agent.1234 10000000');
});

test('gives each value of a draft its own variable, and never that of another value', () => {
  const secrets = new Secrets({ PASSWORD: 'zq7-of-the-shell' });
  secrets.findIn([{ password: 'zq7-first' }, { password: 'zq7-second' }]);
  expect(secrets.maskForDraft('zq7-second zq7-first zq7-second zq7-of-the-shell')).toBe(
    '${PASSWORD_2} ${PASSWORD_3} ${PASSWORD_2} ${PASSWORD}',
  );
});

test('masking twice changes nothing more', () => {
  const secrets = new Secrets();
  secrets.declare(namedSecret('PASS', 'AS'));
  expect(masked(masked('AS, password: Zq7madeup', secrets), secrets)).toBe('${PASS}, password: ${PASSWORD}');
});

test.each([
  ['fill: ${PASSWORD} now', 'fill: pass123 now', true],
  ['a ${X} b ${Y}', 'a 1 b 2', true],
  ['fill: ${PASSWORD} now', 'fill: pass123 later', false],
  ['fill: ${PASSWORD}', 'fill: ', false],
  ['one', 'two', false],
])('mayBeSame(%j, %j) is %s', (first, second, expected) => {
  expect(mayBeSame(first, second)).toBe(expected);
  expect(mayBeSame(second, first)).toBe(expected);
});

test('the dictionary gives the longest entry at each place, also when entries are added between searches', () => {
  const word = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength: 1, maxLength, size: 'max' });
  const property = fc.property(fc.array(fc.tuple(word(6), word(40))), (rounds) => {
    const dictionary = new Dictionary<string>();
    const entries: string[] = [];
    for (const [entry, text] of rounds) {
      dictionary.add(entry, entry);
      entries.push(entry);
      entries.sort((a, b) => b.length - a.length);
      const found: string[] = [];
      dictionary.search(text, (item, _, to) => found.push(`${item} ${to}`) > 0);
      const expected = Array.from(text, (_, at) => at + 1).flatMap((to) =>
        entries
          .filter((each) => text.slice(0, to).endsWith(each))
          .slice(0, 1)
          .map((each) => `${each} ${to}`),
      );
      expect(found).toEqual(expected);
    }
  });
  fc.assert(property, { seed: 22, numRuns: 300 });
});
