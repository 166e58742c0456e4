/** A project's client configs, and the instruction files and skills that hosts put in every request. */
import { readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { globPattern } from '../../base/glob.js';
import { getOrAdd } from '../../base/lists.js';
import { frontMatterOf, skillOf } from '../../recording/skill.js';
import { findUpwards } from '../../system/paths.js';
import { isFile, isFolder, readText } from '../../system/text-files.js';
import { readShipped } from '../catalog/read.js';
import { keysSetIn } from './load.js';

const MAX_BYTES = 4 * 2 ** 20;
const MOST_IMPORT_HOPS = 4;
const CODE = /^```[^]*?^```|`[^`\n]*`/gm;

interface HostFiles {
  instructions: string[][];
  rules?: string[];
  skills: string[];
  imports?: boolean;
  hidesManualSkills?: boolean;
}

export interface ProjectFile {
  /** From the working directory. */
  path: string;
  kind: 'instructions' | 'skill';
  /** What is in every request: an instruction file whole, or a skill's name and description. */
  text: string;
  /** What a skill adds when it is used. */
  body: string;
  /** The hosts that read it. */
  hosts: string[];
}

export interface Project {
  files: ProjectFile[];
  /** The hosts whose files are known. */
  knownHosts: string[];
  /** What may be missing from `files`. */
  notes: string[];
}

function shipped(): { configs: string[]; instructionSettings: string[]; hosts: Record<string, HostFiles> } {
  return readShipped('project.yaml') as ReturnType<typeof shipped>;
}

/** Outside a repository it is the folder alone, since a folder above may be the user's home. */
function foldersOf(cwd: string): string[] {
  const root = dirname(findUpwards(cwd, '.git') ?? join(cwd, '.git'));
  return cwd === root ? [cwd] : [cwd, ...foldersOf(dirname(cwd))];
}

/** The last part of `name` may hold a `*`. */
function matching(dir: string, name: string): string[] {
  const parent = join(dir, dirname(name));
  const pattern = globPattern(basename(name));
  const names = isFolder(parent) ? readdirSync(parent).filter((each) => pattern.test(each)) : [];
  return names.sort().map((each) => join(parent, each));
}

function filesAt(dir: string, names: string[]): string[] {
  return names.flatMap((name) => matching(dir, name)).filter(isFile);
}

export function projectConfigs(cwd: string): string[] {
  return foldersOf(cwd).flatMap((dir) => filesAt(dir, shipped().configs));
}

function withImports(path: string, hops = MOST_IMPORT_HOPS): string[] {
  const names =
    hops > 0
      ? readText(path, MAX_BYTES)
          .replace(CODE, '')
          .match(/(?<=(^|\s)@)[\w./-]*\w/g)
      : [];
  const imported = (names ?? []).map((name) => resolve(dirname(path), name)).filter(isFile);
  return [path, ...imported.flatMap((each) => withImports(each, hops - 1))];
}

function filesOf(host: HostFiles, dir: string): [path: string, kind: ProjectFile['kind']][] {
  const has = (path: string, field: RegExp): boolean => field.test(frontMatterOf(readText(path, MAX_BYTES)).fields);
  const own = host.instructions.map((names) => filesAt(dir, names)).find(({ length }) => length > 0) ?? [];
  const rules = filesAt(dir, host.rules ?? []).filter((path) => !has(path, /^paths:/m));
  const instructions = [...own, ...rules].flatMap((path) => (host.imports ? withImports(path) : [path]));
  const skills = host.skills
    .flatMap((folder) => matching(dir, `${folder}/*`))
    .filter(isFolder)
    .flatMap((folder) => filesAt(folder, ['SKILL.md']))
    .filter((path) => !(host.hidesManualSkills && has(path, /^disable-model-invocation: *true/m)));
  return [
    ...instructions.map((path): [string, 'instructions'] => [path, 'instructions']),
    ...skills.map((path): [string, 'skill'] => [path, 'skill']),
  ];
}

function unfollowedSettings(cwd: string): string[] {
  return projectConfigs(cwd).flatMap((file) =>
    keysSetIn(file, shipped().instructionSettings).map(
      (key) => `${relative(cwd, file)} sets "${key}". The instructions that this adds are not in its host's total.`,
    ),
  );
}

/** A file that several links lead to is listed once. */
export function projectFiles(cwd: string): Project {
  const byTarget = new Map<string, ProjectFile>();
  for (const [id, host] of Object.entries(shipped().hosts)) {
    for (const [path, kind] of foldersOf(cwd).flatMap((dir) => filesOf(host, dir))) {
      const { hosts } = getOrAdd(byTarget, realpathSync(path), () => {
        const whole = readText(path, MAX_BYTES);
        const { listing, body } =
          kind === 'skill' ? skillOf(whole, basename(dirname(path))) : { listing: whole, body: '' };
        return { path: relative(cwd, path), kind, text: listing, body, hosts: [] };
      });
      if (!hosts.includes(id)) hosts.push(id);
    }
  }
  return { files: [...byTarget.values()], knownHosts: Object.keys(shipped().hosts), notes: unfollowedSettings(cwd) };
}
