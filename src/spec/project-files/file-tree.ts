/** The names of a project's files, for a host that draws them as a tree: the shallowest first, up to a limit. */
import { type Dirent, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isFile } from '../../system/text-files.js';
import type { Found } from './entry.js';
import type { Folders } from './folders.js';
import type { FileTreeRules } from './rules.js';

type Ignoring = { dir: string; rules: Ignore }[];

interface Branch {
  label: string;
  children: Branch[];
}

function entriesIn(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true }).sort((a, b) => a.name.localeCompare(b.name));
  } catch {
    // The host shows a folder that it cannot read as empty.
    return [];
  }
}

function linesOf({ children }: Branch, indent = ''): string[] {
  return children.flatMap((child, index) => {
    const isLast = index === children.length - 1;
    return [`${indent}${isLast ? '└' : '├'}───${child.label}`, ...linesOf(child, indent + (isLast ? '    ' : '│   '))];
  });
}

export function fileTreeOf({ items, closed, ignoreFiles }: FileTreeRules, folders: Folders): Found {
  const ignoringIn = (dir: string): Ignoring =>
    ignoreFiles
      .map((name) => join(dir, name))
      .filter(isFile)
      .map((path) => ({ dir, rules: ignore({ allowRelativePaths: true }).add(folders.text(path) ?? '') }));
  const top: Branch = { label: '', children: [] };
  const queue = [{ branch: top, dir: folders.cwd, above: folders.all.slice(0, -1).flatMap(ignoringIn) }];
  let room = items;
  for (const { branch, dir, above } of queue) {
    if (room === 0) break;
    const ignoring = [...above, ...ignoringIn(dir)];
    const isIgnored = (name: string, end = ''): boolean =>
      ignoring.some((each) => each.rules.ignores(relative(each.dir, join(dir, name)) + end));
    const all = entriesIn(dir);
    const files = all.filter((entry) => entry.isFile() && !isIgnored(entry.name));
    const shown = [...files, ...all.filter((entry) => entry.isDirectory())];
    for (const entry of shown.slice(0, room)) {
      const { name } = entry;
      const isOpen = entry.isDirectory() && !closed.includes(name) && !isIgnored(name, '/');
      const child = { label: entry.isFile() ? name : `${name}/${isOpen ? '' : '...'}`, children: [] };
      branch.children.push(child);
      if (isOpen) queue.push({ branch: child, dir: join(dir, name), above: ignoring });
    }
    if (shown.length > room) branch.children.push({ label: '...', children: [] });
    room = Math.max(0, room - shown.length);
  }
  // Even an empty repository has this line, so it is a part of the host's own prompt.
  const text = linesOf(top)
    .filter((line) => !/^.───\.git\/\.{3}$/.test(line))
    .join('\n');
  const name = "the names of the project's files";
  const entry = { path: '.', identity: '.', kind: 'file-tree', name, text, body: '', sent: text, uncut: text } as const;
  return { section: { entries: text ? [entry] : [], wrapper: { text: '', tokens: 0 } }, unsent: [] };
}
