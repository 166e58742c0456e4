import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { maskerFor, namedSecret } from '../../../src/base/secrets/mask.js';
import { excerpt } from '../../../src/base/text.js';
import { call, fakeDriver } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

describe('a recording', () => {
  const files = { 's.yaml': { steps: [call('repeat', { value: 'payload ', times: 100 })] }, 'd.yaml': fakeDriver() };

  it('stores a payload once, however many rounds repeat it', async () => {
    const folder = workspace(files);
    const { trials } = await folder.bench(['s.yaml', '--driver', 'd.yaml', '--rounds', '3']);
    expect(folder.read('run/recording.jsonl').split('payload '.repeat(100))).toHaveLength(2);
    expect(trials.map(({ calls }) => calls[0]?.reply)).toEqual(
      Array(3).fill([{ type: 'text', text: 'payload '.repeat(100) }]),
    );
  });

  it('keeps a line separator within its line', async () => {
    const folder = workspace({
      ...files,
      's.yaml': JSON.stringify({ steps: [call('echo', { value: 'one\u2028two' })] }),
    });
    const { trials } = await folder.bench(['s.yaml', '--driver', 'd.yaml']);
    expect(trials[0]?.calls[0]?.reply).toEqual([{ type: 'text', text: 'one\u2028two' }]);
  });

  it('of a killed run is not passed over for an earlier one', async () => {
    const folder = workspace(files);
    await folder.bench(['s.yaml', '--driver', 'd.yaml']);
    expect((await folder.toolmeter(['gate', 'run', '--update'])).code).toBe(0);
    folder.write('run/recording.99999999-a.unfinished.jsonl', folder.read('run/recording.jsonl').slice(0, -10));
    expect(await folder.toolmeter(['gate', 'run'])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('cut off'),
    });
  });

  it('gets a clear error when it is truncated or newer, and the report stays whole', async () => {
    const folder = workspace(files);
    const { report } = await folder.bench(['s.yaml', '--driver', 'd.yaml']);
    const whole = folder.read('run/recording.jsonl');
    for (const [damaged, message] of [
      [whole.slice(0, -100), /recording\.jsonl:\d+: the recording is truncated or damaged/],
      [whole.replace(/.*\n$/, ''), /truncated: it has no end line/],
      ['', /truncated/],
      [whole.replace('"format":3', '"format":99'), /has format 99.*Upgrade toolmeter/],
    ] as const) {
      folder.write('run/recording.jsonl', damaged);
      const { code, stderr } = await folder.toolmeter(['report', 'run']);
      expect([code, stderr, folder.read('run/report.md')]).toEqual([2, expect.stringMatching(message), report]);
    }
  });
});

describe('secrets', () => {
  const SECRET = `zq9 "x7" 'k' & ü/+ long-tail-0451`;

  it('reach no file and no output, and the counts are those of the real text', async () => {
    const steps = [
      call('echo', { value: '# Snapshot\n- text: ${PASS}\n# Console\n${PASS}' }),
      call('env', { name: 'KEY' }),
    ];
    const run = async (notSecret: string[]) => {
      const folder = workspace({
        's.yaml': { notSecret, steps },
        'd.yaml': fakeDriver({ notSecret, env: { KEY: '${KEY}' } }),
      });
      const ran = await folder.bench(['s.yaml', '--driver', 'd.yaml'], { PASS: SECRET, KEY: 'key-zq9-31337' });
      await folder.toolmeter(['gate', 'run', '--update', '--baseline', 'run/baseline.json']);
      const { tokens, parts, snapshots } = ran.results[0]!;
      const stored = readdirSync(folder.path('run')).map((name) => folder.read(`run/${name}`));
      return { counts: { tokens, parts, snapshots }, written: [...stored, ran.stdout, ran.stderr].join('\n') };
    };
    const [masked, open] = [await run([]), await run(['PASS', 'KEY'])];
    expect(open.written).toContain('zq9 ');
    expect(masked.written).not.toMatch(/zq9[ -]/);
    expect(masked.counts).toEqual(open.counts);
  });

  it('are masked however a tool escapes them, and when a message cuts them off', () => {
    const mask = maskerFor([namedSecret('PASS', SECRET)]);
    const echoes = [
      JSON.stringify(SECRET).slice(1, -1),
      encodeURIComponent(SECRET),
      SECRET.replaceAll("'", "\\'"),
      Buffer.from(SECRET).toString('base64'),
    ];
    expect(echoes.map(mask)).toEqual(Array(4).fill('${PASS}'));
    expect(mask(`It had: ${SECRET.slice(0, 20)}…`)).toBe('It had: ${PASS}…');
  });

  it('are masked when they are long, span lines, or pass through an address', () => {
    const [long, key, token] = ['0123456789'.repeat(9000), 'BEGIN KEY\nabcdef\nghijkl\nEND KEY', "it's@Secret1"];
    const mask = maskerFor([namedSecret('LONG', long), namedSecret('KEY', key), namedSecret('TOKEN', token)]);
    expect([`<${long}>`, excerpt(key, 20), new URL(`http://a/?t=${token}`).href].map(mask)).toEqual([
      '<${LONG}>',
      '${KEY}…',
      'http://a/?t=${TOKEN}',
    ]);
  });

  it("are masked in a verb's flags, and in a scenario that does not name them", async () => {
    const folder = workspace({
      'a.yaml': { steps: [call('echo', { value: '${EMAIL}' }), call('flags')] },
      'b.yaml': { fixtures: 'pages', steps: [call('read', { path: 'home' })] },
      'pages/home': 'signed in as ada@test.com',
      'd.yaml': fakeDriver({ verbs: { flags: { tool: 'flags', needs: ['--key=${KEY}'] } } }),
    });
    await folder.bench(['a.yaml', 'b.yaml', '--driver', 'd.yaml'], { EMAIL: 'ada@test.com', KEY: 'key-31337' });
    expect(folder.read('run/recording.jsonl')).toMatch(/--key=\$\{KEY\}[^]*signed in as \$\{EMAIL\}/);
    expect(folder.read('run/recording.jsonl')).not.toMatch(/ada@|key-31337/);
  });

  it("do not include the rest of the user's environment, which a tool never gets", async () => {
    const folder = workspace({
      's.yaml': { steps: [call('env', { name: 'VITEST' }, { shows: 'unset' })] },
      'd.yaml': fakeDriver(),
    });
    expect([process.env.VITEST, (await folder.bench(['s.yaml', '--driver', 'd.yaml'])).code]).toEqual(['true', 0]);
  });
});
