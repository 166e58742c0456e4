/** The one exit: whatever is printed, posted or thrown is masked here. */
import type { Secrets } from '../base/secrets/secrets.js';
import { maskFields } from '../recording/mask-fields.js';

/** A text or some data without its secrets, for anything that is neither a recording nor a draft. */
export function maskedOutput<T>(value: T, secrets: Secrets): T {
  secrets.findIn(value);
  return maskFields(value, secrets.maskOwnText);
}

/** A tool's output may be in an error's message, so even a short secret is masked there. */
export function maskedError(text: string, secrets: Secrets): string {
  secrets.findIn(text);
  return secrets.mask(text);
}

/** For the library: runs some work, and masks any error that it throws. */
export async function maskingErrors<T>(secrets: Secrets, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const message = maskedError(error.message, secrets);
    const masked = { message, stack: secrets.mask(error.stack ?? ''), ...(secrets.count > 0 && { cause: undefined }) };
    for (const [name, value] of Object.entries(masked)) Object.defineProperty(error, name, { value });
    throw error;
  }
}
