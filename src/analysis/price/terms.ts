/** All that a bill depends on besides the calls. */
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Setup } from '../../spec/catalog/forecast.js';
import type { LookUp } from '../../spec/catalog/host.js';
import type { Usage } from '../../wire/usage.js';
import { defersTools } from './opening.js';
import { pricer, resellersOf } from './rates.js';

export interface Terms extends Pairing {
  setup: Setup;
  /** The day whose prices apply. */
  at: Date;
  /** In code mode, how the shortest path finds a server's tools. The default is the shortest way. */
  lookUp?: LookUp;
  /** Wherever a bill is named, it says whether it rests on a guess, or on a reseller's price. */
  name: string;
  caveats: string[];
  /** The model is sent only the definitions that it searches for. */
  defers: boolean;
  reseller?: string;
  usdOf: (usage: Usage) => number;
}

export function termsOf({ host, model }: Pairing, at: Date): Terms {
  const [reseller] = resellersOf(model);
  const caveats = [...(host.guess ? ['a guessed profile'] : []), ...(reseller ? ["a reseller's price"] : [])];
  const name = `${model.id} in ${host.id}${caveats.length > 0 ? ` (${caveats.join(', ')})` : ''}`;
  const defers = defersTools({ host, model });
  return { host, model, setup: host.forecast.setup, at, name, caveats, defers, reseller, usdOf: pricer(model, at) };
}
