/** The requests that one import has met in all its files, so that each is counted once. */
import { hash } from 'node:crypto';
import { getOrAdd } from '../../base/lists.js';
import { combined, excess, NO_USAGE, type Usage } from '../../wire/usage.js';

/**
 * All that a log offers to tell one request from every other. Each key is enough by itself, so one with a missing part is
 * not used. No single id will do: a gateway may give every answer the same one, and a fork may give a copy new ones.
 */
export type Identity = (string | number | undefined)[][];

interface Counted {
  usage: Usage;
}

/** 52 bits, which a number holds exactly. Two of a million requests share them in 1 of 9,000 such imports. */
function numberOf(key: unknown[]): number {
  return Number.parseInt(hash('sha1', key.join('\n')).slice(0, 13), 16);
}

export class Ledger {
  private readonly earlier = new Map<number, Counted>();
  /** Within one file, only its reader can tell a repeat from a new request. */
  private readonly ofThisFile = new Map<number, Counted>();
  private readonly beyond = new Map<Counted, Map<string, Usage>>();

  /** The request that an earlier file has for this identity. With none, `request` is noted under it. */
  originalOf(identity: Identity, request: Counted): Counted | undefined {
    const keys = identity.filter((key) => key.every((part) => part !== undefined && part !== '')).map(numberOf);
    const original = keys.map((key) => this.earlier.get(key)).find(Boolean);
    for (const key of keys) this.ofThisFile.set(key, original ?? request);
    return original;
  }

  /** A file that could not be read to its end is not closed, and its requests may count in another. */
  startFile(): void {
    this.ofThisFile.clear();
  }

  closeFile(): void {
    for (const [key, request] of this.ofThisFile) this.earlier.set(key, request);
  }

  /** Of the usage that only a host's totals show, the part that no other session with the same first request has shown. */
  claimBeyond(first: Counted, model: string, usage: Usage): Usage {
    const byModel = getOrAdd(this.beyond, first, () => new Map<string, Usage>());
    const claimed = byModel.get(model) ?? NO_USAGE;
    byModel.set(model, combined(claimed, usage, Math.max));
    return excess(usage, claimed);
  }
}
