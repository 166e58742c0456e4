import * as z from 'zod';

/** Programs match on the code, which never changes. The message is for people, and may. docs/reports.md lists the codes. */
export const warningSchema = z.object({ code: z.string(), message: z.string() });
export type Warning = z.infer<typeof warningSchema>;

/** The warning in a list, if the condition holds. */
export function warnIf(condition: unknown, code: string, message: string): Warning[] {
  return condition ? [{ code, message }] : [];
}

/** Adds a warning to the trial. */
export type Note = (code: string, message: string) => void;
