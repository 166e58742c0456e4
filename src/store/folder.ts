/**
 * store: a run's folder, baselines, and the one exit where secrets are masked. It assumes that a folder may hold the
 * user's own files, and that a run may be killed at any time, so it replaces only what toolmeter wrote, and only whole.
 */

import { randomBytes } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../base/errors.js';
import { RECORDING_FILE, SIGNATURE, writerPid } from '../recording/format.js';
import { writeAtomically, writing } from '../system/files.js';
import { isAlive } from '../system/processes.js';
import { readStart, shownPath } from '../system/text-files.js';

const SIGNED_WITHIN_BYTES = 1024;

/** The unfinished recordings of this process, which its pid alone cannot tell from those of an earlier one. */
const active = new Set<string>();

function isOurs(path: string): boolean {
  const start = readStart(path, SIGNED_WITHIN_BYTES);
  return start.includes(`<!-- ${SIGNATURE} -->`) || /^\{\s*"generator": ?"toolmeter"/.test(start);
}

export function refuseForeignFiles(dir: string, names: string[]): void {
  const foreign = names.map((name) => join(dir, name)).find((path) => existsSync(path) && !isOurs(path));
  if (foreign)
    throw new UserError(
      `${shownPath(foreign)} was not written by toolmeter, so it will not be replaced. Move it, or choose another --out.`,
    );
}

/** Writes all the files or none. Of the names in `outdated`, our own that are not written again are removed. */
export function publish(dir: string, files: Record<string, string>, outdated: string[] = []): void {
  refuseForeignFiles(dir, Object.keys(files));
  writeAtomically(Object.fromEntries(Object.entries(files).map(([name, content]) => [join(dir, name), content])));
  for (const path of outdated.filter((name) => !(name in files)).map((name) => join(dir, name))) {
    if (existsSync(path) && isOurs(path)) rmSync(path);
  }
}

interface Claim {
  pid: number;
  path: string;
}

function claimsIn(dir: string): Claim[] {
  return readdirSync(dir).flatMap((name) => {
    const pid = writerPid(name);
    return pid ? [{ pid, path: join(dir, name) }] : [];
  });
}

function isHeld({ pid, path }: Claim): boolean {
  return pid === process.pid ? active.has(path) : isAlive(pid);
}

/** Its run was killed before it recorded anything. */
function isDeadAndEmpty({ pid, path }: Claim): boolean {
  return !isAlive(pid) && statSync(path, { throwIfNoEntry: false })?.size === 0;
}

/** For a report that goes where the recording of another run lies. */
export function noteOtherRecording(dir: string, say: (message: string) => void): void {
  if (existsSync(join(dir, RECORDING_FILE)))
    say(
      `${shownPath(dir)} also holds another run's recording. "toolmeter report" on it brings that run's report back.`,
    );
}

export class RunFolder {
  /** Where the run records until it ends. It is also the claim on the folder, for which a session leaves it empty. */
  readonly unfinished: string;

  private constructor(readonly dir: string) {
    this.unfinished = join(dir, `recording.${process.pid}-${randomBytes(3).toString('hex')}.unfinished.jsonl`);
  }

  /** The one way to take a folder. It is undefined when another run is using it. */
  private static take(dir: string): RunFolder | undefined {
    const folder = new RunFolder(dir);
    writing(dir, () => mkdirSync(dir, { recursive: true }));
    // Claim first and look second: of two runs that start together, at least one sees the other.
    writing(dir, () => writeFileSync(folder.unfinished, ''));
    active.add(folder.unfinished);
    const others = claimsIn(dir).filter(({ path }) => path !== folder.unfinished);
    for (const { path } of others.filter(isDeadAndEmpty)) rmSync(path, { force: true });
    if (!others.some(isHeld)) return folder;
    folder.release({ keep: false });
    return undefined;
  }

  /** For a run that replaces the folder's earlier one. When another is using the folder, it takes one beside it. */
  static claim(wanted: string, names: string[], say: (message: string) => void): RunFolder {
    refuseForeignFiles(wanted, [RECORDING_FILE, ...names]);
    const folder = RunFolder.take(wanted);
    if (folder) return folder;
    const beside = `${wanted}-${randomBytes(3).toString('hex')}`;
    say(`Another run is using ${shownPath(wanted)}, so this one goes to ${shownPath(beside)}.`);
    return RunFolder.claim(beside, names, say);
  }

  /** For a session, which replaces nothing. It gives the first of `wanted`, `wanted-2` and so on that has none of the files. */
  static claimUnused(wanted: string, names: string[]): RunFolder {
    for (let copy = 1; ; copy++) {
      const dir = copy === 1 ? wanted : `${wanted}-${copy}`;
      const isUsed = (): boolean => [RECORDING_FILE, ...names].some((name) => existsSync(join(dir, name)));
      const folder = isUsed() ? undefined : RunFolder.take(dir);
      // Another session may have come and gone since the first look.
      if (folder && !isUsed()) return folder;
      folder?.release({ keep: false });
    }
  }

  /** A run of contend does not replace the recording of a bench, an import or a live run. */
  keepOtherKind(say: (message: string) => void): void {
    const earlier = join(this.dir, RECORDING_FILE);
    const kept = join(this.dir, `recording.${randomBytes(3).toString('hex')}.jsonl`);
    if (!existsSync(earlier) || readStart(earlier, SIGNED_WITHIN_BYTES).includes('"kind":"contend"')) return;
    writing(kept, () => renameSync(earlier, kept));
    say(
      `${shownPath(this.dir)} also holds another run's recording. It is now ${shownPath(kept)}, which "toolmeter report" reads.`,
    );
  }

  /** Makes the new recording the folder's own. */
  finish(): void {
    const path = join(this.dir, RECORDING_FILE);
    // A link may lead to another disk, which a rename cannot reach.
    const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    writing(this.dir, () => (isLink ? copyFileSync : renameSync)(this.unfinished, path));
    rmSync(this.unfinished, { force: true });
  }

  release({ keep }: { keep: boolean }): void {
    active.delete(this.unfinished);
    if (!keep) rmSync(this.unfinished, { force: true });
  }
}
