import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import type { Summary } from '../../src/analysis/summary.js';
import { main } from '../../dist/commands/main.js';
import { readRecording } from '../../src/store/read.js';
import { cleanUps } from './clean-ups.js';

/** A user's folder, outside the repository. An object among the files is written as YAML. */
export function workspace(files: Record<string, string | Buffer | object> = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'toolmeter test ')));
  cleanUps.push(() => rmSync(dir, { recursive: true, force: true }));
  const path = (name: string) => join(dir, name);
  const read = (name: string) => readFileSync(path(name), 'utf8');
  const write = (name: string, content: string | Buffer | object) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof content === 'string' || Buffer.isBuffer(content) ? content : stringify(content));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  /** Runs a command line in this folder, in this process. */
  const toolmeter = async (argv: string[], env: NodeJS.ProcessEnv = {}, signal = new AbortController().signal) => {
    let [stdout, stderr] = ['', ''];
    const code = await main(argv, {
      stdout: (text) => void (stdout += text),
      stderr: (text) => void (stderr += text),
      cwd: dir,
      env: { ...process.env, GITHUB_STEP_SUMMARY: undefined, GITHUB_EVENT_PATH: undefined, ...env },
      signal,
    });
    return { code, stdout, stderr };
  };

  /** Runs a bench, of one round in steps unless told otherwise, and reads what it stored. */
  const bench = async (argv: string[], env: NodeJS.ProcessEnv = {}, out = 'run') => {
    const style = argv.includes('fluent') ? [] : ['--style', 'steps'];
    const ran = await toolmeter(['bench', '--rounds', '1', '--out', out, ...style, ...argv], env);
    if (ran.code > 1) throw new Error(ran.stderr);
    const summary = JSON.parse(read(`${out}/summary.json`)) as Summary;
    const { trials } = await readRecording(path(out));
    return { ...ran, summary, results: summary.results, trials, report: read(`${out}/report.md`) };
  };
  return { dir, path, read, write, toolmeter, bench };
}
