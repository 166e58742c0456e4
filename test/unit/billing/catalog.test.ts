import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { pricer } from '../../../src/analysis/price/rates.js';
import { UserError } from '../../../src/base/errors.js';
import { type CatalogOverrides, catalogOverridesShape } from '../../../src/spec/catalog/catalog.js';
import { fittedFile, hostsFile, modelsFile } from '../../../src/spec/catalog/build.js';
import { forecastFile } from '../../../src/spec/catalog/forecast.js';
import { loadCatalog, shippedCatalogData } from '../../../src/spec/catalog/load.js';
import { pricesFile } from '../../../src/spec/catalog/prices.js';
import { profileFileName, profileSchema } from '../../../src/spec/catalog/profile.js';
import { shippedPath } from '../../../src/system/paths.js';
import type { Usage } from '../../../src/wire/usage.js';

const catalog = loadCatalog();
const AT = new Date('2026-12-01');
const NONE: Usage = { input: 0, cacheWrite: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };
const UNLISTED = ['claude-mythos-preview'];
const usd = (id: string, usage: Partial<Usage>, overrides?: CatalogOverrides, at = AT) =>
  pricer(loadCatalog(overrides).model(id), at)({ ...NONE, ...usage });

test('the shipped data fits its schemas, and every entry is complete', () => {
  const { models, hosts, fitted, forecast, prices } = shippedCatalogData();
  expect(pricesFile.parse(prices)).toEqual(prices);
  for (const id of [...Object.keys(prices.models), ...prices.services.flatMap((each) => each.models)])
    expect(catalog.model(id).id).toBe(id);
  expect(forecastFile.parse(forecast)).toEqual(forecast);
  expect([modelsFile.parse(models), hostsFile.parse(hosts), fittedFile.parse(fitted)]).toEqual([models, hosts, fitted]);
  // Only an entry that a user changes is checked when it is loaded.
  expect(loadCatalog({ models: Object.fromEntries(catalog.models.map(({ id }) => [id, {}])) }).models).toEqual(
    catalog.models,
  );
});

describe('names', () => {
  test.each([
    ['claude-haiku-4-5-20251001', 'claude-haiku-4-5'],
    ['claude-sonnet-4-20250514', 'claude-sonnet-4-0'],
    ['gpt-5.4-mini-2026-03-17', 'gpt-5.4-mini'],
    ['gpt-5.6', 'gpt-5.6-sol'],
    ['claude-sonnet-4.6', 'claude-sonnet-4-6'],
  ])('%s is %s', (id, model) => {
    expect(catalog.model(id)).toEqual({ ...catalog.model(model), id });
  });

  test('an unknown name gets the nearest ones, never a default', () => {
    expect(() => catalog.model('claude-sonet-4-6')).toThrow(/Did you mean "claude-sonnet-4-6"/);
    expect(() => catalog.model('gpt-5.4-huge')).toThrow(UserError);
    expect(() => catalog.pairing('claudecode')).toThrow(/Did you mean "claude-code"/);
  });

  test.each([
    [[], [], ['claude-opus-5-6 claude-code', 'gpt-6.3-astra codex']],
    [['gpt-4o', 'claude-opus-5', 'gpt-4o'], [], ['gpt-4o api', 'claude-opus-5 claude-code']],
    [[], ['codex'], ['gpt-6.3-astra codex']],
    [
      ['gpt-5', 'o3'],
      ['api', 'codex'],
      ['gpt-5 api', 'gpt-5 codex', 'o3 api', 'o3 codex'],
    ],
  ])('models %j and hosts %j are paired', (models, hosts, expected) => {
    expect(catalog.pairings(models, hosts).map(({ model, host }) => `${model.id} ${host.id}`)).toEqual(expected);
  });

  test('a model says how well it is checked', () => {
    expect(catalog.model('gemini-3.8-flash').accuracy).toBe('unchecked');
    for (const { accuracy } of catalog.models.filter(({ checkedAs }) => checkedAs)) {
      expect(accuracy).toMatch(/^estimate, median error \d+\.\d%$/);
    }
  });
});

