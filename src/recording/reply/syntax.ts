/** How to read one tool's replies. A driver file gives it, and a recording keeps it, so that meters need no driver. */
import * as z from 'zod';
import { pattern } from '../../base/schema-fields.js';
import { CONTENT_PARTS } from '../call.js';

export const partRulesSchema = z
  .array(
    z.strictObject({
      part: z.enum(CONTENT_PARTS),
      starts: pattern.optional().describe('A line that starts this part. Without it, the part starts with the reply.'),
      verbs: z.array(z.string()).optional().describe('Only in replies to these verbs.'),
    }),
  )
  .describe('Splits replies into parts. For each line the first rule that matches wins.');
export type PartRule = z.infer<typeof partRulesSchema>[number];

export const pageSyntaxSchema = z.strictObject({
  node: z.array(pattern).describe('Lines of a snapshot, with the groups role, name, ref and text.'),
  quoting: z.enum(['yaml', 'json', 'none']).describe('How names and text are escaped.'),
  roles: z.record(z.string(), z.string()).optional().describe("The tool's role names that are not ARIA's."),
  diff: pattern.optional().describe('Marks a snapshot that holds only what changed.'),
});
export type PageSyntax = z.infer<typeof pageSyntaxSchema>;

export const replySyntaxSchema = z.object({
  parts: partRulesSchema,
  page: pageSyntaxSchema.optional(),
  incidental: z.string().optional(),
});
export type ReplySyntax = z.infer<typeof replySyntaxSchema>;
