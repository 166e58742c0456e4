/** The skills, commands or subagents that a host lists for the model. */
import { basename, dirname, join, relative } from 'node:path';
import { counted, listed } from '../../base/numbers.js';
import { filled, filledData } from '../../base/text.js';
import { identityOf } from '../../system/folders.js';
import type { Entry, Found, ProjectFile, Unsent } from './entry.js';
import type { Folders } from './folders.js';
import { fieldText, isForSomePaths, type Markdown, markdownOf } from './front-matter.js';
import type { ListedKind, ListRules, Setting } from './rules.js';
import type { Settings } from './settings.js';

const SKILL_FILE = 'SKILL.md';
/** Of a first line that stands in for a description. */
const LONGEST_FIRST_LINE = 100;
const ENTITIES: Record<string, string> = { '<': 'lt', '>': 'gt', '&': 'amp', '"': 'quot', "'": 'apos' };

interface Place {
  path: string;
  /** The folder of the whole list. */
  base: string;
}

function placesOf({ files, stopsAtSkill }: ListRules, folders: Folders): Place[] {
  const places = folders.all
    .toReversed()
    .flatMap((dir) =>
      files.flatMap((pattern) =>
        folders.matching(dir, [pattern]).map((path) => ({ path, base: join(dir, pattern.replace(/\/\*.*/, '')) })),
      ),
    );
  const paths = new Set(places.map(({ path }) => path));
  const isInSkill = ({ path, base }: Place, dir = dirname(path)): boolean =>
    dir !== base &&
    ((join(dir, SKILL_FILE) !== path && paths.has(join(dir, SKILL_FILE))) || isInSkill({ path, base }, dirname(dir)));
  return stopsAtSkill ? places.filter((place) => !isInSkill(place)) : places;
}

function nameOf({ path, base }: Place, { fields }: Markdown, { namedByPath }: ListRules): string {
  const parts = relative(base, path)
    .replace(/(\/SKILL)?\.md$/, '')
    .split('/');
  return namedByPath ? parts.join(namedByPath) : fieldText(fields.name) || (parts.at(-1) as string);
}

function descriptionOf({ fields, body }: Markdown, { describedBy, needs, oneLine }: ListRules): string {
  const [own = '', ...more] = describedBy.map((key) => fieldText(fields[key]));
  const firstLine = needs.includes('description') ? '' : (/[^\s#].*/.exec(body)?.[0] ?? '');
  const text = [own || firstLine.slice(0, LONGEST_FIRST_LINE), ...more].filter(Boolean).join(' - ');
  return oneLine ? text.replace(/\s+/g, ' ') : text;
}

/** Why the host refuses the file. */
function faultOf(
  { path }: Place,
  { fields, isYaml }: Markdown,
  rules: ListRules,
  folders: Folders,
): string | undefined {
  const missing = rules.needs.filter((key) => !fieldText(fields[key]));
  if (missing.length > 0) return `its front matter has no ${listed(missing)}`;
  if (rules.needsYaml && !isYaml)
    return 'its front matter is not valid YAML. Put quotes around a value that has a colon';
  if (rules.refusesMark && folders.hasByteOrderMark(path))
    return 'it starts with a byte-order mark. Save it as plain UTF-8';
  return undefined;
}

function whyHidden({ fields }: Markdown, { hiddenBy, hiddenWhen, waitsForPaths }: ListRules): string | undefined {
  const hiding = Object.entries({ ...hiddenWhen, ...(hiddenBy && { [hiddenBy]: 'true' }) });
  const [key] = hiding.find(([name, value]) => fieldText(fields[name]) === value) ?? [];
  if (key) return `Its "${key}" keeps it out of the list.`;
  return waitsForPaths && isForSomePaths(fields)
    ? 'It is listed only once the agent reads a file that its "paths" match.'
    : undefined;
}

function escaped(text: string, characters: string): string {
  return text.replace(/[<>&"']/g, (found) => (characters.includes(found) ? `&${ENTITIES[found]};` : found));
}

function formsOf(
  file: ProjectFile,
  { path, base }: Place,
  markdown: Markdown,
  rules: ListRules,
  folders: Folders,
): Pick<Entry, 'sent' | 'bare' | 'uncut' | 'loss'> {
  const { form, bareForm, longest = Infinity, defaults, escapes } = rules;
  const { name } = file;
  const ownName = fieldText(markdown.fields.name);
  const values = {
    ...Object.fromEntries(
      Object.entries(defaults).map(([key, usual]) => [key, fieldText(markdown.fields[key]) || usual]),
    ),
    name,
    alias: ownName && ownName !== name ? ` (${ownName})` : '',
    path: folders.written(path),
    within: relative(base, path),
  };
  const written = (description: string): string => filled(form, { ...values, description });
  const description = escaped(descriptionOf(markdown, rules), escapes);
  const over = description.length - longest;
  return {
    sent: written(description.slice(0, longest)),
    bare: bareForm && filled(bareForm, values),
    uncut: written(description),
    loss:
      over > 0
        ? `The model never sees the last ${counted(over, 'character')} of its description, which is cut at ${counted(longest, 'character')}.`
        : undefined,
  };
}

export function listOf(
  kind: ListedKind,
  rules: ListRules,
  off: Setting | undefined,
  folders: Folders,
  settings: Settings,
): Found {
  const entries = new Map<string, Entry>();
  const unsent: Unsent[] = [];
  const bases = new Set<string>();
  for (const place of placesOf(rules, folders)) {
    const content = folders.text(place.path);
    if (content === undefined) continue;
    const markdown = markdownOf(content);
    const name = nameOf(place, markdown, rules);
    const text = `name: ${name}\ndescription: ${descriptionOf(markdown, rules)}`;
    const path = folders.shown(place.path);
    const file = { path, identity: identityOf(place.path), kind, name, text, body: markdown.body };
    const values = { name, path, folder: dirname(path) };
    const fault = faultOf(place, markdown, rules, folders);
    const key = rules.repeatsNames ? file.identity : name;
    const reason =
      (fault && `The host drops it, since ${fault}.`) ??
      whyHidden(markdown, rules) ??
      (settings.has(off, values) ? 'A setting turns it off.' : undefined) ??
      (entries.has(key) ? `It has the name of ${entries.get(key)?.path}, and is listed once.` : undefined);
    // A README beside the entries was never meant to be one.
    const isMeant = basename(path) === SKILL_FILE || Object.keys(markdown.fields).length > 0;
    if (reason && isMeant) unsent.push({ ...file, reason, isLoss: !!fault });
    if (reason) continue;
    const forms = formsOf(file, place, markdown, rules, folders);
    const { fields } = markdown;
    const brings = { skills: fieldText(fields.skills).split(/[,\s]+/), subagent: fieldText(fields.agent) };
    const bare = settings.has(rules.bareWhen, values) && forms.bare;
    entries.set(key, {
      ...file,
      ...(bare ? { sent: bare, bare, uncut: bare } : forms),
      off: filledData(off, values),
      alias: fieldText(fields.name) || undefined,
      brings,
    });
    bases.add(place.base);
  }
  const text = [...bases].map((base) => filled(rules.folderForm ?? '', { folder: folders.written(base) })).join('');
  return { section: { entries: [...entries.values()], wrapper: { text, tokens: rules.wrapperTokens } }, unsent };
}
