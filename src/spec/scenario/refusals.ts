/** Refuses scenarios that fit the schema, but that would fail or mislead later. */
import { type Path, stringsIn } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import { listed } from '../../base/numbers.js';
import type { ElementTarget } from '../../recording/reply/target.js';
import { checkRole } from './roles.js';
import type { Origin, Scenario } from './scenario.js';
import type { HttpRequest, WrittenScenario } from './schema.js';
import { keptBy } from './steps.js';

export function refuseLooseTarget(target: ElementTarget, path: Path, origin: Origin): void {
  const { role, within } = target;
  const complaint = role && checkRole(role);
  if (complaint) throw origin.error([...path, 'role'], complaint);
  const keys = (['name', 'contains', 'matches', 'label', 'text'] as const).filter((key) => target[key] !== undefined);
  if (keys.length > 1) throw origin.error(path, `give only one of ${listed(keys.map((key) => `"${key}"`))}.`);
  if (!role && (keys.length === 0 || keys[0] === 'name'))
    throw origin.error(path, '"role" is missing. Give it, or find the element by "label" or "text".');
  if (within) refuseLooseTarget(within, [...path, 'within'], origin);
}

function requestProblem(http: HttpRequest | undefined, hasSite: boolean): string | undefined {
  if (!http) return undefined;
  const { request, body }: Exclude<HttpRequest, string> = typeof http === 'string' ? { request: http } : http;
  if (body !== undefined && /^(GET|HEAD) /.test(request)) return 'a GET or HEAD request cannot have a body.';
  const address = request.slice(request.indexOf(' ') + 1);
  if (URL.canParse(address) || (hasSite && address.startsWith('/'))) return undefined;
  return `give a whole address, as in POST http://localhost:3000/reset${hasSite ? ', or a path' : ', since the scenario has no "site"'}.`;
}

export function refuseImpossible({ site, steps, before, checks }: Scenario, origin: Origin): void {
  for (const [key, list] of Object.entries({ before, verify: checks })) {
    for (const [index, { http }] of list.entries()) {
      const problem = requestProblem(http, !!site);
      if (problem) throw origin.error([key, index], problem);
    }
  }
  for (const [index, step] of steps.entries()) {
    if (step.custom) continue;
    if (!site) throw origin.error(['steps', index], `"${step.verb}" needs a browser, so the scenario needs a "site".`);
    const opens = step.verb === 'goto' || step.verb === 'newTab';
    if (opens && site.kind !== 'url' && URL.canParse(String(step.args.url))) {
      throw origin.error(['steps', index, step.verb], 'give a path on the site. For another site, use site: { url }.');
    }
  }
  for (const [index, check] of checks.entries()) {
    const refuse = (message: string): Error => origin.error(['verify', index], message);
    if (!site && !(check.file ?? check.http ?? check.command))
      throw refuse('this check needs a browser, so the scenario needs a "site".');
    if (site?.kind === 'url' && (check.requested || check.notRequested)) {
      throw refuse(
        "this check reads the server's log, which toolmeter has only for a site that it serves (shop or dir). " +
          'Use a "see" step, or the check "http".',
      );
    }
  }
}

/** A `{{name}}` that nothing kept would be sent as it is, which is nearly always a mistake. */
export function refuseLooseNames({ steps, verify }: WrittenScenario, origin: Origin): void {
  const kept = (steps ?? []).flatMap((each, step) => keptBy(each).map((name) => ({ name, step })));
  for (const { text, path } of stringsIn({ steps, verify })) {
    for (const [written, name = ''] of text.matchAll(/(?<!\{\{)\{\{\s*(\w+)\s*(?:[|?][^{}]*)?\}\}/g)) {
      if (written !== `{{${name}}}` && kept.some((each) => each.name === name))
        throw origin.error(path, `write the kept value as {{${name}}}. For the text itself, write {{${written}}}.`);
    }
    for (const [, name = ''] of text.matchAll(/(?<!\{\{)\{\{(\w+)\}\}/g)) {
      if (path[0] === 'verify' && kept.some((each) => each.name === name))
        throw origin.error(path, `a check cannot use the kept value "${name}". A path may have * in its place.`);
      const earlier = kept.filter(({ step }) => step < Number(path[1])).map((each) => each.name);
      if (path[0] === 'verify' || earlier.includes(name)) continue;
      const hint = `${didYouMean(name, earlier)} For the text itself, write {{{{${name}}}}}.`;
      throw origin.error(path, `no earlier step keeps "${name}".${hint}`);
    }
  }
}
