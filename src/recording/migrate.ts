/** Brings a recording of an earlier format up to date. Migrations belong here, and nowhere else. */
import { type JsonObject, objectIn, objectsIn, textIn } from '../base/json.js';
import type { Header } from './format.js';

function fromFormat1(trial: JsonObject): JsonObject {
  // Early releases gave this cause only in words.
  const notInstalled =
    (trial.status === 'not-measured' && textIn(trial.reason).startsWith('not installed')) || undefined;
  if (!trial.agent) return { notInstalled, ...trial };
  const agent = objectIn(trial.agent);
  const turns = objectsIn(agent.turns).map(({ text, calls, ...turn }) => ({ ...turn, estimate: { text, calls } }));
  const notes = [agent.notes].flat().map((message) => ({ code: 'stored-note', message }));
  return { ...trial, agent: { ...agent, turns, notes } };
}

/** Until format 3, a replay that kept every form of a reply said so with `rules`. */
function fromFormat2({ rules, ...trial }: JsonObject): JsonObject {
  return rules || trial.agent ? trial : { ...trial, textOnly: true };
}

export function migrateTrial(stored: JsonObject, format: number): JsonObject {
  const trial = format < 2 ? fromFormat1(stored) : stored;
  return format < 3 ? fromFormat2(trial) : trial;
}

/** Until format 3, only a step's outline said that its picture is viewed. */
export function migrateHeader(header: Header, format: number): Header {
  if (format >= 3) return header;
  const viewedIn = (steps: string[]): number[] =>
    steps.flatMap((step, index) => (/^\w+: \{.*\bview: true[, ]/.test(step) ? [index] : []));
  return { ...header, scenarios: header.scenarios.map((each) => ({ ...each, viewed: viewedIn(each.steps) })) };
}
