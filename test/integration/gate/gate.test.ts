import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { gate, run, summarise } from '../../../dist/index.js';
import { call, fakeDriver } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

const rows = (count: number) =>
  Array.from({ length: count }, (_, n) => `- button "Order number ${n}" [r${n}]`).join('\n');
const SCENARIO = 'site: { dir: site }\nsteps:\n  - goto: /page.txt\n  - snapshot: {}\n';
const CONFIG = { scenarios: ['s.yaml'], drivers: ['d.yaml'], rounds: 1 };

async function project() {
  const folder = workspace({
    'site/page.txt': rows(100),
    's.yaml': SCENARIO,
    'd.yaml': fakeDriver(),
    'toolmeter.yaml': CONFIG,
  });
  expect((await folder.toolmeter(['gate', '--update'])).code).toBe(0);
  const judge = async (...argv: string[]) => {
    const { code, stdout, stderr } = await folder.toolmeter(['gate', '--json', ...argv]);
    if (code === 2) throw new Error(stderr);
    const result = JSON.parse(stdout);
    return { code, ...result, said: result.findings.map(({ message }: { message: string }) => message).join('\n') };
  };
  return { ...folder, judge, rules: (rules: object) => folder.write('toolmeter.yaml', { ...CONFIG, gate: rules }) };
}

describe('against a baseline', () => {
  it('passes the same run, whatever its comments and line ends, and writes the same baseline again', async () => {
    const { judge, write, read, toolmeter, dir } = await project();
    const baseline = read('reports/baseline.json');
    write('s.yaml', `# a note\n${SCENARIO}`.replaceAll('\n', '\r\n'));
    expect(await judge()).toMatchObject({ code: 0, verdict: 'pass', causes: [], findings: [] });
    await toolmeter(['gate', '--update']);
    expect(read('reports/baseline.json')).toBe(baseline);
    expect(baseline).toContain('127.0.0.1:<port>');
    expect(baseline).not.toContain(dir);
  });

  it('catches a growth of 3%, and names the step, the part and the new lines', async () => {
    const { judge, write, rules } = await project();
    write('site/page.txt', rows(103));
    const { code, causes } = await judge();
    expect(code).toBe(1);
    expect(causes).toMatchObject([
      { scenario: 's', driver: 'fake', step: 2, part: 'snapshot', tokens: reference(rows(103)) - reference(rows(100)) },
    ]);
    expect(causes[0].diff).toEqual([100, 101, 102].map((n) => `+ - button "Order number ${n}" […]`));
    for (const tolerance of [{ percent: 5 }, { tokens: 40 }]) {
      rules({ scenarios: { s: { tolerance } } });
      expect((await judge('reports/latest')).code).toBe(0);
    }
  });

  it('hides a ref in a diff, and not the same letters in a name', async () => {
    const { judge, write } = await project();
    write('site/page.txt', `${rows(103)}\n- textbox "phone1" [e1]`);
    expect((await judge()).causes[0].diff).toContain('+ - textbox "phone1" […]');
  });

  it('names the tool whose definition is new, across versions', async () => {
    const { judge, write } = await project();
    write('d.yaml', fakeDriver({ version: '5.0.0', env: { TOOLS: '3' } }));
    const { causes, said } = await judge();
    expect(causes[0]).toMatchObject({ step: 0, part: 'upfront', subject: 'tool_2' });
    expect(said).toContain('from version 4.5.6 to 5.0.0');
  });

  it('reports an improvement, with a hint to update', async () => {
    const { toolmeter, write } = await project();
    write('site/page.txt', rows(50));
    const { code, stdout } = await toolmeter(['gate']);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/shrank[^]*same gate command with --update/)]);
  });

  it.each(['--markdown', '--junit', '--benchmark-json'])('does not let %s replace the baseline', async (flag) => {
    const { toolmeter, read } = await project();
    const baseline = read('reports/baseline.json');
    const { code, stderr } = await toolmeter(['gate', flag, 'reports/baseline.json']);
    expect([code, read('reports/baseline.json'), stderr]).toEqual([2, baseline, expect.stringContaining(flag)]);
  });

  it('fails a cell that stops passing or vanishes, and never takes a baseline from a failure', async () => {
    const { judge, write, read, toolmeter } = await project();
    const baseline = read('reports/baseline.json');
    write('d.yaml', fakeDriver({ verbs: { snapshot: { tool: 'die' } } }));
    expect(await judge()).toMatchObject({ code: 1, said: expect.stringContaining('It failed') });
    expect([(await toolmeter(['gate', 'reports/latest', '--update'])).code, read('reports/baseline.json')]).toEqual([
      1,
      baseline,
    ]);
    write('d.yaml', fakeDriver({ verbs: { snapshot: { unsupported: 'dropped' } } }));
    expect(await judge()).toMatchObject({ code: 1, said: expect.stringContaining('is now unsupported') });
    write('d.yaml', fakeDriver({ name: 'renamed' }));
    expect(await judge()).toMatchObject({ code: 1, said: expect.stringContaining('is missing from the run') });
    expect((await toolmeter(['gate', 'reports/latest', '--update'])).stdout).toContain(
      's, fake: It is no longer in the baseline.',
    );
  });

  it('cannot compare a changed policy, tokenizer or scenario, and says what changed', async () => {
    const { judge, write, read } = await project();
    expect(await judge('--observe', 'always')).toMatchObject({
      code: 3,
      said: 'The policy was "needed", and is "always".',
    });
    write('old.json', read('reports/baseline.json').replace('o200k_base', 'cl100k_base'));
    expect(await judge('--baseline', 'old.json')).toMatchObject({
      code: 3,
      said: expect.stringContaining('tokenizer was "cl100k_base"'),
    });
    write('s.yaml', `${SCENARIO}  - snapshot: {}\n`);
    expect(await judge()).toMatchObject({
      code: 3,
      verdict: 'cannot-compare',
      causes: [],
      said: expect.stringContaining('step 3 was absent, and is “snapshot: {}”'),
    });
  });

  it('takes another run as the baseline, and then shows removed lines too', async () => {
    const { judge, write, bench } = await project();
    await bench([], {}, 'main');
    write('site/page.txt', rows(100).replace('number 7"', `number 7${', now with more words'.repeat(5)}"`));
    expect((await judge('--baseline', 'main')).causes[0].diff).toEqual([
      '- - button "Order number 7" […]',
      expect.stringMatching(/^\+ .*more words/),
    ]);
  });

  it('refuses a missing or newer baseline, and will not overwrite some other file', async () => {
    const { toolmeter, write, read } = await project();
    write('newer.json', read('reports/baseline.json').replace('"format": 3', '"format": 4'));
    for (const [argv, message] of [
      [['--baseline', 'none.json'], 'gate --update'],
      [['--baseline', 'reports/latest'], 'would replace its own baseline'],
      [['s.yaml'], 'use --scenario s.yaml'],
      [['--baseline', 'newer.json'], 'upgrade toolmeter'],
      [['--baseline', 'reports/latest/summary.json', '--update'], 'will not be replaced'],
    ] as const) {
      expect(await toolmeter(['gate', ...argv])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
    }
  });
});

