/** Prices that genai-prices lacks. Each one says where and when it was read. */
import * as z from 'zod';
import { priceSchema, tierSchema } from '../../recording/price.js';

const origin = { source: z.url(), read: z.iso.date(), reseller: z.string().optional() };

const listing = z.strictObject({
  price: priceSchema,
  ...origin,
  /** For long-context rates that come from another source. */
  tier: z.strictObject({ price: tierSchema, ...origin }).optional(),
});
const factor = z.strictObject({ times: z.number().positive(), ...origin });
const service = factor.extend({ names: z.array(z.string()), models: z.array(z.string()) });

export const pricesFile = z.strictObject({
  format: z.literal(1),
  models: z.record(z.string(), listing),
  services: z.array(service),
  regions: z.record(z.string(), factor.extend({ except: z.array(z.string()) })),
});
export type PriceData = z.infer<typeof pricesFile>;

/** What the file has for one model. */
export interface Listed {
  standard?: z.infer<typeof listing>;
  services: z.infer<typeof service>[];
  region?: z.infer<typeof factor>;
}

export function listedFor(id: string, provider: string, { models, services, regions }: PriceData): Listed {
  const region = Object.hasOwn(regions, provider) ? regions[provider] : undefined;
  return {
    standard: Object.hasOwn(models, id) ? models[id] : undefined,
    services: services.filter((each) => each.models.includes(id)),
    region: region?.except.some((start) => id.startsWith(start)) ? undefined : region,
  };
}
