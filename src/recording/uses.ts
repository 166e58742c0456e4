/** What a real session used, of all that a project offered it. */

export type UsedKind = 'server' | 'tool' | 'skill' | 'subagent';

export interface SessionUses {
  host: string;
  model: string;
  /** The requests of its main conversation. */
  turns: number;
  startedAt?: string;
  /** The folder that it worked in. */
  folder?: string;
  /** Keys from `useKey`. */
  used: Set<string>;
}

/** Hosts write one name with a hyphen in one place, and an underscore in another. */
export function ownerKey(name: string): string {
  return name.replace(/\W/g, '_');
}

/** A tool has its server's name first. A command is a skill. */
export function useKey(kind: UsedKind, ...names: string[]): string {
  return [kind, ...names.map(ownerKey)].join(' ').toLowerCase();
}
