/** As much of a GitHub runner as the workflow of `init` needs. It refuses a step or an expression that it does not know. */
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';

export interface PullRequest {
  /** The repository that has refs/pull/1/merge. */
  origin: string;
  api: string;
  labels: string[];
  secrets: Record<string, string>;
  isFromFork: boolean;
}

interface Step {
  uses?: string;
  with?: Record<string, unknown>;
  run?: string;
  env?: Record<string, string>;
}

/** A machine with nothing installed globally, but Node, npm, git and Python. */
export async function freshMachine(scratch: string): Promise<{ dir: string; env: NodeJS.ProcessEnv }> {
  const dir = mkdtempSync(join(scratch, 'machine-'));
  await execa('python3', ['-m', 'venv', join(dir, 'python')]);
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache)$)|GITHUB_)/.test(name));
  const system = process.env.PATH?.split(delimiter).filter((each) => !each.includes('node_modules')) ?? [];
  const PATH = [join(dir, 'global/bin'), join(dir, 'python/bin'), ...system].join(delimiter);
  return { dir, env: { ...Object.fromEntries(own), PATH, npm_config_prefix: join(dir, 'global') } };
}

function evaluated(text: string, { labels, secrets }: PullRequest): string {
  return text.replace(/\$\{\{ (.*?) \}\}/g, (_, expression: string) => {
    const [, label = '', flag = ''] =
      /^contains\(github\.event\.pull_request\.labels\.\*\.name, '(.*)'\) && '(.*)' \|\| ''$/.exec(expression) ?? [];
    if (label) return labels.includes(label) ? flag : '';
    if (expression.startsWith('secrets.')) return secrets[expression.slice('secrets.'.length)] ?? '';
    const known = { 'github.token': 'token-of-the-job', 'toJSON(matrix)': 'null' }[expression];
    if (known) return known;
    throw new Error(`The expression ${expression} is not known here.`);
  });
}

export async function runWorkflow(
  pull: PullRequest,
  scratch: string,
): Promise<{ exitCode: number; summary: string; log: string }> {
  const { dir, env } = await freshMachine(scratch);
  const at = (name: string): string => join(dir, name);
  const workspace = at('work');
  for (const folder of [workspace, at('temp')]) mkdirSync(folder);
  for (const file of ['summary', 'path', 'log']) writeFileSync(at(file), '');
  const head = { repo: { full_name: pull.isFromFork ? 'them/notes' : 'us/notes' } };
  writeFileSync(at('event'), JSON.stringify({ pull_request: { number: 1, head } }));
  const variables = {
    CI: 'true',
    RUNNER_TEMP: at('temp'),
    GITHUB_API_URL: pull.api,
    GITHUB_BASE_REF: 'main',
    GITHUB_EVENT_NAME: 'pull_request',
    GITHUB_EVENT_PATH: at('event'),
    GITHUB_PATH: at('path'),
    GITHUB_REPOSITORY: 'us/notes',
    GITHUB_STEP_SUMMARY: at('summary'),
    GITHUB_WORKSPACE: workspace,
  };
  const file = await execa('git', ['show', 'refs/pull/1/merge:.github/workflows/toolmeter.yml'], { cwd: pull.origin });
  const { steps } = (parse(file.stdout) as { jobs: { gate: { steps: Step[] } } }).jobs.gate;
  const scriptOf = ({ uses, with: inputs, run }: Step): string => {
    if (run) return evaluated(run, pull);
    if (/^actions\/(setup-node|setup-python|upload-artifact)@/.test(uses ?? '')) return 'true';
    if (!uses?.startsWith('actions/checkout@')) throw new Error(`The action ${uses} is not known here.`);
    const fetch = `git fetch -q --depth=${Number(inputs?.['fetch-depth'] ?? 1)} origin refs/pull/1/merge`;
    return `git init -q && git remote add origin 'file://${pull.origin}' && ${fetch} && git checkout -q FETCH_HEAD`;
  };
  let exitCode = 0;
  for (const step of steps) {
    if (exitCode !== 0) break;
    const own = Object.entries(step.env ?? {}).map(([name, value]) => [name, evaluated(value, pull)] as const);
    const PATH = [...readFileSync(at('path'), 'utf8').split('\n').filter(Boolean), env.PATH].join(delimiter);
    const options = {
      cwd: workspace,
      env: { ...env, ...variables, PATH, ...Object.fromEntries(own) },
      extendEnv: false,
    };
    const ran = await execa('bash', ['-e', '-c', scriptOf(step)], { ...options, all: true, reject: false });
    appendFileSync(at('log'), `$ ${scriptOf(step)}\n${ran.all}\n`);
    exitCode = ran.exitCode ?? 1;
  }
  return { exitCode, summary: readFileSync(at('summary'), 'utf8'), log: readFileSync(at('log'), 'utf8') };
}
