/** Claim 11: several agents at once. */
import type { Outcomes } from '../../src/analysis/count/contention.js';
import { counted } from '../../src/base/numbers.js';
import { CROWD, MCP_OF_AUGUST } from './runs.js';
import { none, some } from './threshold.js';
import type { Check, Claim } from './verdict.js';

function outcome(setup: string, count: (outcomes: Outcomes) => number): Check['read'] {
  return (evidence, era) => {
    const result = evidence.setup(setup, MCP_OF_AUGUST[era]);
    const total = (of: typeof count): number => of(result) + of(result.staggered);
    const mishaps = [
      counted(
        total(({ wrongPages }) => wrongPages),
        'wrong page',
      ),
      counted(
        total(({ errors }) => errors),
        'error',
      ),
    ];
    const value = total(count);
    return {
      value,
      shown: `${value} of ${counted(
        total(({ tasks }) => tasks),
        'task',
      )}`,
      detail: mishaps.join(', '),
    };
  };
}

const wrong = ({ wrongPages }: Outcomes): number => wrongPages;
/** An agent that meets an error in place of a wrong page has not been cured. */
const missed = ({ tasks, rightPages }: Outcomes): number => tasks - rightPages;
const NONE = none('none');

export const sharedServer: Claim = {
  number: 11,
  title: "Agents on one server get each other's pages",
  words: "Agents that share one MCP server get each other's pages, and a lock file or a server each cures it.",
  source: 'microsoft/playwright-mcp issue 893, and posts about it',
  method: `The issue, of August 2025, names no release: then is ${MCP_OF_AUGUST.past.version}, from that summer, and now is ${MCP_OF_AUGUST.now.version}. In a task, one of ${CROWD.agents} agents opens a page of its own and then looks. They do so in two ways: all calling at once, and all navigating before any looks. Servers run with --isolated, as in the issue, unless it says otherwise.`,
  parts: [
    {
      what: 'Wrong pages, on one shared connection',
      threshold: some('at least one'),
      read: outcome('shared-connection', wrong),
    },
    { what: 'Pages missed, behind a lock file', threshold: NONE, read: outcome('shared-connection-lock', missed) },
    { what: 'Pages missed, with a server each', threshold: NONE, read: outcome('server-each', missed) },
  ],
  conditions: [
    {
      what: "Pages asked for with another agent's cookie, behind a lock file",
      threshold: NONE,
      read: outcome('shared-connection-lock', ({ leakedCookies }) => leakedCookies),
    },
    {
      what: 'Pages missed, with a server each on the default profile',
      threshold: NONE,
      read: outcome('server-each-default-profile', missed),
    },
  ],
};
