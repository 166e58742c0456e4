/** A model's price, and what a request can ask for that changes it. */
import * as z from 'zod';

const perMillion = z.number().nonnegative().optional();

const rates = z.strictObject({
  input: perMillion,
  output: perMillion,
  cacheRead: perMillion,
  cacheWrite: perMillion,
  cacheWrite1h: perMillion,
});
export type PriceClass = keyof z.infer<typeof rates>;

export const tierSchema = rates.extend({
  above: z
    .int()
    .positive()
    .multipleOf(1000)
    .describe('A request with more input tokens is billed whole at these rates.'),
});

export const priceSchema = rates.extend({ tier: tierSchema.optional().describe('The rates for a long request.') });
export type Price = z.infer<typeof priceSchema>;

export const serviceSchema = z.object({
  /** As the provider names it: fast, priority, flex or batch. It is absent for the standard one. */
  tier: z.string().optional(),
  /** The request was kept in one region. */
  regional: z.boolean().optional(),
});
export type Service = z.infer<typeof serviceSchema>;
