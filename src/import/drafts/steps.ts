/** From a verb and the values of its call to a scenario's step. */

import { basename } from 'node:path';
import { textIn } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import { tidy } from '../../recording/reply/search.js';
import { type ElementTarget, findTarget } from '../../recording/reply/target.js';
import type { Values } from '../../spec/driver/template.js';
import { checkRole } from '../../spec/scenario/roles.js';
import type { WrittenStep } from '../../spec/scenario/steps.js';
import { BARE_VALUE, BUILT_IN_VERBS, type BuiltInVerb, stepSchema } from '../../spec/scenario/steps.js';
import type { View } from '../../capture/agents/scripted/needs.js';
import type { Dialect, Form } from '../../capture/recognise/dialect.js';
import { Match } from '../../capture/recognise/unrender.js';

/** Why a call has no step. */
export class Untranslatable extends Error {}

const NUMBERS = ['x', 'y', 'width', 'height', 'status', 'index'];
const SWITCHES = ['accept', 'offline', 'fullPage'];
const TEXTS = ['url', 'method', 'key', 'value', 'text', 'body', 'expression', 'property'];
/** The replay's agent decides these for itself. */
const IMPLIED = ['start', 'findElement', 'findText'];

/** `views` are what the agent had read since its last whole snapshot, the latest last. */
function targetOf(ref: unknown, views: View[]): ElementTarget {
  const view = views.findLast(({ tree }) => tree.nodes.some((node) => node.ref === ref));
  const node = view?.tree.nodes.find((each) => each.ref === ref);
  if (!view || !node)
    throw new Untranslatable(`"${excerpt(textIn(ref), 40)}" is not a ref in any snapshot that the transcript shows`);
  const { role } = node;
  const name = tidy(node.name) || undefined;
  if (checkRole(role) || (role === 'generic' && !name))
    throw new Untranslatable('its element has no role and name by which another tool could find it');
  const equals = findTarget(view.tree, { role, name }).map((index) => view.tree.at(index));
  return { role, name, nth: equals.length > 1 ? equals.indexOf(node) : undefined };
}

function argumentsOf(values: Values): Values {
  const args: Values = {};
  for (const [name, value] of Object.entries(values)) {
    if (NUMBERS.includes(name)) args[name] = Number(value);
    if (SWITCHES.includes(name)) args[name] = value === true || value === 'true';
    if (TEXTS.includes(name)) args[name] = value;
    // A trial has a folder of its own.
    if (name === 'file') args.file = basename(textIn(value));
    if (name === 'serial') args.index = Number(value) - 1;
  }
  return args;
}

function stepOf(verb: string, values: Values, views: View[]): WrittenStep {
  if (verb === 'call' || !(BUILT_IN_VERBS as string[]).includes(verb)) return { do: { verb, with: values } };
  const args = argumentsOf(values);
  const bare = BARE_VALUE[verb as BuiltInVerb];
  const target = 'ref' in values ? targetOf(values.ref, views) : undefined;
  const fields = 'toRef' in values ? { from: target, to: targetOf(values.toRef, views) } : { ...target, ...args };
  const step = stepSchema.safeParse({ [verb]: bare ? args[bare] : fields });
  if (!step.success) throw new Untranslatable(`its arguments do not make a whole "${verb}" step`);
  return step.data;
}

/** Not every tool can batch, so a batch becomes its single steps. */
function itemSteps(items: unknown, dialect: Dialect, views: View[]): WrittenStep[] {
  // Releases differ in the items, where the call around them stays the same.
  const templates = dialect.forms.flatMap(({ variant }) => Object.entries(variant.each ?? {}));
  return [items].flat().map((item) => {
    const fitting = templates.flatMap(([verb, template]) => {
      const match = new Match(dialect.idle);
      return match.value(template, item) ? [{ verb, match }] : [];
    });
    const [best] = fitting.sort((a, b) => b.match.literal - a.match.literal);
    if (!best) throw new Untranslatable('one of the actions in it has no step');
    return stepOf(best.verb, best.match.values, views);
  });
}

export function stepsOf(form: Form, values: Values, dialect: Dialect, views: View[]): WrittenStep[] {
  if (IMPLIED.includes(form.verb)) return [];
  if (form.verb === 'batch') return itemSteps(values.items, dialect, views);
  const switches = Object.entries(form.variant.when ?? {}).filter(([name]) => SWITCHES.includes(name));
  return [stepOf(form.verb, { ...Object.fromEntries(switches), ...values }, views)];
}
