/** Checks a reply against its tool's output schema, as a host does before it shows the reply. */
import { messageOf } from '../../base/errors.js';
import { objectIn, textIn } from '../../base/json.js';
import { limitMatching } from '../../base/pattern.js';
import { excerpt } from '../../base/text.js';
import type { Note } from '../../recording/warning.js';

/** For the SDKs, whose own check is on the clock, and in the older one knows only draft 7. */
export const NO_VALIDATOR = {
  getValidator: () => (data: unknown) => ({ valid: true as const, data: data as never, errorMessage: undefined }),
};

/** Gives what is wrong with a reply's `structuredContent`, if anything. */
export type OutputCheck = (structured: string | undefined) => string | undefined;

export async function outputCheck(tool: string, outputSchema: unknown, note: Note): Promise<OutputCheck> {
  const { $schema: dialect, ...schema } = objectIn(outputSchema);
  const Validator = textIn(dialect).includes('/draft-0')
    ? (await import('ajv')).Ajv
    : (await import('ajv/dist/2020.js')).Ajv2020;
  const ajv = new Validator({ strict: false, validateSchema: false, validateFormats: false, logger: false });
  try {
    const fits = ajv.compile(schema);
    // A schema that is only a reference to itself compiles, and then overflows the stack.
    fits({});
    return (structured) => {
      if (structured === undefined) return `${tool} has an output schema, and its reply has no structured content.`;
      if (limitMatching([`a pattern in the output schema of ${tool}`], structured, () => fits(JSON.parse(structured))))
        return undefined;
      return `The structured content does not match the output schema of ${tool}: ${ajv.errorsText(fits.errors)}.`;
    };
  } catch (error) {
    note(
      'protocol',
      `The output schema of ${tool} is not valid, and some hosts refuse it: ${excerpt(messageOf(error), 160)}`,
    );
    return () => undefined;
  }
}
