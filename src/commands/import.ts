import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../base/errors.js';
import { counted } from '../base/numbers.js';
import { Draft } from '../capture/transcripts/draft/draft.js';
import { type Imported, importTranscripts } from '../capture/transcripts/source.js';
import { loadDialects } from '../capture/transcripts/tools/dialect.js';
import type { Header } from '../recording/format.js';
import type { Block } from '../report/document.js';
import { toTerminal } from '../report/render/terminal.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { writeAtomically } from '../system/files.js';
import { shownPath } from '../system/text-files.js';
import { installerFor, printDigest } from './context.js';
import { EXIT, type Io } from './io.js';
import { provenance } from './run/provenance.js';
import { checkedPricing, record } from './run/record.js';

const MOST_REMARKS = 20;

export interface ImportFlags {
  config?: string;
  out?: string;
  scenario?: string;
  driver?: string[];
}

function writeDraft(draft: Draft, { scenario }: Imported, path: string): Block[] {
  const [yaml, remarks] = [draft.toYaml(scenario.name, scenario.task), draft.remarks()];
  if (!yaml) {
    const cause = remarks[0] ?? 'It has no call to a tool that a driver describes; name yours with --driver.';
    throw new UserError(`${shownPath(path)} was not written: no call in the transcript became a step. ${cause}`);
  }
  writeAtomically({ [path]: yaml });
  const rest =
    remarks.length > MOST_REMARKS ? [`${counted(remarks.length - MOST_REMARKS, 'more call')}: see the file.`] : [];
  const news = `Draft scenario: ${shownPath(path)}`;
  if (remarks.length === 0) return [{ paragraph: news }];
  return [
    { paragraph: `${news}. Not translated, or only in part:` },
    { list: [...remarks.slice(0, MOST_REMARKS), ...rest] },
  ];
}

export async function importCommand(transcripts: string[], flags: ImportFlags, io: Io): Promise<number> {
  const draftPath = flags.scenario === undefined ? undefined : resolve(io.cwd, flags.scenario);
  if (draftPath && transcripts.length > 1) throw new UserError('--scenario writes one draft, so give one transcript.');
  if (draftPath && existsSync(draftPath))
    throw new UserError(`${shownPath(draftPath)} exists, and will not be replaced. Give --scenario another name.`);
  const { overrides } = loadConfig(io.cwd, flags.config);
  const catalog = loadCatalog(overrides);
  const draft = draftPath ? new Draft() : undefined;
  const runs = await importTranscripts(
    transcripts.map((path) => resolve(io.cwd, path)),
    { catalog, dialects: loadDialects(flags.driver ?? [], io.cwd, io.env), signal: io.signal, draft },
  );
  const [first] = runs as [Imported];
  const { host = '', models = [] } = first.trial.agent ?? {};
  // A header must name a model and a host, or every default would be billed. Naming its own lets toolmeter.yaml price it again.
  const model = models.slice(0, 1).find(({ id }) => catalog.knownModel(id))?.id ?? catalog.host(host).model;
  const header: Header = {
    kind: 'import',
    ...provenance(),
    observe: 'needed',
    rounds: 1,
    // An imported run has no times at all, so it must not take away those of a run that it is merged with.
    timed: true,
    pricing: checkedPricing({ models: [model], hosts: [host], overrides }),
    scenarios: runs.map(({ scenario }) => scenario),
    drivers: [...new Map(runs.map(({ driver }) => [driver.label, driver])).values()],
  };
  const finished = await record(
    resolve(io.cwd, flags.out ?? 'reports/import'),
    header,
    installerFor(io),
    async (add) => {
      for (const { trial } of runs.splice(0))
        add({ ...trial, agent: trial.agent && { ...trial.agent, unasked: { model, host } } });
    },
  );
  printDigest(finished, io);
  if (draft && draftPath) io.stdout(`\n${toTerminal(writeDraft(draft, first, draftPath))}`);
  return EXIT.ok;
}
