/** An older baseline is compared where its counts mean the same today, and passes no growth that it cannot see. */
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { shippedPath } from '../../../src/system/paths.js';
import { call } from '../../support/fakes.js';
import { notesProject } from '../../support/notes-project.js';

const RENEW = 'Renew it with "toolmeter gate --update".';
const sample = (name: string) => readFileSync(shippedPath('test/samples', name), 'utf8');

function projectWith(files: Record<string, string>) {
  const project = notesProject('', { 'other.yaml': { steps: [call('read')] }, ...files });
  project.configure({ scenarios: ['read.yaml', 'other.yaml'] });
  return project;
}

describe('a server that has only text', () => {
  const server = ({ tools = "tool('read')", reply = 'words(100)' } = {}) => `tools: [${tools}], call: () => ${reply}`;
  const text = (more: string) => `({ content: [{ type: 'text', text: words(100) }], ${more} })`;
  const beside = (block: string) => `({ content: [{ type: 'text', text: words(100) }, ${block}] })`;
  const plain = (script: string) => notesProject(script, { 'reports/baseline.json': sample('baseline-1/plain.json') });

  it('passes unchanged, at exactly its old counts', async () => {
    const result = await plain(server()).gate();
    expect(result).toMatchObject({ code: 0, findings: [], moved: [], warnings: [{ code: 'old-baseline' }] });
    expect(result.cells[0]!.after).toBe(result.cells[0]!.before);
  });

  it.each([
    ['a longer reply', { reply: 'words(110)' }, 'other'],
    ['a longer description', { tools: "tool('read', { description: words(9) })" }, 'upfront'],
    [
      'a longer text, beside a form that the baseline lacks',
      { reply: '({ content: [{ type: "text", text: words(110) }], structuredContent: { a: 1 } })' },
      'other',
    ],
  ])('fails for %s', async (_, change, part) => {
    expect(await plain(server(change)).gate()).toMatchObject({ code: 1, causes: [{ part, diff: [] }] });
  });

  it.each([
    ['structuredContent', { reply: text('structuredContent: { notes: words(10000) }') }],
    [
      'output schemas',
      { tools: "tool('read', { outputSchema: { type: 'object' } })", reply: text('structuredContent: {}') },
    ],
    ['the definition of more', { tools: "tool('read'), tool('more')" }],
    ['resource links', { reply: beside("{ type: 'resource_link', name: 'a', uri: 'note://a' }") }],
    ['text in base64', { reply: beside("{ type: 'resource', resource: { uri: 'note://a', blob: btoa(words(9)) } }") }],
    ['a long reply that has changed', { reply: 'words(90)' }],
    ['random values', { reply: "words(100) + ' a1b2c3d4-e5f6-a7b8-c9d0-e1f2a3b4c5d6'" }],
    ['binary content', { reply: beside("{ type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }") }],
  ])('cannot compare %s, and names the command that renews it', async (what, change) => {
    const { code, said, cells } = await plain(server(change)).gate();
    expect(code).toBe(3);
    expect(said).toContain(what);
    expect(said).toContain(RENEW);
    expect(cells[0]!.before).toBeUndefined();
  });

  it('fails for instructions that are new', async () => {
    const result = await plain(`${server()}, instructions: words(9)`).gate();
    expect(result).toMatchObject({ code: 1, causes: [{ subject: '(instructions)' }] });
  });

  it('does not hold text that a scenario calls volatile to exact counts', async () => {
    const { gate, write } = plain(server({ reply: "words(100) + '\\nTip: ' + 'try this '.repeat(9 * visits())" }));
    write('read.yaml', { steps: [call('read')], volatile: ['Tip: .*'] });
    expect(await gate('--rounds', '2')).toMatchObject({ code: 3, said: expect.stringContaining('random values') });
  });

  it('does not take the loss of links, which were counted as JSON, for a saving', async () => {
    const link = JSON.stringify({ type: 'resource_link', name: 'a', uri: 'note://a' });
    const { gate, read, write, bench, behave } = plain(server({ reply: JSON.stringify(link) }));
    await bench([]);
    write('old/recording.jsonl', read('run/recording.jsonl').replace(/"format":\d+/, '"format":1'));
    behave(server({ reply: 'words(2)' }));
    expect(await gate('--baseline', 'old')).toMatchObject({ code: 3, said: expect.stringContaining('resource links') });
  });

  it('does not pass a budget that applies to nothing', async () => {
    const { gate, configure } = plain(server());
    configure({ gate: { budgets: { snapshot: 5 } } });
    expect(await gate()).toMatchObject({ code: 3, said: expect.stringContaining('applies to nothing') });
  });

  it('treats a run that was stored then as it treats a baseline of that time', async () => {
    const { gate, read, write, bench, behave } = plain(server());
    await bench([]);
    write('old/recording.jsonl', read('run/recording.jsonl').replace(/"format":\d+/, '"format":1'));
    expect(await gate('--baseline', 'old')).toMatchObject({ code: 0, warnings: [{ code: 'old-baseline' }] });
    behave(server({ reply: text('structuredContent: { notes: words(300) }') }));
    expect(await gate('--baseline', 'old')).toMatchObject({ code: 3, said: expect.stringContaining(RENEW) });
    await gate('--update');
    expect(await gate('old')).toMatchObject({ code: 3, said: expect.stringContaining('Make the run again') });
    expect((await gate('old', '--update')).warnings[0]?.message).toContain("without a run's folder");
  });
});

