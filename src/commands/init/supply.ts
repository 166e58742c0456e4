/** How CI gets toolmeter, which is on no registry. */
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { textIn, valueAt } from '../../base/json.js';
import { shellWord } from '../../base/shell-words.js';
import { isIgnored } from '../../system/checkout.js';
import type { Context } from '../../system/context.js';
import { findUpwards, isUnder, MANIFEST } from '../../system/paths.js';
import { packageJsonIn } from '../../spec/project.js';
import type { Toolchain, WorkflowStep } from './toolchain.js';

/** A path, as package.json names one. A git address that starts with file: is one too. */
const LOCAL = /^(?:(?:git\+)?file:(?:\/\/)?|link:|portal:|(?=\.{0,2}\/))(.*)/;

export interface Supply {
  steps: WorkflowStep[];
  /** What starts toolmeter in the workflow. */
  command: string;
  /** Where a copy of toolmeter must be written, to be committed. */
  tarball?: string;
  /** What the user must do before the workflow can pass. */
  advice?: string;
}

export function supplyFor(root: string, { command }: Toolchain, { cwd }: Context): Supply {
  // A project's .gitignore often has *.tgz.
  const tarball = join(root, '.github', `toolmeter-${MANIFEST.version}.tar.gz`);
  const dir = dirname(findUpwards(cwd, 'package.json') ?? join(cwd, 'package.json'));
  const [wanted] = ['devDependencies', 'dependencies'].flatMap(
    (list) => textIn(valueAt(packageJsonIn(dir), [list, 'toolmeter'])) || [],
  );
  if (!wanted || !command) {
    const run = `npm install --no-audit --no-fund --prefix "$RUNNER_TEMP/toolmeter" "$GITHUB_WORKSPACE/${relative(root, tarball)}"`;
    return { steps: [{ run }], command: '"$RUNNER_TEMP/toolmeter/node_modules/.bin/toolmeter"', tarball };
  }
  const own = { steps: [], command: command('execute-local', 'toolmeter').replace(/^yarn exec/, 'yarn') };
  const [, local] = LOCAL.exec(wanted) ?? [];
  const path = local === undefined ? undefined : resolve(dir, local);
  if (!path || (isUnder(path, root) && existsSync(path) && !isIgnored(path))) return own;
  const copy = relative(cwd, tarball).replace(/^(?!\.\.\/)/, './');
  const repair = `${command('add', '-D')} ${shellWord(`toolmeter@file:${copy}`)}`;
  const advice = `package.json takes toolmeter from ${wanted}, which CI will not have. Run this first: ${repair}`;
  return { ...own, tarball, advice };
}
