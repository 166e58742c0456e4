/** What one host really sends of a project's servers and files, with its limits and its own text around them. */
import { sum } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import { filledData } from '../../base/text.js';
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { ListedServer } from '../../spec/client-config/server.js';
import type { Entry, Section } from '../../spec/project-files/entry.js';
import type { HostView, Project } from '../../spec/project-files/project.js';
import type { Setting } from '../../spec/project-files/rules.js';
import { countTokens } from '../count/text.js';
import { expectedTokens } from './text.js';
import type { ServerPart, Standing } from './upfront.js';

const CHARACTERS_A_TOKEN = 4;
/** The catalog gives a wrapper in reference tokens. A model's own count grows as it does for this text. */
const PROSE =
  'The following files hold the rules of this project. Read them before you start, and follow them exactly.';

export interface SentFile {
  entry: Entry;
  /** The model's own. */
  tokens: number;
  losses: string[];
}

export interface SentServer extends ServerPart {
  config?: string;
  /** What would turn off the server, or one of its tools. */
  off: (tool?: string) => Setting | undefined;
}

export interface Sent {
  servers: SentServer[];
  files: SentFile[];
  /** The host's own text around the files. */
  wrapperTokens: number;
}

export function viewFor(host: string, { views }: Project): HostView | undefined {
  return views.find((view) => view.host === host);
}

/** Of a host that the catalog lacks it is not known what it reads, so it gets every file, as it is written. */
export function sectionsFor(host: string, project: Project): Section[] {
  const all = project.views.flatMap(({ sections }) => sections.flatMap(({ entries }) => entries));
  const files = all.filter(({ kind }) => kind !== 'file-tree').reverse();
  const entries = [...new Map(files.map((entry) => [entry.identity, entry])).values()].reverse();
  const plain = entries.map((entry) => ({
    ...entry,
    sent: entry.text,
    uncut: entry.text,
    loss: undefined,
    off: undefined,
  }));
  return viewFor(host, project)?.sections ?? [{ entries: plain, wrapper: { text: '', tokens: 0 } }];
}

/** Names come first. Then each entry in turn gets the rest of its text, if that still fits. */
function fitList(
  entries: Entry[],
  view: HostView | undefined,
  { host, model }: Pairing,
): { over: Map<Entry, string>; freed: number } {
  const over = new Map<Entry, string>();
  if (!view?.listLimit) return { over, freed: 0 };
  const { windowShare, charactersPerToken, roundsUp, taken, givesWay } = view.listLimit;
  const perToken = charactersPerToken[model.tokenizer.id] ?? CHARACTERS_A_TOKEN;
  const sizeOf = (text = ''): number => (roundsUp ? Math.ceil(text.length / perToken) * perToken : text.length);
  const limit = Math.floor(host.context.window * windowShare) * perToken;
  const listed = entries.filter(({ kind }) => kind === 'skill' || kind === 'command');
  const cause = `the host's list of skills is full. It holds ${whole(limit)} characters with ${model.id}, of which the host's own skills take ${whole(taken)}.`;
  let room = limit - taken - sum(listed.map(({ bare }) => sizeOf(bare)));
  for (const entry of listed) {
    const needed = sizeOf(entry.sent) - sizeOf(entry.bare);
    if (needed <= Math.max(0, room)) room -= needed;
    else
      over.set(
        entry,
        entry.bare
          ? `The model sees the name and no description, since ${cause}`
          : `The model is not told of it, since ${cause}`,
      );
  }
  return { over, freed: givesWay && room < givesWay.characters ? givesWay.tokens : 0 };
}

/** A project's server counts only on the hosts that read a config which has it. */
export function serversIn(all: ListedServer[], host: string, project: Project): SentServer[] {
  const view = viewFor(host, project);
  return all.flatMap(({ name, upfront, listings }) => {
    const own = listings?.filter(({ config }) => view?.configs.includes(config) ?? true);
    if (own?.length === 0) return [];
    const tools = upfront.tools?.filter((tool) => own?.some(({ offers }) => offers(tool.name)) ?? true);
    const config = own?.[0]?.config;
    const off = (tool?: string): Setting | undefined =>
      filledData(view?.off[tool ? 'tool' : 'server'], { server: name, name: tool ?? name, config: config ?? '' });
    return { server: name, upfront: { ...upfront, tools }, config, off };
  });
}

export function sentBy(
  pairing: Pairing,
  servers: ListedServer[],
  project: Project,
  isKept: (entry: Entry) => boolean = () => true,
): Sent {
  const { host, model } = pairing;
  const view = viewFor(host.id, project);
  const sections = sectionsFor(host.id, project)
    .map((section) => ({ ...section, entries: section.entries.filter(isKept) }))
    .filter(({ entries }) => entries.length > 0);
  const entries = sections.flatMap((section) => section.entries);
  const { over, freed } = fitList(entries, view, pairing);
  const ratio = expectedTokens(PROSE, model) / countTokens(PROSE);
  const around = sections.map(({ wrapper }) => expectedTokens(wrapper.text, model) + wrapper.tokens * ratio);
  const files = entries.map((entry) => ({
    entry,
    tokens: expectedTokens(over.has(entry) ? (entry.bare ?? '') : entry.sent, model),
    losses: [over.get(entry) ?? entry.loss ?? []].flat(),
  }));
  return { servers: serversIn(servers, host.id, project), files, wrapperTokens: sum(around) - freed * ratio };
}

export function standingIn({ servers, files, wrapperTokens }: Sent): Standing[] {
  return [...servers, sum(files.map(({ tokens }) => tokens)) + wrapperTokens];
}
