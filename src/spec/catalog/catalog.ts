/** The models and hosts that a run can be priced for, and how a user's names find them. */
import { z } from 'zod';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { type Host, hostFields } from './host.js';
import { type Model, modelFields } from './model.js';

export type { Host, Model };

export interface Catalog {
  models: Model[];
  hosts: Host[];
  /** The hosts that a report covers when none is named, each with its own model. */
  defaultHosts: string[];
  /** The version of `@pydantic/genai-prices`. */
  pricesVersion: string;
}

export interface Pairing {
  model: Model;
  host: Host;
}

export function defersTools({ model, host }: Pairing): boolean {
  return !!host.toolSearch && model.defersTools;
}

const base = z.string().optional().describe('The entry that this one is based on.');
export const modelEntries = z.record(z.string(), modelFields.partial().extend({ extends: base }));
export const hostEntries = z.record(z.string(), hostFields.partial().extend({ extends: base }));

export const catalogOverridesShape = {
  models: modelEntries.optional().describe('By id: changes to a shipped model, or a new one that `extends` another.'),
  hosts: hostEntries.optional().describe('By name: changes to a shipped host, or a new one that `extends` another.'),
};
export type CatalogOverrides = z.infer<z.ZodObject<typeof catalogOverridesShape>>;

const RELEASE_SUFFIX = /[-@](\d{8}|\d{4}-\d{2}-\d{2}|latest)$/;

/** A dated id finds its model, and keeps the name that it was asked by. */
export function findModel(catalog: Pick<Catalog, 'models'>, id: string): Model {
  const named = (name: string): Model | undefined =>
    catalog.models.find((model) => model.id === name) ?? catalog.models.find((model) => model.aliases?.includes(name));
  const model = named(id) ?? named(id.replace(RELEASE_SUFFIX, ''));
  if (model) return model.id === id ? model : { ...model, id, pricedAs: model.pricedAs ?? model.id };
  const ids = catalog.models.map((known) => known.id);
  throw new UserError(
    `Unknown model "${id}".${didYouMean(id.replace(RELEASE_SUFFIX, ''), ids, 3)} ` +
      'You can add one under "models" in toolmeter.yaml.',
  );
}

export function findHost(catalog: Pick<Catalog, 'hosts'>, name: string): Host {
  const host = catalog.hosts.find(({ id }) => id === name);
  if (host) return host;
  const names = catalog.hosts.map(({ id }) => id);
  throw new UserError(`Unknown host "${name}".${didYouMean(name, names)} The hosts are ${names.join(', ')}.`);
}

/** Every model with every host. A side that is left empty is filled with the other side's usual partner. */
export function pairings(catalog: Catalog, modelIds: string[], hostNames: string[]): Pairing[] {
  const models = [...new Set(modelIds)].map((id) => findModel(catalog, id));
  const names = models.length === 0 && hostNames.length === 0 ? catalog.defaultHosts : hostNames;
  const hosts = [...new Set(names)].map((name) => findHost(catalog, name));
  if (models.length === 0) return hosts.map((host) => ({ model: findModel(catalog, host.model), host }));
  if (hosts.length === 0) return models.map((model) => ({ model, host: findHost(catalog, model.host) }));
  return models.flatMap((model) => hosts.map((host) => ({ model, host })));
}
