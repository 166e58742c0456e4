export interface Finding {
  subject: string;
  /** A `note` stops no run: the thing is installed on first use, or is not one that the project uses. */
  state: 'ok' | 'note' | 'broken';
  detail: string;
  remedy?: string;
}