describe('prices', () => {
  test('no shipped model is free: it has a listed price, or none', () => {
    const prices = new Map(catalog.models.map((model) => [model.id, pricer(model, AT)({ ...NONE, input: 1000 })]));
    expect([...prices].filter(([, price]) => !(price > 0)).map(([id]) => id)).toEqual(UNLISTED);
    expect(UNLISTED.map((id) => prices.get(id))).toEqual(UNLISTED.map(() => Number.NaN));
    expect(catalog.pricesVersion).toMatch(/^\d+\.\d+\.\d+/);
  });

  test('each class of token has its own', () => {
    const usage = { input: 1000, cacheWrite: 30_000, cacheWrite1h: 10_000, cacheRead: 50_000, output: 200 };
    const listed = (1000 * 3 + 20_000 * 3.75 + 10_000 * 6 + 50_000 * 0.3 + 200 * 15) / 1e6;
    expect(usd('claude-sonnet-4-6', usage)).toBeCloseTo(listed, 9);
  });

  test('the date and the size of the request pick the rate', () => {
    expect(usd('gpt-5.6-sol', { input: 100_000 }, {}, new Date('2026-08-01'))).toBeCloseTo(0.5);
    expect(usd('gpt-5.6-sol', { input: 100_000 })).toBeCloseTo(0.4);
    expect(usd('gpt-5.6-sol', { input: 300_000 })).toBeCloseTo(2.4);
  });

  test.each([
    ['gpt-6.3-astra', 272_000, 8],
    ['gpt-6.3-astra', 272_001, 16],
    ['gpt-6.1-terra', 300_000, 2],
    ['claude-opus-5-6', 900_000, 4],
    ['us.anthropic.claude-opus-5-6', 1000, 4.4],
    ['us-gov.anthropic.claude-sonnet-4-6-v1', 1000, 3.3],
    ['global.anthropic.claude-sonnet-4-6-v1:0', 1000, 3],
    ['us.anthropic.claude-opus-4-1-20250805-v1:0', 1000, 15],
    ['anthropic/claude-4.5-sonnet', 1000, 3],
  ])('%s costs for %i tokens of input $%d a million', (id, input, rate) => {
    expect(usd(id, { input })).toBeCloseTo((input * rate) / 1e6, 9);
  });

  test("a user's own price can have a tier", () => {
    const overrides = { models: { 'gpt-4.1': { price: { input: 1, tier: { above: 100_000, input: 5 } } } } };
    expect(usd('gpt-4.1', { input: 100_000 }, overrides)).toBeCloseTo(0.1);
    expect(usd('gpt-4.1', { input: 200_000 }, overrides)).toBeCloseTo(1);
  });
});

test.each([
  ['claude-code', 'claude-sonnet-4-6', 200_000, 167_000],
  ['claude-code', 'claude-sonnet-4-6[1m]', 1_000_000, 967_000],
  ['codex', 'gpt-5.6-sol', 272_000, 244_800],
  ['api', 'claude-sonnet-4-6', 1_000_000, undefined],
])('%s gives %s a window of %i, and compacts at %s', (host, model, window, at) => {
  const { context } = catalog.pairing(host, catalog.model(model)).host;
  expect(context.window).toBe(window);
  expect(context.compaction?.at).toBe(at);
});

