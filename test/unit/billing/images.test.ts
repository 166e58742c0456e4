import fc from 'fast-check';
import { expect, test } from 'vitest';
import { imageTokens } from '../../../src/analysis/price/images.js';
import { loadCatalog } from '../../../src/spec/catalog/load.js';

const catalog = loadCatalog();

test.each([
  ['claude-sonnet-4-6', 1000, 1000, 1296],
  ['claude-sonnet-4-6', 1920, 1080, 1560],
  ['claude-sonnet-4-6', 2000, 1500, 1564],
  ['claude-sonnet-4-6', 3840, 2160, 1560],
  ['claude-opus-4-7', 1000, 1000, 1296],
  ['claude-opus-4-7', 1920, 1080, 2691],
  ['claude-opus-4-7', 2000, 1500, 3888],
  ['claude-opus-4-7', 3840, 2160, 4784],
  ['gpt-5.4', 1024, 1024, 1229],
  ['gpt-5.4', 2048, 2048, 3000],
  ['gpt-5.4', 1280, 5000, 1306],
  ['gpt-5.6-sol', 1280, 5000, 7536],
  ['gemini-2.5-flash', 960, 540, 1548],
  ['gpt-4o', 1024, 1024, 765],
  ['gpt-4o', 2048, 4096, 1105],
  ['gemini-3.8-flash', 1280, 720, 1120],
])("the vendor's example: %s, %i×%i, is %i tokens", (id, width, height, tokens) => {
  expect(imageTokens({ width, height }, catalog.model(id))).toBe(tokens);
});

test('low detail pays only the base on a tile model', () => {
  expect(imageTokens({ width: 4096, height: 8192, detail: 'low' }, catalog.model('gpt-4o'))).toBe(85);
});

test.each([
  ['claude-sonnet-4-6', 1568],
  ['claude-opus-5', 4784],
  ['gpt-5.4', 3000],
  ['gpt-4o', 85 + 8 * 170],
])('%s charges any image from 1 to %i tokens, whichever way up', (id, most) => {
  const model = catalog.model(id);
  const side = fc.integer({ min: 1, max: 200_000 });
  fc.assert(
    fc.property(side, side, (width, height) => {
      const tokens = imageTokens({ width, height }, model);
      expect(tokens).toBeGreaterThan(0);
      expect(tokens).toBeLessThanOrEqual(most);
      expect(imageTokens({ width: height, height: width }, model)).toBe(tokens);
    }),
    { seed: 3 },
  );
});
