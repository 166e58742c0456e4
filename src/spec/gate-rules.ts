import * as z from 'zod';

const amount = z.number().min(0);

const limits = {
  tolerance: z
    .strictObject({ percent: amount, tokens: amount })
    .partial()
    .describe('Growth fails when it passes both.'),
  budgets: z
    .strictObject({
      total: amount.describe('Tokens in all.'),
      upfront: amount.describe('Tokens of tool definitions and instructions.'),
      largestReply: amount.describe('Tokens in any one reply.'),
      snapshot: amount.describe('Tokens in any one snapshot.'),
      usd: amount.describe('Dollars for one run, on any model and host that is billed.'),
    })
    .partial()
    .describe('Fixed limits on each cell.'),
};

export const rulesShape = {
  ...limits,
  scenarios: z
    .record(z.string(), z.strictObject(limits).partial())
    .describe('Other limits for single scenarios, by name.'),
  latency: z
    .strictObject({ driver: z.string(), against: z.string(), percent: amount.optional() })
    .describe('Fails when one driver is clearly slower than another in the same run, by more than percent (10).'),
};
export const rulesSchema = z.strictObject(rulesShape).partial();
export type Rules = z.infer<typeof rulesSchema>;
export type Budgets = NonNullable<Rules['budgets']>;

export function needsNoBaseline({ budgets, latency, scenarios = {} }: Rules): boolean {
  return (
    !!latency ||
    [budgets, ...Object.values(scenarios).map((own) => own.budgets)].some((set) => Object.keys(set ?? {}).length > 0)
  );
}
