/** `explain FILE`: an instruction file or a skill, priced in its place in the project, as `inspect` prices it. */
import { basename, dirname, join } from 'node:path';
import { type Explanation, explainStanding } from '../analysis/explain/explanation.js';
import { inspectionOf, type MeasuredFile } from '../analysis/explain/inspection.js';
import type { Month } from '../analysis/price/month.js';
import { expectedTokens } from '../analysis/price/text.js';
import { billerFor, type UpfrontBill } from '../analysis/price/upfront.js';
import { countTokens } from '../analysis/count/text.js';
import type { Upfront } from '../recording/call.js';
import { skillOf } from '../recording/skill.js';
import type { RunPricing } from '../spec/pricing.js';
import { asHostsRead, MAX_FILE_BYTES, projectRoot } from '../spec/project-files/folders.js';
import { readProject } from '../spec/project-files/project.js';
import { identityOf } from '../system/folders.js';
import { isUnder } from '../system/paths.js';
import { readText, shownPath } from '../system/text-files.js';
import type { CommandContext } from './context.js';
import { projectTerms } from './project.js';

const UNPLACED =
  'No host reads this file where it is. It is priced as if one did, without the text that a host puts around it.';
const BELOW =
  'No host sends it from this folder. One does when it starts in the folder of the file, and some do once the agent works there.';
const IMPORTS = 'The files that it imports are not in these figures. toolmeter inspect lists each of them.';

export function explainFile(
  path: string,
  pricing: RunPricing,
  month: Month,
  { cwd, secrets }: CommandContext,
): Explanation & { notes: string[] } {
  const text = readText(path, MAX_FILE_BYTES, asHostsRead);
  secrets.findIn(text);
  const start = isUnder(path, projectRoot(cwd)) ? cwd : dirname(path);
  const identity = identityOf(path);
  // An instruction file in a folder below is read by a host that starts there.
  const placed = (dir: string, edited: string): MeasuredFile | undefined => {
    const project = readProject(dir, { edits: new Map([[identity, edited]]) });
    const { files } = inspectionOf({ answers: [], terms, lead, month, project });
    return files?.find((file) => identityOf(join(dir, file.path)) === identity);
  };
  const { terms, lead } = projectTerms(pricing, readProject(start));
  const home = [start, dirname(path)].find((dir) => placed(dir, text));
  const file = home === undefined ? undefined : placed(home, text);
  const isListed = file ? file.kind !== 'instructions' : basename(path) === 'SKILL.md';
  const { listing, body } = skillOf(text, basename(dirname(path)));
  const billsOf = ({ instructions }: Upfront): UpfrontBill[] =>
    (home && placed(home, instructions)?.bills) ||
    terms.map((each) => billerFor(each, month)([expectedTokens(isListed ? listing : instructions, each.model)]));
  const subject = { server: shownPath(path), upfront: { instructions: text }, billsOf, isUnsent: home !== start };
  const explanation = explainStanding(
    [{ ...subject, bodyTokens: isListed ? countTokens(body) : undefined }],
    terms,
    month,
  );
  const imports = file?.kind === 'instructions' && /(^|\s)@[\w.]*[./]\w/.test(text) ? [IMPORTS] : [];
  return {
    ...explanation,
    notes: [...(file?.notes ?? [UNPLACED]), ...(file && home !== start ? [BELOW] : []), ...imports],
  };
}
