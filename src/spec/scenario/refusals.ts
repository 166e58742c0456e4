/** Refuses scenarios that fit the schema, but that would fail or mislead later. */
import { stringsIn } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import type { Origin, Scenario } from './scenario.js';
import type { WrittenScenario } from './schema.js';

export function refuseImpossible({ site, steps, checks }: Scenario, origin: Origin): void {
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
    if (!site && !check.file) throw refuse('this check needs a browser, so the scenario needs a "site".');
    if (site?.kind === 'url' && (check.requested || check.notRequested)) {
      throw refuse(
        "this check reads the server's log, which toolmeter has only for a site that it serves (shop or dir). " +
          'Use a "see" step, or stateOpens.',
      );
    }
  }
}

/** In a scenario that keeps values, a `{{name}}` that would be sent unchanged is a mistake. */
export function refuseLooseNames({ steps, verify }: WrittenScenario, origin: Origin): void {
  if (!steps.some((step) => step.do?.keep)) return;
  const kept = steps.flatMap((each, step) => Object.keys(each.do?.keep ?? {}).map((name) => ({ name, step })));
  for (const { text, path } of stringsIn({ steps, verify })) {
    for (const [, name = ''] of text.matchAll(/\{\{(\w+)\}\}/g)) {
      if (path[0] === 'verify')
        throw origin.error(path, `a check cannot use the kept value "${name}". A path may have * in its place.`);
      const earlier = kept.filter(({ step }) => step < Number(path[1])).map((each) => each.name);
      if (!earlier.includes(name))
        throw origin.error(path, `no earlier step keeps "${name}".${didYouMean(name, earlier)}`);
    }
  }
}
