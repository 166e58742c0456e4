/** The rules of fair measurement that a fake tool can show. The real tools' part is in real-tools.test.ts. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Trial } from '../../../src/recording/format.js';
import { shippedPath } from '../../../src/system/paths.js';
import { call, fakeDriver } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

const PAGE = '- heading "Hello"\n- textbox "Name" [r1]\n- button "Save" [r2]\n- button "Add" [r3]\n- button "Add" [r4]';
const click = (name: string, nth?: number) => ({ click: { role: 'button', name, nth } });
const fill = { fill: { role: 'textbox', name: 'Name', value: 'Ada' } };
const verbsOf = (trial: Trial | undefined) =>
  trial?.calls.map(({ verb, request }) => (request.type === 'read' ? 'read' : verb)).join(' ');

async function replay(steps: object[], { page = PAGE, driver = {}, flags = [] as string[], wait = 0.2 } = {}) {
  const scenario = { site: { dir: 'site' }, wait, steps: [{ goto: '/page.txt' }, ...steps] };
  const folder = workspace({ 'site/page.txt': page, 's.yaml': scenario });
  folder.write('d.yaml', fakeDriver({ env: { CALL_LOG: folder.path('calls.log') }, ...driver }));
  const ran = await folder.bench(['s.yaml', '--driver', 'd.yaml', ...flags]);
  return { ...ran, result: ran.results[0]!, trial: ran.trials[0]!, folder };
}

describe('no free look', () => {
  it('charges every call that the tool received, and takes the ref from a charged reply', async () => {
    // An untimed run does not sample one call after the task.
    const { trial, folder } = await replay([click('Add', 1)], { flags: ['--jobs', '2'] });
    expect(verbsOf(trial)).toBe('goto snapshot click');
    expect(folder.read('calls.log').trim().split('\n')).toHaveLength(3);
    expect(trial.calls[2]?.request).toMatchObject({ args: { value: 'clicked r4' } });
  });

  it('charges the read of a snapshot that comes as a link', async () => {
    const { trial, result } = await replay([click('Save')], { driver: { verbs: { snapshot: { tool: 'link' } } } });
    expect(verbsOf(trial)).toBe('goto snapshot read click');
    expect(result.tokens.files).toBe(reference(PAGE));
    expect(result.snapshots).toEqual({ count: 1, bytes: PAGE.length, nodes: 5, tokens: reference(PAGE) });
  });

  it('refuses to guess among equals', async () => {
    expect((await replay([click('Add')])).result.reason).toContain(
      'the page has 2 of button "Add". To pick one, write { role: button, name: Add, nth: 0 } or',
    );
  });

  it('names the line and the nearest elements when a target is not there', async () => {
    const { result, code } = await replay([click('Safe')]);
    expect(code).toBe(1);
    expect(result.reason).toMatch(
      /^s\.yaml:6: click: the page had no button "Safe" .* nearest it had: \{ role: button, name: Save \}, /,
    );
  });
});

describe('one agent for all', () => {
  const steps = [fill, click('Save'), { see: 'Hello' }, { see: 'Name' }];

  it('under needed, looks only for what it has not seen on the page as it is', async () => {
    expect(verbsOf((await replay(steps)).trial)).toBe('goto snapshot fill click snapshot');
  });

  it('under always, looks once after each step that can change the page', async () => {
    const { trial } = await replay([...steps, click('Save')], { flags: ['--observe', 'always'] });
    expect(verbsOf(trial)).toBe('goto snapshot fill snapshot click snapshot click snapshot');
  });

  it('under lean, searches where the driver can, and says that it is a best case', async () => {
    const find = { tool: 'find', args: { value: '{{text}}' } };
    const { trial, report } = await replay([click('Save'), { see: 'Hello' }], {
      driver: { verbs: { findElement: find, findText: find } },
      flags: ['--observe', 'lean'],
    });
    expect([trial.status, verbsOf(trial)]).toEqual(['passed', 'goto find click find']);
    expect(report).toContain('best case');
  });

  it('does not look when the last reply held the page', async () => {
    const verbs = { goto: { tool: 'goto', args: { url: '{{url}}', inline: true } } };
    expect(verbsOf((await replay([click('Save')], { driver: { verbs } })).trial)).toBe('goto click');
  });

  it('does not see text in an address or echoed code', async () => {
    const verbs = { goto: { tool: 'goto', args: { url: '{{url}}', inline: true } } };
    expect((await replay([{ see: 'page.txt' }], { driver: { verbs } })).result.status).toBe('failed');
  });
});

describe('everything is counted', () => {
  it('in columns and parts that add up', async () => {
    const { result } = await replay([call('echo', { value: '# Code\nrun()\n# Console\nlog line\n' }), click('Save')]);
    const { total, upfront, requests, replies, files, images } = result.tokens;
    expect(upfront + requests + replies + files + images).toBe(total);
    expect(Object.values(result.parts).reduce((a, b) => a + b)).toBe(replies + files + images);
    expect(result.parts.console).toBe(reference('# Console\nlog line\n'));
  });

  it('with the flag that a verb needs given only to the scenarios that use it', async () => {
    const verbs = { wide: { tool: 'flags', needs: ['--caps=wide'] } };
    const folder = workspace({
      'a.yaml': { steps: [call('wide')] },
      'b.yaml': { steps: [call('flags')] },
      'd.yaml': fakeDriver({ verbs }),
    });
    const { trials } = await folder.bench(['a.yaml', 'b.yaml', '--driver', 'd.yaml']);
    expect(trials.map(({ calls }) => calls[0]?.reply)).toEqual(
      ['--caps=wide', ''].map((text) => [{ type: 'text', text }]),
    );
  });
});

describe('a failure is never cheap', () => {
  it('a tool that times out in a few tokens is out of every ranking, and the other cells still run', async () => {
    const timeout = {
      tool: 'result',
      args: { result: { isError: true, content: [{ type: 'text', text: 'Timeout 5000ms exceeded.' }] } },
    };
    const folder = workspace({
      'large.yaml': { steps: [call('repeat', { value: 'row ', times: 5000 })] },
      'small.yaml': { steps: [call('echo', { value: 'hi' })] },
      'quitter.yaml': fakeDriver({ name: 'quitter', env: { TOOLS: '9' }, verbs: { repeat: timeout } }),
      'steady.yaml': fakeDriver({ name: 'steady' }),
    });
    const { code, results, report } = await folder.bench([
      'large.yaml',
      'small.yaml',
      '--driver',
      'quitter.yaml',
      '--driver',
      'steady.yaml',
    ]);
    expect([code, ...results.map(({ status }) => status)]).toEqual([1, 'failed', 'passed', 'passed', 'passed']);
    expect(report).toContain('use steady.** It is the only tool that passed both tasks.');
    expect(report).toContain(`| ${results[2]?.tokens.total} against ${results[3]?.tokens.total} |`);
  });

  it('a driver that would drop a value is unsupported', async () => {
    const { result } = await replay([{ route: { url: '**', status: 500 } }], {
      driver: { verbs: { route: { tool: 'echo', args: { value: '{{url}}' } } } },
    });
    expect(result).toMatchObject({ status: 'unsupported', reason: expect.stringContaining('cannot take "status"') });
  });
});

describe('tokens are exact, and time is noisy', () => {
  it('rehearses late content, discards the polls, and reuses the pause', async () => {
    const { trials, results, folder } = await replay([{ see: 'Hello' }, { see: 'Done' }], {
      page: `${PAGE}\n@1500 - text: Done`,
      wait: 20,
      flags: ['--rounds', '2'],
    });
    expect(trials.map(verbsOf)).toEqual(['goto snapshot', 'goto snapshot']);
    const [first, second] = trials.map(({ calls }) => calls[1]!);
    expect(first?.pauseMs).toBeGreaterThan(1000);
    expect(second?.pauseMs).toBe(first?.pauseMs);
    expect([results[0]?.latencyMs.min, results[0]?.latencyMs.max]).toEqual(
      [first!.ms, second!.ms].sort((a, b) => a - b).map((ms) => Math.round(ms * 10) / 10),
    );
    expect(new Set(folder.read('calls.log').match(/^\d+/gm)).size).toBe(3);
  });

  it('interleaves rounds, and lets drivers take turns to go first', async () => {
    const folder = workspace({
      's.yaml': { steps: [] },
      'a.yaml': fakeDriver({ name: 'a' }),
      'b.yaml': fakeDriver({ name: 'b' }),
    });
    const { trials, summary } = await folder.bench([
      's.yaml',
      '--driver',
      'a.yaml',
      '--driver',
      'b.yaml',
      '--rounds',
      '3',
    ]);
    expect(trials.map(({ label }) => label).join('')).toBe('abbaab');
    expect(summary.notes).toEqual([expect.stringMatching(/^b gave the model the same bytes as a: .* changed nothing/)]);
  });

  it('takes the median round, and marks a cell whose rounds differ', async () => {
    const folder = workspace({ log: '', 'd.yaml': fakeDriver() });
    const path = folder.path('log');
    folder.write('s.yaml', { steps: [call('append', { path, value: ' word'.repeat(50) }), call('read', { path })] });
    const { results } = await folder.bench(['s.yaml', '--driver', 'd.yaml', '--rounds', '3']);
    expect(results[0]).toMatchObject({ unstable: true, tokens: { replies: 100 + reference('ok') } });
    await folder.bench(['s.yaml', '--driver', 'd.yaml'], {}, 'once');
    expect((await folder.toolmeter(['gate', 'run', '--baseline', 'once'])).code).toBe(3);
    expect((await folder.toolmeter(['gate', 'once', '--baseline', 'run'])).code).toBe(3);
  });

  it('counts the same with --jobs, and then does not measure latency', async () => {
    const [alone, together] = [
      await replay([click('Save')], { flags: ['--rounds', '2'] }),
      await replay([click('Save')], { flags: ['--rounds', '2', '--jobs', '2'] }),
    ];
    expect(together.result.tokens).toEqual(alone.result.tokens);
    expect([together.result.latencyMs.median, typeof alone.result.latencyMs.median]).toEqual([null, 'number']);
    expect(together.report).toContain('not measured');
  });
});

describe('no expected winner', () => {
  it('names whichever driver the data favours', async () => {
    for (const [cheap, dear] of [
      ['a', 'b'],
      ['b', 'a'],
    ]) {
      const files = {
        's.yaml': { steps: [] },
        [`${cheap}.yaml`]: fakeDriver({ name: cheap }),
        [`${dear}.yaml`]: fakeDriver({ name: dear, env: { TOOLS: '20' } }),
      };
      const { report } = await workspace(files).bench(['s.yaml', '--driver', 'a.yaml', '--driver', 'b.yaml']);
      expect(report).toContain(`**${cheap} uses the fewest tokens in all:**`);
      expect(report).toMatch(new RegExp(`more that ${dear} uses than ${cheap} come from up-front text`));
    }
  });

  it('ranks again without a scenario that outweighs the rest', async () => {
    const bulk = (times: number) => ({
      bulk: { tool: 'repeat', args: { value: ' word', times } },
      small: { tool: 'repeat', args: { value: ' word', times: 1 } },
    });
    const folder = workspace({
      'all/huge.yaml': { steps: [call('bulk')] },
      // A scenario with no steps is no task, and moves no ranking.
      'all/one.yaml': { steps: [call('small')] },
      'all/two.yaml': { steps: [call('small')] },
      'a.yaml': fakeDriver({ name: 'a', verbs: bulk(9000) }),
      'b.yaml': fakeDriver({ name: 'b', verbs: bulk(5000), env: { TOOLS: '5' } }),
    });
    const { report } = await folder.bench(['all', '--driver', 'a.yaml', '--driver', 'b.yaml']);
    expect(report).toMatch(/b uses the fewest tokens in all[^]*a uses the fewest tokens without huge, which is 9\d%/);
  });

  it('keeps the names of tools out of the code, but for defaults and examples', () => {
    const files = readdirSync(shippedPath('src'), { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.ts'),
    );
    const naming = files.filter((name) =>
      /playwright-(mcp|cli)|agent-browser|chrome-devtools|verdict-cli|browser_navigate/.test(
        readFileSync(join(shippedPath('src'), name), 'utf8'),
      ),
    );
    expect(naming.filter((name) => !/^(spec\/driver\/load|commands\/bench)\.ts$/.test(name))).toEqual([]);
  });
});
