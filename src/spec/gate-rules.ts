import * as z from 'zod';
import { nonEmpty } from '../base/schema-fields.js';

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
      outputSchemas: amount.describe('Tokens of all output schemas.'),
      tools: z.record(z.string(), amount).describe("Tokens in one tool's definition, by the tool's name."),
      steps: z
        .record(z.string().regex(/^[1-9]\d*$/, 'must be the number of a step, from 1.'), amount)
        .describe("Tokens in one step's requests and replies, by the step's number, from 1."),
      usd: amount.describe('Dollars for one run, on any model and host that is billed.'),
    })
    .partial()
    .describe('Fixed limits on every round of each cell.'),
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
const { total, upfront, tools, usd } = limits.budgets.shape;

export const projectGateSchema = z
  .strictObject({
    baseline: nonEmpty.describe('The default is reports/project-baseline.json.'),
    tolerance: limits.tolerance,
    budgets: z
      .strictObject({
        total: total.describe('Tokens that a host adds to every request.'),
        upfront: upfront.describe('The same as total.'),
        tools: tools.describe('Tokens in one file, by its path, or in one server or tool, by its name.'),
        usd: usd.describe('Dollars that the project adds to one session.'),
      })
      .describe('Fixed limits, on every model and host that is billed.'),
    skip: z.array(nonEmpty).describe('Servers that are not started, such as those that need a sign-in.'),
  })
  .partial()
  .describe('For gate --project. Without a tolerance or budgets here, those of the gate apply.');
export type ProjectRules = Pick<Rules, 'tolerance' | 'budgets'>;

export const rulesSchema = z.strictObject(rulesShape).partial();
export type Rules = z.infer<typeof rulesSchema>;
export type Budgets = NonNullable<Rules['budgets']>;

export function needsNoBaseline({ budgets, latency, scenarios = {} }: Rules): boolean {
  const all = [budgets, ...Object.values(scenarios).map((own) => own.budgets)].flatMap((set) =>
    Object.values(set ?? {}),
  );
  return !!latency || all.some((limit) => typeof limit === 'number' || Object.keys(limit ?? {}).length > 0);
}
