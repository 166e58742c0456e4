import { existsSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import type { Command } from 'commander';
import { REFERENCE_METER } from '../analysis/count/trial.js';
import { UserError } from '../base/errors.js';
import { counted } from '../base/numbers.js';
import { readTrace } from '../import/traces/archive.js';
import { itemsOf, stateFileOf } from '../import/traces/steps.js';
import { Draft } from '../import/drafts/transcript.js';
import { draftYaml } from '../import/drafts/scenario.js';
import { KEEP_LIMITS } from '../import/transcripts/kept-calls.js';
import { type Imported, importSource, importTranscripts } from '../import/transcripts/source.js';
import { loadDialects } from '../capture/recognise/dialect.js';
import { textsOf } from '../recording/masking.js';
import { type Block, list } from '../report/document.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { writeAtomically } from '../system/files.js';
import { isFolder, readStart, shownPath } from '../system/text-files.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, folder, repeatable, withConfig } from './flags.js';
import { printDigest, recordRun } from './run/record.js';

const MOST_REMARKS = 20;
const ZIP_START = 'PK\u0003\u0004';

interface ImportFlags {
  config?: string;
  out?: string;
  model?: string;
  scenario?: string;
  driver?: string[];
}

/** `source` is what the draft was made from, as a message names it. */
function writeDraft(
  yaml: string | undefined,
  remarks: string[],
  path: string,
  source: 'transcript' | 'trace',
): Block[] {
  if (!yaml) {
    const cause =
      remarks[0] ??
      (source === 'trace'
        ? 'It has no call on a page, or is from a Playwright before 1.32.'
        : 'It has no call to an MCP server, or to a CLI that a driver describes; name yours with --driver.');
    throw new UserError(`${shownPath(path)} was not written: no call in the ${source} became a step. ${cause}`);
  }
  writeAtomically({ [path]: yaml });
  const shown = remarks.slice(0, MOST_REMARKS);
  if (remarks.length > MOST_REMARKS)
    shown.push(`${counted(remarks.length - MOST_REMARKS, 'more call')}: see the file.`);
  const caveat = remarks.length > 0 ? '. Not translated, or only in part:' : '';
  return [{ paragraph: `Draft scenario: ${shownPath(path)}${caveat}` }, ...list(shown)];
}

/** A trace has no tokens, so it gives a draft and no run. */
function importTrace(path: string, draftPath: string | undefined, context: CommandContext): number {
  if (!draftPath)
    throw new UserError(
      `${shownPath(path)} is a Playwright trace, which has no tokens. Add --scenario FILE for a draft scenario.`,
    );
  const trace = readTrace(path);
  const items = itemsOf(trace, context.secrets);
  const about = {
    name: parse(draftPath).name,
    task: trace.title?.split(' › ').at(-1) ?? '',
    source: 'a Playwright trace',
    state: stateFileOf(trace),
  };
  const remarks = items.filter((item) => typeof item === 'string');
  context.show(writeDraft(draftYaml(items, about, context.secrets), remarks, draftPath, 'trace'));
  return EXIT.ok;
}

async function importCommand(context: CommandContext, transcripts: string[], flags: ImportFlags): Promise<number> {
  const draftPath = flags.scenario === undefined ? undefined : resolve(context.cwd, flags.scenario);
  const paths = transcripts.map((path) => resolve(context.cwd, path));
  const [first = ''] = paths;
  if (draftPath && (paths.length > 1 || isFolder(first)))
    throw new UserError('--scenario writes one draft, so give one transcript.');
  if (draftPath && existsSync(draftPath))
    throw new UserError(`${shownPath(draftPath)} exists, and will not be replaced. Give --scenario another name.`);
  if (paths.length === 1 && readStart(first, ZIP_START.length) === ZIP_START)
    return importTrace(first, draftPath, context);
  const { overrides } = loadConfig(context.cwd, flags.config);
  const catalog = loadCatalog(overrides);
  const draft = draftPath ? new Draft(context.secrets, 'all') : undefined;
  const dialects = loadDialects(flags.driver ?? [], context);
  const { signal, secrets, progress } = context;
  const settings = {
    model: flags.model && catalog.model(flags.model).id,
    catalog,
    dialects,
    draft,
    meter: REFERENCE_METER,
    limits: KEEP_LIMITS,
    signal,
    secrets,
    progress,
  };
  const { runs, faults } = await importTranscripts(paths, settings);
  // A late transcript may show that a value in an early one is a secret.
  for (const run of runs) secrets.findIn([run.scenario, textsOf(run.trial)]);
  const { scenario, trial } = runs[0] as Imported;
  const { host, models } = trial.agent;
  // A header must name a model and a host, or every default would be billed. Naming its own lets toolmeter.yaml price it again.
  const model = models.slice(0, 1).find(({ id }) => catalog.knownModel(id))?.id ?? catalog.usualModel(host);
  const source = importSource(runs, { models: [model], hosts: [host], overrides });
  const finished = await recordRun(source, flags.out ?? 'reports/import', context);
  printDigest(finished, context);
  if (draft && draftPath) {
    const yaml = draft.toYaml(scenario.name, scenario.task);
    const next = `It calls the server ${draft.server}. For a driver that starts it, run toolmeter init --mcp "COMMAND".`;
    context.show([
      ...writeDraft(yaml, draft.remarks(), draftPath, 'transcript'),
      ...(draft.server ? [{ paragraph: next }] : []),
    ]);
  }
  for (const fault of faults) context.say(fault);
  return faults.length > 0 ? EXIT.badInput : EXIT.ok;
}

export const EXAMPLES = [
  'import session.jsonl',
  'import ~/.claude/projects ~/.codex/sessions',
  'import ~/.gemini/tmp ~/.copilot/session-state ~/.pi/agent/sessions',
  'import run.jsonl.gz --scenario checkout.yaml',
  'import trace.zip --scenario checkout.yaml',
];

export function define(command: Command, action: Action): void {
  withConfig(command)
    .argument(
      '<transcript...>',
      'logs or streams of Claude Code, Codex, Gemini CLI, opencode, Copilot CLI or pi, or folders of them; or one Playwright trace',
    )
    .option('--out <dir>', "the run's folder (default: reports/import)", folder)
    .option('--model <id>', "the model of a stream that names none, as Codex's and opencode's do")
    .option('--scenario <file>', 'also write the calls to a browser tool or an MCP server as a draft scenario')
    .option('--driver <file>', 'a driver that describes a tool of your own; may be repeated', repeatable)
    .action(action(importCommand));
}
