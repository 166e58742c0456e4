import { resolve } from 'node:path';
import type { Command } from 'commander';
import { inspectionOf } from '../analysis/explain/inspection.js';
import { monthLike, monthOf } from '../analysis/price/month.js';
import { billerFor } from '../analysis/price/upfront.js';
import { UserError } from '../base/errors.js';
import { inspectionBlocks } from '../report/sections/inspection.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { projectRoot } from '../spec/project-files/folders.js';
import { type Project, readProject } from '../spec/project-files/project.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, positiveNumber, repeatable, withPricing } from './flags.js';
import { projectTerms } from './project.js';
import { type PricingFlags, pricingOf } from './run/pricing.js';
import { overridesOf } from './run/setup.js';
import { commandServer, configServers, confirm, isCommand, projectServers, startServers } from './servers.js';

type InspectFlags = PricingFlags & { timeout?: number; json?: boolean; yes?: boolean; usage?: string[] };

function isEmpty({ views, marked, notes, unread }: Project): boolean {
  const isSilent = views.every(
    ({ sections, unsent }) => unsent.length === 0 && sections.every(({ entries }) => entries[0]?.kind === 'file-tree'),
  );
  return isSilent && marked.length + notes.length + unread.length === 0;
}

async function inspect(
  context: CommandContext,
  words: string[],
  flags: InspectFlags,
  command: Command,
): Promise<number> {
  const [file] = words;
  if (flags.usage && file !== undefined)
    throw new UserError('--usage is for a whole project, so name no config or server.');
  const config = loadConfig(context.cwd, flags.config);
  const pricing = pricingOf(flags, { ...config, overrides: await overridesOf(config, context.signal) });
  const project = file === undefined ? readProject(context.cwd) : undefined;
  const planned =
    file === undefined
      ? projectServers(context)
      : isCommand(words, command)
        ? commandServer(words, context)
        : configServers(file, context);
  if (project && planned.length === 0 && isEmpty(project))
    throw new UserError(
      "This project has no MCP server, skill or instruction file. Name a client's config, or give a server's command after --.",
    );
  const usage =
    flags.usage &&
    (await (
      await import('../import/transcripts/usage.js')
    ).readUsage(
      flags.usage.map((dir) => resolve(context.cwd, dir)),
      projectRoot(context.cwd),
      loadCatalog(pricing.overrides),
      context,
    ));
  const { terms, lead } = projectTerms(pricing, project, usage?.sessions);
  // A host that cannot be billed is refused before any server starts.
  for (const each of terms) billerFor(each);
  if (project && !flags.yes) await confirm(planned, context);

  const inLead = usage?.sessions.filter(({ host }) => host === lead.host.id) ?? [];
  const inspection = inspectionOf({
    answers: await startServers(planned, flags.timeout, context),
    terms,
    lead,
    month: usage ? monthLike(inLead.length > 0 ? inLead : usage.sessions) : monthOf(config.session),
    project: project && { ...project, notes: [...project.notes, ...(usage?.notes ?? [])] },
    sessions: usage?.sessions,
  });
  if (flags.json) context.printJson(inspection);
  else context.show(inspectionBlocks(inspection, terms, lead));
  return inspection.servers.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.ok;
}

export const EXAMPLES = [
  'inspect',
  'inspect --usage ~/.claude/projects',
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
    .option('--usage <dir>', "your transcripts: name the project's servers and skills that they never used", repeatable)
    .option('--timeout <seconds>', 'how long each server has to list its tools (default: 30)', positiveNumber)
    .option('--yes', "start the project's servers without asking")
    .option('--json', 'print the figures as JSON')
    .action(action(inspect));
}
