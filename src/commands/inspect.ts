import { resolve } from 'node:path';
import type { Command } from 'commander';
import { billerFor } from '../analysis/billing/upfront.js';
import { inspectionOf } from '../analysis/inspection.js';
import { listDefinitions } from '../capture/definitions.js';
import { inspectionBlocks } from '../report/sections/inspection.js';
import { readClientConfig } from '../spec/client-config/load.js';
import { planServer } from '../spec/client-config/server.js';
import { loadConfig } from '../spec/config.js';
import { type CommandContext, EXIT } from './context.js';
import { type Action, type PricingFlags, positiveNumber, withPricing } from './flags.js';
import { pairingsFor, pricingOf } from './run/pricing.js';

type InspectFlags = PricingFlags & { timeout?: number; json?: boolean };

async function inspect(context: CommandContext, file: string, flags: InspectFlags): Promise<number> {
  const pairings = pairingsFor(pricingOf(flags, loadConfig(context.cwd, flags.config)));
  const billers = pairings.map((pairing) => billerFor(pairing, new Date()));
  const client = readClientConfig(resolve(context.cwd, file), context.cwd);
  const planned = Object.keys(client.entries).map((name) => planServer(name, client, context));
  for (const { name, target, shown } of planned.filter((server) => 'target' in server))
    context.say(`${target.remote ? 'Connecting to' : 'Starting'} ${name}: ${shown}`);

  const inspection = inspectionOf(await listDefinitions(planned, flags.timeout, context.signal), billers);
  if (flags.json) context.printJson(inspection);
  else context.show(inspectionBlocks(inspection, pairings));
  return inspection.servers.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = [
  'inspect .mcp.json',
  'inspect .vscode/mcp.json --model gpt-4.1 --host api',
  'inspect ~/.codex/config.toml --json',
];

export function define(command: Command, action: Action): void {
  withPricing(command)
    .argument('<client-config>', "Claude Code's, Claude Desktop's, Cursor's, VS Code's or Codex's")
    .option('--timeout <seconds>', 'how long each server has to list its tools (default: 30)', positiveNumber)
    .option('--json', 'print the figures as JSON')
    .action(action(inspect));
}
