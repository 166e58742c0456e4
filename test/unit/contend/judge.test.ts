import { expect, test } from 'vitest';
import { figuresOf } from '../../../src/analysis/count/contention.js';
import { countTokens } from '../../../src/analysis/count/text.js';
import { judgeTask } from '../../../src/capture/agents/crowd/judge.js';
import type { PendingTask } from '../../../src/capture/agents/crowd/member.js';
import type { Call } from '../../../src/recording/call.js';
import type { ReplySyntax } from '../../../src/recording/reply/syntax.js';

const SYNTAX: ReplySyntax = { parts: [{ part: 'snapshot' }], page: { node: ['^- (?<text>.*)'], quoting: 'none' } };
const OWN = '- Kept for agent-1: order-1.';

function task(agent: string, text: string, errors: string[] = []): PendingTask {
  const look: Call = {
    step: 0,
    verb: 'snapshot',
    request: { type: 'shell', command: 'look' },
    reply: [{ type: 'text', text }],
    ms: 30,
  };
  return { agent, page: 'order-1', calls: [look], look, errors, waitedMs: 30 };
}

function judged(tasks: PendingTask[], cookies: string[]) {
  const log = [{ method: 'GET', url: new URL('http://127.0.0.1/agent-1/order-1'), body: '', cookies }];
  const verdicts = tasks.map((each) => ({
    ...judgeTask(each, ['agent-1', 'agent-10'], log, SYNTAX),
    staggered: false,
  }));
  const crowd = { setup: 'one', lock: false, agents: 2, tasks: verdicts, elapsedMs: 500 };
  return figuresOf(
    crowd,
    tasks.flatMap(({ calls }) => calls),
    SYNTAX,
  );
}

test.each([
  ['its own page and cookie', OWN, ['session=agent-1'], { rightPages: 1 }],
  ["another's page", '- Kept for agent-10: order-1.', ['session=agent-1'], { wrongPages: 1, silentWrongPages: 1 }],
  ["another's cookie", OWN, ['session=agent-10'], { rightPages: 1, leakedCookies: 1 }],
  ['no cookie', OWN, [], { rightPages: 1, errors: 1 }],
  ['its own earlier page', '- Kept for agent-1: order-10.', ['session=agent-1'], { errors: 1 }],
  ['only its address', '- /agent-1/order-1', ['session=agent-1'], { errors: 1 }],
])('an agent that got %s', (_, text, cookies, counts) => {
  const none = { rightPages: 0, wrongPages: 0, silentWrongPages: 0, errors: 0, leakedCookies: 0 };
  expect(judged([task('agent-1', text)], cookies)).toMatchObject({ ...none, ...counts });
});

test('only a task without its page is wasted, and only a right page is throughput', () => {
  const tokens = countTokens('look') + countTokens(OWN);
  expect(judged([task('agent-1', OWN), task('agent-10', OWN, ['aborted'])], ['session=agent-1'])).toMatchObject({
    wrongPages: 1,
    silentWrongPages: 0,
    firstError: 'aborted',
    tokens: { total: 2 * tokens, wasted: tokens },
    waitingMs: { total: 30, lock: 0 },
    rightPagesPerSecond: 2,
  });
});
