/** GitHub gives a fork and Dependabot an empty text for each secret. A tool without its key says nothing of the change. */
import { cannot, type Finding } from '../../analysis/gate/verdict.js';
import { listed } from '../../base/numbers.js';
import { UnsetVariableError } from '../../spec/environment.js';
import { pullRequestOf } from '../../system/github.js';
import type { CommandContext } from '../context.js';

export class MissingSecrets extends Error {
  constructor(readonly names: string[]) {
    super(`${listed(names)} ${names.length > 1 ? 'have' : 'has'} no value`);
  }
}

function whoLacksSecrets(env: NodeJS.ProcessEnv): string | undefined {
  if (env.GITHUB_ACTOR === 'dependabot[bot]')
    return "Dependabot gets none of the repository's secrets. Add the secret under Dependabot's own as well.";
  return pullRequestOf(env)?.isFromFork
    ? 'A pull request from a fork gets no secrets. A maintainer can read it, and then push it to a branch of this repository.'
    : undefined;
}

/** Call it once the scenarios and drivers are read. */
export function refuseEmptySecrets({ secrets }: CommandContext): void {
  if (secrets.empty.size > 0) throw new MissingSecrets([...secrets.empty]);
}

/** Undefined for any other error. Elsewhere, a variable that is not set at all is a mistake in the settings. */
export function findingFor(error: unknown, { env }: CommandContext): Finding | undefined {
  const isUnset = error instanceof UnsetVariableError && !!whoLacksSecrets(env);
  const missing = isUnset ? new MissingSecrets([error.variable]) : error;
  if (!(missing instanceof MissingSecrets)) return undefined;
  const way = whoLacksSecrets(env) ?? 'Set it, or list it under "notSecret" if it is meant to be empty.';
  return cannot(`Nothing was measured, since ${missing.message}. ${way}`);
}
