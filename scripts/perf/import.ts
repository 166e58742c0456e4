/** `import` of a folder, against a script that only parses its lines. Both are whole processes, measured in CPU time. */
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { whole } from '../../src/base/numbers.js';
import { shippedPath } from '../../src/system/paths.js';
import { MEGABYTE, snapshots } from './counting.js';
import type { Ratio } from './ratio.js';

const SESSIONS = 600;
/** That makes 7 KB for each call, as in a real log of the accuracy data. */
const TURNS = 25;
const REPLY_LENGTHS = [120, 300, 600, 1500, 4000, 12_000];
const PAIRS = 3;
const PARSE_ONLY = `
  const fs = require('node:fs');
  for (const name of fs.readdirSync('logs'))
    for (const line of fs.readFileSync('logs/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

/** A log of Claude Code with browser calls, commands and files. Each reply is `scale` times its usual length. */
function sessionLines(session: number, pages: string[], scale: number): object[] {
  const line = (type: string, id: string, message: object): object => ({
    type,
    uuid: `${type}-${id}`,
    sessionId: `session-${session}`,
    timestamp: new Date(Date.UTC(2026, 10, 1) + session * 3_600_000).toISOString(),
    version: '2.1.358',
    cwd: '/home/user/project',
    requestId: type === 'assistant' ? `req_${id}` : undefined,
    message: { role: type, ...message },
  });
  let context = 30_000;
  const turns = Array.from({ length: TURNS }, (_, turn) => {
    const id = `${session}_${turn}`;
    const page = (pages[(session + turn) % pages.length] as string).repeat(scale * 2);
    const text = `${id}\n${page.slice(0, scale * (REPLY_LENGTHS[(session + turn) % REPLY_LENGTHS.length] as number))}`;
    const [name, input, reply] = [
      ['mcp__playwright__browser_navigate', { url: `http://localhost/${id}` }, `### Snapshot\n${text}`],
      ['Bash', { command: `cd app && npm test -- ${id} | tail -40` }, text],
      ['Read', { file_path: `/home/user/project/src/${id}.ts` }, text],
      ['Grep', { pattern: id }, text],
    ][turn % 4] as [string, object, string];
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: 900,
      cache_read_input_tokens: context,
      output_tokens: 120,
    };
    context += 150 + Math.round(reply.length / 3.2);
    const answer = (block: object): object =>
      line('assistant', id, { id: `msg_${id}`, model: 'claude-sonnet-4-6', content: [block], usage });
    return [
      answer({ type: 'text', text: 'I will look at that next.' }),
      answer({ type: 'tool_use', id, name, input }),
      // The host writes each reply a second time, for its own display.
      {
        ...line('user', id, { content: [{ type: 'tool_result', tool_use_id: id, content: reply }] }),
        toolUseResult: reply,
      },
    ];
  });
  return [line('user', 'first', { content: 'Fix the failing test.' }), ...turns.flat().slice(0, -2)];
}

function writeFolder(dir: string, scale: number): number {
  const pages = snapshots(2 * MEGABYTE);
  mkdirSync(join(dir, 'logs'), { recursive: true });
  let bytes = 0;
  for (let session = 0; session < SESSIONS; session++) {
    const text = sessionLines(session, pages, scale)
      .map((line) => `${JSON.stringify(line)}\n`)
      .join('');
    writeFileSync(join(dir, 'logs', `${session}.jsonl`), text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}

async function usageOf(args: string[], cwd: string): Promise<{ ms: number; megabytes: number }> {
  const report =
    "process.on('exit', () => require('node:fs').writeSync(2, '\\n' + JSON.stringify(process.resourceUsage())))";
  writeFileSync(join(cwd, 'report.cjs'), report);
  const { stderr } = await execa(process.execPath, ['--require', './report.cjs', ...args], { cwd });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
  return { ms: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
}

export async function measureImport(): Promise<Ratio[]> {
  const dir = mkdtempSync(join(tmpdir(), 'toolmeter-import-'));
  const importing = [shippedPath('dist', 'cli', 'bin.js'), 'import', 'logs', '--out', 'run'];
  try {
    const bytes = writeFolder(dir, 1);
    const pairs = [];
    for (let pair = 0; pair < PAIRS; pair++)
      pairs.push({ ours: await usageOf(importing, dir), bare: await usageOf(['-e', PARSE_ONLY], dir) });
    pairs.sort((a, b) => a.ours.ms / a.bare.ms - b.ours.ms / b.bare.ms);
    const { ours, bare } = pairs[(PAIRS - 1) / 2] as (typeof pairs)[number];
    const moreBytes = writeFolder(dir, 5);
    const longer = await usageOf(importing, dir);
    const longerBare = await usageOf(['-e', PARSE_ONLY], dir);
    return [
      {
        name: `Importing ${SESSIONS} sessions (${whole(bytes / MEGABYTE)} MB), against parsing their lines`,
        ratio: ours.ms / bare.ms,
        atMost: 5,
        detail: `${whole(ours.ms)} ms against ${whole(bare.ms)} ms of CPU; the median of ${PAIRS} pairs`,
      },
      {
        name: `The same with replies five times as long (${whole(moreBytes / MEGABYTE)} MB)`,
        ratio: longer.ms / longerBare.ms,
        atMost: 5,
        detail: `${whole(longer.ms)} ms against ${whole(longerBare.ms)} ms of CPU`,
      },
      {
        name: 'The memory of the second import, against that of the first',
        ratio: longer.megabytes / ours.megabytes,
        atMost: 1.25,
        detail: `${whole(longer.megabytes)} MiB against ${whole(ours.megabytes)} MiB`,
      },
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
