export interface FoundSecret {
  /** What it is, such as `api_key`. */
  name: string;
  value: string;
  /** The text before it, when it was found inside a text. */
  lead?: string;
  mayBeCode?: boolean;
}
