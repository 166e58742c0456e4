/** Pixels to tokens, by the providers' published rules. */
import type { ImageRule } from '../../spec/catalog/model.js';

export interface ImageSize {
  width: number;
  height: number;
  /** OpenAI's `detail`. Anything but `low` is priced as `high`. */
  detail?: string | undefined;
}

type Rule<Name> = Extract<ImageRule, { rule: Name }>;

const OPENAI_PATCH = 32;
const TILE = 512;
const TILED_LONG_EDGE = 2048;
const TILED_SHORT_EDGE = 768;
/** Keeps a quotient that should be a whole number from being rounded to the next number. */
const EPSILON = 1e-9;

function cells(width: number, height: number, side: number): number {
  return Math.ceil(width / side - EPSILON) * Math.ceil(height / side - EPSILON);
}

function fitted({ width, height }: ImageSize, rule: Rule<'fit'>): number {
  const long = Math.max(width, height);
  const short = Math.min(width, height);
  for (let edge = Math.min(long, rule.longEdge); edge > 1; edge--) {
    const tokens = cells(edge, Math.max(1, Math.round((edge * short) / long)), rule.patch);
    if (tokens <= rule.mostTokens) return tokens;
  }
  return 1;
}

function patched({ width, height, detail }: ImageSize, rule: Rule<'patches'>): number {
  const budget = detail === 'low' ? Math.min(rule.mostPatches, (TILE / OPENAI_PATCH) ** 2) : rule.mostPatches;
  let patches = cells(width, height, OPENAI_PATCH);
  if (patches > budget) {
    const shrink = Math.sqrt((OPENAI_PATCH ** 2 * budget) / (width * height));
    const toWhole = (side: number): number => {
      const across = (side * shrink) / OPENAI_PATCH;
      return Math.max(1, Math.floor(across + EPSILON)) / across;
    };
    const scale = shrink * Math.min(toWhole(width), toWhole(height));
    patches = Math.min(budget, cells(width * scale, height * scale, OPENAI_PATCH));
  }
  return Math.ceil(patches * rule.multiplier - EPSILON);
}

function tiled({ width, height, detail }: ImageSize, rule: Rule<'tiles'>): number {
  if (detail === 'low') return rule.base;
  const scale = Math.min(1, TILED_LONG_EDGE / Math.max(width, height), TILED_SHORT_EDGE / Math.min(width, height));
  return rule.base + rule.tile * cells(width * scale, height * scale, TILE);
}

/** The picture alone, without the framing of the block that holds it. */
export function imageTokens(size: ImageSize, model: { image: ImageRule }): number {
  const rule = model.image;
  if (size.width <= 0 || size.height <= 0) return 0;
  if (rule.rule === 'fit') return fitted(size, rule);
  if (rule.rule === 'patches') return patched(size, rule);
  return rule.rule === 'tiles' ? tiled(size, rule) : rule.tokens;
}
