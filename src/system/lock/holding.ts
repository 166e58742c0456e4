import { messageOf } from '../../base/errors.js';
import type { Lease, Lock } from './lock.js';

/** Two renewals in a row may be late or fail, and the lease still holds. */
const RENEWALS_PER_LEASE = 3;
const LOST = 'The lock was released or taken by another while the command ran, so the command may not have been alone.';

/** Keeps a lease alive while the work runs, and then removes it. Losing the lease is reported, and does not stop the work. */
export async function holding<T>(
  { lock, lease, leaseSeconds }: { lock: Lock; lease: Lease; leaseSeconds: number },
  say: (message: string) => void,
  work: () => Promise<T>,
): Promise<T> {
  let held: Lease | undefined = lease;
  const renew = (): void => {
    if (!held) return;
    try {
      held = lock.renew(held, leaseSeconds);
      if (!held) say(LOST);
    } catch (error) {
      say(`The lease could not be renewed. ${messageOf(error)}`);
    }
  };
  const timer = setInterval(renew, (leaseSeconds * 1000) / RENEWALS_PER_LEASE);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    if (held && !lock.remove(held)) say(LOST);
  }
}
