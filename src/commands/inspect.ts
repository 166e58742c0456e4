import { resolve } from 'node:path';
import { billerFor } from '../analysis/billing/upfront.js';
import { inspectServers } from '../analysis/inspection.js';
import { toTerminal } from '../report/render/terminal.js';
import { inspectionBlocks } from '../report/sections/inspection.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { readClientConfig } from '../spec/client-config/load.js';
import { planServer } from '../spec/client-config/server.js';
import { loadConfig } from '../spec/config.js';
import { installerFor, type PricingFlags } from './context.js';
import { EXIT, type Io } from './io.js';

export interface InspectFlags extends PricingFlags {
  timeout?: number;
  json?: boolean;
}

export async function inspect(file: string, flags: InspectFlags, io: Io): Promise<number> {
  const config = loadConfig(io.cwd, flags.config);
  const { models = [], hosts = [] } =
    flags.model || flags.host ? { models: flags.model, hosts: flags.host } : (config.bill ?? {});
  const priced = loadCatalog(config.overrides).pairings(models, hosts);
  const billers = priced.map((pairing) => billerFor(pairing, new Date()));

  const client = readClientConfig(resolve(io.cwd, file), io.cwd);
  const planned = Object.keys(client.entries).map((name) => planServer(name, client, io.env));
  const { say } = installerFor(io);
  for (const { name, target, shown } of planned.filter((server) => 'target' in server)) {
    say(`${'url' in target ? 'Connecting to' : 'Starting'} ${name}: ${shown}`);
  }
  const inspection = await inspectServers(planned, { billers, timeoutSeconds: flags.timeout, signal: io.signal });
  io.stdout(flags.json ? `${JSON.stringify(inspection)}\n` : `\n${toTerminal(inspectionBlocks(inspection, priced))}`);
  return inspection.servers.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}
