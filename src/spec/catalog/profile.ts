/** What `toolmeter calibrate` measured of one host, at one version, with one model. */
import * as z from 'zod';
import { behaviourFields } from './host.js';
import type { Model } from './model.js';

export const profileSchema = z.strictObject({
  format: z.literal(1),
  host: z.string(),
  version: z.string(),
  model: z.string(),
  date: z.iso.date(),
  cacheMarks: z.int().nonnegative().describe('The cache breakpoints in a request.'),
  sideRequests: z
    .int()
    .nonnegative()
    .describe('Requests that the host made for itself, such as for a title. No bill has them.'),
  fields: behaviourFields,
});
export type Profile = z.infer<typeof profileSchema>;

export function profileFileName({ host, version, model }: Profile): string {
  return `${[host, version, model].map(encodeURIComponent).join('_')}.yaml`;
}

/**
 * The model's own profile, or else that of the model most like it. `models` is in the order of the catalog, where
 * neighbours are of one generation. Of equals, the last one wins.
 */
export function nearestProfile(profiles: Profile[], model: Model, models: Model[]): Profile | undefined {
  const place = models.findIndex(({ id }) => id === model.basedOn);
  const distance = (profile: Profile): number => {
    if (profile.model === model.catalogId) return -1;
    const index = models.findIndex(({ id }) => id === profile.model);
    return Math.abs(index - place) + (models[index]?.tokenizer.id === model.tokenizer.id ? 0 : models.length);
  };
  return profiles.toSorted((a, b) => distance(b) - distance(a)).at(-1);
}
