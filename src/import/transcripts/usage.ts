/** For `inspect --usage`: what a project's sessions used. No text of theirs is kept. */
import { basename } from 'node:path';
import { counted } from '../../base/numbers.js';
import type { SessionUses } from '../../recording/uses.js';
import type { Catalog } from '../../spec/catalog/catalog.js';
import type { Context } from '../../system/context.js';
import { findUpwards, isUnder } from '../../system/paths.js';
import { readStart } from '../../system/text-files.js';
import { KEEP_NOTHING } from './kept-calls.js';
import { LENGTH_METER } from './length-meter.js';
import { importTranscripts } from './source.js';

const LONGEST_PATH = 4096;

/** A worktree or a colleague's checkout mostly has the project's name in its own. A worktree's `.git` names its repository. */
function isOfProject(folder: string, root: string): boolean {
  if (isUnder(folder, root) || folder.split(/[/\\]/).some((part) => part.includes(basename(root)))) return true;
  const [ours, theirs] = [root, folder].map((dir) => {
    const git = findUpwards(dir, '.git') ?? '';
    return /^gitdir: (.*)\/worktrees\//.exec(readStart(git, LONGEST_PATH))?.[1] ?? git;
  });
  return ours !== '' && ours === theirs;
}

export async function readUsage(
  paths: string[],
  root: string,
  catalog: Catalog,
  { signal, secrets, progress }: Context,
): Promise<{ sessions: SessionUses[]; notes: string[] }> {
  const settings = { catalog, signal, secrets, progress, meter: LENGTH_METER, limits: KEEP_NOTHING, dialects: [] };
  const { runs, faults } = await importTranscripts(paths, { ...settings, findsUses: true });
  const all = runs.map(({ uses }) => uses as SessionUses);
  const own = all.filter(({ folder }) => folder && isOfProject(folder, root));
  const sessions = own.length > 0 ? all.filter((session) => !session.folder || own.includes(session)) : all;
  const others = all.length - sessions.length;
  const notes = [
    ...faults.map((fault) => `What this transcript used is not known: ${fault}`),
    ...(others > 0 ? [`Left out: ${counted(others, 'session')} in other projects.`] : []),
    ...(own.length === 0 && all.some(({ folder }) => folder)
      ? ["No transcript names this project's folder, so all of them were taken to be its own."]
      : []),
  ];
  return { sessions, notes };
}
