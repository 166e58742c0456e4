/** Which host a project is used with, by its files. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Folders } from './folders.js';
import { type HostRules, projectRules } from './rules.js';
import { Settings } from './settings.js';

/** Several hosts read it, so any other file says more. */
const SHARED_MARK = 'AGENTS.md';

/** The likeliest first. */
export function markedHosts(folders: Folders): string[] {
  const having = (isShared: boolean): string[] =>
    Object.entries(projectRules().hosts).flatMap(([host, { marks }]) =>
      marks.some(
        (name) => (name === SHARED_MARK) === isShared && folders.all.some((dir) => existsSync(join(dir, name))),
      )
        ? host
        : [],
    );
  return [...new Set([...having(false), ...having(true)])];
}

export function hostShownBy(cwd: string): { host: string; model?: string } | undefined {
  const folders = new Folders(cwd, {});
  const [host] = markedHosts(folders);
  if (!host) return undefined;
  const { settings: files, modelNames } = projectRules().hosts[host] as HostRules;
  const settings = new Settings(folders, files);
  const model = [settings.value('model'), settings.value('model.name')].find((each) => typeof each === 'string');
  return {
    host,
    model: model?.replace(/^[a-z]+(?=$|\[)/, (name) => (Object.hasOwn(modelNames, name) && modelNames[name]) || name),
  };
}
