/** One comment on a GitHub pull request, kept up to date. Whether it can be posted never changes the verdict. */
import { createHash } from 'node:crypto';
import { relative } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { objectsIn, textIn, valueAt } from '../../base/json.js';
import { namedSecret } from '../../base/secrets/mask.js';
import { pullRequestOf } from '../../system/github.js';
import type { CommandContext } from '../context.js';

const PAGE = 100;
const MOST_PAGES = 30;
const TIMEOUT_MS = 20_000;
/** Anyone can write a comment that looks like ours, and could edit it again after we had. */
const TRUSTED = ['OWNER', 'MEMBER', 'COLLABORATOR'];

export interface CommentFlags {
  comment?: boolean;
  project?: boolean;
  config?: string;
  baseline?: string;
  scenario?: string[];
  driver?: string[];
  tag?: string[];
}

/** Each gate of a repository has a comment of its own. The legs of a matrix share a job, and no variable names them. */
function markerFor(
  { project, config, baseline, scenario, driver, tag }: CommentFlags,
  { cwd, env }: CommandContext,
): string {
  const gate = [
    env.GITHUB_WORKFLOW,
    env.GITHUB_JOB,
    env.TOOLMETER_MATRIX,
    env.RUNNER_OS,
    env.RUNNER_ARCH,
    Number.parseInt(process.versions.node, 10),
    relative(env.GITHUB_WORKSPACE ?? cwd, cwd),
    config,
    baseline,
    scenario,
    driver,
    tag,
    ...(project ? ['project'] : []),
  ];
  return `<!-- toolmeter gate ${createHash('sha256').update(JSON.stringify(gate)).digest('hex').slice(0, 12)} -->`;
}

async function request(method: string, path: string, { env, signal }: CommandContext, body?: string): Promise<unknown> {
  const response = await fetch(`${env.GITHUB_API_URL}/repos/${env.GITHUB_REPOSITORY}/issues/${path}`, {
    method,
    headers: {
      authorization: `Bearer ${env.GITHUB_TOKEN}`,
      accept: 'application/vnd.github+json',
      'content-type': 'application/json',
    },
    body: body && JSON.stringify({ body }),
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  if (response.ok) return response.json();
  throw new Error(
    `GitHub answered ${response.status}.${response.status < 500 ? ' The job needs "pull-requests: write".' : ''}`,
  );
}

async function earlierComment(number: number, marker: string, context: CommandContext): Promise<number | undefined> {
  for (let page = 1; page <= MOST_PAGES; page++) {
    const comments = objectsIn(await request('GET', `${number}/comments?per_page=${PAGE}&page=${page}`, context));
    const ours = comments.find(
      (each) =>
        textIn(each.body).startsWith(marker) &&
        (valueAt(each, ['user', 'type']) === 'Bot' || TRUSTED.includes(textIn(each.author_association))),
    );
    if (ours || comments.length < PAGE) return ours && Number(ours.id);
  }
  return undefined;
}

async function post(markdown: string, flags: CommentFlags, context: CommandContext): Promise<void> {
  const { GITHUB_TOKEN: token, GITHUB_API_URL: api } = context.env;
  const pull = api && pullRequestOf(context.env);
  if (!pull) throw new Error('this is not a pull request in GitHub Actions.');
  const { number, isFromFork } = pull;
  if (isFromFork)
    throw new Error("the pull request is from a fork, whose token cannot write. The verdict is in the job's summary.");
  if (!token) throw new Error('GITHUB_TOKEN is not set.');
  context.secrets.declare(namedSecret('GITHUB_TOKEN', token));
  const marker = markerFor(flags, context);
  const id = await earlierComment(number, marker, context);
  const [method, path] = id === undefined ? ['POST', `${number}/comments`] : ['PATCH', `comments/${id}`];
  await request(method, path, context, `${marker}\n${markdown}`);
}

export async function postComment(markdown: string, flags: CommentFlags, context: CommandContext): Promise<void> {
  await post(markdown, flags, context).catch((error: unknown) =>
    context.say(`No comment was posted: ${messageOf(error)}`),
  );
}