describe('fixed limits', () => {
  it('hold each budget', async () => {
    const { judge, rules } = await project();
    for (const [name, tight, loose] of [
      ['total', 1000, 2000],
      ['upfront', 10, 100],
      ['largestReply', 1000, 1500],
      ['snapshot', 1000, 1500],
      ['usd', 0.001, 1],
    ] as const) {
      rules({ budgets: { [name]: tight } });
      expect(await judge('reports/latest')).toMatchObject({
        code: 1,
        said: expect.stringContaining(`Over the budget "${name}"`),
      });
      rules({ budgets: { [name]: tight }, scenarios: { s: { budgets: { [name]: loose } } } });
      expect((await judge('reports/latest')).code).toBe(0);
    }
    rules({ scenarios: { ss: { budgets: { total: 1 } } } });
    expect(await judge('reports/latest')).toMatchObject({
      code: 3,
      said: expect.stringContaining('Did you mean "s"?'),
    });
  });

  it('are not met by a scenario that no driver could run', async () => {
    const config = { ...CONFIG, scenarios: ['s.yaml', 'typo.yaml'], gate: { budgets: { total: 1000 } } };
    const files = {
      's.yaml': { steps: [] },
      'typo.yaml': { steps: [call('ecko')] },
      'd.yaml': fakeDriver(),
      'toolmeter.yaml': config,
    };
    expect(await workspace(files).toolmeter(['gate'])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('No driver ran it'),
    });
  });

  it('gate latency only when asked, and only on paired rounds', async () => {
    const cli = (name: string) => ({ name, transport: 'cli', command: 'true', verbs: { go: { argv: [] } } });
    const folder = workspace({ 's.yaml': { steps: [call('go')] }, 'old.yaml': cli('old'), 'new.yaml': cli('new') });
    const both = ['s.yaml', '--driver', 'old.yaml', '--driver', 'new.yaml'];
    await folder.bench([...both, '--rounds', '6']);
    await folder.bench([...both, '--rounds', '5'], {}, 'short');
    // Stated times, so that the test does not depend on the machine.
    folder.write(
      'run/recording.jsonl',
      folder
        .read('run/recording.jsonl')
        .replace(
          /("label":"(old|new)","status".*"ms":)[\d.]+/g,
          (_, lead, label) => lead + (label === 'new' ? 150 : 100),
        ),
    );
    const exit = async (dir: string, latency?: object) => {
      folder.write('toolmeter.yaml', { gate: { latency } });
      return (await folder.toolmeter(['gate', dir, '--baseline', dir])).code;
    };
    const rule = { driver: 'new', against: 'old' };
    expect([
      await exit('run'),
      await exit('run', rule),
      await exit('run', { ...rule, percent: 60 }),
      await exit('short', rule),
    ]).toEqual([0, 1, 0, 3]);
    await folder.toolmeter(['report', 'run']);
    expect(folder.read('run/report.md')).toContain('old is the fastest');
  });
});

