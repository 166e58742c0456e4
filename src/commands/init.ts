import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { writing } from '../system/files.js';
import { findUpwards, readAsset, shippedPath } from '../system/paths.js';
import { type CommandContext, EXIT } from './context.js';
import type { Action } from './flags.js';

const CONFIG_FILE = 'toolmeter.yaml';
const WORKFLOW_FILE = '.github/workflows/toolmeter.yml';
const SCENARIO_FILE = 'scenarios/sign-in.yaml';

/** A path into the project's own copy holds for everyone who checks the project out. */
function schemaLine(format: string, file: string, cwd: string): string {
  const own = findUpwards(cwd, `node_modules/toolmeter/schemas/${format}.json`);
  const address = own
    ? relative(dirname(join(cwd, file)), own).replace(/^(?!\.)/, './')
    : pathToFileURL(shippedPath('schemas', `${format}.json`)).href;
  return `# yaml-language-server: $schema=${address}\n`;
}

/** Contents, by path from `cwd`. */
export function starterFiles(cwd: string): Record<string, string> {
  return {
    [SCENARIO_FILE]: schemaLine('scenario', SCENARIO_FILE, cwd) + readAsset('init/sign-in.yaml'),
    [CONFIG_FILE]: schemaLine('config', CONFIG_FILE, cwd) + readAsset('init/toolmeter.yaml'),
    [WORKFLOW_FILE]: readAsset('init/workflow.yml'),
  };
}

/** A new toolmeter.yaml would hide these. */
const OTHER_CONFIGS = ['toolmeter.yml', 'toolmeter.json'];

const NEXT_STEPS = [
  'npx toolmeter bench: measure the scenario, and write a report to reports/latest.',
  'npx toolmeter gate --update: write reports/baseline.json. Commit it, and let git ignore reports/latest.',
];

function create(name: string, content: string, cwd: string): string {
  const path = join(cwd, name);
  return writing(path, () => {
    const present = [name, ...(name === CONFIG_FILE ? OTHER_CONFIGS : [])].find((each) =>
      lstatSync(join(cwd, each), { throwIfNoEntry: false }),
    );
    if (present) return `Kept ${present}, which was already there.`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: 'wx' });
    return `Wrote ${name}.`;
  });
}

function workflowNeeds(cwd: string): string[] {
  const repository = findUpwards(cwd, '.git');
  const needs: [unmet: unknown, advice: string][] = [
    [!findUpwards(cwd, 'node_modules/toolmeter'), 'The workflow needs toolmeter as a dev dependency of this project.'],
    [
      !findUpwards(cwd, 'package-lock.json'),
      'The workflow runs npm ci, which needs a package-lock.json. For another package manager, change that line.',
    ],
    [
      repository && dirname(repository) !== cwd,
      `GitHub reads workflows only at a repository's root. Move ${WORKFLOW_FILE} there, and set its working-directory.`,
    ],
  ];
  return needs.filter(([unmet]) => unmet).map(([, advice]) => advice);
}

function init({ cwd, print, show }: CommandContext): number {
  for (const [name, content] of Object.entries(starterFiles(cwd))) print(`${create(name, content, cwd)}\n`);
  show([{ paragraph: 'Next:' }, { list: [...NEXT_STEPS, ...workflowNeeds(cwd)] }]);
  return EXIT.ok;
}

export const EXAMPLES = ['init', 'init && toolmeter gate --update'];

export function define(command: Command, action: Action): void {
  command.action(action(init));
}
