import type { Command } from 'commander';
import { inspectionOf } from '../analysis/explain/inspection.js';
import { billerFor } from '../analysis/price/upfront.js';
import { UserError } from '../base/errors.js';
import { inspectionBlocks } from '../report/sections/inspection.js';
import { projectFiles } from '../spec/client-config/project.js';
import { loadConfig } from '../spec/config.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, positiveNumber, withPricing } from './flags.js';
import { type PricingFlags, pricingOf, termsFor } from './run/pricing.js';
import { commandServer, configServers, confirm, isCommand, projectServers, startServers } from './servers.js';

type InspectFlags = PricingFlags & { timeout?: number; json?: boolean; yes?: boolean };

async function inspect(
  context: CommandContext,
  words: string[],
  flags: InspectFlags,
  command: Command,
): Promise<number> {
  const terms = termsFor(pricingOf(flags, loadConfig(context.cwd, flags.config)));
  const billers = terms.map((each) => ({ host: each.host.id, bill: billerFor(each) }));
  const [file] = words;
  const project = file === undefined ? projectFiles(context.cwd) : undefined;
  const planned =
    file === undefined
      ? projectServers(context)
      : isCommand(words, command)
        ? commandServer(words, context)
        : configServers(file, context);
  if (project && planned.length + project.files.length + project.notes.length === 0)
    throw new UserError(
      "This project has no MCP server, skill or instruction file. Name a client's config, or give a server's command after --.",
    );
  if (project && !flags.yes) await confirm(planned, context);

  const inspection = inspectionOf(await startServers(planned, flags.timeout, context), billers, project);
  if (flags.json) context.printJson(inspection);
  else context.show(inspectionBlocks(inspection, terms));
  return inspection.servers.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = [
  'inspect',
  'inspect -- node server.js',
  'inspect https://mcp.example.com/mcp',
  'inspect .vscode/mcp.json --model gpt-4.1 --host api',
  'inspect ~/.codex/config.toml --json',
];

export function define(command: Command, action: Action): void {
  withPricing(command)
    .usage('[options] [client-config | url | -- command...]')
    .argument(
      '[client-config...]',
      "an MCP client's config, a server's URL, or a server's command after -- (default: the whole project)",
    )
    .option('--timeout <seconds>', 'how long each server has to list its tools (default: 30)', positiveNumber)
    .option('--yes', "start the project's servers without asking")
    .option('--json', 'print the figures as JSON')
    .action(action(inspect));
}
