/** Joins the shipped data and the user's overrides into a catalog, following `extends` and checking every name. */

import * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { whole } from '../../base/numbers.js';
import { REFERENCE_TOKENIZER } from '../../recording/format.js';
import { API_NAMES } from '../../wire/api.js';
import { Catalog, type CatalogOverrides, hostEntries, modelEntries } from './catalog.js';
import { chooseSetup, type ForecastBasis, type ForecastData, type StoredSetup, typicalSetup } from './forecast.js';
import { contextIn, type Host, hostFields } from './host.js';
import { FRAMING_TERMS, type Model, modelFields } from './model.js';
import { listedFor, type PriceData } from './prices.js';
import { nearestProfile, type Profile } from './profile.js';

const NAMING_FIELDS = ['aliases', 'description'];
const format = z.literal(1);

export const modelsFile = z.strictObject({ format, models: modelEntries });
export const hostsFile = z.strictObject({
  format,
  defaults: z.array(z.string()),
  hosts: hostEntries,
  setups: z.record(z.string(), typicalSetup),
});
export const fittedFile = z.strictObject({
  format,
  tokenizers: z.record(z.string(), z.record(z.string(), z.number())),
  framings: z.record(
    z.string(),
    z.partialRecord(z.enum(API_NAMES), z.partialRecord(z.enum(FRAMING_TERMS), z.number())),
  ),
  /** By row of the accuracy table: the median error on held-out sources, in percent. */
  medianErrors: z.record(z.string(), z.number()),
});
export type Fitted = z.infer<typeof fittedFile>;

export interface CatalogData {
  models: z.infer<typeof modelsFile>;
  hosts: z.infer<typeof hostsFile>;
  profiles: Profile[];
  fitted: Fitted;
  forecast: ForecastData;
  prices: PriceData;
  pricesVersion: string;
}

type CatalogEntry = { extends?: string | undefined; price?: object | undefined } & Record<string, unknown>;
type CatalogEntries = Map<string, CatalogEntry>;

function layered(below: CatalogEntry | undefined, above: CatalogEntry): CatalogEntry {
  const price = below?.price && above.price && { price: { ...below.price, ...above.price } };
  return { ...below, ...above, ...price };
}

/** An entry with all that it inherits. The `own` fields are not passed on. */
function flattened(
  kind: string,
  id: string,
  entries: CatalogEntries,
  own: string[],
  extenders: string[] = [],
): CatalogEntry {
  const entry = entries.get(id);
  if (!entry) {
    const others = [...entries.keys()].filter((name) => !extenders.includes(name));
    throw new UserError(`${kind}.${extenders.at(-1)}.extends: there is no "${id}".${didYouMean(id, others, 3)}`);
  }
  if (extenders.includes(id))
    throw new UserError(`${kind}.${id}.extends: ${[...extenders, id].join(' → ')} is a circle.`);
  const { extends: base, ...fields } = entry;
  if (base === undefined) return fields;
  const inherited = Object.entries(flattened(kind, base, entries, own, [...extenders, id]));
  return layered(Object.fromEntries(inherited.filter(([field]) => !own.includes(field))), fields);
}

function flattenedAll(kind: string, entries: CatalogEntries, own: string[] = []): CatalogEntries {
  return new Map([...entries.keys()].map((id) => [id, flattened(kind, id, entries, own)]));
}

/**
 * Applied to flat entries, so that a change to one shipped entry leaves those that extend it alone. An entry with
 * `extends` is the user's own, and stays so when a later release ships one of the same name.
 */
function overridden(shipped: CatalogEntries, overrides: Record<string, CatalogEntry> = {}): CatalogEntries {
  const entries = new Map(shipped);
  for (const [id, entry] of Object.entries(overrides))
    entries.set(id, entry.extends ? entry : layered(entries.get(id), entry));
  return entries;
}

function complete<Fields>(
  kind: string,
  id: string,
  entries: CatalogEntries,
  schema: z.ZodType<Fields>,
  entry: CatalogEntry,
): Fields {
  const parsed = schema.safeParse(entry);
  if (parsed.success) return parsed.data;
  const others = [...entries.keys()].filter((name) => name !== id);
  const missing = parsed.error.issues.map((issue) => issue.path.join('.')).join(', ');
  throw new UserError(
    `${kind}.${id} is not a shipped entry.${didYouMean(id, others)} A new one needs "extends", or else: ${missing}.`,
  );
}

function lookUp<Value>(table: Record<string, Value>, name: string, place: string): Value {
  const value = Object.hasOwn(table, name) ? table[name] : undefined;
  if (value !== undefined) return value;
  throw new UserError(`${place}: there is no "${name}".${didYouMean(name, Object.keys(table), 3)}`);
}

