/** From transcripts to an ordinary recording. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { isObject, type JsonObject, jsonIn, objectIn } from '../../base/json.js';
import { contextOf } from '../../recording/agent-run.js';
import type { DriverInfo, ScenarioInfo, Trial } from '../../recording/format.js';
import type { Catalog } from '../../spec/catalog/catalog.js';
import { type Line, readLines } from '../../system/json-lines.js';
import { shownPath } from '../../system/text-files.js';
import { ClaudeCodeReader, isClaudeCode } from './claude-code.js';
import { CodexReader, isCodex } from './codex.js';
import type { Draft } from './draft/draft.js';
import { ROOM, type Room } from './kept-calls.js';
import type { Dialect } from './tools/dialect.js';
import { Recogniser } from './tools/recogniser.js';
import { type Reading, Transcript } from './transcript.js';

const ENDINGS = /(\.(jsonl|ndjson|json|txt|log))?(\.gz)?$/i;
/** A transcript shows whose it is long before this. */
const MOST_LINES_UNRECOGNISED = 2000;
/** Twice what a provider takes in one request, so a longer line holds nothing that a model saw. */
const LONGEST_LINE = 64 * 2 ** 20;

const FORMATS = [
  { host: 'claude-code', recognises: isClaudeCode, Reader: ClaudeCodeReader },
  { host: 'codex', recognises: isCodex, Reader: CodexReader },
];

export interface Imported {
  scenario: ScenarioInfo;
  driver: DriverInfo;
  trial: Trial;
}

export interface Importing {
  catalog: Catalog;
  dialects: Dialect[];
  signal: AbortSignal;
  draft?: Draft;
  room?: Room;
}

/** Claude Code keeps each subagent's turns in a file of its own, in a folder named after the session. */
function subagentFiles(path: string): string[] {
  const folder = join(path.replace(ENDINGS, ''), 'subagents');
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter((name) => /^agent-.*\.jsonl(\.gz)?$/.test(basename(name)))
    .sort()
    .map((name) => join(folder, name));
}

async function read(path: string, reading: Reading, signal: AbortSignal): Promise<Transcript> {
  let open: { transcript: Transcript; reader: { read(record: JsonObject): void; end(): void } } | undefined;
  // Lines wait here until one of them shows the format.
  const waiting: [line: Line, record: unknown][] = [];
  for (const file of [path, ...subagentFiles(path)]) {
    for await (const next of readLines(file, LONGEST_LINE)) {
      signal.throwIfAborted();
      const parsed = jsonIn(next.text ?? '');
      waiting.push([next, parsed]);
      const format = open ? undefined : FORMATS.find(({ recognises }) => recognises(objectIn(parsed)));
      if (format) {
        const transcript = new Transcript(format.host, reading);
        open = { transcript, reader: new format.Reader(transcript) };
      }
      if (!open && waiting.length > MOST_LINES_UNRECOGNISED) break;
      for (const [{ number, text, ended }, record] of open ? waiting.splice(0) : []) {
        const fault = text === undefined ? 'long' : ended ? 'damaged' : 'cut';
        if (isObject(record)) open?.reader.read(record);
        else open?.transcript.notes.count(fault, `${basename(file)}:${number}`);
      }
    }
    if (!open) break;
  }
  if (!open) {
    throw new UserError(
      `${shownPath(path)}: ${waiting.length > 0 ? 'no line is a message of Claude Code or Codex' : 'the file is empty'}. ` +
        'toolmeter reads the logs in ~/.claude/projects, "claude --output-format stream-json --verbose", and the rollouts in ~/.codex/sessions.',
    );
  }
  open.reader.end();
  return open.transcript;
}

async function importOne(path: string, name: string, importing: Importing & { room: Room }): Promise<Imported> {
  const recogniser = new Recogniser(importing.dialects);
  const transcript = await read(path, { ...importing, recogniser }, importing.signal);
  const agent = transcript.finish();
  if (agent.turns.every(({ usage }) => contextOf(usage) === 0))
    throw new UserError(`${shownPath(path)}: no turn in it has the provider's usage, so there is nothing to count.`);
  const tools = recogniser.used.map((dialect) => dialect.name).join('+');
  const label = tools ? `${tools} in ${agent.host}` : agent.host;
  const { task, failure, kept } = transcript;
  return {
    scenario: { name, task, tags: [], steps: [], checks: [] },
    driver: {
      name: tools || agent.host,
      label,
      transport: recogniser.used[0]?.transport ?? 'cli',
      tree: [],
      syntax: recogniser.syntax,
    },
    trial: {
      scenario: name,
      label,
      round: 0,
      status: failure ? 'failed' : 'passed',
      reason: failure,
      upfront: { instructions: '' },
      connectMs: 0,
      calls: kept.calls,
      agent,
    },
  };
}

/** One run for each transcript, named after its file. */
export async function importTranscripts(given: string[], importing: Importing): Promise<Imported[]> {
  const included = new Set(given.flatMap(subagentFiles));
  const paths = [...new Set(given)].filter((path) => !included.has(path));
  const { characters, calls } = importing.room ?? ROOM;
  const room = { characters: characters / paths.length, calls: calls / paths.length };
  const runs: Imported[] = [];
  for (const path of paths) {
    const stem = basename(path).replace(ENDINGS, '') || 'transcript';
    let name = stem;
    for (let copy = 2; runs.some(({ scenario }) => scenario.name === name); copy++) name = `${stem}#${copy}`;
    runs.push(await importOne(path, name, { ...importing, room }));
  }
  return runs;
}