describe('in CI', () => {
  it('writes markdown, JUnit and benchmark JSON, and appends to the step summary', async () => {
    const { toolmeter, write, read, path } = await project();
    write('site/page.txt', `${rows(100)}\n- text: ${'``` <b>&\u0007 ]]> '.repeat(5)}`);
    write('step.md', 'earlier\n');
    await toolmeter(['gate', '--markdown', 'out/pr.md', '--junit', 'out/junit.xml', '--benchmark-json', 'out/b.json'], {
      GITHUB_STEP_SUMMARY: path('step.md'),
    });
    expect(read('out/pr.md')).toMatch(/## toolmeter gate: regression[^]*````diff\n\+ - text: ```/);
    expect(read('step.md')).toBe(`earlier\n\n${read('out/pr.md')}`);
    expect(read('out/junit.xml')).toMatch(
      /tests="2" failures="1" errors="0"[^]*<failure message="The task grew[^]*<!\[CDATA\[[^]*<b>&\ufffd/,
    );
    expect(read('out/junit.xml').match(/\]\]>/g)).toHaveLength(1);
    expect(JSON.parse(read('out/b.json'))[0]).toEqual({
      name: 's / fake / total',
      unit: 'tokens',
      value: expect.any(Number),
      extra: expect.stringMatching(/^version 4\.5\.6\n.*does not list goto/s),
    });
  });

  it('splits by scenario, merges the shards, and notices a missing one', async () => {
    const scenarios = Object.fromEntries(['a', 'b', 'c'].map((name) => [`all/${name}.yaml`, { steps: [] }]));
    const folder = workspace({
      ...scenarios,
      'x.yaml': fakeDriver({ name: 'x' }),
      'y.yaml': fakeDriver({ name: 'y' }),
    });
    const shard = (index: number) =>
      folder.bench(['all', '--driver', 'x.yaml', '--driver', 'y.yaml', '--shard', `${index}/2`], {}, `s${index}`);
    const cells = (results: { scenario: string; label: string }[]) =>
      results.map(({ scenario, label }) => scenario + label).join(' ');
    expect([cells((await shard(1)).results), cells((await shard(2)).results)]).toEqual(['ax ay cx cy', 'bx by']);
    expect((await folder.toolmeter(['gate', 's1', '--update'])).code).toBe(3);
    expect(existsSync(folder.path('reports/baseline.json'))).toBe(false);
    await folder.toolmeter(['gate', 's1', 's2', '--update']);
    expect((await folder.toolmeter(['gate', 's2', 's1'])).code).toBe(0);
    expect(await folder.toolmeter(['gate', 's1'])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('lacks shard 2/2'),
    });
    expect((await folder.toolmeter(['report', 's2', '--out', 'part'])).stdout).toContain('It lacks shard 1/2');
    await folder.toolmeter(['report', 's2', 's1']);
    expect(cells(JSON.parse(folder.read('reports/merged/summary.json')).results)).toBe('ax ay bx by cx cy');
  });
});

it('lets a test assert a token budget through the library', async () => {
  const { path } = workspace({
    's.yaml': { steps: [call('repeat', { value: ' word', times: 200 })] },
    'd.yaml': fakeDriver(),
  });
  const measured = await run({ scenarios: [path('s.yaml')], drivers: [path('d.yaml')], rounds: 1, out: path('run') });
  expect(measured.summary.results[0]?.tokens.replies).toBe(200);
  expect(await summarise(measured.dir)).toEqual(measured.summary);
  expect((await gate(measured, { budgets: { largestReply: 200 } })).verdict).toBe('pass');
  expect((await gate(measured, { budgets: { largestReply: 199 }, baseline: measured })).verdict).toBe('regression');
  await expect(gate(measured, {})).rejects.toThrow('needs a baseline');
});
