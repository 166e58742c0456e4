/** What GitHub Actions says about the pull request that it runs for. */
import { jsonIn, valueAt } from '../base/json.js';
import { readText } from './text-files.js';

const MAX_EVENT_BYTES = 32 * 2 ** 20;

export interface PullRequest {
  number: number;
  /** A fork's token cannot write, and a fork gets no secrets. */
  isFromFork: boolean;
}

export function pullRequestOf({ GITHUB_EVENT_PATH, GITHUB_REPOSITORY }: NodeJS.ProcessEnv): PullRequest | undefined {
  const pull = valueAt(GITHUB_EVENT_PATH && jsonIn(readText(GITHUB_EVENT_PATH, MAX_EVENT_BYTES)), ['pull_request']);
  const number = valueAt(pull, ['number']);
  if (typeof number !== 'number') return undefined;
  return { number, isFromFork: valueAt(pull, ['head', 'repo', 'full_name']) !== GITHUB_REPOSITORY };
}

/** Whether `ref` names the branch that a pull request is for, and `head` is GitHub's trial merge into that branch. */
export function isBaseOfMerge(ref: string, head: string, env: NodeJS.ProcessEnv): boolean {
  const { GITHUB_BASE_REF: base, GITHUB_SHA: merge = head, GITHUB_EVENT_NAME: event } = env;
  return !!base && [base, `origin/${base}`].includes(ref) && merge === head && event !== 'pull_request_target';
}
