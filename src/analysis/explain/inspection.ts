/** Measures every server of a config, or a whole project. Its result is what `inspect --json` prints. */

import { groupBy, sum } from '../../base/lists.js';
import { INSTRUCTIONS, type Upfront } from '../../recording/call.js';
import type { SessionUses } from '../../recording/uses.js';
import type { ListedServer, Unmeasured } from '../../spec/client-config/server.js';
import type { ProjectFile } from '../../spec/project-files/entry.js';
import type { Project } from '../../spec/project-files/project.js';
import { countTokens } from '../count/text.js';
import { outputSchemaTokens, upfrontByTool, upfrontTokens } from '../count/trial.js';
import type { Month } from '../price/month.js';
import { type Sent, sentBy, standingIn, viewFor } from '../price/project.js';
import type { Terms } from '../price/terms.js';
import { type Biller, billerFor, type ServerPart, type UpfrontBill } from '../price/upfront.js';
import { type Dropped, droppedIn, type Ranking, rankingOf } from './ranking.js';
import { type Unused, unusedIn } from './unused.js';

const NO_PROJECT: Project = { views: [], marked: [], notes: [], unread: [] };

export interface Priced {
  /** Reference tokens, as `upfront` in a summary. */
  tokens: number;
  bills: UpfrontBill[];
}

export interface MeasuredServer extends Priced {
  name: string;
  config?: string;
  /** In a whole project: the known hosts that read a config which has it. */
  hosts?: string[];
  status: 'measured';
  notes: string[];
  /** Largest first. */
  tools: (Priced & { name: string; outputSchemaTokens: number })[];
  /** Reference tokens of the output schemas, which only some hosts show. They are not in `tokens`. */
  outputSchemaTokens: number;
  instructions: Priced;
}

/** Its bill is zero on a host that does not read it. */
export interface MeasuredFile extends Priced, Pick<ProjectFile, 'path' | 'kind' | 'name'> {
  /** The known hosts that send it. */
  hosts: string[];
  /** Why a host that is billed sends less than all of it. */
  notes: string[];
  /** Reference tokens that a skill adds when it is used. They are not in `tokens`. */
  bodyTokens: number;
}

export interface InspectionInput {
  answers: (ListedServer | Unmeasured)[];
  terms: Terms[];
  /** The one of `terms` that is ranked. */
  lead: Terms;
  month: Month;
  project?: Project;
  sessions?: SessionUses[];
}

export interface Inspection extends Priced {
  format: 1;
  /** In the config's order. */
  servers: (MeasuredServer | Unmeasured)[];
  /** Present when a whole project is inspected. */
  files?: MeasuredFile[];
  /** With `files`: what may be missing from them. */
  notes?: string[];
  /** With `files`: the text that the billed hosts drop, though its owner did not ask for that. */
  dropped?: Dropped[];
  /** With any, the totals may be too low. `notes` name them. */
  unreadFiles?: number;
  month: Month;
  /** For the host and model that come first. */
  ranking: Ranking;
  usage?: Unused;
}

function measure({ name, config, notes, masks, upfront }: ListedServer, billers: Biller[]): MeasuredServer {
  const definitions = (part: Partial<Upfront>): ServerPart[] => [
    { server: name, toolCount: upfront.tools?.length, upfront: { ...upfront, tools: [], instructions: '', ...part } },
  ];
  const shares = upfrontByTool(upfront);
  const schemas = outputSchemaTokens(upfront);
  const share = (key: string, part: Partial<Upfront>): Priced => ({
    tokens: shares[key] ?? 0,
    bills: billers.map((bill) => bill(definitions(part), definitions({}))),
  });
  const { tools: all = [], instructions } = upfront;
  const tools = [...new Set(all.map((tool) => tool.name))].map((tool) => ({
    name: masks.name(tool),
    ...share(tool, { tools: all.filter((each) => each.name === tool) }),
    outputSchemaTokens: schemas.get(tool) ?? 0,
  }));
  return {
    name,
    config,
    status: 'measured',
    notes,
    tokens: upfrontTokens(upfront),
    bills: billers.map((bill) => bill(definitions(upfront))),
    tools: tools.sort((a, b) => b.tokens - a.tokens),
    outputSchemaTokens: sum([...schemas.values()]),
    instructions: share(INSTRUCTIONS, { instructions }),
  };
}

