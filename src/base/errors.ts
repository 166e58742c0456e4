/** base: small pure helpers. They know nothing about tools, models or runs, so that every other folder can use them. */

/** An error that toolmeter foresees, with a message for its user. Any other is a fault in toolmeter or on its machine. */
export class ForeseenError extends Error {}

/** A mistake in the user's input or set-up. The exit code is 2. */
export class UserError extends ForeseenError {
  override name = 'UserError';
}

/** A tool, a model or a check did not do what was asked. It fails the trial. */
export class Failure extends ForeseenError {}

/** The tool turned out to have no way to do what a step asks. */
export class UnsupportedError extends ForeseenError {}

/** The trial ended for a reason that says nothing about the tool or the agent. */
export class NotMeasuredError extends ForeseenError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

/** Says where a foreseen error happened. The error keeps its kind. */
export function withPlace(place: string, error: unknown): unknown {
  if (error instanceof ForeseenError) error.message = `${place}: ${error.message}`;
  return error;
}

function firstFrameOf({ stack = '' }: Error): string | undefined {
  return /^ +at (.+)/m.exec(stack)?.[1];
}

/** For an error from a library that talks to a tool, where any other kind of error may be the tool's doing. */
export function isProgrammingError(error: unknown): boolean {
  if (codeOf(error)?.endsWith('MODULE_NOT_FOUND')) return true;
  if (!(error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError)) return false;
  // Node uses TypeError for a lost connection, and for an address or a header that it refuses.
  return !error.cause && !firstFrameOf(error)?.includes('node:');
}

/** What a user is told of an error, which is never a stack trace. */
export function explanationOf(error: unknown): string {
  const isOfSystem = /^E[A-Z]+$/.test(codeOf(error) ?? '');
  if (!(error instanceof Error) || error instanceof ForeseenError || isOfSystem) return messageOf(error);
  const place = /[^/\s(]+\/[^/\s]+:\d+(?=:\d+\)?$)/.exec(firstFrameOf(error) ?? '')?.[0];
  const cause = `${error.name}${place ? ` at ${place}` : ''}: ${error.message.split('\n')[0]}`;
  return `toolmeter itself failed (${cause}). This says nothing about your tool. Install toolmeter again, and report this message if it comes back.`;
}
