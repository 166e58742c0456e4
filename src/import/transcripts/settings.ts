import type { Dialect } from '../../capture/recognise/dialect.js';
import type { Meter } from '../../recording/meter.js';
import type { Catalog } from '../../spec/catalog/catalog.js';
import type { Draft } from '../drafts/transcript.js';
import type { KeepLimits } from './kept-calls.js';
import type { Ledger } from './ledger.js';
import type { Uses } from './uses.js';

export interface ImportSettings {
  catalog: Catalog;
  /** For the text that is not kept. */
  meter: Meter;
  limits: KeepLimits;
  dialects: Dialect[];
  signal: AbortSignal;
  draft?: Draft;
  /** The model of a stream that names none. */
  model?: string;
  /** The requests of the import's earlier files. */
  ledger?: Ledger;
  /** A file that the user named is shown whole, and its copies of earlier requests are only marked. */
  showsCopies?: boolean;
  uses?: Uses;
}
