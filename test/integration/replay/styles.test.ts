/** The fluent style, and the time of one call, with a fake tool. */
import { describe, expect, it } from 'vitest';
import type { Summary } from '../../../src/analysis/summary.js';
import type { Trial } from '../../../src/recording/format.js';
import { readRecording } from '../../../src/store/read.js';
import { call, fakeDriver } from '../../support/fakes.js';
import { notesProject } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

const PAGE = '- heading "Hello"\n- textbox "Name" [r1]\n- textbox "Town" [r2]\n- button "Save" [r3]\n- text: Other';
const fill = (name: string) => ({ fill: { role: 'textbox', name, value: 'Ada' } });
const FORM = [fill('Name'), fill('Town'), { click: { role: 'button', name: 'Save' } }, { see: 'Hello' }];
const SEARCH = { tool: 'find', args: { value: '{{text}}' } };
const BATCH = { tool: 'flags', args: { fields: '{{items}}' }, each: { fill: { ref: '{{ref}}', value: '{{value}}' } } };

/** A bar is the end of a turn. */
const turnsOf = (trial: Trial | undefined) =>
  trial?.calls.map(({ verb, sharesTurn }, at) => (sharesTurn || at === 0 ? verb : `| ${verb}`)).join(' ');

async function bench(scenario: object, driver: Parameters<typeof fakeDriver>[0] = {}, ...flags: string[]) {
  const folder = workspace({ 'site/page.txt': PAGE, 's.yaml': scenario });
  folder.write('d.yaml', fakeDriver({ env: { CALL_LOG: folder.path('calls.log') }, ...driver }));
  const ran = await folder.toolmeter(['bench', 's.yaml', '--driver=d.yaml', '--rounds=1', '--out=run', ...flags]);
  if (ran.code > 1) throw new Error(ran.stderr);
  const { trials } = await readRecording(folder.path('run'));
  const [result] = (JSON.parse(folder.read('run/summary.json')) as Summary).results;
  return {
    ...ran,
    report: folder.read('run/report.md'),
    trials,
    result: result!,
    received: folder.read('calls.log').trim().split('\n'),
  };
}
const onPage = (steps: object[]) => ({ site: { dir: 'site' }, wait: 0.2, steps: [{ goto: '/page.txt' }, ...steps] });

describe('the fluent style', () => {
  it('follows the rounds in steps, shares turns, and waits for the reply that has a ref', async () => {
    const { trials, result, report } = await bench(onPage(FORM));
    expect(trials.map(turnsOf)).toEqual([
      'goto | snapshot | fill | fill | click | snapshot',
      'goto snapshot | fill fill click snapshot',
    ]);
    expect(result).toMatchObject({ calls: 6, rounds: 1, unstable: false, fluent: { calls: 6, turns: 2 } });
    expect(report).toContain('fake, fluent');
  });

  it('fills a form in one call, and searches for each thing that it needs', async () => {
    const verbs = { batch: BATCH, findElement: SEARCH, findText: SEARCH };
    const { trials, received } = await bench(onPage(FORM), { verbs, idle: { tool: 'missing' } }, '--style=fluent');
    expect(trials.map(turnsOf)).toEqual(['goto find find find | batch click find']);
    expect(trials[0]?.calls[4]?.request).toMatchObject({ args: { fields: [{ ref: 'r1' }, { ref: 'r2' }] } });
    expect(JSON.stringify(trials[0]?.calls)).not.toContain('Other');
    expect(received.filter((line) => !line.includes('missing'))).toHaveLength(7);
  });

  it('searches what a server has saved, for all that it needs at once, which a lean agent does not', async () => {
    const grep = `fs.readFileSync('page.txt', 'utf8').split('\\n').filter((l) => process.argv[1].split('\\n').some((t) => l.includes(t))).join('\\n')`;
    const search = {
      calls: [{ tool: 'link' }, { shell: `echo '# Snapshot'; "${process.execPath}" -p "${grep}" {{texts}}` }],
    };
    const driver = { verbs: { findElement: search, findText: search } };
    const { trials, result } = await bench(onPage(FORM), driver, '--observe=lean', '--host=claude-desktop');
    expect(trials.map(turnsOf)).toEqual([
      'goto | snapshot | fill | fill | click | snapshot',
      'goto find find | fill fill click find find',
    ]);
    expect(result.bills).toHaveLength(1);
  });

  it('looks again for an option that it has not seen, after another choice', async () => {
    const select = (name: string, value: string) => ({ select: { role: 'textbox', name, value } });
    const verbs = {
      select: { tool: 'echo', args: { value: '{{ref}} {{value}}' } },
      batch: { ...BATCH, each: { select: BATCH.each.fill } },
    };
    const turnsFor = async (option: string) =>
      (await bench(onPage([select('Name', 'Ada'), select('Town', option)]), { verbs })).trials.map(turnsOf);
    expect(await turnsFor('Other')).toEqual(['goto | snapshot | select | select', 'goto snapshot | batch']);
    expect(await turnsFor('Ely')).toEqual([
      'goto | snapshot | select | snapshot | select',
      'goto snapshot | select snapshot | select',
    ]);
  });

  it('does not count the nth match in a search', async () => {
    const steps = [{ click: { role: 'button', name: 'Save', nth: 0 } }];
    const { trials } = await bench(onPage(steps), { verbs: { findElement: SEARCH } }, '--style=fluent');
    expect(trials.map(turnsOf)).toEqual(['goto snapshot | click']);
  });

  it('waits for a value that an earlier step keeps', async () => {
    const steps = [
      call('echo', { value: 'id=7' }, { keep: { id: 'id=(.)' } }),
      call('flags'),
      call('echo', { value: '{{id}}' }),
    ];
    expect(turnsOf((await bench({ steps })).trials[1])).toBe('echo flags | echo');
  });

  it('has the same checks, and steps stand in for it when it fails', async () => {
    const verbs = {
      batch: BATCH,
      fill: { tool: 'append', args: { path: 'typed', value: '{{ref}} {{value}}' } },
    };
    const scenario = { ...onPage(FORM), verify: [{ file: { path: 'typed', contains: 'Ada' } }] };
    const { code, result } = await bench(scenario, { verbs });
    expect({ code, ...result }).toMatchObject({
      code: 0,
      status: 'passed',
      warningCodes: expect.arrayContaining(['fluent-failed']),
    });
    expect(result.fluent).toBeUndefined();
  });

  it('is left out of the gate unless it is asked for', async () => {
    const { gate, path } = notesProject('call: () => words(3)');
    await gate('--update');
    expect((await readRecording(path('reports/latest'))).trials).toHaveLength(1);
    expect(await gate('--style', 'fluent')).toMatchObject({ code: 3 });
  });

  it('is refused beside a policy of the other style', async () => {
    await expect(bench(onPage([]), {}, '--style=fluent', '--observe=lean')).rejects.toThrow('give only one');
  });
});

