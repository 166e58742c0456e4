/** Finds a transcript's format from its content, and hands each record to that format's reader. */

import { basename } from 'node:path';
import { UserError } from '../../base/errors.js';
import { isObject, jsonIn, type JsonObject, objectIn } from '../../base/json.js';
import type { Recogniser } from '../../capture/recognise/recogniser.js';
import { type FileLine, readLineGroups } from '../../system/json-lines.js';
import { shownPath } from '../../system/text-files.js';
import { subagentFiles } from './files.js';
import { CLAUDE_CODE } from './formats/claude-code.js';
import { CODEX } from './formats/codex.js';
import { CODEX_STREAM } from './formats/codex-stream.js';
import { GEMINI_STREAM } from './formats/gemini-stream.js';
import { OPENCODE_STREAM } from './formats/opencode-stream.js';
import { COPILOT } from './formats/copilot.js';
import type { Format, RecordReader } from './formats/format.js';
import { GEMINI_CLI } from './formats/gemini-cli.js';
import { PI } from './formats/pi.js';
import type { ImportSettings } from './settings.js';
import { Transcript } from './transcript.js';

const FORMATS = [CLAUDE_CODE, CODEX, CODEX_STREAM, GEMINI_CLI, GEMINI_STREAM, OPENCODE_STREAM, COPILOT, PI];
/** A transcript shows its format long before this many lines. */
const MOST_LINES_UNRECOGNISED = 2000;
/** Twice what a provider takes in one request, so a longer line holds nothing that a model saw. */
const LONGEST_LINE = 64 * 2 ** 20;

export class NoTranscript extends UserError {}

export function formatOf(record: JsonObject): Format | undefined {
  return FORMATS.find((each) => each.recognises(record));
}

/** A file that is one JSON object over many lines is given as one line. */
async function* linesOf(path: string): AsyncGenerator<FileLine[]> {
  let document: string | undefined;
  let isFirst = true;
  for await (const lines of readLineGroups(path, LONGEST_LINE)) {
    if (isFirst && lines[0]?.text?.trim() === '{') document = '';
    isFirst &&= lines.length === 0;
    if (document === undefined) yield lines;
    else if ((document += lines.map(({ text }) => text).join('')).length > LONGEST_LINE)
      throw new UserError(`${shownPath(path)}: a JSON document of over 64 MiB cannot be read.`);
  }
  if (document === undefined) return;
  if (!jsonIn(document)) throw new UserError(`${shownPath(path)}: its JSON is damaged or cut off.`);
  yield [{ number: 1, text: document, ended: true }];
}

function faultOf(
  { text, ended }: FileLine,
  reader: RecordReader,
): 'line-too-long' | 'line-cut' | 'line-repaired' | 'line-damaged' {
  if (text === undefined) return 'line-too-long';
  if (!ended) return 'line-cut';
  return reader.repair?.(text) ? 'line-repaired' : 'line-damaged';
}

export async function readTranscript(
  path: string,
  recogniser: Recogniser,
  settings: ImportSettings,
): Promise<Transcript> {
  let open: { transcript: Transcript; reader: RecordReader } | undefined;
  // Lines wait here until one of them shows the format.
  const waiting: [line: FileLine, record: unknown][] = [];
  const read = (line: FileLine, record: unknown, file: string): void => {
    if (isObject(record)) open?.reader.read(record);
    else open?.transcript.notes.count(faultOf(line, open.reader), `${basename(file)}:${line.number}`);
  };
  for (const file of [path, ...(await subagentFiles(path, settings.signal))]) {
    for await (const lines of linesOf(file)) {
      settings.signal.throwIfAborted();
      for (const line of lines) {
        const record = jsonIn(line.text ?? '');
        const format = open ? undefined : formatOf(objectIn(record));
        if (format) {
          const transcript = new Transcript(format.host, recogniser, settings);
          open = { transcript, reader: new format.Reader(transcript) };
          for (const earlier of waiting) read(...earlier, file);
        }
        if (open) read(line, record, file);
        else waiting.push([line, record]);
      }
      if (!open && waiting.length > MOST_LINES_UNRECOGNISED) break;
    }
    if (!open) break;
  }
  if (!open) {
    const cause =
      waiting.length > 0
        ? 'no line is a message of Claude Code, Codex, Gemini CLI, opencode, Copilot CLI or pi'
        : 'the file is empty';
    throw new NoTranscript(`${shownPath(path)}: ${cause}. "toolmeter import --help" says where their logs are.`);
  }
  open.reader.end?.();
  return open.transcript;
}
