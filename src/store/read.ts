import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { messageOf, UserError } from '../base/errors.js';
import { type JsonObject, objectIn } from '../base/json.js';
import { oncePerObject } from '../base/lists.js';
import { callSchema } from '../recording/call.js';
import {
  type Header,
  headerSchema,
  mapPayloads,
  type Recording,
  RECORDING_FILE,
  RECORDING_FORMAT,
  type Trial,
  trialSchema,
  writerPid,
} from '../recording/format.js';
import { migrateHeader, migrateTrial } from '../recording/migrate.js';
import { unpackMessages } from '../recording/shared-text.js';
import { readLines } from '../system/json-lines.js';
import { isAlive } from '../system/processes.js';
import { shownPath } from '../system/text-files.js';

const firstLine = z.object({ format: z.number(), header: z.unknown() });
const storedTrial = z.looseObject({
  upfront: z.unknown(),
  calls: z.array(z.looseObject({ reply: z.array(z.unknown()) })),
});
const laterLine = z
  .object({
    hash: z.string(),
    payload: z.unknown(),
    trial: storedTrial,
    update: storedTrial,
    call: callSchema,
    end: z.object({ partial: z.boolean() }),
  })
  .partial();

export function recordingFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return path;
  // A killed run is the folder's latest too; passing over it would judge old results as new.
  const ended = (stats ? readdirSync(path) : []).filter((name) => {
    const pid = writerPid(name);
    return name === RECORDING_FILE || (pid && !isAlive(pid) && statSync(join(path, name)).size > 0);
  });
  const [latest] = ended.map((name) => join(path, name)).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  if (latest) return latest;
  throw new UserError(
    `${shownPath(path)}: ${stats ? `this is not a run's folder: it has no ${RECORDING_FILE}` : 'there is no such folder'}.`,
  );
}

function readFirstLine(entry: unknown, file: string): { format: number; header: Header } {
  const { format, header } = firstLine.parse(entry);
  if (format <= RECORDING_FORMAT) return { format, header: migrateHeader(headerSchema.parse(header), format) };
  throw new UserError(
    `${shownPath(file)}: the recording has format ${format}, and this toolmeter reads up to ${RECORDING_FORMAT}. Upgrade toolmeter.`,
  );
}

const parsedOnce = oncePerObject<Trial['upfront']>();

function readTrial(stored: JsonObject, format: number, payloads: Map<string, unknown>): Trial {
  const whole = <T>(value: T): T => {
    const { hash } = objectIn(value);
    if (typeof hash !== 'string') return value;
    if (!payloads.has(hash)) throw new Error(`the payload ${hash} is missing`);
    return payloads.get(hash) as T;
  };
  const written = unpackMessages(mapPayloads(migrateTrial(stored, format) as Trial, whole));
  // Most trials have the same definitions. As one object, they are checked, masked and counted once.
  const upfront = parsedOnce(written.upfront, '', () => trialSchema.shape.upfront.parse(written.upfront));
  return { ...trialSchema.parse({ ...written, upfront: { instructions: '' } }), upfront };
}

/** Reads a run's folder, or a recording's file. */
export async function readRecording(path: string): Promise<Recording> {
  const file = recordingFile(path);
  const payloads = new Map<string, unknown>();
  const trials: Trial[] = [];
  let start: ReturnType<typeof readFirstLine> | undefined;
  let end: { partial: boolean } | undefined;
  let damage: string | undefined;
  for await (const { number, text = '' } of readLines(file)) {
    if (damage) throw new UserError(damage);
    try {
      const parsed: unknown = JSON.parse(text);
      const entry = start ? laterLine.parse(parsed) : {};
      start ??= readFirstLine(parsed, file);
      if (entry.hash) payloads.set(entry.hash, entry.payload);
      if (entry.trial) trials.push(readTrial(entry.trial, start.format, payloads));
      const last = trials.at(-1);
      if (entry.call) last?.calls.push(entry.call);
      if (entry.update && last)
        trials.splice(-1, 1, { ...readTrial(entry.update, start.format, payloads), calls: last.calls });
      end = entry.end;
    } catch (error) {
      if (error instanceof UserError) throw error;
      const cause = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, ' ') : messageOf(error);
      damage = `${shownPath(file)}:${number}: the recording is truncated or damaged (${cause}). Run it again.`;
    }
  }
  // A run that was killed has no end, and may stop in the middle of a line. Many clients end a session in that way.
  const isSession = start?.header.kind === 'record';
  const mayBeCut = isSession || writerPid(basename(file)) !== undefined;
  if (start && (mayBeCut || (end && !damage)))
    return { header: start.header, trials, partial: end?.partial ?? (!isSession || damage !== undefined) };
  throw new UserError(damage ?? `${shownPath(file)}: the recording is truncated: it has no end line. Run it again.`);
}
