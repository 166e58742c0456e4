/** Pixels to tokens, by the providers' published rules. */
import { whole } from '../../base/numbers.js';
import type { ImageRule } from '../../spec/catalog/model.js';

export interface ImageSize {
  width: number;
  height: number;
  /** OpenAI's `detail`. Without it, `auto` applies. */
  detail?: string | undefined;
}

type Rule<Name> = Extract<ImageRule, { rule: Name }>;

const OPENAI_PATCH = 32;
const TILE = 512;
const TILED_LONG_EDGE = 2048;
const TILED_SHORT_EDGE = 768;
const OPENAI_MOST_PATCHES = 30_000;
const CLAUDE_LONG_EDGE = 8000;
const CLAUDE_CROWDED = { images: 20, longEdge: 3000 };
const GEMINI_SMALL_EDGE = 384;
const GEMINI_CROP = { least: 256, most: 768 };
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

/** The size after shrinking into a box, with the same aspect. */
export function fittedInto(size: ImageSize, box: ImageSize): ImageSize {
  const scale = Math.min(1, box.width / size.width, box.height / size.height);
  const side = (pixels: number): number => Math.max(1, Math.round(pixels * scale));
  return { width: side(size.width), height: side(size.height) };
}

function patchesOf(size: ImageSize, rule: Rule<'patches'>): number {
  const { low = { longEdge: TILE, mostPatches: rule.mostPatches }, original = rule } = rule;
  const detail = (size.detail ?? 'auto') === 'auto' ? rule.auto : size.detail;
  const { longEdge = Infinity, mostPatches = Infinity } =
    detail === 'low' ? low : detail === 'original' ? original : rule;
  const { width, height } = fittedInto(size, { width: longEdge, height: longEdge });
  const patches = cells(width, height, OPENAI_PATCH);
  if (patches <= mostPatches) return patches;
  const shrink = Math.sqrt((OPENAI_PATCH ** 2 * mostPatches) / (width * height));
  const toWhole = (side: number): number => {
    const across = (side * shrink) / OPENAI_PATCH;
    return Math.max(1, Math.floor(across + EPSILON)) / across;
  };
  const scale = shrink * Math.min(toWhole(width), toWhole(height));
  return Math.min(mostPatches, cells(width * scale, height * scale, OPENAI_PATCH));
}

function cropped({ width, height }: ImageSize, rule: Rule<'crops'>): number {
  if (Math.max(width, height) <= GEMINI_SMALL_EDGE) return rule.tile;
  const side = Math.min(GEMINI_CROP.most, Math.max(GEMINI_CROP.least, Math.floor(Math.min(width, height) / 1.5)));
  return rule.tile * cells(width, height, side);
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
  if (rule.rule === 'patches') return Math.ceil(patchesOf(size, rule) * rule.multiplier - EPSILON);
  if (rule.rule === 'crops') return cropped(size, rule);
  return rule.rule === 'tiles' ? tiled(size, rule) : rule.tokens;
}

/** What the provider refuses in a request that holds these images, if anything. It shrinks all other images. */
export function refusedImage(images: ImageSize[], { image: rule }: { image: ImageRule }): string | undefined {
  const isCrowded = images.length > CLAUDE_CROWDED.images;
  const edge = isCrowded ? CLAUDE_CROWDED.longEdge : CLAUDE_LONG_EDGE;
  const among = isCrowded ? ` in a request with more than ${CLAUDE_CROWDED.images} images` : '';
  if (rule.rule === 'fit' && images.some(({ width, height }) => Math.max(width, height) > edge))
    return `an image over ${whole(edge)} pixels on one side${among}`;
  if (rule.rule === 'patches' && images.some((size) => patchesOf(size, rule) > OPENAI_MOST_PATCHES))
    return `an image of more than ${whole(OPENAI_MOST_PATCHES)} patches`;
  return undefined;
}
