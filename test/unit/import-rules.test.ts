/** The linter holds each folder to its allow-list. Every rule is broken here on purpose, in a scratch copy. */
import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { beforeAll, expect, it } from 'vitest';
import { shippedPath } from '../../src/system/paths.js';
import { workspace } from '../support/workspace.js';

/** The table in docs/internals/architecture.md. */
const MAY_IMPORT: Record<string, string[]> = {
  base: [],
  system: ['base'],
  wire: ['base'],
  recording: ['base', 'wire'],
  spec: ['base', 'system', 'wire', 'recording'],
  capture: ['base', 'system', 'wire', 'recording', 'spec'],
  import: ['base', 'system', 'wire', 'recording', 'spec', 'capture'],
  analysis: ['base', 'wire', 'recording'],
  report: ['base', 'recording'],
  store: ['base', 'system', 'wire', 'recording', 'spec', 'analysis'],
};
const ONLY_TYPES: Record<string, string> = { analysis: 'spec', report: 'analysis' };
const FOLDERS = [...Object.keys(MAY_IMPORT), 'commands'];
const PURE = ['base', 'wire', 'recording', 'analysis', 'report'];
const OUTSIDE_WORLD = ['node:fs', 'fs', 'node:fs/promises', 'node:child_process', 'node:http', 'execa', 'playwright'];

const importing = (path: string) => `import { a } from '${path}';`;
const FORMS = [
  importing,
  (path: string) => `export { a } from '${path}';`,
  (path: string) => `await import('${path}');`,
  (path: string) => `import '${path}';`,
];

const plants: { file: string; code: string; allowed: boolean }[] = [];
function plant(folder: string, code: string, allowed: boolean) {
  plants.push({ file: `src/${folder}/${plants.length}.ts`, code, allowed });
}

for (const [folder, allowed] of Object.entries(MAY_IMPORT)) {
  for (const other of [...FOLDERS.filter((name) => name !== folder), 'new-folder']) {
    for (const form of FORMS) plant(folder, form(`../${other}/a.js`), allowed.includes(other));
    plant(`${folder}/inner`, importing(`../../${other}/inner/a.js`), allowed.includes(other));
    const typesAllowed = allowed.includes(other) || ONLY_TYPES[folder] === other;
    plant(folder, `import type { A } from '../${other}/a.js';`, typesAllowed);
  }
  plant(folder, importing('./a.js'), true);
  for (const path of ['../index.js', './../commands/a.js', 'some-new-package']) plant(folder, importing(path), false);
}
for (const folder of PURE) {
  for (const path of OUTSIDE_WORLD) plant(folder, importing(path), false);
  for (const code of ['process.cwd();', "await fetch('');"]) plant(folder, code, false);
}
for (const folder of ['capture', 'import']) plant(folder, importing('js-tiktoken/lite'), false);
plant('report', "import { type A, b } from '../analysis/a.js';", false);
// A circle is refused even when it has only types.
for (const name of ['one', 'other']) {
  const code = `import type { A } from './${name === 'one' ? 'other' : 'one'}.js';\nexport type B = A;`;
  plants.push({ file: `src/base/${name}.ts`, code, allowed: false });
}

let refused: Set<string>;
beforeAll(async () => {
  const files = Object.fromEntries(plants.map(({ file, code }) => [file, code]));
  const { dir } = workspace({ ...files, '.oxlintrc.json': readFileSync(shippedPath('.oxlintrc.json')) });
  const { stdout } = await execa(shippedPath('node_modules/.bin/oxlint'), ['-f', 'json'], { cwd: dir, reject: false });
  const found = JSON.parse(stdout).diagnostics as { code: string; filename: string }[];
  refused = new Set(found.filter(({ code }) => /no-restricted|no-cycle/.test(code)).map(({ filename }) => filename));
});

it('refuses every planted violation', () => {
  expect(plants.filter(({ file, allowed }) => !allowed && !refused.has(file))).toEqual([]);
});

it('lets every allowed import pass', () => {
  expect(plants.filter(({ file, allowed }) => allowed && refused.has(file))).toEqual([]);
});

it('has a rule for every folder of src', () => {
  expect(readdirSync(shippedPath('src')).sort()).toEqual([...FOLDERS, 'index.ts'].sort());
});
