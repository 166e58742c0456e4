import type { Dialect } from '../../capture/recognise/dialect.js';
import type { Meter } from '../../recording/meter.js';
import type { Catalog } from '../../spec/catalog/catalog.js';
import type { Draft } from '../drafts/transcript.js';
import type { KeepLimits } from './kept-calls.js';

export interface ImportSettings {
  catalog: Catalog;
  meter: Meter;
  limits: KeepLimits;
  dialects: Dialect[];
  signal: AbortSignal;
  draft?: Draft;
  /** For the files of a folder: the transcript that first had each request. */
  firstSeenIn?: Map<string, symbol>;
}