function buildModel(id: string, entries: CatalogEntries, { fitted, prices }: CatalogData, isChanged: boolean): Model {
  const { basedOn, ...entry } = entries.get(id) ?? {};
  const fields = isChanged
    ? complete('models', id, entries, modelFields, entry)
    : (entry as z.infer<typeof modelFields>);
  const { tokenizers, framings, medianErrors } = fitted;
  const error = fields.checkedAs ? medianErrors[fields.checkedAs] : undefined;
  const accuracy = error === undefined ? 'unchecked' : `estimate, median error ${error.toFixed(1)}%`;
  const weights = lookUp({ ...tokenizers, [REFERENCE_TOKENIZER]: null }, fields.tokenizer, `models.${id}.tokenizer`);
  return {
    ...fields,
    id,
    catalogId: id,
    basedOn: basedOn as string | undefined,
    description: fields.description ?? `${fields.provider}, ${whole(fields.window)}-token window; ${accuracy}`,
    tokenizer: { id: fields.tokenizer, weights: weights ?? undefined },
    framing: { id: fields.framing, byApi: lookUp(framings, fields.framing, `models.${id}.framing`) },
    accuracy,
    listed: listedFor(fields.pricedAs ?? id, fields.provider, prices),
  };
}

function forecastBasis(
  { profileOf, ...entry }: CatalogEntry,
  { id, systemPromptTokens, cache }: Omit<Host, 'forecast'>,
  model: Model,
  { hosts, forecast: { habits, checked } }: CatalogData,
  stored: StoredSetup | undefined,
): ForecastBasis {
  const base = typeof profileOf === 'string' ? profileOf : id;
  // What the user says of a host is truer than what is typical of it.
  const typical = {
    ...hosts.setups[base],
    ...('systemPromptTokens' in entry && { firstRequest: undefined }),
    ...('cache' in entry && { cache: undefined }),
  };
  const setup = chooseSetup({ id: base, firstRequest: systemPromptTokens, cache }, typical, stored);
  return { habits, setup, checks: checked.filter((each) => each.host === id && each.model === model.catalogId) };
}

/** A host's entry lies over the profile that suits the model, so the user's changes hold for every model. */
function buildHost(
  id: string,
  entries: CatalogEntries,
  profiles: Profile[],
  model: Model,
  models: Model[],
): Omit<Host, 'forecast'> {
  const { profileOf, ...entry } = entries.get(id) ?? {};
  const profile = nearestProfile(
    profiles.filter(({ host }) => host === profileOf),
    model,
    models,
  );
  const guess = profile && profile.model !== model.catalogId;
  // A profile of a provider that caches unasked does not show that the host would never ask another.
  const cache = guess && profile.cacheMarks === 0 ? '5m' : profile?.fields.cache;
  const fields = complete('hosts', id, entries, hostFields, { ...profile?.fields, cache, guess, ...entry });
  if (fields.calling === 'code' && !fields.code)
    throw new UserError(`hosts.${id}: "calling: code" needs the scripts under "code".`);
  const measured = profile && { version: profile.version, model: profile.model, date: profile.date };
  return { ...fields, id, measured, context: contextIn(fields, model) };
}

function checkAt(place: string, check: () => unknown): void {
  try {
    check();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${place}: ${error.message}`) : error;
  }
}

export function buildCatalog(data: CatalogData, overrides: CatalogOverrides = {}): Catalog {
  const shippedModels = flattenedAll('models', new Map(Object.entries(data.models.models)), NAMING_FIELDS);
  // A shipped model is priced under its own id, and one that the user bases on it inherits that price.
  for (const [id, entry] of shippedModels) Object.assign(entry, { pricedAs: entry.pricedAs ?? id, basedOn: id });
  const shippedHosts = flattenedAll('hosts', new Map(Object.entries(data.hosts.hosts)));
  // A host that the user bases on a measured one inherits its profiles.
  for (const [id, entry] of shippedHosts) entry.profileOf = id;
  const modelsById = flattenedAll('models', overridden(shippedModels, overrides.models), [
    ...NAMING_FIELDS,
    'checkedAs',
  ]);
  const hostsById = flattenedAll('hosts', overridden(shippedHosts, overrides.hosts));
  const models = [...modelsById.keys()].map((id) => buildModel(id, modelsById, data, !!overrides.models?.[id]));
  const profiles = [...data.profiles, ...(overrides.profiles ?? [])];
  const hosts = [...hostsById].map(([id, entry]) => {
    const withModel = (model: Model): Host => {
      const host = buildHost(id, hostsById, profiles, model, models);
      return { ...host, forecast: forecastBasis(entry, host, model, data, overrides.setup) };
    };
    const measured = profiles.filter(({ host }) => host === id).map(({ model }) => model);
    const measuredModels = [...new Set(measured)].sort((a, b) => Number(b === entry.model) - Number(a === entry.model));
    return [id, { model: String(entry.model), measuredModels, withModel }] as const;
  });
  const catalog = new Catalog(models, new Map(hosts), data.hosts.defaults, data.pricesVersion);
  for (const id of Object.keys(overrides.models ?? {})) checkAt(`models.${id}.host`, () => catalog.pairings([id], []));
  for (const [id, { model, withModel }] of hosts.filter(([name]) => overrides.hosts?.[name])) {
    withModel(models[0] as Model);
    checkAt(`hosts.${id}.model`, () => catalog.model(model));
  }
  for (const { host, model } of overrides.profiles ?? [])
    checkAt(`The profile of ${host} with ${model}`, () => catalog.pairings([model], [host]));
  return catalog;
}
