/** What a host makes of one of a project's files. */
import type { ListedKind, Setting } from './rules.js';

export type FileKind = 'instructions' | 'file-tree' | ListedKind;

export interface ProjectFile {
  /** From the working directory. */
  path: string;
  /** It is the same for all the links to one file. */
  identity: string;
  kind: FileKind;
  /** As the host calls it. An instruction file is called by its path. */
  name: string;
  /** The file's own words that are meant for every request: instructions whole, or a name and a description. */
  text: string;
  /** What it adds only when it is used. */
  body: string;
}

export interface Entry extends ProjectFile {
  /** What stands for it in the request, if its list has room. */
  sent: string;
  /** What stands for it otherwise. */
  bare?: string;
  /** What the host would send if it had no limits. */
  uncut: string;
  /** What the host drops of it, as a sentence. */
  loss?: string;
  off?: Setting;
  /** The name in its front matter, if the host calls it otherwise. */
  alias?: string;
  /** The skills that a subagent loads, and the subagent that runs a skill. */
  brings?: { skills: string[]; subagent: string };
}

/** A file that the host looks at, and does not send. */
export interface Unsent extends ProjectFile {
  /** A sentence. */
  reason: string;
  /** Its owner did not ask for that. */
  isLoss: boolean;
}

/** The entries of one kind, with the text that the host puts around them all. */
export interface Section {
  entries: Entry[];
  wrapper: { text: string; tokens: number };
}

export interface Found {
  section: Section;
  unsent: Unsent[];
}
