/** Claims 4 to 6: what Playwright MCP and playwright-cli offer. */

import type { Cell } from '../../src/analysis/cell.js';
import { listed, whole } from '../../src/base/numbers.js';
import { requestText } from '../../src/recording/call.js';
import { callsOf, type Era, type Evidence, Unmeasured } from './evidence.js';
import { countOf, fraction } from './figures.js';
import { MARCH_RELEASES, MARCH_SOURCE } from './mcp-against-cli.js';
import { CLI, cliHelp, MCP, mcpHelp, withEveryOption } from './runs.js';
import { ALL, atLeast, between, MARGIN, none, some } from './threshold.js';
import type { Check, Claim, Figure } from './verdict.js';

/** The help lists a command as an indented word, and an option with dashes. */
export function commandsIn(help: string): string[] {
  return [...new Set(help.match(/(?<=^ {2})[a-z][\w-]*/gm))];
}

export function capsListedIn(help: string): string[] {
  const list = /--caps\b[^]*?possible\s+values:([^.]+)\./.exec(help)?.[1];
  if (!list) throw new Unmeasured('the help no longer lists the values of --caps.');
  return list.split(',').map((cap) => cap.trim());
}

export const toolCounts: Claim = {
  number: 4,
  title: 'MCP has 22 tools, the CLI over 50',
  words: 'MCP has about 22 core tools, and 35 or more with its options; the CLI has over 50 commands.',
  source: MARCH_SOURCE,
  method: `${MARCH_RELEASES} Tools are those that the server lists, and commands those in the CLI's help.`,
  parts: [
    {
      what: "MCP's tools with no options",
      threshold: between(Math.ceil(22 * (1 - MARGIN)), Math.floor(22 * (1 + MARGIN)), whole),
      read: (evidence, era) => countOf(evidence.tools(MCP[era]).length, 'tool'),
    },
    {
      what: "MCP's tools with every option",
      threshold: atLeast(35, whole),
      read: (evidence, era) => countOf(evidence.tools(withEveryOption(MCP[era])).length, 'tool'),
    },
    {
      what: "The CLI's commands",
      threshold: atLeast(51, whole),
      read: (evidence, era) => countOf(commandsIn(evidence.help(cliHelp(CLI[era]))).length, 'command'),
    },
  ],
  conditions: [],
};

interface Ability {
  what: string;
  scenario: string;
  verb: string;
  /** What a tool for it would be called. */
  tool: RegExp;
}

const ABILITIES: Ability[] = [
  { what: 'mock a route', scenario: 'route', verb: 'route', tool: /route/ },
  { what: 'save a signed-in state', scenario: 'login', verb: 'saveState', tool: /storage_state/ },
  { what: 'manage cookies', scenario: 'cookies', verb: 'setCookie', tool: /cookie/ },
  { what: 'manage local storage', scenario: 'local-storage', verb: 'setLocalStorage', tool: /localstorage/ },
  { what: 'reload', scenario: 'reload', verb: 'reload', tool: /reload/ },
  { what: 'go forward', scenario: 'forward', verb: 'forward', tool: /forward/ },
  { what: 'tick a box', scenario: 'check', verb: 'check', tool: /check/ },
  { what: 'trace part of a run', scenario: 'trace', verb: 'startTrace', tool: /tracing/ },
  { what: 'film part of a run', scenario: 'video', verb: 'startVideo', tool: /video/ },
];
const NO_TOOL = none('no calls of its own');

function isNative({ status, trial }: Cell): boolean {
  return status === 'passed' && !trial.workarounds?.length;
}

function attempt({ scenario, tool }: Ability, evidence: Evidence, era: Era): Cell {
  const cell = evidence.settled('abilities', scenario, MCP[era]);
  if (isNative(cell)) return cell;
  // That there is no tool is only the driver file's word, until the server's own list agrees.
  const unused = evidence.tools(withEveryOption(MCP[era])).find(({ name }) => tool.test(name));
  if (unused) throw new Unmeasured(`the server lists ${unused.name}, which the driver file does not use.`);
  return cell;
}

function support(cell: Cell, verb: string): Figure {
  if (cell.status !== 'passed') return { value: 0, shown: 'not done' };
  const requests = callsOf(cell, [verb]).map(({ request }) =>
    request.type === 'tool' ? request.name : requestText(request),
  );
  const detail = [...requests, ...(cell.trial.flags ?? [])].join(', ');
  return isNative(cell) ? { value: 1, shown: 'done', detail } : { value: 0, shown: 'only by a workaround', detail };
}

