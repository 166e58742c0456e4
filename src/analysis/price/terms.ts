/** All that a bill depends on besides the calls. */
import type { Pairing } from '../../spec/catalog/catalog.js';
import type { Setup } from '../../spec/catalog/forecast.js';
import type { LookUp } from '../../spec/catalog/host.js';
import { defersTools } from './opening.js';

export interface Terms extends Pairing {
  setup: Setup;
  /** The day whose prices apply. */
  at: Date;
  /** In code mode, how the shortest path finds a server's tools. The default is the shortest way. */
  lookUp?: LookUp;
  /** Wherever a bill is named, it says whether it rests on a guess. */
  name: string;
  /** The model is sent only the definitions that it searches for. */
  defers: boolean;
}

export function termsOf({ host, model }: Pairing, at: Date): Terms {
  const name = `${model.id} in ${host.id}${host.guess ? ' (a guessed profile)' : ''}`;
  return { host, model, setup: host.forecast.setup, at, name, defers: defersTools({ host, model }) };
}
