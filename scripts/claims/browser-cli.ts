/** Claims 7 and 8: what Browser CLI says of itself. */

import { median } from 'simple-statistics';
import type { Cell } from '../../src/analysis/cell.js';
import { taskTokens } from '../../src/analysis/count/trial.js';
import { sum } from '../../src/base/lists.js';
import { counted, duration, whole } from '../../src/base/numbers.js';
import type { Call } from '../../src/recording/call.js';
import { callsOf, type Evidence, Unmeasured } from './evidence.js';
import { inTokens, share, tokens } from './figures.js';
import { BROWSER_CLI, MCP } from './runs.js';
import { atLeast, atMost, LEEWAY } from './threshold.js';
import type { Claim, Figure } from './verdict.js';

const SOURCE = 'the README of tuandm/verdict-cli';
const ONE_RELEASE = 'One release of Browser CLI stands for both then and now.';
const DEAR_CALL = atLeast(1500 / LEEWAY, tokens);
const CHEAP_CALL = atMost(Math.floor(75 * LEEWAY), tokens);
/** The leeway is on the 5% that is left to pay. */
const SAVING = atLeast(1 - 0.05 * LEEWAY, share);

function perCall(cell: Cell, counts: (call: Call) => boolean = () => true): Figure {
  const calls = callsOf(cell).filter(counts);
  const total = sum(calls.map(({ cost }) => cost.request + cost.reply));
  return inTokens(total / calls.length, `${whole(total)} in ${counted(calls.length, 'call')}`);
}

function saving(cli: Cell, mcp: Cell): Figure {
  const paid = taskTokens(cli.tokens);
  const against = taskTokens(mcp.tokens);
  const value = 1 - paid / against;
  const shown = `${share(Math.abs(value))} ${value < 0 ? 'more' : 'less'}`;
  return { value, shown, detail: `${whole(paid)} against ${whole(against)}` };
}

const checkoutOf = (evidence: Evidence): Cell => evidence.passed('browser-cli', 'checkout', BROWSER_CLI);

export const tokensPerCall: Claim = {
  number: 7,
  title: 'Browser CLI costs 95% less than MCP',
  words:
    'A call costs about 1,500 tokens through Playwright MCP and about 75 through Browser CLI. Over 20 calls that is 30,000 against 1,500, or 95% less.',
  source: SOURCE,
  method: `The README names no release of MCP: then is ${MCP.past.version}, and now is ${MCP.now.version}. ${ONE_RELEASE} The task is the checkout. A call costs its request and its reply; up-front text is left out, as in the claim. Its cheapest look is snapshot -i, which its README uses; it shows only what can be acted on.`,
  parts: [
    {
      what: "MCP's mean call",
      threshold: DEAR_CALL,
      read: (evidence, era) => perCall(evidence.passed('tasks', 'checkout', MCP[era])),
    },
    { what: "Browser CLI's mean call", threshold: CHEAP_CALL, read: (evidence) => perCall(checkoutOf(evidence)) },
    {
      what: 'The saving on the whole task',
      threshold: SAVING,
      read: (evidence, era) => saving(checkoutOf(evidence), evidence.passed('tasks', 'checkout', MCP[era])),
    },
  ],
  conditions: [
    {
      what: "MCP's mean call, on screenshots of three 100-row pages",
      threshold: DEAR_CALL,
      read: (evidence, era) => perCall(evidence.passed('tasks', 'tour', MCP[era])),
    },
    {
      what: "Browser CLI's mean call, leaving out its looks at the page",
      threshold: CHEAP_CALL,
      read: (evidence) => perCall(checkoutOf(evidence), ({ verb }) => verb !== 'snapshot'),
    },
    {
      what: "Browser CLI's mean call, with its cheapest looks",
      threshold: CHEAP_CALL,
      read: (evidence) => perCall(evidence.passed('lean', 'checkout', BROWSER_CLI)),
    },
    {
      what: 'The saving, with its cheapest looks, against an agent that always looks through MCP',
      threshold: SAVING,
      read: (evidence, era) =>
        saving(evidence.passed('lean', 'checkout', BROWSER_CLI), evidence.passed('always', 'checkout', MCP[era])),
    },
    {
      what: 'The saving, on screenshots of three 100-row pages that the agent need not read',
      threshold: SAVING,
      read: (evidence, era) =>
        saving(evidence.passed('browser-cli', 'tour', BROWSER_CLI), evidence.passed('tasks', 'tour', MCP[era])),
    },
  ],
};

const QUICK_ANSWER = atMost(200, duration);

function medianTime(samples: number[]): Figure {
  if (samples.length === 0) throw new Unmeasured('the run has no times.');
  const range = `${duration(Math.min(...samples))} to ${duration(Math.max(...samples))}`;
  return { value: median(samples), shown: duration(median(samples)), detail: `${samples.length} times, ${range}` };
}

function answerTime(evidence: Evidence, counts: (call: Call) => boolean): Figure {
  const { rounds, latencies } = evidence.passed('timed', 'checkout', BROWSER_CLI);
  // A cell has no latencies when it shared the machine with another.
  const calls = latencies.length > 0 ? rounds.flatMap(({ trial }) => trial.calls) : [];
  return medianTime(calls.filter((call) => !call.startup && counts(call)).map(({ ms }) => ms));
}

export const speed: Claim = {
  number: 8,
  title: 'Browser CLI answers in 100–200 ms',
  words: "Browser CLI's first call takes about 3 s, and later ones 100 to 200 ms.",
  source: SOURCE,
  method: `${ONE_RELEASE} The checkout runs alone, each round with a fresh browser, against pages on loopback. A call is timed from the start of its process to the end. Times belong to the machine named below.`,
  parts: [
    {
      what: 'The median first call',
      threshold: atMost(3000 * LEEWAY, duration),
      read: (evidence) => medianTime(evidence.passed('timed', 'checkout', BROWSER_CLI).startups),
    },
    { what: 'The median later call', threshold: QUICK_ANSWER, read: (evidence) => answerTime(evidence, () => true) },
  ],
  conditions: ['snapshot', 'fill', 'click', 'goto'].map((verb) => ({
    what: `The median ${verb}`,
    threshold: QUICK_ANSWER,
    read: (evidence) => answerTime(evidence, (call) => call.verb === verb),
  })),
};
