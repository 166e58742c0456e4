/** From transcripts to an ordinary recording. */
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Catalog } from '../../spec/catalog/catalog.js';
import type { JsonObject } from '../../base/json.js';
import { UserError } from '../../base/errors.js';
import { shownPath } from '../../system/text-files.js';
import { contextOf } from '../../recording/agent-run.js';
import type { DriverInfo, ScenarioInfo, Trial } from '../../recording/format.js';
import { ClaudeCodeReader, isClaudeCode } from './claude-code.js';
import { CodexReader, isCodex } from './codex.js';
import type { Dialect } from './tools/dialect.js';
import type { Draft } from './draft/draft.js';
import { ROOM, type Room } from './kept-calls.js';
import { type Line, readLines } from '../../system/json-lines.js';
import { Recogniser } from './tools/recogniser.js';
import { type Reading, Transcript } from './transcript.js';

const ENDINGS = /(\.(jsonl|ndjson|json|txt|log))?(\.gz)?$/i;
/** A transcript shows whose it is long before this. */
const MOST_LINES_UNRECOGNISED = 2000;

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
  const early: Line[] = [];
  for (const file of [path, ...subagentFiles(path)]) {
    for await (const next of readLines(file, signal)) {
      early.push(next);
      const format =
        open || !('record' in next) ? undefined : FORMATS.find(({ recognises }) => recognises(next.record));
      if (format) {
        const transcript = new Transcript(format.host, reading);
        open = { transcript, reader: new format.Reader(transcript) };
      }
      if (!open && early.length > MOST_LINES_UNRECOGNISED) break;
      for (const line of open ? early.splice(0) : []) {
        if ('record' in line) open?.reader.read(line.record);
        else open?.transcript.notes.count(line.fault, `${basename(file)}:${line.number}`);
      }
    }
    if (!open) break;
  }
  if (!open) {
    throw new UserError(
      `${shownPath(path)}: ${early.length > 0 ? 'no line is a message of Claude Code or Codex' : 'the file is empty'}. ` +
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
