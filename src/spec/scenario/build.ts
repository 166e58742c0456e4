/** From a scenario as written to one that can be replayed. */

import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Path } from '../../base/json.js';
import type { ElementTarget } from '../../recording/reply/target.js';
import { isFile, isFolder } from '../../system/text-files.js';
import { unsafePlaceIn } from '../driver/template.js';
import { outlineOf } from './outline.js';
import { refuseImpossible, refuseLooseNames, refuseLooseTarget } from './refusals.js';
import type { Check, Origin, Scenario, Step } from './scenario.js';
import type { WrittenScenario } from './schema.js';
import type { SiteSpec } from './site.js';
import { readState, type SavedState } from './state.js';
import {
  BARE_VALUE,
  type BuiltInVerb,
  effectOf,
  outputFile,
  TARGET_KEYS,
  TARGET_VERBS,
  type WrittenStep,
} from './steps.js';

const DEFAULT_WAIT_SECONDS = 10;

/** A step that needs no element. */
export function plainStep(verb: BuiltInVerb, args: Step['args'], place: string): Step {
  return { verb, custom: false, args, targets: {}, effect: effectOf(verb), place };
}

function callFields(written: NonNullable<WrittenStep['call']>, path: Path, origin: Origin): Partial<Step> {
  const { args = {}, fails = false, shows, keep } = written;
  const [kind, other] = (['tool', 'resource', 'prompt'] as const).filter((key) => written[key] !== undefined);
  if (!kind || other) throw origin.error(path, 'give exactly one of "tool", "resource" and "prompt".');
  if (kind === 'resource' && written.args)
    throw origin.error([...path, 'args'], 'a resource takes no "args". Write its whole URI.');
  return { custom: true, direct: { kind, name: written[kind] as string, fails }, args, shows, keep };
}

function buildStep(written: WrittenStep, path: Path, origin: Origin): Step {
  const [verb, value] = Object.entries(written)[0] as [BuiltInVerb, unknown];
  const step = plainStep(verb, {}, origin.place(path));
  const checked = (target: ElementTarget, ...inner: Path): ElementTarget => {
    refuseLooseTarget(target, [...path, verb, ...inner], origin);
    return target;
  };
  if (written.do) {
    const { with: args = {}, ...rest } = written.do;
    return { ...step, ...rest, args, custom: true };
  }
  if (written.call) return { ...step, ...callFields(written.call, [...path, verb], origin) };
  if (written.run) {
    const {
      command,
      fails = false,
      ...rest
    } = typeof written.run === 'string' ? { command: written.run } : written.run;
    if (/^\s*(cd|export)\s[^;&|\n]*\s*$/.test(command))
      throw origin.error(
        [...path, verb],
        'each line has a new shell, so this would change nothing. Join it to its command with &&.',
      );
    const problem = unsafePlaceIn(command);
    if (problem) throw origin.error([...path, verb], problem);
    return { ...step, ...rest, custom: true, line: { command, fails } };
  }
  if (written.batch) {
    const batch = written.batch.map((inner, index) => buildStep(inner, [...path, verb, index], origin));
    return { ...step, batch, effect: batch.some(({ effect }) => effect === 'changes') ? 'changes' : 'edits' };
  }
  if (written.drag) {
    return { ...step, targets: { ref: checked(written.drag.from, 'from'), toRef: checked(written.drag.to, 'to') } };
  }
  const bare = BARE_VALUE[verb];
  if (bare && typeof value !== 'object') return { ...step, args: { [bare]: value } };
  const hasTarget = TARGET_VERBS.includes(verb);
  const fields = Object.entries(value ?? {});
  const only = (ofTarget: boolean): Step['args'] =>
    Object.fromEntries(fields.filter(([key]) => (hasTarget && TARGET_KEYS.includes(key)) === ofTarget));
  const { shows, view, ...args } = only(false) as Pick<Step, 'shows' | 'view'> & Step['args'];
  if (args.fullPage === false) delete args.fullPage;
  return { ...step, args, shows, view, targets: hasTarget ? { ref: checked(only(true)) } : {} };
}

function stateAt(written: string, site: SiteSpec | undefined, origin: Origin): SavedState {
  const state = site
    ? readState(resolve(origin.dir, written), site)
    : '"state" needs a browser, so the scenario needs a "site".';
  if (typeof state === 'string') throw origin.error(['state'], state);
  return state;
}

function folderAt(written: string, path: Path, origin: Origin): string {
  const dir = resolve(origin.dir, written);
  if (isFolder(dir)) return dir;
  throw origin.error(path, `there is no folder "${written}" beside the scenario.`);
}

