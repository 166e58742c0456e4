/** base: small pure helpers. They know nothing about tools, models or runs, so that every other folder can use them. */

/** A mistake in the user's input or set-up. It is shown without a stack trace, and the exit code is 2. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
