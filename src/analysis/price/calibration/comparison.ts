/** Plays a recorded run through a real host, and holds the size of each request against our bill. */
import { type JsonObject, objectIn } from '../../../base/json.js';
import { sum } from '../../../base/lists.js';
import { commandsIn, shellWord } from '../../../base/shell-words.js';
import type { Call, Conversation, Request, Upfront } from '../../../recording/call.js';
import { type HostRequest, PROBE_PROGRAM, type RunHost } from '../../../recording/host-run.js';
import type { LookUp } from '../../../spec/catalog/host.js';
import type { Cell } from '../../cell.js';
import { isAvailable } from '../bill.js';
import { hostedCall } from '../hosted-call.js';
import { openingOf } from '../opening.js';
import { lookUpsFor } from '../path.js';
import { price } from '../price.js';
import { promptTokens } from '../prompt.js';
import type { Terms } from '../terms.js';

export interface Played {
  scenario: string;
  driver: string;
  /** In code mode, each way to look tools up is played. */
  lookUp?: LookUp;
  /** The input of each turn, as the host sent it and as we bill it. */
  sent: number[];
  billed: number[];
  /** By how much the bill's whole input is above the real one, as a fraction. */
  error: number;
  /** What the count of the real requests had to leave out. */
  notes: string[];
}

/** A server may take a call without an argument that its schema requires, and a host that checks the schema does not. */
function requiredDefaults({ tools }: Upfront, tool: string): JsonObject {
  const { required, properties } = tools?.find(({ name }) => name === tool)?.input_schema ?? {};
  const defaults = Object.entries(objectIn(properties)).map(
    ([name, property]) => [name, objectIn(property).default] as const,
  );
  return Object.fromEntries(
    defaults.filter(([name, value]) => value !== undefined && Array.isArray(required) && required.includes(name)),
  );
}

/** The host really runs a command and reads a file, so a recording must be able to name only our program and folder. */
export function playable(request: Request, upfront: Upfront): Request {
  if (request.type === 'tool')
    return { ...request, args: { ...requiredDefaults(upfront, request.name), ...request.args } };
  if (request.type === 'read') {
    const parts = request.path.split('/').map((part) => part.replace(/[^\w.-]|^\.+|^-/g, '_'));
    return { ...request, path: parts.filter(Boolean).join('/') || 'file' };
  }
  const words = commandsIn(request.command)?.flatMap((command) => [
    ...command.words,
    ...(command.operator ? [command.operator] : []),
  ]);
  return { ...request, command: [PROBE_PROGRAM, ...(words?.slice(1) ?? [request.command]).map(shellWord)].join(' ') };
}

/** The host is not sent the secrets that were masked, so the bill does not add them back either. */
export function asSent({ task, server, upfront, calls }: Conversation): Conversation {
  return {
    // A host would take a task for an option if it began with a dash, and would attach a file that follows an @.
    task: `Task: ${task.replaceAll('@', ' at ')}`,
    server: server.replace(/[^\w-]/g, '_'),
    upfront: { ...upfront, masked: undefined },
    calls: calls.map((call) => ({ ...call, masked: undefined })),
  };
}

/** A string says why the cell cannot be played. */
export async function playCell(cell: Cell, terms: Terms, run: RunHost): Promise<Played[] | string> {
  if (!cell.ranked) return cell.driver.reference ? 'it has no tokens' : 'it did not pass';
  if (cell.agent && !cell.agent.run.live) return 'an imported run has no tool definitions';
  const conversation = asSent(cell.conversation);
  const calls = conversation.calls.map(
    (call): Call => ({ ...call, request: playable(call.request, conversation.upfront) }),
  );
  const lookUps = lookUpsFor(conversation, terms);
  const all: Played[] = [];
  for (const lookUp of lookUps) {
    const ours = price({ conversation }, { ...terms, lookUp });
    if (!isAvailable(ours)) return ours.unavailable;
    const moves = [
      ...openingOf(conversation, terms, lookUp).loading,
      ...calls.map((call) => hostedCall(call, conversation, terms)),
    ];
    const sent: number[] = [];
    const notes = new Set<string>();
    const count = ({ api, prompt, notes: left }: HostRequest): void => {
      sent.push(Math.round(promptTokens(prompt, { model: terms.model, api })));
      for (const note of left) notes.add(note);
    };
    await run(conversation, async (host) => {
      count(host.first);
      for (const { written, call } of moves) count(await host.make(written, call));
    });
    const names = {
      scenario: cell.scenario.name,
      driver: cell.driver.label,
      lookUp: lookUps.length > 1 ? lookUp : undefined,
    };
    const error = sum(ours.context) / sum(sent) - 1;
    all.push({ ...names, sent, billed: ours.context, error, notes: [...notes] });
  }
  return all;
}
