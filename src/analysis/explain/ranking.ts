/** A project's servers and files, in the order of what they cost in one host, and what the hosts drop of them. */
import { groupBy, recordOf } from '../../base/lists.js';
import type { FileKind } from '../../spec/project-files/entry.js';
import type { Project } from '../../spec/project-files/project.js';
import { type Sent, standingIn, viewFor } from '../price/project.js';
import { type Biller, type Cost, startingCost } from '../price/upfront.js';

export interface RankedItem extends Cost {
  /** A wrapper is the host's own text around the files. */
  kind: FileKind | 'server' | 'wrapper';
  name: string;
  /** The file, or the server's config. */
  path?: string;
  /** For a server that the host defers: its tokens once every tool has been loaded. */
  loadedTokens?: number;
  /** The host drops a part of it. */
  isCut?: true;
}

export interface Ranking extends Cost {
  host: string;
  model: string;
  /** The most expensive comes first. */
  items: RankedItem[];
}

export interface Dropped {
  host: string;
  paths: string[];
  message: string;
}

function negated(cost: Cost): Cost {
  return recordOf(Object.keys(cost) as (keyof Cost)[], (key) => -cost[key]);
}

export function rankingOf(sent: Sent, bill: Biller): Ranking {
  const total = bill(standingIn(sent));
  const servers = sent.servers.map((part): RankedItem => {
    const own = bill([part]);
    const cost = startingCost(own);
    const loadedTokens = own.loaded.tokens > cost.tokens ? own.loaded.tokens : undefined;
    return { kind: 'server', name: part.server, path: part.config, ...cost, loadedTokens };
  });
  const files = sent.files.map(({ entry: { kind, name, path }, tokens, losses }): RankedItem => {
    return { kind, name, path, ...bill([tokens]).loaded, isCut: losses.length > 0 || undefined };
  });
  const around = bill([Math.abs(sent.wrapperTokens)]).loaded;
  const wrapper: RankedItem[] =
    sent.wrapperTokens < 0
      ? [{ kind: 'wrapper', name: "the host's own skills, where they give way", ...negated(around) }]
      : [{ kind: 'wrapper', name: "the host's text around the files", ...around }];
  const items = [...servers, ...files, ...(around.tokens > 0 ? wrapper : [])].sort((a, b) => b.tokens - a.tokens);
  return { host: total.host, model: total.model, ...startingCost(total), items };
}

/** What applies to several files is said once. */
export function droppedIn(billed: { host: string; sent: Sent }[], project: Project): Dropped[] {
  const all = billed.flatMap(({ host, sent }) => [
    ...sent.files.flatMap(({ entry, losses }) => losses.map((message) => ({ host, path: entry.path, message }))),
    ...(viewFor(host, project)?.unsent ?? []).flatMap(({ path, reason, isLoss }) =>
      isLoss ? { host, path, message: reason } : [],
    ),
  ]);
  return [...groupBy(all, ({ host, message }) => host + message).values()].map((same) => {
    const { host = '', message = '' } = same[0] ?? {};
    return { host, paths: [...new Set(same.map(({ path }) => path))], message };
  });
}