describe('a server with all that format 1 counted differently', () => {
  const upgraded = (baseline: string) =>
    projectWith({ 'script.mjs': sample('baseline-1/script.mjs'), 'reports/baseline.json': sample(baseline) });

  it('cannot be compared until each of its cells is renewed', async () => {
    const project = upgraded('baseline-1/baseline.json');
    const gate = (...flags: string[]) => project.gate('--jobs', '2', ...flags);
    expect(await gate()).toMatchObject({
      kinds: ['cannot-compare', 'cannot-compare'],
      said: expect.stringContaining('a picture that is now counted as text'),
    });
    await gate('--update', '--scenario', 'other.yaml');
    expect(await gate()).toMatchObject({ code: 3, findings: [{ scenario: 'read' }] });
    await gate('--update');
    expect(await gate()).toMatchObject({ code: 0, warnings: [] });
  });

  it.each([2, 3])('passes a baseline of format %i', async (format) => {
    const result = await upgraded(`format-${format}/baseline.json`).gate();
    expect(result).toMatchObject({ code: 0, findings: [], moved: [], warnings: [] });
  });
});

describe('a baseline of format 2, which gave some values a fixed cost', () => {
  const server = (times: string, notes = 'words(100)') =>
    `tools: [tool('read'), tool('more')], call: ({ name }) => name === 'read' ? ${notes} : Array.from({ length: 50 }, (_, n) => 'Ticket ' + n + ' ${times}').join('\\n')`;
  const project = (script: string, scenario: string) => {
    const folder = notesProject(script, {
      'times.yaml': { steps: [call('more')] },
      'reports/baseline.json': sample('format-2/fixed-costs.json'),
    });
    return folder.gate('--scenario', scenario);
  };

  it('fails for growth in a text that had none of them', async () => {
    const result = await project(server('', 'words(110)'), 'read.yaml');
    expect(result).toMatchObject({ code: 1, causes: [{ tokens: 60 }] });
  });

  it.each(['2026-03-04 10:15', '2026-03-04T10:15:07.123Z'])('cannot compare times, be they %s', async (time) => {
    const { code, said, cells } = await project(server(time), 'times.yaml');
    expect(code).toBe(3);
    expect(said).toContain(RENEW);
    expect(cells[0]!.before).toBeUndefined();
  });
});
