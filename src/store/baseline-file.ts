import { existsSync } from 'node:fs';
import * as z from 'zod';
import { BASELINE_FORMAT, type Baseline, baselineOf, openBaseline } from '../analysis/gate/baseline.js';
import { PROJECT } from '../analysis/gate/project.js';
import { messageOf, UserError } from '../base/errors.js';
import type { Secrets } from '../base/secrets/secrets.js';
import { maskFields } from '../recording/mask-fields.js';
import { isFolder, readText, shownPath } from '../system/text-files.js';
import { maskOutline } from './masking.js';
import { measureStored } from './runs.js';

const MAX_BYTES = 256 * 2 ** 20;

/** An earlier release may have left a secret in it, which a diff would show, and an update of other cells would keep. */
function masked(baseline: Baseline, secrets: Secrets): Baseline {
  secrets.findIn(baseline);
  const scenarios = Object.entries(baseline.scenarios).map(
    ([name, outline]) => [name, maskOutline(outline, secrets)] as const,
  );
  const cells = baseline.cells.map((cell) => ({
    ...cell,
    ...maskFields({ steps: cell.steps, upfront: cell.upfront }, secrets.maskWritten),
  }));
  return { ...baseline, scenarios: Object.fromEntries(scenarios), cells };
}

/** From a baseline file, or from the folder of another run. */
export async function readBaseline(path: string, secrets: Secrets): Promise<Baseline> {
  if (!existsSync(path))
    throw new UserError(`There is no baseline at ${shownPath(path)}. Make one with "toolmeter gate --update".`);
  if (isFolder(path)) {
    const run = await measureStored([path], {}, { secrets });
    if (run.partial) throw new UserError(`${shownPath(path)}: that run is partial, so it cannot be a baseline.`);
    return baselineOf(run);
  }
  const text = readText(path, MAX_BYTES);
  try {
    const data: unknown = JSON.parse(text);
    const { format } = z.object({ format: z.number() }).parse(data);
    if (format <= BASELINE_FORMAT) return masked(openBaseline(data), secrets);
    throw new Error(`it has format ${format}, and this toolmeter reads up to ${BASELINE_FORMAT}; upgrade toolmeter`);
  } catch (error) {
    const cause =
      error instanceof z.ZodError
        ? `${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`
        : messageOf(error);
    throw new UserError(`${shownPath(path)} cannot be read as a baseline (${cause}).`);
  }
}

/** A damaged baseline, such as one with merge conflicts, may be replaced. Some other file may not. */
export function refuseToReplace(path: string, kind?: typeof PROJECT): void {
  if (isFolder(path)) throw new UserError(`${shownPath(path)} is a folder. --update writes a baseline file.`);
  const text = existsSync(path) ? readText(path, MAX_BYTES) : '';
  if (text.trim() && !(/"generator": ?"toolmeter"/.test(text) && !/"results": ?\[|"header": ?\{"kind"/.test(text))) {
    throw new UserError(`${shownPath(path)} is not a toolmeter baseline, so it will not be replaced.`);
  }
  if (text.trim() && text.includes(`"observe": "${PROJECT}"`) !== (kind === PROJECT))
    throw new UserError(
      `${shownPath(path)} is a baseline of ${kind ? 'scenarios' : 'a project'}, so it will not be replaced. Give --baseline another file.`,
    );
}
