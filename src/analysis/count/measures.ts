/** The totals that are held to a tolerance. Each is compared by itself, since a large one would hide a small one. */
import { sum } from '../../base/lists.js';
import { type Counts, OUTPUT_SCHEMA, type Texts } from './counts.js';

export interface Measure {
  /** The subject of a sentence. */
  name: string;
  tokens(counts: Counts): number;
  /** The texts that it is made of. */
  texts(counts: Counts): Texts;
  inSteps?: boolean;
}

function only(texts: Texts, ending: string, wanted: boolean): Texts {
  return Object.fromEntries(Object.entries(texts).filter(([key]) => key.endsWith(ending) === wanted));
}

function summed(name: string, texts: Measure['texts'], inSteps?: boolean): Measure {
  return { name, texts, inSteps, tokens: (counts) => sum(Object.values(texts(counts)).map(({ tokens }) => tokens)) };
}

export const UPFRONT: Measure = {
  name: 'The up-front text',
  tokens: ({ upfrontTokens }) => upfrontTokens,
  texts: ({ tools }) => only(tools, OUTPUT_SCHEMA, false),
};
export const OUTPUT_SCHEMAS = summed('The output schemas', ({ tools }) => only(tools, OUTPUT_SCHEMA, true));
export const TASK: Measure = {
  name: 'The task',
  tokens: ({ taskTokens }) => taskTokens,
  texts: ({ steps }) => steps,
  inSteps: true,
};
export const STRUCTURED = summed('The structured content', ({ steps }) => only(steps, ' structured', true), true);
export const TEXT = summed("The task's text", ({ steps }) => only(steps, ' structured', false), true);

/** A host shows one form of a reply or the other, so the smaller form is watched too. */
export const FORMS = [TEXT, STRUCTURED];

export const MEASURES = [UPFRONT, OUTPUT_SCHEMAS, TASK, ...FORMS];
