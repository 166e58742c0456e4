import { linkSync, readdirSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, it } from 'vitest';
import { copyWithoutLinks, filesUnder } from '../../../src/system/folders.js';
import { session } from '../../support/transcripts.js';
import { workspace } from '../../support/workspace.js';

function tangled(content = '') {
  const folder = workspace({ 'top/m.jsonl': content, 'top/sub/n.jsonl': content, 'beside/o.jsonl': content });
  const links = { 'a.jsonl': 'm.jsonl', self: '.', 'sub/up': '..', again: 'sub', out: '../beside' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, folder.path(`top/${name}`));
  return folder;
}

it('enters each real folder once, and passes over a broken link', async () => {
  const { path } = tangled();
  symlinkSync('nowhere', path('top/broken'));
  const files = await filesUnder(path('top'), new AbortController().signal);
  expect(files.map((file) => relative(path('top'), file))).toEqual([
    'm.jsonl',
    'sub/n.jsonl',
    'a.jsonl',
    'out/o.jsonl',
  ]);
});

it('stops on a signal that comes during the walk', async () => {
  const stop = new AbortController();
  const walk = filesUnder(tangled().path('top'), stop.signal);
  stop.abort(new Error('stopped'));
  await expect(walk).rejects.toThrow('stopped');
});

it('copies what links lead to, and no loop', () => {
  const { path } = tangled();
  copyWithoutLinks(path('top'), path('copy'));
  const files = readdirSync(path('copy'), { recursive: true, encoding: 'utf8' }).filter((name) => name.includes('.'));
  expect(files.sort()).toEqual(['a.jsonl', 'again/n.jsonl', 'm.jsonl', 'out/o.jsonl', 'sub/n.jsonl']);
});

it('imports each real transcript once, under its own name, however it is linked or named', async () => {
  const { path, toolmeter, read } = tangled(session([['Bash', { command: 'ls' }, 'kale']]));
  linkSync(path('top/m.jsonl'), path('top/z.jsonl'));
  await toolmeter(['import', 'top', 'top/a.jsonl', 'beside', '--out', 'run']);
  expect(JSON.parse(read('run/summary.json')).results.map(({ scenario }) => scenario)).toEqual(['m', 'o', 'n']);
});
