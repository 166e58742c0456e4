/** The servers, tools and skills that no transcript used, and what turning them off would save in one host. */
import { isObject, type JsonObject } from '../../base/json.js';
import { groupBy, sum } from '../../base/lists.js';
import { type SessionUses, useKey } from '../../recording/uses.js';
import type { ListedServer } from '../../spec/client-config/server.js';
import type { Entry, FileKind } from '../../spec/project-files/entry.js';
import type { Project } from '../../spec/project-files/project.js';
import type { Setting } from '../../spec/project-files/rules.js';
import { daysOf } from '../price/month.js';
import { type SentServer, sentBy, standingIn } from '../price/project.js';
import type { Terms } from '../price/terms.js';
import { type Biller, type Cost, startingCost } from '../price/upfront.js';

export interface UnusedItem extends Cost {
  kind: FileKind | 'server' | 'tools';
  name: string;
  path?: string;
  /** For `tools`: those of a server whose other tools were used. */
  tools?: string[];
  /** False when the host has no setting for it, so it must be deleted. */
  hasSetting: boolean;
}

export interface Unused {
  sessions: number;
  turns: number;
  days: number;
  /** Each with what it costs now. The most expensive comes first. */
  unused: UnusedItem[];
  /** Of all of them together. Where a list of skills is full, others take a part of the room that is freed. */
  saving: Cost;
  /** The data to add to each file. */
  settings: Setting[];
}

interface Subject {
  terms: Terms;
  servers: ListedServer[];
  project: Project;
  bill: Biller;
}

function merged(a: unknown, b: unknown): unknown {
  if (Array.isArray(a) && Array.isArray(b)) return [...new Set<unknown>([...a, ...b])];
  if (!isObject(a) || !isObject(b)) return b;
  return { ...a, ...Object.fromEntries(Object.entries(b).map(([key, item]) => [key, merged(a[key], item)])) };
}

function byFile(settings: Setting[]): Setting[] {
  return [...groupBy(settings, ({ file }) => file)].map(([file, own]) => ({
    file,
    data: own.reduce<unknown>((all, { data }) => merged(all, data), {}) as JsonObject,
  }));
}

/** A host that has no tool for skills reads the file, which shows only the name of its folder. */
function keysOf({ kind, name, path, alias = name }: Entry): string[] {
  if (kind === 'subagent') return [useKey(kind, name)];
  return [name, alias, ...(kind === 'skill' ? path.split('/').slice(-2, -1) : [])].map((each) => useKey('skill', each));
}

export function unusedIn(sessions: SessionUses[], { terms, servers, project, bill }: Subject): Unused {
  const used = new Set(sessions.flatMap((session) => [...session.used]));
  const isNeeded = (entry: Entry): boolean =>
    entry.kind === 'instructions' || entry.kind === 'file-tree' || keysOf(entry).some((key) => used.has(key));
  const trimmed = (part: SentServer): SentServer[] => {
    const tools = part.upfront.tools?.filter(({ name }) => used.has(useKey('tool', part.server, name)));
    return used.has(useKey('server', part.server)) ? [{ ...part, upfront: { ...part.upfront, tools } }] : [];
  };
  const before = sentBy(terms, servers, project);
  const byKey = groupBy(
    before.files.flatMap(({ entry }) => keysOf(entry).map((key) => ({ key, entry }))),
    ({ key }) => key,
  );
  // The loop also meets the keys that it adds.
  for (const key of used) {
    for (const { entry } of byKey.get(key) ?? []) {
      const { skills = [], subagent = '' } = entry.brings ?? {};
      for (const each of [...skills.map((name) => useKey('skill', name)), useKey('subagent', subagent)]) used.add(each);
    }
  }
  const ofServers = before.servers.flatMap((part) => {
    const [rest] = trimmed(part);
    const idle = part.upfront.tools?.filter((tool) => !rest?.upfront.tools?.includes(tool)) ?? [];
    const tools = rest && idle.map(({ name }) => name);
    if (tools?.length === 0) return [];
    const cost = startingCost(bill([part], rest && [rest]));
    const item = { kind: tools ? 'tools' : 'server', name: part.server, path: part.config, tools, ...cost } as const;
    return { item, off: tools?.map((tool) => part.off(tool)) ?? [part.off()] };
  });
  const ofFiles = before.files
    .filter(({ entry }) => !isNeeded(entry))
    .map(({ entry: { kind, name, path, off }, tokens }) => ({
      item: { kind, name, path, ...bill([tokens]).loaded },
      off: [off],
    }));
  const all = [...ofServers, ...ofFiles].sort((a, b) => b.item.tokens - a.item.tokens);
  const after = { ...sentBy(terms, [], project, isNeeded), servers: before.servers.flatMap(trimmed) };
  return {
    sessions: sessions.length,
    turns: sum(sessions.map(({ turns }) => turns)),
    days: daysOf(sessions),
    unused: all.map(({ item, off }) => ({ ...item, hasSetting: off.every(Boolean) })),
    saving: startingCost(bill(standingIn(before), standingIn(after))),
    settings: byFile(all.flatMap(({ off }) => off.filter((each) => each !== undefined))),
  };
}
