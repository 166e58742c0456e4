import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { REFERENCE_METER } from '../analysis/tokens/trial.js';
import { UserError } from '../base/errors.js';
import { stringsIn } from '../base/json.js';
import { counted } from '../base/numbers.js';
import { type Masker, maskerFor, namedSecret, type Secret } from '../base/secrets.js';
import { Draft } from '../capture/transcripts/draft/draft.js';
import { KEEP_LIMITS } from '../capture/transcripts/kept-calls.js';
import { type Imported, importSource, importTranscripts } from '../capture/transcripts/source.js';
import { loadDialects } from '../capture/transcripts/tools/dialect.js';
import type { ScenarioInfo } from '../recording/format.js';
import { type Block, list } from '../report/document.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { secretVariables } from '../spec/client-config/secrets.js';
import { loadConfig } from '../spec/config.js';
import { writeAtomically } from '../system/files.js';
import { shownPath } from '../system/text-files.js';
import { type CommandContext, EXIT } from './context.js';
import { type Action, folder, repeatable, withConfig } from './flags.js';
import { printDigest, recordRun } from './run/record.js';

const MOST_REMARKS = 20;
const SHORTEST_KEY = 8;

interface ImportFlags {
  config?: string;
  out?: string;
  scenario?: string;
  driver?: string[];
}

function writeDraft(draft: Draft, scenario: ScenarioInfo, path: string, mask: Masker): Block[] {
  const [yaml, remarks] = [draft.toYaml(scenario.name, scenario.task, mask), draft.remarks()];
  if (!yaml) {
    const cause = remarks[0] ?? 'It has no call to a tool that a driver describes; name yours with --driver.';
    throw new UserError(`${shownPath(path)} was not written: no call in the transcript became a step. ${cause}`);
  }
  writeAtomically({ [path]: yaml });
  const shown = remarks.slice(0, MOST_REMARKS);
  if (remarks.length > MOST_REMARKS)
    shown.push(`${counted(remarks.length - MOST_REMARKS, 'more call')}: see the file.`);
  const caveat = remarks.length > 0 ? '. Not translated, or only in part:' : '';
  return [{ paragraph: `Draft scenario: ${shownPath(path)}${caveat}` }, ...list(shown)];
}

/** A transcript does not mark its secrets, so it is searched for the values of variables whose names suggest one. */
function secretsIn(runs: Imported[], env: NodeJS.ProcessEnv): Secret[] {
  const candidates = secretVariables(env).filter(([, value]) => value.length >= SHORTEST_KEY);
  const kept = runs.map(({ trial: { calls, agent } }) => [
    calls,
    agent?.turns.flatMap(({ opening = [], added = [] }) => [...opening, ...added]),
  ]);
  if (candidates.length === 0) return [];
  const text = stringsIn(kept)
    .map((each) => each.text)
    .join('\n');
  return candidates
    .map(([name, value]) => namedSecret(name, value))
    .filter((secret) => maskerFor([secret])(text) !== text);
}

async function importCommand(context: CommandContext, transcripts: string[], flags: ImportFlags): Promise<number> {
  const draftPath = flags.scenario === undefined ? undefined : resolve(context.cwd, flags.scenario);
  if (draftPath && transcripts.length > 1) throw new UserError('--scenario writes one draft, so give one transcript.');
  if (draftPath && existsSync(draftPath))
    throw new UserError(`${shownPath(draftPath)} exists, and will not be replaced. Give --scenario another name.`);
  const { overrides } = loadConfig(context.cwd, flags.config);
  const catalog = loadCatalog(overrides);
  const draft = draftPath ? new Draft() : undefined;
  const paths = transcripts.map((path) => resolve(context.cwd, path));
  const dialects = loadDialects(flags.driver ?? [], context);
  const settings = { catalog, dialects, draft, meter: REFERENCE_METER, limits: KEEP_LIMITS, signal: context.signal };
  const runs = await importTranscripts(paths, settings);
  context.secrets.push(...secretsIn(runs, context.env));
  const { scenario } = runs[0] as Imported;
  const { host = '', models = [] } = runs[0]?.trial.agent ?? {};
  // A header must name a model and a host, or every default would be billed. Naming its own lets toolmeter.yaml price it again.
  const model = models.slice(0, 1).find(({ id }) => catalog.knownModel(id))?.id ?? catalog.host(host).model;
  const source = importSource(runs, { models: [model], hosts: [host], overrides });
  const finished = await recordRun(source, flags.out ?? 'reports/import', context);
  printDigest(finished, context);
  if (draft && draftPath) context.show(writeDraft(draft, scenario, draftPath, maskerFor(context.secrets)));
  return EXIT.ok;
}

export const EXAMPLES = ['import session.jsonl', 'import run.jsonl.gz --scenario checkout.yaml'];

export function define(command: Command, action: Action): void {
  withConfig(command)
    .argument('<transcript...>', 'Claude Code logs or stream-json output, or Codex rollouts; gzipped or not')
    .option('--out <dir>', "the run's folder (default: reports/import)", folder)
    .option('--scenario <file>', 'also write the browser calls as a draft scenario')
    .option('--driver <file>', 'a driver that describes a tool of your own; may be repeated', repeatable)
    .action(action(importCommand));
}
