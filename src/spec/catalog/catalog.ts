/** The models and hosts that a run can be priced for, and how a user's names find them. */
import * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { storedSetup } from './forecast.js';
import { type Host, hostFields } from './host.js';
import { type Model, modelFields } from './model.js';
import { profileSchema } from './profile.js';

export interface Pairing {
  model: Model;
  host: Host;
}

/** A host behaves differently with each model. `model` is the id of its usual one. */
interface HostEntry {
  model: string;
  measuredModels: string[];
  withModel: (model: Model) => Host;
}

const base = z.string().optional().describe('The entry that this one is based on.');
export const modelEntries = z.record(z.string(), modelFields.partial().extend({ extends: base }));
export const hostEntries = z.record(z.string(), hostFields.partial().extend({ extends: base }));

export const catalogOverridesShape = {
  models: modelEntries.optional().describe('By id: changes to a shipped model, or a new one that `extends` another.'),
  hosts: hostEntries.optional().describe('By name: changes to a shipped host, or a new one that `extends` another.'),
};
/** As a recording keeps them. A config names the files of its profiles and of its set-up, and this holds their content. */
export const catalogOverrides = z.object({
  ...catalogOverridesShape,
  profiles: z.array(profileSchema).optional(),
  setup: storedSetup.optional(),
});
export type CatalogOverrides = z.infer<typeof catalogOverrides>;

const RELEASE_SUFFIX = /[-@](\d{8}|\d{4}-\d{2}-\d{2}|latest)$/;

/** `anthropic/claude-x`, `us.anthropic.claude-x-v1:0` and `claude-x[1m]` are all `claude-x`. */
export function providerId(id: string): string {
  return id
    .replace(/^.*\//, '')
    .replace(/^([\w-]+\.)?anthropic\./, '')
    .replace(/(-v\d+:\d+|(?<=^claude-.*)-v\d+)?(\[\w+\])?$/, '');
}

/** Bedrock names a region in front of the vendor, or `global` for none. */
export function isRegional(id: string): boolean {
  return /(^|\/)(?!global\.)([\w-]+\.)?anthropic\./.test(id);
}

export class Catalog {
  constructor(
    readonly models: Model[],
    private readonly hostEntries: Map<string, HostEntry>,
    /** The hosts that a report covers when none is named, each with its own model. */
    readonly defaultHosts: string[],
    /** The version of `@pydantic/genai-prices`. */
    readonly pricesVersion: string,
  ) {}

  model(id: string): Model {
    const model = this.knownModel(id);
    if (model) return model;
    const ids = this.models.map((known) => known.id);
    throw new UserError(
      `Unknown model "${id}".${didYouMean(providerId(id).replace(RELEASE_SUFFIX, ''), ids, 3)} ` +
        'You can add one under "models" in toolmeter.yaml.',
    );
  }

  /** The model that a host or a gateway means by this id, if the catalog has it. */
  knownModel(id: string): Model | undefined {
    const own = this.lookUp(id);
    const model = own ?? this.lookUp(providerId(id));
    if (own || !model) return model;
    const millions = /\[(\d+)m\]$/i.exec(id)?.[1];
    return {
      ...model,
      regional: isRegional(id) || undefined,
      askedWindow: millions ? Number(millions) * 1e6 : undefined,
    };
  }

  get hostNames(): string[] {
    return [...this.hostEntries.keys()];
  }

  /** The id of the model that a host is paired with when none is named. */
  usualModel(host: string): string {
    return this.hostEntry(host).model;
  }

  pairing(host: string, model = this.model(this.usualModel(host))): Pairing {
    return { model, host: this.hostEntry(host).withModel(model) };
  }

  /** Each host and model that a profile was measured for. */
  measuredPairings(): Pairing[] {
    return [...this.hostEntries].flatMap(([host, { measuredModels }]) =>
      measuredModels.map((id) => this.pairing(host, this.model(id))),
    );
  }

  /** Every model with every host. A side that is left empty is filled with the other side's usual partner. */
  pairings(modelIds: string[], hostNames: string[]): Pairing[] {
    const models = [...new Set(modelIds)].map((id) => this.model(id));
    const names = [...new Set(models.length === 0 && hostNames.length === 0 ? this.defaultHosts : hostNames)];
    if (models.length === 0) return names.map((name) => this.pairing(name));
    return models.flatMap((model) =>
      (names.length > 0 ? names : [model.host]).map((name) => this.pairing(name, model)),
    );
  }

  private hostEntry(name: string): HostEntry {
    const entry = this.hostEntries.get(name);
    const names = this.hostNames;
    if (entry) return entry;
    throw new UserError(`Unknown host "${name}".${didYouMean(name, names)} The hosts are ${names.join(', ')}.`);
  }

  /** A dated id finds its model, and keeps the name that it was asked by. */
  private lookUp(id: string): Model | undefined {
    const named = (name: string): Model | undefined =>
      this.models.find((model) => model.id === name) ?? this.models.find((model) => model.aliases?.includes(name));
    const undated = id.replace(RELEASE_SUFFIX, '');
    // Copilot and several gateways write claude-sonnet-4-6 as claude-sonnet-4.6.
    const dashed = undated.replace(/^(claude-.*\d)\.(?=\d)/, '$1-');
    // OpenRouter also writes it as claude-4.6-sonnet.
    const reordered = dashed.replace(/^claude-([\d-]+)-([a-z]+)$/, 'claude-$2-$1');
    const model = named(id) ?? named(undated) ?? named(dashed) ?? named(reordered);
    return !model || model.id === id ? model : { ...model, id, pricedAs: model.pricedAs ?? model.id };
  }
}
