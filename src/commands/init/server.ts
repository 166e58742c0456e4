/** `init --mcp`: the files for one MCP server. */
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ForeseenError, messageOf, UserError } from '../../base/errors.js';
import { counted, listed } from '../../base/numbers.js';
import { commandsIn } from '../../base/shell-words.js';
import { visit } from '../../capture/definitions.js';
import { driverYaml, findSecrets, serverName } from '../../import/drafts/driver.js';
import { examplesOf } from '../../import/drafts/examples.js';
import type { Program } from '../../spec/target.js';
import { originsOf } from '../../system/code-origins.js';
import { isUnder, readAsset } from '../../system/paths.js';
import { namesRelease, runsProject } from '../../spec/project.js';
import type { CommandContext } from '../context.js';
import { secretFor } from './workflow.js';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export interface ServerFiles {
  driver: [file: string, text: string];
  scenario: [file: string, text: string];
  config: string;
  /** The variables that the driver reads from the environment. */
  variables: string[];
  /** No commit of the project decides what the command runs. */
  isOutside: boolean;
  nextSteps: string[];
}

function programOf(line: string, { cwd, env: around }: CommandContext): Program {
  const [first, ...others] = commandsIn(line) ?? [];
  const at = first?.words.findIndex((word) => !ASSIGNMENT.test(word)) ?? -1;
  if (!first || first.operator || others.length > 0 || at < 0)
    throw new UserError(
      '--mcp takes one command with its arguments, as in --mcp "node server.js", and no shell runs it.',
    );
  const valueOf = (text: string): string =>
    text.replace(/^\$\{?(\w+)\}?$/, (whole, name: string) => around[name] ?? whole);
  const assigned = first.words.slice(0, at).map((word) => ASSIGNMENT.exec(word) ?? []);
  const env = Object.fromEntries(assigned.map(([, name = '', value = '']) => [name, valueOf(value)]));
  return { words: first.words.slice(at), env, cwd };
}

async function isOutside({ words, env }: Program, { cwd, env: around, signal }: CommandContext): Promise<boolean> {
  const origins = await originsOf({ texts: words, cwd, env: { ...around, ...env }, top: cwd }, signal);
  return !origins.some(({ path }) => isUnder(path, realpathSync(cwd))) && !runsProject(words) && !namesRelease(words);
}

/** A value on the command line has no name of its own, so the user is told where it stood. */
function placeOf(variable: string, driverText: string): string {
  const [, flag] = new RegExp(String.raw`(-[\w-]+)(?:=|, ")\$\{${variable}\}`).exec(driverText) ?? [];
  return flag ? `${variable} (the value of ${flag})` : variable;
}

function secretsAdvice(variables: string[], driverText: string): string[] {
  const secrets = variables.flatMap((name) => secretFor(name) ?? []);
  const where = secrets.length > 0 ? `, and ${listed(secrets)} in the repository's secrets` : '';
  return variables.length > 0
    ? [
        `Set ${listed(variables.map((name) => placeOf(name, driverText)))} in your shell${where}. No file holds the value.`,
      ]
    : [];
}

export async function serverFiles(
  line: string,
  timeout: number | undefined,
  context: CommandContext,
): Promise<ServerFiles> {
  const program = programOf(line, context);
  findSecrets(program, context.secrets);
  const connection = await visit({ transport: 'mcp', program }, timeout, context.signal).catch((error: unknown) => {
    if (!(error instanceof ForeseenError)) throw error;
    throw new UserError(
      `Nothing was written, since the server did not start: ${messageOf(error)}\n` +
        'It gets only basic variables such as PATH and HOME. Put any other before the command: --mcp "NAME=$NAME node server.js".',
    );
  });
  const name = serverName(connection.name, program.words);
  const tools = connection.offers?.tools() ?? [];
  const scenario = 'scenarios/basic-use.yaml';
  const driver = `drivers/${name}.yaml`;
  const driverText = driverYaml(name, program, join(context.cwd, 'drivers'), context.secrets);
  const variables = [...new Set(driverText.replace(/^#.*/gm, '').match(/(?<=(?<!\$)\$\{)\w+(?=\})/g))];
  const examples = examplesOf(tools);
  context.secrets.findIn(examples);
  context.print(`${name} lists ${counted(tools.length, 'tool')}. None was called.\n`);
  return {
    driver: [driver, driverText],
    scenario: [scenario, `${readAsset('init/server-scenario.yaml')}${context.secrets.maskForDraft(examples)}\n`],
    config: `format: 1\nscenarios: [${scenario}]\ndrivers: [${driver}]\n\n${readAsset('init/server-config.yaml')}`,
    variables,
    isOutside: await isOutside(program, context),
    nextSteps: [
      ...secretsAdvice(variables, driverText),
      'npx toolmeter bench: measure the server, and write a report to reports/latest.',
      'npx toolmeter explain: see where the tokens are, and what would remove them.',
      `To guard replies as well as definitions, turn some of the comments in ${scenario} into steps.`,
    ],
  };
}