function buildSite(site: WrittenScenario['site'], origin: Origin): SiteSpec | undefined {
  if (site === undefined) return undefined;
  if (site === 'shop') return { kind: 'shop', allow: [] };
  const { dir, url, command, allow = [] } = site;
  const odd = allow.findIndex((host) => !/^[\w*.-]+$/.test(host));
  if (odd >= 0) throw origin.error(['site', 'allow', odd], 'give a host name alone, as in cdn.example.com.');
  if (site.package && !/.@\d+\.\d+\.\d+/.test(site.package)) {
    throw origin.error(['site', 'package'], 'give an exact version, as in name@1.2.3.');
  }
  if ((dir || site.package) && !url && !command) {
    return { kind: 'static', dir: dir && folderAt(dir, ['site', 'dir'], origin), package: site.package, allow };
  }
  if (!url || dir || (site.package && !command)) {
    throw origin.error(
      ['site'],
      '"site" must be shop, { dir }, { package }, { url }, { command, url } or { package, command, url }.',
    );
  }
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw origin.error(['site', 'url'], 'the address must be a whole one, starting with http:// or https://.');
  }
  return { kind: 'url', url, command, package: site.package, cwd: origin.dir, allow };
}

/** From the site as written, so that no secret is in it. */
function applicationOf(site: WrittenScenario['site'], origin: Origin): string | undefined {
  if (typeof site !== 'object') return site && 'the built-in shop';
  if (site.name ?? site.package) return site.name ?? site.package?.replace(/(?<=.)@/, ' ');
  if (site.url) return URL.canParse(site.url) ? new URL(site.url).host : site.url.replace(/\/\/[^/]*@|[?#].*/g, '');
  return `the pages in ${basename(origin.dir)}/${basename(site.dir ?? '')}`;
}

/** Files that steps read and that no earlier step wrote. Each such step is pointed at its copy. */
function collectInputs(steps: Step[], fixtures: string | undefined, origin: Origin): Record<string, string> {
  const inputs: Record<string, string> = {};
  const written = new Set<unknown>();
  for (const [index, step] of steps.entries()) {
    const { file } = step.args;
    if (step.custom || typeof file !== 'string') continue;
    if (step.verb !== 'loadState' && step.verb !== 'upload') written.add(file);
    if (written.has(file) || (fixtures && existsSync(join(fixtures, file)))) continue;
    const from = resolve(origin.dir, file);
    if (!isFile(from)) {
      const cause =
        index > 0 ? `no earlier step saves "${file}", and there is no such file.` : `there is no file "${file}".`;
      throw origin.error(['steps', index, step.verb], cause);
    }
    const name = outputFile.safeParse(file).success ? file : basename(file);
    if ((inputs[name] ?? from) !== from) throw origin.error(['steps', index], `another input is also named "${name}".`);
    inputs[name] = from;
    step.args.file = name;
  }
  return inputs;
}

/** A tool may need a script to mock one method. That script needs every value, and another script must remove it. */
function completeRoutes(steps: Step[]): void {
  const methodByUrl = new Map<unknown, unknown>();
  for (const step of steps.filter(({ custom }) => !custom)) {
    const { url, method } = step.args;
    if (step.verb === 'route' && method) {
      step.args = { status: 200, body: '', ...step.args };
      methodByUrl.set(url, method);
    }
    if (step.verb !== 'unroute') continue;
    step.args.method = methodByUrl.get(url);
    methodByUrl.delete(url);
  }
}

export function buildScenario(written: WrittenScenario, filled: WrittenScenario, origin: Origin): Scenario {
  const steps = (filled.steps ?? []).map((step, index) => buildStep(step, ['steps', index], origin));
  completeRoutes(steps);
  const fixtures = filled.fixtures && folderAt(filled.fixtures, ['fixtures'], origin);
  const site = buildSite(filled.site, origin);
  const scenario: Scenario = {
    name: (written.name ?? origin.name).normalize('NFC'),
    task: (written.task ?? '').normalize('NFC'),
    tags: written.tags ?? [],
    size: written.size,
    site,
    application: applicationOf(written.site, origin),
    file: origin.file,
    dir: origin.dir,
    state: filled.state === undefined ? undefined : stateAt(filled.state, site, origin),
    stateFile: filled.state && resolve(origin.dir, filled.state),
    before: (filled.before ?? []).map((each, index) => ({ ...each, place: origin.place(['before', index]) })),
    fixtures,
    inputs: collectInputs(steps, fixtures, origin),
    timeoutSeconds: written.timeout,
    waitSeconds: written.wait ?? DEFAULT_WAIT_SECONDS,
    volatile: written.volatile,
    steps,
    checks: (filled.verify ?? []).map((check, index): Check => ({ ...check, place: origin.place(['verify', index]) })),
    outline: { steps: (written.steps ?? []).map(outlineOf), checks: (written.verify ?? []).map(outlineOf) },
  };
  refuseImpossible(scenario, origin);
  refuseLooseNames(written, origin);
  return scenario;
}
