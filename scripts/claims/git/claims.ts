/** Claims 12 and 13. They were made about hosted services, and are tested on git, which runs offline. */
import { type Bill, isAvailable } from '../../../src/analysis/price/bill.js';
import { price } from '../../../src/analysis/price/price.js';
import { termsOf } from '../../../src/analysis/price/terms.js';
import { sum } from '../../../src/base/lists.js';
import { dollars } from '../../../src/base/numbers.js';
import { type Evidence, Unmeasured } from '../evidence.js';
import { largest, middle, ratio, share, times } from '../figures.js';
import { atLeast, LEEWAY } from '../threshold.js';
import type { Check, Claim, Figure } from '../verdict.js';
import { GIT_SERVER, GIT_TASKS, READING_TASKS } from './tasks.js';

/** Both authors used a loop of their own, with no prompt to speak of and no cache. */
const OWN_LOOP = { host: 'api', isCached: false };
const ALL_TASKS = Object.keys(GIT_TASKS);
const READING = Object.keys(READING_TASKS);
const STAND_IN = `The service cannot run offline, so this is ${GIT_SERVER.name} ${GIT_SERVER.version} (28 tools) against git, on a repository of 200 commits.`;

interface Setting {
  host: string;
  isCached?: boolean;
}

function billOf(evidence: Evidence, task: string, driver: string, { host: name, isCached = true }: Setting): Bill {
  const { catalog, at } = evidence.run('git');
  const { model, host } = catalog.pairing(name);
  const pairing = { model, host: isCached ? host : { ...host, cache: 'none' as const } };
  const priced = price(evidence.passed('git', task, { driver }), termsOf(pairing, at));
  if (isAvailable(priced)) return priced;
  throw new Unmeasured(`${priced.unavailable}.`);
}

function usdOf(evidence: Evidence, tasks: string[], driver: string, setting: Setting): number {
  return sum(tasks.map((task) => billOf(evidence, task, driver, setting).usd));
}

function savedBy(driver: string, against: string, tasks = ALL_TASKS, setting: Setting = OWN_LOOP): Check['read'] {
  return (evidence) => {
    const own = usdOf(evidence, tasks, driver, setting);
    const other = usdOf(evidence, tasks, against, setting);
    const value = 1 - own / other;
    return {
      value,
      shown: value < 0 ? `${times(own / other)} the cost` : `${share(value)} cheaper`,
      detail: `${dollars(own)} against ${dollars(other)}`,
    };
  };
}

const AS_CHEAP = atLeast(0.56 / LEEWAY, (value) => `${share(value)} cheaper`);

export const codeMode: Claim = {
  number: 12,
  title: 'Code mode is 56% cheaper than a CLI',
  words:
    "Over 12 tasks on Stripe's tools, an agent that writes scripts against an MCP server cost 56% less than one with Stripe's CLI.",
  source:
    "Port of Context, March 2026. In the authors' results, one task is 68% of the CLI's cost, and the CLI is cheaper on 8 of the 12",
  method: `${STAND_IN} Code mode is one tool that runs a script, with every signature in the prompt, as the authors had it. It leaves out return types and never needs a second try, which favours the claim. Dollars are for the shortest paths of six tasks, on claude-sonnet-4-6 in a loop with no cache.`,
  isOnStandIn: true,
  parts: [{ what: 'Code mode against the CLI', threshold: AS_CHEAP, read: savedBy('git-code-mode', 'git') }],
  conditions: [
    { what: 'With caching on', read: savedBy('git-code-mode', 'git', ALL_TASKS, { host: 'api' }) },
    {
      what: "When the CLI's agent reads each command's help, and filters nothing",
      read: savedBy('git-code-mode', 'git-unfamiliar'),
    },
    {
      what: 'The same agent, on the task of six commands alone',
      read: savedBy('git-code-mode', 'git-unfamiliar', ['release']),
    },
    {
      what: "The same agent and task, against Codex's own code mode",
      read: savedBy('git-mcp', 'git-unfamiliar', ['release'], { host: 'codex' }),
    },
    { what: 'Against the same server without code mode', read: savedBy('git-code-mode', 'git-mcp') },
  ].map((condition) => ({ ...condition, threshold: AS_CHEAP })),
};

function tokenRatios(evidence: Evidence, against: string): Figure[] {
  const tokensOf = (task: string, driver: string): number => {
    const { context, output } = billOf(evidence, task, driver, OWN_LOOP);
    return sum(context) + output;
  };
  return READING.map((task) => {
    const figure = ratio(tokensOf(task, 'git-mcp'), tokensOf(task, against));
    return { ...figure, detail: `${task}: ${figure.detail}` };
  });
}

function dollarRatio(setting: Setting): Check['read'] {
  return (evidence) => {
    const mcp = usdOf(evidence, READING, 'git-mcp', setting);
    const cli = usdOf(evidence, READING, 'git', setting);
    return { value: mcp / cli, shown: times(mcp / cli), detail: `${dollars(mcp)} against ${dollars(cli)}` };
  };
}

const TENFOLD = atLeast(10, times);

export const tenTimes: Claim = {
  number: 13,
  title: 'MCP costs 10 to 32 times a CLI',
  words: "A task takes 10 to 32 times the tokens through GitHub's MCP server that it takes through gh.",
  source: "Scalekit, March 2026. The authors' own five ratios run from 4.3 to 32.3",
  method: `${STAND_IN} As the authors did, it counts the input and output of every turn of five tasks that only read, in a loop that sends every definition, and the CLI has no skill. The model is claude-sonnet-4-6, and the path is the shortest.`,
  isOnStandIn: true,
  parts: [
    {
      what: "The median ratio of MCP's tokens to the CLI's",
      threshold: TENFOLD,
      read: (evidence) => middle(tokenRatios(evidence, 'git')),
    },
  ],
  conditions: [
    { what: 'The task with the highest ratio', read: (evidence: Evidence) => largest(tokenRatios(evidence, 'git')) },
    {
      what: "The median, when the CLI's agent reads help and filters nothing",
      read: (evidence: Evidence) => middle(tokenRatios(evidence, 'git-unfamiliar')),
    },
    { what: 'In dollars, summed, with no cache', read: dollarRatio(OWN_LOOP) },
    { what: 'In dollars, with caching on', read: dollarRatio({ host: 'api' }) },
    ...['opencode', 'claude-code', 'codex'].map((host) => ({
      what: `In dollars, in ${host}, with its own prompt`,
      read: dollarRatio({ host }),
    })),
  ].map((condition) => ({ ...condition, threshold: TENFOLD })),
};