describe('overrides', () => {
  test('replace one price of one model', () => {
    const overrides = { models: { 'gpt-4o': { price: { input: 1 } } } };
    expect(usd('gpt-4o-2024-08-06', { input: 1e5, output: 1e5 }, overrides)).toBeCloseTo(0.1 + 1);
    expect(usd('gpt-4o-mini', { input: 1e5 }, overrides)).toBe(usd('gpt-4o-mini', { input: 1e5 }));
  });

  test('add a model that is priced as its base, and unchecked', () => {
    const overrides = { models: { ours: { extends: 'gpt-5.4-mini', window: 9000 } } };
    expect(loadCatalog(overrides).model('ours')).toMatchObject({ window: 9000, accuracy: 'unchecked' });
    expect(usd('ours', { input: 1e5 }, overrides)).toBe(usd('gpt-5.4-mini', { input: 1e5 }));
  });

  test('change one host, and not those that ship based on it', () => {
    const changed = loadCatalog({ hosts: { api: { systemPromptTokens: 700 } } });
    expect(changed.pairing('api').host.systemPromptTokens).toBe(700);
    expect(changed.pairing('prompt-loop').host.systemPromptTokens).toBe(0);
  });

  test.each<[CatalogOverrides, RegExp]>([
    [
      { models: { ours: { extends: 'gpt-4p' } } },
      /models\.ours\.extends: there is no "gpt-4p"\. Did you mean "gpt-4o"/,
    ],
    [{ models: { a: { extends: 'b' }, b: { extends: 'a' } } }, /a → b → a is a circle/],
    [{ models: { 'gpt-4o': { tokenizer: 'o200k' } } }, /models\.gpt-4o\.tokenizer: .*"o200k_base"/],
    [{ hosts: { codx: { systemPromptTokens: 1 } } }, /hosts\.codx is not a shipped entry\. Did you mean "codex"/],
    [{ hosts: { api: { model: 'nope' } } }, /hosts\.api\.model: Unknown model "nope"/],
  ])('name the place of a mistake: %j', (overrides, message) => {
    expect(() => loadCatalog(overrides)).toThrow(message);
  });

  test('keep a model that the user added before it was shipped', () => {
    const overrides = { models: { 'claude-opus-5-6': { extends: 'claude-opus-5' } } };
    expect(usd('claude-opus-5-6', { input: 1e5 }, overrides)).toBe(usd('claude-opus-5', { input: 1e5 }));
    const { host } = loadCatalog({ hosts: { opencode: { extends: 'api' } } }).pairing('opencode');
    expect(host).toEqual({ ...catalog.pairing('api').host, id: 'opencode' });
  });

  test('the schema is strict, and can be written as JSON Schema', () => {
    const schema = z.strictObject(catalogOverridesShape);
    expect(schema.safeParse({ models: { 'gpt-4o': { price: { imput: 1 } } } }).success).toBe(false);
    expect(Object.keys(z.toJSONSchema(schema).properties ?? {})).toEqual(['models', 'hosts']);
  });
});

describe('profiles', () => {
  const { profiles } = shippedCatalogData();
  const hostFor = (name: string, model: string, from = catalog) => from.pairing(name, from.model(model)).host;

  test('the shipped ones are valid, and every host has one for its usual model', () => {
    expect(profiles.map((profile) => profileFileName(profileSchema.parse(profile)))).toEqual(
      readdirSync(shippedPath('catalog/profiles')).sort(),
    );
    expect(catalog.hostNames.filter((name) => catalog.pairing(name).host.guess)).toEqual(['claude-desktop']);
    expect(
      catalog.pairings(
        catalog.models.map(({ id }) => id),
        [],
      ),
    ).toHaveLength(catalog.models.length);
  });

  test.each([
    ['codex', 'gpt-5.5-2026-04-23', 'gpt-5.5', false],
    ['codex', 'gpt-5.4', 'gpt-5.5', true],
    ['codex', 'gpt-5.6-luna', 'gpt-5.6-sol', true],
    ['claude-code', 'claude-3-opus', 'claude-sonnet-4-6', true],
    ['claude-code', 'claude-opus-4-7', 'claude-opus-5', true],
  ])('%s with %s takes that of %s', (name, model, from, guess) => {
    expect(hostFor(name, model)).toMatchObject({ measured: { model: from }, guess });
  });

  test("a price taken from another model does not bring that model's profile", () => {
    const changed = loadCatalog({ models: { 'gpt-6.2-astra': { pricedAs: 'gpt-5.5' }, ours: { extends: 'gpt-5.5' } } });
    expect(hostFor('codex', 'gpt-6.2-astra', changed)).toMatchObject({ calling: 'code', guess: true });
    expect(hostFor('codex', 'ours', changed)).toMatchObject({ calling: 'native', guess: true });
  });

  test('a host that was measured with automatic caching is taken to ask Anthropic for it', () => {
    expect(hostFor('codex', 'claude-sonnet-4-6').cache).toBe('5m');
  });

  test("the user's profile replaces the shipped one, and the user's fields lie over both", () => {
    const own = profiles.find(({ model }) => model === 'gpt-5.5')!;
    const changed = loadCatalog({
      profiles: [{ ...own, version: '9.0.0', fields: { ...own.fields, systemPromptTokens: 123 } }],
      hosts: { eager: { extends: 'codex', toolSearch: null } },
    });
    expect(hostFor('eager', 'gpt-5.5', changed)).toMatchObject({
      systemPromptTokens: 123,
      toolSearch: null,
      calling: 'native',
    });
    expect(hostFor('eager', 'gpt-5.6-sol', changed).calling).toBe('code');
    expect(() => loadCatalog({ profiles: [{ ...own, host: 'codx' }] })).toThrow(/Did you mean "codex"/);
  });
});