interface Billed {
  host: string;
  sent: Sent;
  bill: Biller;
}

function measureFiles(project: Project, billed: Billed[]): MeasuredFile[] {
  const sentFiles = project.views.flatMap(({ host, sections }) =>
    sections.flatMap(({ entries }) => entries.map((entry) => ({ ...entry, host, reason: '' }))),
  );
  const unsent = project.views.flatMap((view) => view.unsent.map((file) => ({ ...file, host: view.host })));
  const isBilled = (id: string): boolean => billed.some(({ host }) => host === id);
  const all = [...sentFiles, ...unsent].filter(({ host, kind }) => kind !== 'file-tree' || isBilled(host));
  const byHost = billed.map((each) => ({ ...each, files: groupBy(each.sent.files, ({ entry }) => entry.identity) }));
  return [...groupBy(all, ({ identity }) => identity)].map(([identity, seen]) => {
    const { path, kind, name, text, body } = seen[0] as ProjectFile;
    const hosts = [...new Set(seen.filter(({ reason }) => !reason).map(({ host }) => host))];
    const notes = byHost.flatMap(({ host, files }) => {
      const reasons = seen.filter((each) => each.host === host && each.reason).map(({ reason }) => reason);
      return (files.get(identity)?.flatMap(({ losses }) => losses) ?? reasons).map((note) => `In ${host}: ${note}`);
    });
    return {
      path,
      kind,
      name,
      hosts,
      tokens: hosts.length > 0 ? countTokens(text) : 0,
      bodyTokens: countTokens(body),
      bills: byHost.map(({ files, bill }) => bill(files.get(identity)?.map(({ tokens }) => tokens) ?? [])),
      notes: [...new Set(notes)],
    };
  });
}

export function notesFor(hosts: string[], project: Project): string[] {
  const ofHosts = [...new Set(hosts)].flatMap(
    (host) =>
      viewFor(host, project)?.notes ?? `It is not known which files ${host} reads, so its total has all of them.`,
  );
  return [...project.notes, ...ofHosts];
}

export function inspectionOf({ answers, terms, lead, month, project, sessions }: InspectionInput): Inspection {
  const listed = answers.filter((answer) => 'upfront' in answer);
  const billed = terms.map((each) => ({
    host: each.host.id,
    sent: sentBy(each, listed, project ?? NO_PROJECT),
    bill: billerFor(each, month),
  }));
  const first = billed[terms.indexOf(lead)] as Billed;
  const files = project && measureFiles(project, billed);
  const hostsOf = ({ listings = [] }: ListedServer): string[] | undefined =>
    project?.views
      .filter((view) => listings.some(({ config }) => view.configs.includes(config)))
      .map(({ host }) => host);
  const billers = billed.map(({ bill }) => bill);
  const hosts = billed.map(({ host }) => host);
  return {
    format: 1,
    tokens: sum([...listed.map(({ upfront }) => upfrontTokens(upfront)), ...(files ?? []).map(({ tokens }) => tokens)]),
    bills: billed.map(({ sent, bill }) => bill(standingIn(sent))),
    servers: answers.map((each) => ('status' in each ? each : { ...measure(each, billers), hosts: hostsOf(each) })),
    files,
    notes: project && [...project.unread.map((cause) => `Not counted: ${cause}`), ...notesFor(hosts, project)],
    unreadFiles: project?.unread.length || undefined,
    dropped: project && droppedIn(billed, project),
    month,
    ranking: rankingOf(first.sent, first.bill),
    usage: sessions && project && unusedIn(sessions, { terms: lead, servers: listed, project, bill: first.bill }),
  };
}
