import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Cell } from '../analysis/cell.js';
import { explainCells, explainServers, type Explanation } from '../analysis/explain/explanation.js';
import { monthOf } from '../analysis/price/month.js';
import { UserError } from '../base/errors.js';
import { didYouMean } from '../base/nearest.js';
import { maskFields } from '../recording/mask-fields.js';
import { explanationBlocks } from '../report/sections/savings.js';
import type { Server, Unmeasured } from '../spec/client-config/server.js';
import { type Config, loadConfig } from '../spec/config.js';
import { measureStored } from '../store/runs.js';
import { isFile, isFolder, shownPath } from '../system/text-files.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, positiveNumber, repeatable, withPricing } from './flags.js';
import { DEFAULT_OUT } from './run/options.js';
import { type PricingFlags, pricingOf, termsFor } from './run/pricing.js';
import { overridesOf } from './run/setup.js';
import { commandServer, configServers, isCommand, startServers } from './servers.js';

type ExplainFlags = PricingFlags & { json?: boolean; timeout?: number; scenario?: string[]; driver?: string[] };

interface ExplainResult extends Explanation {
  /** What is left out, and why. */
  notes: string[];
  hasFailure?: boolean;
}

function chosen(cells: Cell[], flag: string, names: string[] | undefined, nameOf: (cell: Cell) => string): Cell[] {
  const unknown = names?.find((name) => !cells.some((cell) => nameOf(cell) === name));
  if (unknown) throw new UserError(`The run has no ${flag} "${unknown}".${didYouMean(unknown, cells.map(nameOf))}`);
  return cells.filter((cell) => names?.includes(nameOf(cell)) ?? true);
}

async function explainRun(path: string, flags: ExplainFlags, context: CommandContext): Promise<ExplainResult> {
  const overrides = await overridesOf(loadConfig(context.cwd, flags.config), context.signal);
  const run = await measureStored([path], { models: flags.model, hosts: flags.host, overrides }, context);
  const ofScenarios = chosen(run.cells, 'scenario', flags.scenario, ({ scenario }) => scenario.name);
  const cells = chosen(ofScenarios, 'driver', flags.driver, ({ driver }) => driver.label);
  const notes = cells
    .filter(({ status }) => status !== 'passed')
    .map(
      ({ scenario, driver, trial }) =>
        `${scenario.name}, ${driver.label} is left out, since it did not pass: ${trial.reason}`,
    );
  const origin = `This is the run in ${shownPath(path)}, made at ${run.header.startedAt.slice(0, 16).replace('T', ' ')} UTC.`;
  return { ...explainCells(cells, run.terms, 'whole'), notes: [...notes, origin] };
}

async function configWithoutRun(flags: ExplainFlags, { cwd, signal }: CommandContext): Promise<Config> {
  if (flags.scenario ?? flags.driver)
    throw new UserError("--scenario and --driver choose among a run's results, so they need a run's folder.");
  const config = loadConfig(cwd, flags.config);
  return { ...config, overrides: await overridesOf(config, signal) };
}

async function explainMarkdown(path: string, flags: ExplainFlags, context: CommandContext): Promise<ExplainResult> {
  const config = await configWithoutRun(flags, context);
  const { explainFile } = await import('./explain-file.js');
  return explainFile(path, pricingOf(flags, config), monthOf(config.session), context);
}

async function explainStarted(
  planned: (Server | Unmeasured)[],
  flags: ExplainFlags,
  context: CommandContext,
): Promise<ExplainResult> {
  const config = await configWithoutRun(flags, context);
  const terms = termsFor(pricingOf(flags, config));
  const answers = await startServers(planned, flags.timeout, context);
  const listed = answers.filter((each) => 'upfront' in each);
  const others = answers.filter((each) => 'status' in each);
  const explanation = explainServers(
    listed.map(({ name, upfront }) => ({ server: name, upfront })),
    terms,
    monthOf(config.session),
  );
  const notes = [
    ...others.map(({ name, status, reason }) => `${name} ${status}: ${reason}`),
    ...answers.flatMap(({ name, notes: own }) => own.map((note) => `${name}: ${note}`)),
    ...(listed.length > 0
      ? [
          'No tool was called, so replies are not explained. For those, explain a run of "toolmeter bench" or "toolmeter record".',
        ]
      : []),
  ];
  const masked = listed.reduce((all, { masks }) => maskFields(all, masks.name), explanation);
  return { ...masked, notes, hasFailure: others.some(({ status }) => status === 'failed') };
}

async function explain(
  context: CommandContext,
  words: string[],
  flags: ExplainFlags,
  command: Command,
): Promise<number> {
  const [given = DEFAULT_OUT] = words;
  const path = resolve(context.cwd, given);
  if (words.length === 0 && !existsSync(path))
    throw new UserError(
      `There is no run in ${DEFAULT_OUT}. Run "toolmeter bench" first, name a client's config, or give a server's command after --.`,
    );
  const markdown = /\.(md|mdc|mdx|markdown|txt)$/i.test(path) ? path : [join(path, 'SKILL.md')].find(isFile);
  const { hasFailure, ...outcome } = await (isCommand(words, command)
    ? explainStarted(commandServer(words, context), flags, context)
    : markdown
      ? explainMarkdown(markdown, flags, context)
      : isFolder(path) || path.endsWith('.jsonl')
        ? explainRun(path, flags, context)
        : explainStarted(configServers(given, context), flags, context));
  if (flags.json) context.printJson(outcome);
  else context.show([...explanationBlocks(outcome), ...outcome.notes.map((paragraph) => ({ paragraph }))]);
  return hasFailure || outcome.drivers.length === 0 ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = [
  'explain',
  'explain reports/latest --scenario login',
  'explain -- node server.js',
  'explain .mcp.json --json',
  'explain CLAUDE.md',
];

export function define(command: Command, action: Action): void {
  withPricing(command)
    .usage('[options] [run-dir | file | url | -- command...]')
    .argument(
      '[source...]',
      `a run's folder, an MCP client's config, an instruction file, a skill, a server's URL, or a server's command after -- (default: ${DEFAULT_OUT})`,
    )
    .option('--scenario <name>', 'only this scenario of the run; may be repeated', repeatable)
    .option('--driver <name>', 'only this driver of the run; may be repeated', repeatable)
    .option('--timeout <seconds>', 'how long each server has to list its tools (default: 30)', positiveNumber)
    .option('--json', 'print the findings and the whole tree as JSON')
    .action(action(explain));
}
