import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import { UserError } from '../../base/errors.js';
import { listed } from '../../base/numbers.js';
import { projectRoot } from '../../spec/project-files/folders.js';
import { writing } from '../../system/files.js';
import { packOwnPackage } from '../../system/own-package.js';
import { findUpwards, readAsset, shippedPath } from '../../system/paths.js';
import type { CommandContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { type Action, positiveNumber } from '../flags.js';
import { supplyFor } from './supply.js';
import type { ToolFiles } from './tool.js';
import { toolchainOf } from './toolchain.js';
import { secretFor, type WorkflowPlan, workflowPath, workflowText } from './workflow.js';

const CONFIG_FILE = 'toolmeter.yaml';
const OF_ANY_MACHINE = ['HOME', 'PATH', 'PWD', 'USER', 'TMPDIR'];
const SCENARIO_FILE = 'scenarios/sign-in.yaml';

/** A path into the project's own copy holds for everyone who checks the project out. */
function schemaLine(format: string, file: string, cwd: string): string {
  const own = findUpwards(cwd, `node_modules/toolmeter/schemas/${format}.json`);
  const address = own
    ? relative(dirname(join(cwd, file)), own).replace(/^(?!\.)/, './')
    : pathToFileURL(shippedPath('schemas', `${format}.json`)).href;
  return `# yaml-language-server: $schema=${address}\n`;
}

function withPrepare(config: string, prepare: string | undefined): string {
  const line = prepare ? `  ${stringify({ prepare }, { lineWidth: 0 })}` : '  # prepare: make\n';
  return config.replace('  # PREPARE\n', () => line).replace(/^gate:(?=(\n {2}#.*)*\n$)/m, '# gate:');
}

/** Contents, by path from `cwd`. */
export function starterFiles(cwd: string, server?: ToolFiles, prepare?: string): Record<string, string> {
  const { scenario, driver, config } = server ?? {
    scenario: [SCENARIO_FILE, readAsset('init/sign-in.yaml')],
    config: readAsset('init/toolmeter.yaml'),
  };
  const formats: Record<string, [string, string] | undefined> = {
    driver,
    scenario,
    config: [CONFIG_FILE, withPrepare(config, prepare)],
  };
  const written = Object.entries(formats).flatMap(([format, file]) =>
    file ? [[file[0], schemaLine(format, file[0], cwd) + file[1]] as const] : [],
  );
  return Object.fromEntries(written);
}

/** A new toolmeter.yaml would hide these. */
const OTHER_CONFIGS = ['toolmeter.yml', 'toolmeter.json'];

const NEXT_STEPS = ['npx toolmeter bench: measure the scenario, and write a report to reports/latest.'];

function create(name: string, content: string | Buffer, cwd: string): string {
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

function workflowAdvice({ toolchain, needsBaseline }: WorkflowPlan, isConfigKept: boolean): string[] {
  const commit = 'Commit the new files, and let git ignore reports/latest.';
  if (needsBaseline) {
    const reason = "The tool's code is not in this project, so the workflow compares with that file.";
    return [`npx toolmeter gate --update: write reports/baseline.json. ${reason}`, commit];
  }
  const prepare = toolchain.build.join(' && ');
  return [
    ...(isConfigKept && prepare ? [`In your config, set gate.prepare to: ${prepare}`] : []),
    ...(prepare ? [] : ['If the project must be installed or built, set gate.prepare in toolmeter.yaml.']),
    `${commit} The workflow compares each pull request with its base, and the label tokens-accepted lets growth through.`,
  ];
}

interface InitFlags {
  mcp?: string;
  cli?: string;
  project?: boolean;
  timeout?: number;
}

async function filesFor({ mcp, cli, timeout }: InitFlags, context: CommandContext): Promise<ToolFiles | undefined> {
  if (cli !== undefined) return (await import('./cli.js')).cliFiles(cli, timeout, context);
  return mcp === undefined ? undefined : (await import('./server.js')).serverFiles(mcp, timeout, context);
}

/** Writes what is missing, and says whether the project had a config already. */
async function write(files: Record<string, string>, plan: WorkflowPlan, context: CommandContext): Promise<boolean> {
  const { cwd, supply } = plan;
  const all = {
    ...files,
    [relative(cwd, workflowPath(plan))]: workflowText(plan),
    ...(supply.tarball && { [relative(cwd, supply.tarball)]: await packOwnPackage(context) }),
  };
  const outcomes = Object.entries(all).map(([name, content]) => create(name, content, cwd));
  for (const outcome of outcomes) context.print(`${outcome}\n`);
  return outcomes.some((outcome) => outcome.startsWith('Kept toolmeter.'));
}

async function initProject(context: CommandContext): Promise<number> {
  const { cwd } = context;
  const root = projectRoot(cwd);
  const servers = (await import('../servers.js')).projectServers(context).filter((server) => 'target' in server);
  const found = await toolchainOf(cwd, root);
  const supply = supplyFor(root, found, context);
  // Instructions and skills are only read, so only a server or toolmeter itself can need the project installed.
  const hasProgram = servers.some(({ target }) => target.program);
  const toolchain =
    hasProgram || supply.steps.length === 0 ? found : { ...found, setUp: [], build: [], programs: undefined };
  const variables = [...new Set(servers.flatMap((server) => server.variables))].filter(
    (name) => !OF_ANY_MACHINE.includes(name),
  );
  const config = withPrepare(readAsset('init/project-config.yaml'), hasProgram ? found.build.join(' && ') : undefined);
  const plan = { root, cwd, toolchain, supply, variables, isForProject: true };
  await write({ [CONFIG_FILE]: schemaLine('config', CONFIG_FILE, cwd) + config }, plan, context);
  const secrets = variables.flatMap((name) => secretFor(name) ?? []);
  const next = [
    ...(supply.advice ? [supply.advice] : []),
    'toolmeter inspect: see what each file and server costs now.',
    ...(secrets.length > 0 ? [`Add these to the repository's secrets: ${listed(secrets)}.`] : []),
    ...(servers.length > 0
      ? [
          `The workflow starts ${listed(servers.map(({ name }) => name))}. List any that cannot start in CI under gate.project.skip.`,
        ]
      : []),
    'Commit the new files. The workflow compares each pull request with its base, and the label tokens-accepted lets growth through.',
  ];
  context.show([{ paragraph: 'Next:' }, { list: next }]);
  return EXIT.ok;
}

async function init(context: CommandContext, flags: InitFlags): Promise<number> {
  const { cwd, show } = context;
  if (flags.mcp !== undefined && flags.cli !== undefined) throw new UserError('Give --mcp or --cli, and not both.');
  if (flags.project && (flags.mcp ?? flags.cli) !== undefined)
    throw new UserError('--project takes no --mcp or --cli.');
  if (flags.project) return initProject(context);
  const server = await filesFor(flags, context);
  const root = projectRoot(cwd);
  const toolchain = await toolchainOf(cwd, root);
  const supply = supplyFor(root, toolchain, context);
  const plan = { root, cwd, toolchain, supply, variables: server?.variables, needsBaseline: server?.isOutside };
  const isConfigKept = await write(starterFiles(cwd, server, toolchain.build.join(' && ')), plan, context);
  const listing =
    server && isConfigKept ? [`Add ${server.scenario[0]} and ${server.driver[0]} to the lists in your config.`] : [];
  const next = [
    ...(supply.advice ? [supply.advice] : []),
    ...listing,
    ...(server?.nextSteps ?? NEXT_STEPS),
    ...workflowAdvice(plan, isConfigKept),
  ];
  show([{ paragraph: 'Next:' }, { list: next }]);
  return EXIT.ok;
}

export const EXAMPLES = [
  'init',
  'init --mcp "node dist/server.js" && toolmeter gate --update',
  'init --cli "node dist/cli.js"',
  'init --project',
];

export function define(command: Command, action: Action): void {
  command
    .option('--mcp <command|url>', 'write the files for this MCP server; none of its tools is called')
    .option('--cli <command>', 'write the files for this command-line tool; only its --help is run')
    .option('--project', "write the files that gate the project's instructions, skills and servers")
    .option('--timeout <seconds>', 'with --mcp or --cli: how long the tool has to answer (default: 30)', positiveNumber)
    .action(action(init));
}
