/** From transcripts to an ordinary recording. */

import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from '../../base/errors.js';
import { isObject, type JsonObject, jsonIn, objectIn } from '../../base/json.js';
import type { AgentRun } from '../../recording/agent-run.js';
import { type DriverInfo, emptyTrial, type Header, type ScenarioInfo, type Trial } from '../../recording/format.js';
import { type Line, readLines } from '../../system/json-lines.js';
import { shownPath } from '../../system/text-files.js';
import { contextOf } from '../../wire/usage.js';
import { bareScenario, type Source } from '../source.js';
import { ClaudeCodeReader, isClaudeCode } from './claude-code.js';
import { CodexReader, isCodex } from './codex.js';
import { KEEP_LIMITS } from './kept-calls.js';
import { Recogniser } from './tools/recogniser.js';
import { type ImportSettings, Transcript } from './transcript.js';

const ENDINGS = /(\.(jsonl|ndjson|json|txt|log))?(\.gz)?$/i;
/** A transcript shows its format long before this many lines. */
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

/** Claude Code keeps each subagent's turns in a file of its own, in a folder named after the session. */
function subagentFiles(path: string): string[] {
  const folder = join(path.replace(ENDINGS, ''), 'subagents');
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter((name) => /^agent-.*\.jsonl(\.gz)?$/.test(basename(name)))
    .sort()
    .map((name) => join(folder, name));
}

async function read(path: string, recogniser: Recogniser, settings: ImportSettings): Promise<Transcript> {
  let open: { transcript: Transcript; reader: { read(record: JsonObject): void; end(): void } } | undefined;
  // Lines wait here until one of them shows the format.
  const waiting: [line: Line, record: unknown][] = [];
  for (const file of [path, ...subagentFiles(path)]) {
    for await (const next of readLines(file, LONGEST_LINE)) {
      settings.signal.throwIfAborted();
      const parsed = jsonIn(next.text ?? '');
      waiting.push([next, parsed]);
      const format = open ? undefined : FORMATS.find(({ recognises }) => recognises(objectIn(parsed)));
      if (format) {
        const transcript = new Transcript(format.host, recogniser, settings);
        open = { transcript, reader: new format.Reader(transcript) };
      }
      if (!open && waiting.length > MOST_LINES_UNRECOGNISED) break;
      for (const [{ number, text, ended }, record] of open ? waiting.splice(0) : []) {
        const fault = text === undefined ? 'line-too-long' : ended ? 'line-damaged' : 'line-cut';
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

async function importOne(path: string, name: string, settings: ImportSettings): Promise<Imported> {
  const recogniser = new Recogniser(settings.dialects);
  const transcript = await read(path, recogniser, settings);
  const agent = transcript.finish();
  if (agent.turns.every(({ usage }) => contextOf(usage) === 0))
    throw new UserError(`${shownPath(path)}: no turn in it has the provider's usage, so there is nothing to count.`);
  const tools = recogniser.used.map((dialect) => dialect.name).join('+');
  const label = tools ? `${tools} in ${agent.host}` : agent.host;
  const { task, failure, kept } = transcript;
  const transport = recogniser.used[0]?.transport ?? 'cli';
  const trial = emptyTrial(name, label, failure ? 'failed' : 'passed', failure);
  return {
    scenario: bareScenario(name, task),
    driver: { name: tools || agent.host, label, transport, tree: [], syntax: recogniser.syntax },
    trial: { ...trial, calls: kept.calls, agent },
  };
}

/** For the usage alone, so no tool is recognised. */
export async function readAgentRun(
  path: string,
  settings: Omit<ImportSettings, 'dialects' | 'limits'>,
): Promise<AgentRun> {
  const { trial } = await importOne(path, '', { ...settings, dialects: [], limits: KEEP_LIMITS });
  return trial.agent as AgentRun;
}

/** One run for each transcript, named after its file. */
export async function importTranscripts(given: string[], options: ImportSettings): Promise<Imported[]> {
  const included = new Set(given.flatMap(subagentFiles));
  const paths = [...new Set(given)].filter((path) => !included.has(path));
  const { characters, calls } = options.limits;
  const limits = { characters: characters / paths.length, calls: calls / paths.length };
  const runs: Imported[] = [];
  for (const path of paths) {
    const stem = basename(path).replace(ENDINGS, '') || 'transcript';
    let name = stem;
    for (let copy = 2; runs.some(({ scenario }) => scenario.name === name); copy++) name = `${stem}#${copy}`;
    runs.push(await importOne(path, name, { ...options, limits }));
  }
  return runs;
}

/** The trials are handed over one by one, so that their memory can be freed. */
export function importSource(runs: Imported[], pricing: Header['pricing']): Source {
  const scenarios = runs.map(({ scenario }) => scenario);
  const drivers = [...new Map(runs.map(({ driver }) => [driver.label, driver])).values()];
  const unasked = { model: pricing.models[0] ?? '', host: pricing.hosts[0] ?? '' };
  return {
    // An imported run has no times, so it must not remove those of a run that it is merged with.
    header: { kind: 'import', observe: 'needed', rounds: 1, timed: true, pricing, scenarios, drivers },
    needsBrowser: false,
    async capture(run) {
      for (const { trial } of runs.splice(0)) run.add({ ...trial, agent: trial.agent && { ...trial.agent, unasked } });
    },
  };
}
