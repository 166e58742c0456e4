import { expect, it } from 'vitest';
import { notesProject } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

it('says one new link once, for every page and both real tools', async () => {
  const page = (title: string, more = '') =>
    `<!doctype html><title>${title}</title><nav>${more}<a href="/a.html">Home</a></nav><h1>${title}</h1>`;
  const steps = (name: string) => ({ site: { dir: 'site' }, steps: [{ goto: `/${name}.html` }, { snapshot: {} }] });
  const { toolmeter, write } = workspace({
    'site/a.html': page('Basket'),
    'site/b.html': page('Orders'),
    'a.yaml': steps('a'),
    'b.yaml': steps('b'),
    'toolmeter.yaml': { scenarios: ['a.yaml', 'b.yaml'], rounds: 1 },
  });
  await toolmeter(['gate', '--update', '--timeout', '90']);
  const link = '<a href="/docs">Docs</a>';
  write('site/a.html', page('Basket', link));
  write('site/b.html', page('Orders', link));
  const { code, stdout } = await toolmeter(['gate', '--timeout', '90']);
  const causes = /Causes, largest first\n([^]*?)\n(What|Scenario)/.exec(stdout)?.[1] ?? '';
  expect(code).toBe(1);
  expect(causes).toContain('tokens in 4 places, in a and b, through playwright-mcp and playwright-cli');
  expect(causes.match(/^\s*[+-] .*/gm)?.map((line) => line.trim())).toEqual([
    expect.stringContaining('link "Docs"'),
    expect.stringContaining('/url: /docs'),
  ]);
});

it('names a way forward that works with a baseline file, and with a run as the baseline', async () => {
  const { toolmeter, changeTo, bench, behave } = notesProject('call: () => words(10)');
  await bench([]);
  await changeTo('call: () => words(20)');
  expect((await toolmeter(['gate', 'reports/latest'])).stdout).toContain('with --update');
  const ofRuns = ['gate', 'reports/latest', '--baseline', 'run'];
  expect((await toolmeter(ofRuns)).stdout).toContain('with --accept');
  expect((await toolmeter([...ofRuns, '--accept'])).code).toBe(0);
  expect((await toolmeter(['gate', '--update', '--accept'])).code).toBe(2);
  behave('call: () => { throw new Error("broken"); }');
  expect((await toolmeter(['gate'])).stdout).toContain('Repair the tool');
});
