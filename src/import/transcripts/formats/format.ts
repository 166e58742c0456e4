/** What each host's reader provides. */

import type { JsonObject } from '../../../base/json.js';
import type { Transcript } from '../transcript.js';

export interface RecordReader {
  read(record: JsonObject): void;
  /** Reads what it can from a line that is not JSON. False when that is nothing. */
  repair?(line: string): boolean;
  end?(): void;
}

export interface Format {
  /** As the catalog names it. */
  host: string;
  recognises(record: JsonObject): boolean;
  Reader: new (transcript: Transcript) => RecordReader;
}
