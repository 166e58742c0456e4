/** Requests and commands that the harness makes itself: to reset a site before a trial, or to check it afterwards. */
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf, UserError } from '../base/errors.js';
import { excerpt } from '../base/text.js';
import { tidy } from '../recording/reply/search.js';
import type { Scenario } from '../spec/scenario/scenario.js';
import type { HttpRequest } from '../spec/scenario/schema.js';
import { OutputTail } from '../system/servers.js';
import { DEFAULT_TIMEOUT_SECONDS } from './connection/connection.js';
import type { TrialContext } from './trial-context.js';

/** A tool's own limit is no measure for these, and a seed script is often slow. */
function limitMsOf({ timeoutSeconds = 0 }: Scenario): number {
  return 1000 * Math.max(timeoutSeconds, 4 * DEFAULT_TIMEOUT_SECONDS);
}

/** Throws unless the answer is as the request expects. Without `status`, any below 400 will do. */
export async function sendRequest(written: HttpRequest, scenario: Scenario, context: TrialContext): Promise<void> {
  const { request, headers, body, status, shows }: Exclude<HttpRequest, string> =
    typeof written === 'string' ? { request: written } : written;
  const method = request.slice(0, request.indexOf(' '));
  const isJson = typeof body === 'object';
  const noAnswer = (error: unknown): never => {
    throw new Failure(`${request} got no answer: ${messageOf((error as Error).cause ?? error)}`);
  };
  const response = await fetch(new URL(request.slice(method.length + 1), context.setup.site?.base), {
    method,
    headers: { ...(isJson && { 'content-type': 'application/json' }), ...lowerCased(headers) },
    body: isJson ? JSON.stringify(body) : body,
    redirect: status === undefined ? 'follow' : 'manual',
    signal: AbortSignal.any([context.signal, AbortSignal.timeout(limitMsOf(scenario))]),
  }).catch(noAnswer);
  const text = await response.text().catch(noAnswer);
  const had = `It had: ${excerpt(text, 300) || 'nothing'}`;
  if (status === undefined ? response.status >= 400 : response.status !== status)
    throw new Failure(`${request} answered ${response.status}. ${had}`);
  if (shows !== undefined && !tidy(text).includes(tidy(shows)))
    throw new Failure(`the answer to ${request} did not hold ${JSON.stringify(shows)}. ${had}`);
}

function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

/** Runs it in a shell, in the scenario's folder. What it leaves running ends with the trial. */
export async function runCommand(command: string, scenario: Scenario, context: TrialContext): Promise<void> {
  const { sandbox, signal, setup } = context;
  const { execa } = await import('execa');
  const timeout = limitMsOf(scenario);
  const own = {
    TOOLMETER_TRIAL_DIR: sandbox.workDir,
    ...(setup.site && { TOOLMETER_SITE: new URL(setup.site.base).origin }),
  };
  // With a pipe, a process that the command leaves running would keep it from ending.
  const log = join(sandbox.root, 'command.log');
  const {
    exitCode,
    timedOut,
    signal: killer,
  } = await execa('/bin/sh', ['-c', 'exec /bin/sh -c "$0" > "$1" 2>&1', command, log], {
    cwd: scenario.dir,
    env: { ...setup.env, ...sandbox.environment(own) },
    extendEnv: false,
    stdio: 'ignore',
    reject: false,
    cancelSignal: signal,
    timeout,
  });
  if (exitCode === 0) return;
  const ending = timedOut ? `did not end in ${timeout / 1000} s` : `ended with ${killer ?? `exit code ${exitCode}`}`;
  const output = new OutputTail();
  output.follow(createReadStream(log).on('error', () => {}));
  throw new Failure(`${excerpt(command, 120)} ${ending}.${await output.sentence('Its output')}`);
}

/** A failure here is no tool's, and would spoil every later trial, so it stops the run. */
export async function runBefore(scenario: Scenario, context: TrialContext): Promise<void> {
  for (const { http, command, place } of scenario.before) {
    try {
      if (http) await sendRequest(http, scenario, context);
      if (command) await runCommand(command, scenario, context);
    } catch (error) {
      context.signal.throwIfAborted();
      throw new UserError(`${place}: "before" failed: ${messageOf(error)}`);
    }
  }
}