function sessionNaming(evidence: Evidence, era: Era): Figure {
  const options = evidence.help(mcpHelp(MCP[era])).match(/(?<=^ +)--session(-name|-id)?(?= )/gm) ?? [];
  const parameters = evidence
    .tools(withEveryOption(MCP[era]))
    .flatMap(({ name, input_schema }) => Object.keys(input_schema.properties ?? {}).map((key) => `${name}.${key}`))
    .filter((parameter) => /\.session_?(name|id)?$/i.test(parameter));
  const ways = [...options, ...parameters];
  return { value: ways.length, shown: ways.length > 0 ? 'offered' : 'not offered', detail: ways.join(', ') };
}

/** How many of the abilities are missing, for one meaning of having them. */
function lacking(what: string, has: (cell: Cell, evidence: Evidence, era: Era) => boolean): Check {
  return {
    what,
    threshold: ALL,
    read(evidence, era) {
      const had = ABILITIES.filter((ability) => has(attempt(ability, evidence, era), evidence, era));
      const detail = had.length > 0 ? `it can ${listed(had.map((ability) => ability.what))}` : undefined;
      return fraction(ABILITIES.length - had.length, ABILITIES.length, detail);
    },
  };
}

function capsUsedBy({ trial }: Cell): string[] {
  return (trial.flags ?? []).flatMap((flag) => flag.replace('--caps=', '').split(','));
}

export const missingAbilities: Claim = {
  number: 5,
  title: 'MCP lacks ten abilities',
  words:
    'MCP has no way to mock a route, save a signed-in state, manage cookies or local storage, reload, go forward, tick a box, name a session, or trace and film part of a run.',
  source: MARCH_SOURCE,
  method: `${MARCH_RELEASES} Each is a scenario whose effect is checked outside the tool. In the claim's favour, a workaround such as running code does not count as a way. Naming a session is not exercised: any option in the help, or parameter of a tool, that takes a session's name counts, whatever the name then does.`,
  parts: [
    ...ABILITIES.map(
      (ability): Check => ({
        what: `It cannot ${ability.what}`,
        threshold: NO_TOOL,
        read: (evidence, era) => support(attempt(ability, evidence, era), ability.verb),
      }),
    ),
    { what: 'It cannot name a session', threshold: none('no option or parameter'), read: sessionNaming },
  ],
  conditions: [
    lacking(
      'Scenarios with no tool, when the server has no options',
      (cell) => isNative(cell) && capsUsedBy(cell).length === 0,
    ),
    lacking('Scenarios with no tool, given only the options that its help lists', (cell, evidence, era) => {
      const known = capsListedIn(evidence.help(mcpHelp(MCP[era])));
      return isNative(cell) && capsUsedBy(cell).every((cap) => known.includes(cap));
    }),
  ],
};

export const canvas: Claim = {
  number: 6,
  title: 'Only MCP can work a canvas',
  words: 'A canvas can be worked only through MCP, started with --caps=vision.',
  source: MARCH_SOURCE,
  method: `${MARCH_RELEASES} The task is to look at a chart drawn on a canvas, click one bar by its coordinates, and read the figure. A workaround such as running code does not count.`,
  parts: [
    {
      what: 'MCP can',
      threshold: some('calls of its own'),
      read: (evidence, era) => support(evidence.settled('tasks', 'canvas-chart', MCP[era]), 'clickAt'),
    },
    {
      what: 'The CLI cannot',
      threshold: NO_TOOL,
      read: (evidence, era) => support(evidence.settled('tasks', 'canvas-chart', CLI[era]), 'clickAt'),
    },
  ],
  conditions: [
    {
      what: 'Among set-ups of MCP alone: tools that take coordinates, with no options',
      threshold: none('none'),
      read: (evidence, era) =>
        countOf(
          evidence.tools(MCP[era]).filter(({ input_schema }) => Object.hasOwn(input_schema.properties ?? {}, 'x'))
            .length,
          'tool',
        ),
    },
    {
      what: 'When a click must be one call: the calls that the CLI takes',
      threshold: atLeast(2, whole),
      read: (evidence, era) =>
        countOf(callsOf(evidence.passed('tasks', 'canvas-chart', CLI[era]), ['clickAt']).length, 'call'),
    },
  ],
};
