/**
 * A project as each host sees it. It assumes that any file may be damaged, huge or a loop of links, so a file that cannot
 * be read is named, and spares the rest.
 */
import { listedUpTo } from '../../base/numbers.js';
import type { Section, Unsent } from './entry.js';
import { fileTreeOf } from './file-tree.js';
import { Folders, type ReadOptions } from './folders.js';
import { instructionsOf } from './instructions.js';
import { listOf } from './lists.js';
import { type HostRules, LISTED_KINDS, projectRules } from './rules.js';
import { Settings } from './settings.js';
import { markedHosts } from './shown-host.js';

const MOST_NAMED = 3;

export interface HostView extends Pick<HostRules, 'configs' | 'listLimit' | 'off'> {
  host: string;
  sections: Section[];
  unsent: Unsent[];
  /** What is not counted. */
  notes: string[];
}

export interface Project {
  views: HostView[];
  /** The hosts that it has a file for, the likeliest first. */
  marked: string[];
  /** What no host's total has. */
  notes: string[];
  /** Why some files could not be read. A total may then be too low. */
  unread: string[];
}

function uncountedIn(host: string, rules: HostRules, folders: Folders, settings: Settings): string[] {
  const files = folders.everywhere(rules.uncountedFiles).map((path) => folders.shown(path));
  return [
    ...settings
      .among(rules.uncountedSettings)
      .map(({ file, key }) => `${file} sets "${key}". What this changes is not in the total for ${host}.`),
    ...(files.length > 0 ? [`The total for ${host} leaves out ${listedUpTo(MOST_NAMED, files)}.`] : []),
    ...(rules.isRough ? [`The rules for ${host} are not checked against its requests, so its total is rough.`] : []),
  ];
}

function viewOf(host: string, rules: HostRules, folders: Folders): HostView {
  const settings = new Settings(folders, rules.settings);
  const found = [
    instructionsOf(rules.instructions, folders, settings),
    ...LISTED_KINDS.flatMap((kind) => {
      const list = rules.lists[kind];
      return list ? [listOf(kind, list, rules.off[kind], folders, settings)] : [];
    }),
    ...(rules.fileTree && !folders.options.isPortable ? [fileTreeOf(rules.fileTree, folders)] : []),
  ];
  return {
    host,
    configs: folders.everywhere(rules.configs).map((path) => folders.shown(path)),
    listLimit: rules.listLimit,
    off: rules.off,
    sections: found.map(({ section }) => section).filter(({ entries }) => entries.length > 0),
    unsent: found.flatMap(({ unsent }) => unsent),
    notes: uncountedIn(host, rules, folders, settings),
  };
}

export function readProject(cwd: string, options: ReadOptions = {}): Project {
  const folders = new Folders(cwd, options);
  const views = Object.entries(projectRules().hosts).map(([host, rules]) => viewOf(host, rules, folders));
  const others = folders.everywhere(projectRules().otherFiles).map((path) => folders.shown(path));
  const notes =
    others.length > 0 ? [`Not counted: ${listedUpTo(MOST_NAMED, others)}, which only other clients read.`] : [];
  return { views, marked: markedHosts(folders), notes: [...folders.faults, ...notes], unread: [...folders.unread] };
}

/** The configs of all clients, nearest first. */
export function projectConfigs(cwd: string, options: ReadOptions = {}): string[] {
  const { hosts, otherConfigs } = projectRules();
  const folders = new Folders(cwd, options);
  const names = [...new Set([...Object.values(hosts).flatMap(({ configs }) => configs), ...otherConfigs])];
  return folders.all.toReversed().flatMap((dir) => folders.matching(dir, names));
}
