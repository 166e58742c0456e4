/** What a scenario's schema allows, and could only fail or mislead later. */
import { mapStrings, type Path } from '../../base/json.js';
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

/** In a scenario that keeps values, a `{{name}}` that would go out as it stands is a mistake. */
export function refuseLooseNames({ steps, verify }: WrittenScenario, origin: Origin): void {
  if (!steps.some((step) => step.do?.keep)) return;
  const kept = new Set<string>();
  const refuseIn = (value: unknown, at: Path, complaint: (name: string) => string | false): unknown =>
    mapStrings(value, (text, path) => {
      const message = [...text.matchAll(/\{\{(\w+)\}\}/g)].map(([, name = '']) => complaint(name)).find(Boolean);
      if (message) throw origin.error([...at, ...path], message);
      return text;
    });
  for (const [index, step] of steps.entries()) {
    refuseIn(
      step,
      ['steps', index],
      (name) => !kept.has(name) && `no earlier step keeps "${name}".${didYouMean(name, kept)}`,
    );
    for (const name of Object.keys(step.do?.keep ?? {})) kept.add(name);
  }
  refuseIn(
    verify,
    ['verify'],
    (name) => `a check cannot use the kept value "${name}". A path may have * in its place.`,
  );
}