describe('a pass', () => {
  it.each([
    [{ toolResult: { content: [] } }, 'it has "toolResult" and no "content"'],
    [{ content: [{ type: 'text', text: 1 }] }, 'malformed at "content.0.text"'],
  ])('is not given for the result %j', async (result, reason) => {
    const { measure } = notesProject(`call: () => (${JSON.stringify(result)})`);
    expect(await measure()).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
  });

  it('is of the shipped scenario when a folder has its name, and says so', async () => {
    const folder = workspace({ 'login/a.yaml': { steps: [] } });
    const { stderr } = await folder.toolmeter(['bench', 'login', '--driver', 'absent.yaml']);
    expect(stderr).toContain('"login" is the shipped scenario. For your own of that name, write ./login.');
  });

  it.each([
    ['Ada', [fill('Name')]],
    ['A-DA', [fill('Name')]],
    ['QZ', [{ press: 'Q' }, { press: 'Z' }]],
  ])('is not given for seeing %j in the field where the agent typed it', async (see, steps) => {
    const folder = workspace({
      'site/page.txt': `- textbox "Name" [r1]: ${see}`,
      's.yaml': onPage([...steps, { see }]),
      'd.yaml': fakeDriver({ verbs: { press: { tool: 'echo', args: { value: '{{key}}' } } } }),
    });
    const { results } = await folder.bench(['s.yaml', '--driver', 'd.yaml']);
    expect(results[0]?.reason).toContain('only in the field where it was typed');
  });
});

describe('the time of one call', () => {
  it('is sampled once for a tool, and is not charged', async () => {
    const { result, received, trials } = await bench(onPage([]), {}, '--style=steps', '--rounds=2');
    expect(received.filter((line) => line.endsWith('snapshot'))).toHaveLength(10);
    expect(trials.map(({ calls }) => calls.length)).toEqual([1, 1]);
    expect(result.warmCallMs?.interval).toHaveLength(2);
  });

  it('needs a call that the driver names when there is no page', async () => {
    const scenario = { steps: [call('echo', { value: 'a' })] };
    expect((await bench(scenario)).result.warmCallMs).toBeUndefined();
    expect((await bench(scenario, { idle: { tool: 'flags' } })).result.warmCallMs?.median).toBeGreaterThan(0);
    expect((await bench(scenario, { idle: { tool: 'missing' } })).result.warningCodes).toEqual(['idle-failed']);
  });
});
