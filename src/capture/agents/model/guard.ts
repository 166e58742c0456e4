/** What a model may not ask of a tool. It keeps an honest model inside the trial; it is not a security boundary. */

import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { jsonIn, stringsIn } from '../../../base/json.js';
import { commandsIn } from '../../../base/shell-words.js';
import { excerpt } from '../../../base/text.js';
import { harmlessOptions } from '../../../spec/catalog/load.js';
import { isRefused } from '../../../spec/driver/compile.js';
import { allVariants, callsOf, type Driver, variantsOf } from '../../../spec/driver/driver.js';
import { isUnder } from '../../../system/paths.js';

/** The model is told why, and may try something else. */
export class Refusal extends Error {}

const LONGEST_PATH = 4096;

export interface Folders {
  /** The tool's working directory. */
  work: string;
  /** The whole of the trial's own folder. */
  trial: string;
  skills: string[];
}

function optionName(word: string): string {
  return word.split('=')[0] ?? word;
}

/** With links followed, as far as the path exists. */
function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));
}

/** Everything that `--allow` can turn on for this driver. */
export function isSwitch(driver: Driver, name: string): boolean {
  const { outsidePage = [], refuses } = driver.settings;
  if (outsidePage.includes(name)) return true;
  if (!name.startsWith('-') || harmlessOptions().includes(name)) return false;
  const plumbing = allVariants(driver.settings)
    .flatMap(callsOf)
    .flatMap((call) => call.plumbing ?? []);
  return plumbing.map(optionName).includes(name) || isRefused(name, refuses);
}

export class Guard {
  constructor(
    private readonly driver: Driver,
    private readonly allowed: string[],
    private readonly folders: Folders,
  ) {}

  isOff(name: string): boolean {
    return isSwitch(this.driver, name) && !this.allowed.includes(name);
  }

  checkTool(name: string, args: unknown): void {
    this.checkName(name);
    for (const { text } of stringsIn(args)) this.checkValue(text);
  }

  checkFolder(cwd: string): void {
    if (!isUnder(real(cwd), this.folders.work)) throw new Refusal("the command must run inside the trial's folder.");
  }

  /** `words` come without the program's name. */
  checkWords(words: string[]): void {
    // After an option, which may take a value, any word could be the command.
    const commands = words[0]?.startsWith('-') ? words : words.slice(0, 1);
    const options = words.filter((word) => word.startsWith('-'));
    for (const name of [...commands, ...options.map(optionName)]) this.checkName(name);
    const attached = options.map((word) => word.replace(/^--[^=]*=?|^-.=?/, ''));
    for (const value of [...words, ...attached]) this.checkValue(value);
    const batch = variantsOf(this.driver, 'batch').find(({ workaround }) => !workaround)?.argv?.[0];
    if (!batch || !commands.includes(batch)) return;
    for (const word of words.slice(words.indexOf(batch) + 1)) {
      const json = jsonIn(word);
      const inner = Array.isArray(json) ? json.map((item) => [item].flat().map(String)) : undefined;
      const lines = inner ?? commandsIn(word)?.map((command) => command.words);
      if (!lines) throw new Refusal('a quote is never closed.');
      for (const line of lines) this.checkWords(line);
    }
  }

  /** The file that the model may read under this name. A skill names its own files relative to itself. */
  readable(path: string): string {
    if (path.includes('\0') || path.length > LONGEST_PATH) throw new Refusal('that is not a path.');
    const places = [this.folders.work, ...this.folders.skills].map((folder) => real(resolve(folder, path)));
    const inside = places.filter((place) => this.isInside(place));
    if (inside.length === 0) throw new Refusal(`${excerpt(path, 200)} is outside the trial's folder and the skill's.`);
    return inside.find((place) => existsSync(place)) ?? (inside[0] as string);
  }

  private isInside(path: string): boolean {
    // A skill may lie in a project's own folder, beside its .env and .git.
    const inSkill = (folder: string): boolean =>
      isUnder(path, folder) && !path.slice(folder.length).includes(`${sep}.`);
    return isUnder(path, this.folders.trial) || this.folders.skills.some(inSkill);
  }

  private checkName(name: string): void {
    if (this.isOff(name)) throw new Refusal(`"${name}" reaches outside the page, and is turned off here.`);
  }

  private checkValue(value: string): void {
    if (/^\s*([a-z-]+:)?file:/i.test(value.replace(/[\t\r\n]/g, '')))
      throw new Refusal('file: addresses are turned off here.');
    if (value.includes('\0') || value.length > LONGEST_PATH) return;
    const path = real(resolve(this.folders.work, value));
    // A tool can write, so it is kept from the skill and from its own settings too.
    if (isUnder(path, this.folders.work) && !value.startsWith('~/')) return;
    // To a browser, this is the site's first page or a cookie's path.
    if (value === '/' && this.driver.syntax.page) return;
    // `/products` may be a path on the site. It is taken for a file when it starts in a folder that this machine has.
    const top = isAbsolute(value) ? path.split(sep)[1] : undefined;
    if (top !== undefined && !existsSync(sep + top)) return;
    throw new Refusal(`${excerpt(value, 200)} is outside the trial's folder. For a page, give its whole address.`);
  }
}
