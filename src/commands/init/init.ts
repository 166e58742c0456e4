import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { writing } from '../../system/files.js';
import { findUpwards, readAsset, shippedPath } from '../../system/paths.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { type Action, positiveNumber } from '../flags.js';
import type { ServerFiles } from './server.js';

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
export function starterFiles(cwd: string, server?: ServerFiles): Record<string, string> {
  const { scenario, driver, config, variables } = server ?? {
    scenario: [SCENARIO_FILE, readAsset('init/sign-in.yaml')],
    config: readAsset('init/toolmeter.yaml'),
  };
  const formats: Record<string, [string, string] | undefined> = { driver, scenario, config: [CONFIG_FILE, config] };
  const written = Object.entries(formats).flatMap(([format, file]) =>
    file ? [[file[0], schemaLine(format, file[0], cwd) + file[1]] as const] : [],
  );
  const lines = variables?.map((name) => `${name}: \${{ secrets.${name} }}`) ?? ['TOOLMETER_BROWSER: google-chrome'];
  const workflow = readAsset('init/workflow.yml').replace(/^( +)# VARIABLES\n/m, (_, indent: string) =>
    lines
      .filter((line) => !line.startsWith('GITHUB_TOKEN:'))
      .map((line) => `${indent}${line}\n`)
      .join(''),
  );
  return { ...Object.fromEntries(written), [WORKFLOW_FILE]: workflow };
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

async function init(context: CommandContext, flags: { mcp?: string; timeout?: number }): Promise<number> {
  const { cwd, print, show } = context;
  const server =
    flags.mcp === undefined
      ? undefined
      : await (await import('./server.js')).serverFiles(flags.mcp, flags.timeout, context);
  const outcomes = Object.entries(starterFiles(cwd, server)).map(([name, content]) => create(name, content, cwd));
  for (const outcome of outcomes) print(`${outcome}\n`);
  const isConfigKept = outcomes.some((outcome) => outcome.startsWith('Kept toolmeter.'));
  const listing =
    server && isConfigKept ? [`Add ${server.scenario[0]} and ${server.driver[0]} to the lists in your config.`] : [];
  show([{ paragraph: 'Next:' }, { list: [...listing, ...(server?.nextSteps ?? NEXT_STEPS), ...workflowNeeds(cwd)] }]);
  return EXIT.ok;
}

export const EXAMPLES = ['init', 'init --mcp "node dist/server.js" && toolmeter gate --update'];

export function define(command: Command, action: Action): void {
  command
    .option('--mcp <command>', 'write the files for this MCP server; it is started, and none of its tools is called')
    .option('--timeout <seconds>', 'with --mcp: how long it has to list its tools (default: 30)', positiveNumber)
    .action(action(init));
}
