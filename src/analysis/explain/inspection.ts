/** Measures every server of a config. Its result is what `inspect --json` prints. */

import { sum } from '../../base/lists.js';
import { INSTRUCTIONS, type Upfront } from '../../recording/call.js';
import type { Project, ProjectFile } from '../../spec/client-config/project.js';
import type { ListedServer, Unmeasured } from '../../spec/client-config/server.js';
import { countTokens } from '../count/text.js';
import { outputSchemaTokens, upfrontByTool, upfrontTokens } from '../count/trial.js';
import type { Biller, ServerPart, UpfrontBill } from '../price/upfront.js';

export interface Priced {
  /** Reference tokens, as `upfront` in a summary. */
  tokens: number;
  bills: UpfrontBill[];
}

export interface MeasuredServer extends Priced {
  name: string;
  config?: string;
  status: 'measured';
  notes: string[];
  /** Largest first. */
  tools: (Priced & { name: string; outputSchemaTokens: number })[];
  /** Reference tokens of the output schemas, which only some hosts show. They are not in `tokens`. */
  outputSchemaTokens: number;
  instructions: Priced;
}

/** Its bill is zero on a host that does not read it. */
export interface MeasuredFile extends Priced, Pick<ProjectFile, 'path' | 'kind' | 'hosts'> {
  /** Reference tokens that a skill adds when it is used. They are not in `tokens`. */
  bodyTokens: number;
}

export interface Inspection extends Priced {
  format: 1;
  /** In the config's order. */
  servers: (MeasuredServer | Unmeasured)[];
  /** Present when a whole project is inspected. */
  files?: MeasuredFile[];
  /** With `files`: what may be missing from them. */
  notes?: string[];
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

export function inspectionOf(
  answers: (ListedServer | Unmeasured)[],
  billers: { host: string; bill: Biller }[],
  project?: Project,
): Inspection {
  const all = answers.flatMap((answer) =>
    'status' in answer ? [] : [{ server: answer.name, upfront: answer.upfront }],
  );
  // Of any other host it is not known what it reads, so all the files are counted.
  const readBy = (host: string, some: ProjectFile[] = []): string[] =>
    some.filter(({ hosts }) => hosts.includes(host) || !project?.knownHosts.includes(host)).map(({ text }) => text);
  const files = project?.files.map((file) => ({
    path: file.path,
    kind: file.kind,
    hosts: file.hosts,
    tokens: countTokens(file.text),
    bodyTokens: countTokens(file.body),
    bills: billers.map(({ host, bill }) => bill(readBy(host, [file]))),
  }));
  const bills = billers.map(({ bill }) => bill);
  return {
    format: 1,
    tokens: sum([...all.map(({ upfront }) => upfrontTokens(upfront)), ...(files ?? []).map(({ tokens }) => tokens)]),
    bills: billers.map(({ host, bill }) => bill([...all, ...readBy(host, project?.files)])),
    servers: answers.map((answer) => ('status' in answer ? answer : measure(answer, bills))),
    files,
    notes: project?.notes,
  };
}
