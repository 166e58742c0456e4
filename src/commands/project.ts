/** The hosts and models that a project is priced for. */
import type { Terms } from '../analysis/price/terms.js';
import { groupBy, largest, sum } from '../base/lists.js';
import type { SessionUses } from '../recording/uses.js';
import { loadCatalog } from '../spec/catalog/load.js';
import type { RunPricing } from '../spec/pricing.js';
import type { Project } from '../spec/project-files/project.js';
import { termsFor } from './run/pricing.js';

export interface ProjectTerms {
  terms: Terms[];
  /** The one that the answer is for. */
  lead: Terms;
}

function mostUsed(sessions: SessionUses[], key: 'host' | 'model'): string | undefined {
  const groups = [...groupBy(sessions, (session) => session[key])];
  return largest(groups, ([, own]) => sum(own.map(({ turns }) => turns)))?.[0];
}

/** Where the user has named none, the transcripts show their host and model, or else the project's files show the host. */
export function projectTerms(pricing: RunPricing, project?: Project, sessions: SessionUses[] = []): ProjectTerms {
  const usual = termsFor(pricing);
  if (!project || pricing.models.length + pricing.hosts.length > 0) return { terms: usual, lead: usual[0] as Terms };
  const used = mostUsed(sessions, 'host');
  const shown = [...(used ? [used] : []), ...project.marked];
  const model = mostUsed(
    sessions.filter(({ host }) => host === used),
    'model',
  );
  const models = model && loadCatalog(pricing.overrides).knownModel(model) ? [model] : [];
  const terms = [...new Set([...usual.map(({ host }) => host.id), ...shown])].flatMap((host) =>
    termsFor({ ...pricing, hosts: [host], models: host === used ? models : [] }),
  );
  return { terms, lead: terms.find(({ host }) => host.id === shown[0]) ?? (terms[0] as Terms) };
}
