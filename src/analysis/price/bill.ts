/** What one conversation costs on one host and model. */
import type { Warning } from '../../recording/warning.js';
import type { Setup } from '../../spec/catalog/forecast.js';
import type { LookUp } from '../../spec/catalog/host.js';
import type { Usage } from '../../wire/usage.js';
import type { Forecast } from './forecast.js';
import type { Path } from './path.js';

/** The amounts differ only in code mode. */
export type UsdByLookUp = Record<LookUp, number>;

interface BillNames {
  model: string;
  host: string;
  name: string;
}

export interface Bill extends BillNames, Omit<Usage, 'cacheWrite1h'> {
  unavailable?: undefined;
  turns: number;
  peakContext: number;
  /** The size of the input, turn by turn. */
  context: number[];
  /** The shortest path, from a cold cache and the host's own prompt. For a real agent, what the provider charged. */
  usd: number;
  /** The least and the most that `usd` may be, when that depends on how the model looks tools up. */
  usdRange?: [number, number];
  /** The host's figures are not measured for this model. */
  guess?: true;
  /** The shortest path itself does not fit. */
  isPastWindow?: boolean;
  /** Whose price list it rests on, when the vendor's was not found. */
  reseller?: string;
  warnings: Warning[];
}

/** A bill that toolmeter works out, where a real agent's is the provider's own. */
export interface Estimate extends Bill {
  pathUsd: UsdByLookUp;
  /** What one more call with no arguments and a one-word reply would add at the end. */
  extraTurnUsd: number;
  forecast: Forecast;
  setup: Setup;
  /** One for each look-up that gives another bill. */
  paths: Map<LookUp, Path>;
  /** The tool's own text that is in the context when the run ends. */
  contextTokens: number;
}

export interface Unavailable extends BillNames {
  unavailable: string;
}

export function isAvailable<T extends Bill>(bill: T | Unavailable): bill is T {
  return bill.unavailable === undefined;
}
