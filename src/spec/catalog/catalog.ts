/** The models and hosts that a run can be priced for, and how a user's names find them. */
import * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { type Host, hostFields } from './host.js';
import { type Model, modelFields } from './model.js';

export interface Pairing {
  model: Model;
  host: Host;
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

/** `anthropic/claude-x`, `us.anthropic.claude-x-v1:0` and `claude-x[1m]` are all `claude-x`. */
export function providerId(id: string): string {
  return id.replace(/^.*\/|^(\w+\.)?anthropic\./, '').replace(/\[\w+\]$|-v\d+:\d+$/, '');
}

export class Catalog {
  constructor(
    readonly models: Model[],
    readonly hosts: Host[],
    /** The hosts that a report covers when none is named, each with its own model. */
    readonly defaultHosts: string[],
    /** The version of `@pydantic/genai-prices`. */
    readonly pricesVersion: string,
  ) {}

  model(id: string): Model {
    const model = this.lookUp(id);
    if (model) return model;
    const ids = this.models.map((known) => known.id);
    throw new UserError(
      `Unknown model "${id}".${didYouMean(id.replace(RELEASE_SUFFIX, ''), ids, 3)} ` +
        'You can add one under "models" in toolmeter.yaml.',
    );
  }

  /** The model that a host or a gateway means by this id, if the catalog has it. */
  knownModel(id: string): Model | undefined {
    return this.lookUp(id) ?? this.lookUp(providerId(id));
  }

  host(name: string): Host {
    const host = this.hosts.find(({ id }) => id === name);
    if (host) return host;
    const names = this.hosts.map(({ id }) => id);
    throw new UserError(`Unknown host "${name}".${didYouMean(name, names)} The hosts are ${names.join(', ')}.`);
  }

  /** Every model with every host. A side that is left empty is filled with the other side's usual partner. */
  pairings(modelIds: string[], hostNames: string[]): Pairing[] {
    const models = [...new Set(modelIds)].map((id) => this.model(id));
    const names = models.length === 0 && hostNames.length === 0 ? this.defaultHosts : hostNames;
    const hosts = [...new Set(names)].map((name) => this.host(name));
    if (models.length === 0) return hosts.map((host) => ({ model: this.model(host.model), host }));
    if (hosts.length === 0) return models.map((model) => ({ model, host: this.host(model.host) }));
    return models.flatMap((model) => hosts.map((host) => ({ model, host })));
  }

  /** A dated id finds its model, and keeps the name that it was asked by. */
  private lookUp(id: string): Model | undefined {
    const named = (name: string): Model | undefined =>
      this.models.find((model) => model.id === name) ?? this.models.find((model) => model.aliases?.includes(name));
    const model = named(id) ?? named(id.replace(RELEASE_SUFFIX, ''));
    return !model || model.id === id ? model : { ...model, id, pricedAs: model.pricedAs ?? model.id };
  }
}
