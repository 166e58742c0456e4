/** The instruction files that a host reads, with the files that they import. */
import { dirname, extname, isAbsolute, resolve } from 'node:path';
import { globPattern } from '../../base/glob.js';
import { countIn } from '../../base/json.js';
import { getOrAdd } from '../../base/lists.js';
import { counted, whole } from '../../base/numbers.js';
import { filled } from '../../base/text.js';
import { identityOf } from '../../system/folders.js';
import { isUnder, withHome } from '../../system/paths.js';
import { isFile } from '../../system/text-files.js';
import type { Entry, Found, ProjectFile, Unsent } from './entry.js';
import type { Folders } from './folders.js';
import { isForSomePaths, markdownOf } from './front-matter.js';
import type { InstructionRules } from './rules.js';
import type { Settings } from './settings.js';

const CODE = /^[ \t]*(?<fence>`{3,}|~{3,})[^`\n]*$[^]*?(?:^[ \t]*\k<fence>|(?![^]))|(?<ticks>`+)[^\n]{1,2000}?\k<ticks>/
  .source;
const CODE_OR_COMMENT = new RegExp(`${CODE}|(?<comment>^ {0,3}<!--[^]*?(?:-->\\s*|(?![^])))`, 'gm');
const IMPORT = /(?<!\S)@(?<name>[\p{L}\p{N}_./~](?:\\ |\S)*)/u.source;
const CODE_OR_IMPORT = new RegExp(`${CODE}|${IMPORT}`, 'gmu');
/** A host that imports in place takes all between two backticks for code, however many lines that is. */
const TICKS_OR_IMPORT = /(?<ticks>`+)[^]*?\k<ticks>|(?<!\S)@(?<name>[A-Za-z./]\S*)/g;
/** Files that import each other in place multiply with every hop. */
const MOST_COPIES = 5000;
const FOR_SOME_PATHS = 'It is sent only once the agent reads a file that its "paths" match.';

/** Calls `change` with each name that the text imports, and puts the result in its place. */
function withImports(text: string, pattern: RegExp, change: (name: string) => string): string {
  if (!text.includes('@')) return text;
  return text.replace(pattern, (found, ...rest) => {
    const { name } = rest.at(-1) as { name?: string };
    return name === undefined ? found : change(name);
  });
}

function withoutComments(text: string): string {
  return text.replace(CODE_OR_COMMENT, (found, ...rest) =>
    (rest.at(-1) as { comment?: string }).comment ? '' : found,
  );
}

class Instructions {
  readonly entries = new Map<string, Entry>();
  readonly unsent: Unsent[] = [];
  private readonly excepted: RegExp[];
  private copies = 0;

  constructor(
    private readonly rules: InstructionRules,
    private readonly folders: Folders,
    settings: Settings,
  ) {
    this.excepted = settings.patterns(rules.except).map(globPattern);
  }

  addRule(path: string): void {
    const text = this.folders.text(path) ?? '';
    if (!isForSomePaths(markdownOf(text).fields)) return this.add(path);
    this.unsent.push({ ...this.fileOf(path, ''), body: text, reason: FOR_SOME_PATHS, isLoss: false });
  }

