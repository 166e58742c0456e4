/** What `init --mcp` and `init --cli` share. */
import { realpathSync } from 'node:fs';
import { UserError } from '../../base/errors.js';
import { listed } from '../../base/numbers.js';
import { commandsIn } from '../../base/shell-words.js';
import { namesRelease, runsProject } from '../../spec/project.js';
import type { Program } from '../../spec/target.js';
import { originsOf } from '../../system/code-origins.js';
import { isUnder, readAsset } from '../../system/paths.js';
import type { CommandContext } from '../context.js';
import { secretFor } from './workflow.js';

const SCENARIO = 'scenarios/basic-use.yaml';
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

export interface ToolFiles {
  driver: [file: string, text: string];
  scenario: [file: string, text: string];
  config: string;
  /** The variables that the driver reads from the environment. */
  variables: string[];
  /** No commit of the project decides what the command runs. */
  isOutside: boolean;
  nextSteps: string[];
}

export function programOf(line: string, flag: string, { cwd, env: around }: CommandContext): Program {
  const [first, ...others] = commandsIn(line) ?? [];
  const at = first?.words.findIndex((word) => !ASSIGNMENT.test(word)) ?? -1;
  if (!first || first.operator || others.length > 0 || at < 0)
    throw new UserError(
      `${flag} takes one command with its arguments, as in ${flag} "node ${flag === '--cli' ? 'cli' : 'server'}.js", and no shell runs it.`,
    );
  const valueOf = (text: string): string =>
    text.replace(/^\$\{?(\w+)\}?$/, (whole, name: string) => around[name] ?? whole);
  const assigned = first.words.slice(0, at).map((word) => ASSIGNMENT.exec(word) ?? []);
  const env = Object.fromEntries(assigned.map(([, name = '', value = '']) => [name, valueOf(value)]));
  return { words: first.words.slice(at), env, cwd };
}

export async function isOutside(
  { words, env }: Program,
  { cwd, env: around, signal }: CommandContext,
): Promise<boolean> {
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

/** `toAdd` starts the sentence on why to add steps. */
export function toolFiles(
  name: string,
  driverText: string,
  own: { scenario: string; isOutside: boolean; toAdd: string },
): ToolFiles {
  const driver = `drivers/${name}.yaml`;
  const variables = [...new Set(driverText.replace(/^#.*/gm, '').match(/(?<=(?<!\$)\$\{)\w+(?=\})/g))];
  return {
    driver: [driver, driverText],
    scenario: [SCENARIO, own.scenario],
    config: `format: 1\nscenarios: [${SCENARIO}]\ndrivers: [${driver}]\n\n${readAsset('init/server-config.yaml')}`,
    variables,
    isOutside: own.isOutside,
    nextSteps: [
      ...secretsAdvice(variables, driverText),
      'npx toolmeter bench: measure the tool, and write a report to reports/latest.',
      'npx toolmeter explain: see where the tokens are, and what would remove them.',
      `${own.toAdd}, turn some of the comments in ${SCENARIO} into steps.`,
    ],
  };
}
