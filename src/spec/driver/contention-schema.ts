import * as z from 'zod';
import { nonEmpty } from '../../base/schema-fields.js';

const setupSchema = z.strictObject({
  name: nonEmpty,
  description: z.string().optional(),
  shares: z
    .enum(['connection', 'server', 'folder'])
    .describe(
      'What the agents have in common: one connection; one HTTP server; or only a working directory and a home.',
    ),
  lock: z.boolean().optional().describe('The agents take turns, through toolmeter lock.'),
  set: z
    .strictObject({
      extraArgs: z.array(z.string()).describe("With shares: folder, {{agent}} is each agent's name."),
      env: z.record(z.string(), z.string()).describe("With shares: folder, {{agent}} is each agent's name."),
      files: z.record(z.string(), z.unknown()).describe('Written once, for all the agents.'),
    })
    .partial()
    .optional()
    .describe("Laid over the driver's own settings."),
});
export type WrittenSetup = z.infer<typeof setupSchema>;

export const contentionSchema = z.array(setupSchema).superRefine((setups, context) => {
  for (const [index, { name }] of setups.entries()) {
    if (setups.findIndex((other) => other.name === name) < index)
      context.addIssue({ code: 'custom', path: [index, 'name'], message: `there is already a set-up "${name}".` });
  }
});