  add(path: string, hops = 0): void {
    const { form, imports } = this.rules;
    if (this.entries.has(identityOf(path)) || this.excepted.some((pattern) => pattern.test(path))) return;
    const text = this.textOf(path);
    if (!text) return;
    const entry = this.entryOf(path, text);
    const own = imports?.inPlace ? this.withCopies(text, [path]) : text;
    entry.sent += filled(form, { path: this.folders.written(path), text: own });
    if (!imports || imports.inPlace) return;
    withImports(text, CODE_OR_IMPORT, (name) => {
      const target = this.targetOf(name.replace(/#.*/, '').replaceAll('\\ ', ' '), path);
      if (target && hops < imports.hops) this.add(target, hops + 1);
      else if (target) this.tooDeep(target);
      return '';
    });
  }

  private textOf(path: string): string | undefined {
    const text = this.folders.text(path);
    return (text && this.rules.strips ? withoutComments(markdownOf(text).body) : text)?.trim();
  }

  private fileOf(path: string, text: string): ProjectFile {
    const shown = this.folders.shown(path);
    return { path: shown, identity: identityOf(path), kind: 'instructions', name: shown, text, body: '' };
  }

  private entryOf(path: string, text: string): Entry {
    return getOrAdd(this.entries, identityOf(path), () => ({ ...this.fileOf(path, text), sent: '', uncut: '' }));
  }

  private tooDeep(path: string): void {
    const reason = `It is never sent, since the host follows only ${counted(this.rules.imports?.hops ?? 0, 'import')} in a row.`;
    this.unsent.push({ ...this.fileOf(path, ''), reason, isLoss: true });
  }

  /** A name may end a sentence. */
  private targetOf(name: string, from: string): string | undefined {
    const paths = [name, name.replace(/[.,;:!?)]+$/, '')].map((each) => resolve(dirname(from), withHome(each)));
    const { folders, rules } = this;
    const where = `${folders.shown(from)} imports ${name}`;
    if (!isUnder(paths[0] as string, folders.root)) {
      folders.faults.add(`Not counted: ${where}, which is outside the project.`);
      return undefined;
    }
    const path = paths.find((each) => folders.holds(each) && isFile(each));
    const ending = extname(path ?? '').slice(1);
    if (!ending || (rules.imports?.endings?.split(' ').includes(ending.toLowerCase()) ?? true)) return path;
    folders.faults.add(`Not counted: ${where}, whose ending is not known as that of a text file.`);
    return undefined;
  }

  /** Each copy goes to its own file's entry. `chain` are the files that led here. */
  private withCopies(text: string, chain: string[]): string {
    const { folders, rules } = this;
    const { hops = 0, inPlace } = rules.imports ?? {};
    if (!inPlace || chain.length > hops) return text;
    return withImports(text, TICKS_OR_IMPORT, (name) => {
      const path = resolve(dirname(chain.at(-1) as string), name);
      const values = { name, path: folders.written(path) };
      if (chain.slice(1).includes(path)) return filled(inPlace.circular, values);
      const imported = folders.holds(path) && isFile(path) ? folders.text(path) : undefined;
      if (imported === undefined) return filled(inPlace.missing, values);
      if (++this.copies > MOST_COPIES) {
        folders.faults.add(
          `Not counted: the imports of ${folders.shown(chain[0] as string)} after the first ${whole(MOST_COPIES)}.`,
        );
        return '';
      }
      const entry = this.entryOf(path, imported.trim());
      const copy = filled(inPlace.form, { name, text: this.withCopies(imported, [...chain, path]) });
      entry.sent += copy;
      return '';
    });
  }
}

/** The files share the limit in their order, so the last ones are cut. */
function withinLimit(entries: Entry[], limit: number, setting: string): Entry[] {
  let room = limit;
  return entries.map((entry) => {
    const bytes = Buffer.from(entry.text);
    const kept = Math.min(room, bytes.length);
    room -= kept;
    if (kept === bytes.length) return entry;
    const sent = bytes.toString('utf8', 0, kept);
    const loss = `It is cut at line ${whole(sent.split('\n').length)}, so the model never sees its last ${counted(bytes.length - kept, 'byte')}. The host reads ${whole(limit)} bytes of all instruction files together, unless ${setting} allows more.`;
    return { ...entry, sent, loss };
  });
}

export function instructionsOf(rules: InstructionRules, folders: Folders, settings: Settings): Found {
  const found = new Instructions(rules, folders, settings);
  const also = settings.patterns(rules.also);
  const isElsewhere = (name: string): boolean => /^(https?:|~)/.test(name) || isAbsolute(name);
  for (const name of also.filter(isElsewhere))
    folders.faults.add(`Not counted: the instructions at ${name}, which are outside the project.`);
  for (const dir of folders.all) {
    const lists = rules.first.map((names) => folders.matching(dir, settings.patterns(names)));
    const own = lists.find(({ length }) => length > 0) ?? [];
    for (const path of [
      ...own,
      ...folders.matching(
        dir,
        also.filter((name) => !isElsewhere(name)),
      ),
    ])
      found.add(path);
    for (const path of folders.matching(dir, rules.rules)) found.addRule(path);
  }
  const { limit, wrapperTokens } = rules;
  const all = [...found.entries.values()].map((entry) => ({ ...entry, uncut: entry.sent }));
  const entries = limit ? withinLimit(all, countIn(settings.value(limit.setting) ?? limit.bytes), limit.setting) : all;
  const unsent = found.unsent.filter(({ identity }) => !found.entries.has(identity));
  return { section: { entries, wrapper: { text: '', tokens: wrapperTokens } }, unsent };
}
