/** Where the code of a command comes from, as far as its words, its links and its installed packages show. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { jsonIn, textIn, valueAt } from '../base/json.js';
import { findUpwards, isUnder, withHome } from './paths.js';
import { findProgram } from './programs.js';
import { readStart } from './text-files.js';

/** Package managers write a script that starts the real program. Such a script is short. */
const SCRIPT_BYTES = 16_384;
const SHELL_SCRIPT = /^#!.*\b(ba|da|z)?sh\b/;
const SCRIPT_RUNNERS = ['npm', 'pnpm', 'yarn', 'bun', '--run'];
const PYTHON = /^(python|pypy)[\d.]*$/;
const PYTHON_TIMEOUT_MS = 30_000;
/** pip and uv write direct_url.json for a package that they install from a folder, be it editable or a copy. */
const ASK_PYTHON = `import importlib.metadata as m, json, sys
own = [p for p in sys.path if "-packages" not in p and not p.startswith(sys.base_prefix + "/lib")]
print(json.dumps(own + [d.read_text("direct_url.json") or "" for d in m.distributions()]))`;

export interface Launch {
  /** The command, its arguments, and any other text that may name a file. */
  texts: string[];
  /** It is absent when the command runs in an empty folder. */
  cwd?: string;
  env: NodeJS.ProcessEnv;
  /** The project's folder. What its own scripts start is followed. */
  top: string;
}

export interface CodeOrigin {
  /** A real path. */
  path: string;
  /** The word or the program that leads there. */
  through: string;
}

/** A path may have spaces, follow a flag, or be one word of a shell's line. */
export function wordsIn(text: string): string[] {
  const words = [text, text.replace(/^[\w-]+=/, ''), ...text.split(/["']/), ...text.split(/[\s=:,;"'`&|<>()]+/)];
  return [...new Set(words.map((word) => withHome(word.replace(/^(file:)?\/\/(?=\/)/, ''))))].filter(Boolean);
}

function realPaths(paths: string[], through: string): CodeOrigin[] {
  return paths.filter((path) => existsSync(path)).map((path) => ({ path: realpathSync(path), through }));
}

function startOf(path: string): string {
  return statSync(path).isFile() ? readStart(path, SCRIPT_BYTES) : '';
}

async function installedFrom(python: string, { env }: Launch, signal: AbortSignal): Promise<CodeOrigin[]> {
  const options = { env, extendEnv: false, cwd: '/', cancelSignal: signal, timeout: PYTHON_TIMEOUT_MS, reject: false };
  const said = jsonIn(textIn((await execa(python, ['-c', ASK_PYTHON], options)).stdout));
  const paths = (Array.isArray(said) ? said.map(textIn) : []).map((entry) => {
    const url = textIn(valueAt(jsonIn(entry), ['url']));
    return url.startsWith('file:') ? fileURLToPath(url) : entry;
  });
  return realPaths(paths.filter(isAbsolute), `a package that is installed for ${python}`);
}

/** Every word that names a file or a program, also in the shell scripts and package scripts that the words start. */
function namedBy({ texts, cwd, env, top }: Launch): { word: string; path: string }[] {
  const placesOf = (word: string, folder: string | undefined): string[] => {
    if (isAbsolute(word)) return [word];
    // npx, uv and `python -m` look in these for a name.
    const near = [word, `node_modules/.bin/${word}`, `.venv/bin/${word}`, word.split('.')[0] || word];
    const program = /^[\w.-]+$/.test(word) && findProgram(word, env);
    return [...(folder ? near.map((path) => resolve(folder, path)) : []), ...(program ? [program] : [])];
  };
  const followed = new Set<string>();
  const follow = (lines: string[], folder: string | undefined): { word: string; path: string }[] => {
    const words = lines.flatMap(wordsIn).filter((word) => !followed.has(`${folder} ${word}`));
    for (const word of words) followed.add(`${folder} ${word}`);
    const found = words
      .flatMap((word) => placesOf(word, folder).map((path) => ({ word, path })))
      .filter(({ path }) => existsSync(path));
    const inShell = found.flatMap(({ path }) => {
      const start = isUnder(path, top) && !path.includes('node_modules') ? startOf(path) : '';
      if (!path.endsWith('.sh') && !SHELL_SCRIPT.test(start)) return [];
      // A script names its neighbours after a variable or a command that gives its folder.
      const code = start.replace(/(^|\s)#.*/g, '').replace(/(\$\w+|[)}])"?\//g, ' ');
      return [...new Set([folder, dirname(path)])].flatMap((each) => follow([code], each));
    });
    const isRunner = lines.flatMap(wordsIn).some((word) => SCRIPT_RUNNERS.includes(basename(word)));
    const manifest = isRunner && folder ? findUpwards(folder, 'package.json') : undefined;
    if (!manifest || !isUnder(manifest, top)) return [...found, ...inShell];
    const scripts = words.flatMap(
      (word) => textIn(valueAt(jsonIn(readFileSync(manifest, 'utf8')), ['scripts', word])) || [],
    );
    return [...found, ...inShell, ...(scripts.length > 0 ? follow(scripts, dirname(manifest)) : [])];
  };
  return follow(texts, cwd);
}

export async function originsOf(launch: Launch, signal: AbortSignal): Promise<CodeOrigin[]> {
  const { env } = launch;
  const found = namedBy(launch);
  const inScripts = found.flatMap(({ word, path }) => {
    const start = startOf(path);
    const words = start.startsWith('#!') ? start.slice(2).split('\n').flatMap(wordsIn) : [];
    const programs = words.filter((each) => PYTHON.test(each)).flatMap((each) => findProgram(each, env) ?? []);
    return [...words.filter(isAbsolute), ...programs].map((each) => ({ word, path: each }));
  });
  const all = [...found, ...inScripts];
  // A virtual environment is known by the link, and not by what it leads to.
  const pythons = new Set(all.map(({ path }) => path).filter((path) => PYTHON.test(basename(path))));
  const installed = await Promise.all([...pythons].map((python) => installedFrom(python, launch, signal)));
  return [...all.flatMap(({ word, path }) => realPaths([path], word)), ...installed.flat()];
}

/** Where the links in a folder lead, if that is outside it. A linked node_modules may link on to a project's own code. */
export function linksOutOf(top: string, folder = top, entered = new Set<string>()): CodeOrigin[] {
  entered.add(folder);
  const links = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
  return links
    .map(({ parentPath, name }) => join(parentPath, name))
    .flatMap((link) => realPaths([link], `the link ${link.replace(top + sep, '')}`))
    .filter(({ path }) => !isUnder(path, top) && !isUnder(path, folder) && !entered.has(path))
    .flatMap((origin) => {
      if (!origin.path.split(sep).includes('node_modules')) return origin;
      return basename(origin.path) === 'node_modules' ? linksOutOf(top, origin.path, entered) : [];
    });
}
