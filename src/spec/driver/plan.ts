/** Chooses, before anything starts, how a driver will do each step, or finds that it cannot. */
import { extname } from 'node:path';
import { mergeFlags } from '../../base/flags.js';
import { didYouMean } from '../../base/nearest.js';
import type { Scenario, Step } from '../scenario/scenario.js';
import { type Driver, isBridged, variantsOf } from './driver.js';
import type { Variant } from './schema.js';
import { placeholdersIn, type Values } from './template.js';

type Planned = { steps: Step[]; site?: object } & Partial<Pick<Scenario, 'inputs' | 'waitSeconds'>>;

export interface Plan {
  /** By step; absent where the agent does the step by looking, or calls the server directly. */
  variants: (Variant | undefined)[];
  /** The call that starts the tool or its browser, when the first step's own does not. */
  start?: Variant;
  flags: string[];
  programs: string[];
  workarounds: string[];
  /** For a tool that waits for late content by itself. */
  waitMs?: number;
}

function fits({ when = {} }: Variant, values: Values): boolean {
  return Object.entries(when).every(([name, wanted]) =>
    typeof wanted === 'boolean'
      ? wanted === (values[name] !== undefined && values[name] !== false)
      : values[name] === wanted,
  );
}

export function variantFor(driver: Driver, verb: string, values: Values): Variant | undefined {
  return variantsOf(driver, verb).find((variant) => fits(variant, values));
}

/** A value that the call would drop, so that the tool would do less than the step asks. */
function droppedValue(step: Step, template: unknown, when: object = {}): string | undefined {
  const carried = new Set([...placeholdersIn(template).map(({ name }) => name), ...Object.keys(when)]);
  if (carried.has('upstream')) carried.add('status').add('body');
  if (carried.has('bodyFile')) carried.add('body');
  if (carried.has('serial')) carried.add('index');
  return Object.keys(step.args).find((name) => step.args[name] !== undefined && !carried.has(name));
}

/** A key of a target that only the agent can apply, and so only to a call that takes a ref. */
function keyBeyondRole(step: Step): string | undefined {
  const keys = (step.batch ?? [step]).flatMap(({ targets }) => Object.values(targets).flatMap(Object.keys));
  return keys.find((key) => !['role', 'name', 'nth'].includes(key));
}

/** What `when` may ask about besides the step's own values. */
function circumstances({ args: { file }, view }: Step, index: number, inputs: Planned['inputs'] = {}): Values {
  const ofFile = typeof file === 'string' ? { ending: extname(file).slice(1), input: Object.hasOwn(inputs, file) } : {};
  return { view, first: index === 0, ...ofFile };
}

function choose(driver: Driver, step: Step, known: Values): Variant | string {
  const { role, name, nth } = step.targets.ref ?? {};
  const values = { ...known, ...step.args, ...(step.targets.ref && { role, name, nth }) };
  const candidates = variantsOf(driver, step.verb).filter((variant) => fits(variant, values));
  let reason = `it has no verb "${step.verb}".${step.custom ? didYouMean(step.verb, Object.keys(driver.settings.verbs ?? {})) : ''}`;
  for (const variant of candidates) {
    if (variant.unsupported) return variant.unsupported;
    const unbatched = step.batch?.find(({ verb }) => variant.each?.[verb] === undefined);
    const dropped = step.custom ? undefined : droppedValue(step, variant, variant.when);
    if (!unbatched && !dropped) return variant;
    reason = unbatched ? `it cannot batch "${unbatched.verb}".` : `its "${step.verb}" cannot take "${dropped}".`;
  }
  return reason;
}

export function cannotAnswer(driver: Driver): string {
  return (
    variantsOf(driver, 'dialog').find(({ unsupported }) => unsupported)?.unsupported ??
    'it has no call for that answer.'
  );
}

export function planCell(scenario: Planned, driver: Driver): Plan | { unsupported: string } {
  const variants: Plan['variants'] = [];
  for (const [index, step] of scenario.steps.entries()) {
    if (step.direct || step.line) {
      const [transport, tool] = step.line ? ['cli', 'a CLI'] : ['mcp', 'an MCP server'];
      if (driver.settings.transport !== transport)
        return { unsupported: `${step.place}: "${step.verb}" needs ${tool}.` };
      if (step.direct && step.direct.kind !== 'tool' && isBridged(driver))
        return { unsupported: `${step.place}: the bridge calls only tools.` };
      variants.push(undefined);
      continue;
    }
    const byLooking = ['see', 'gone'].includes(step.verb) && !step.custom && driver.syntax.page;
    const chosen = byLooking ? undefined : choose(driver, step, circumstances(step, index, scenario.inputs));
    // The tool may answer the dialog by itself, which only the run shows.
    if (typeof chosen === 'string' && step.verb === 'dialog' && !step.custom) {
      variants.push(undefined);
      continue;
    }
    if (typeof chosen === 'string') return { unsupported: `${step.place}: ${chosen}` };
    const needsRef = placeholdersIn(chosen).some(({ name }) => name === 'ref') && !step.custom;
    if ((byLooking || needsRef) && !(driver.syntax.page && variantFor(driver, 'snapshot', {}))) {
      return { unsupported: `${step.place}: it has no snapshot to find things in.` };
    }
    const lost = byLooking || needsRef ? undefined : keyBeyondRole(step);
    if (lost) return { unsupported: `${step.place}: it finds elements by role and name, and cannot take "${lost}".` };
    variants.push(chosen);
  }
  const startsItself =
    variants.length === 0 || variants[0]?.when?.first === true || scenario.steps[0]?.verb === 'start';
  const start = startsItself ? undefined : variantFor(driver, 'start', {});
  const used = [start, ...variants].filter((variant) => variant !== undefined);
  return {
    variants,
    start,
    waitMs: scenario.waitSeconds && scenario.waitSeconds * 1000,
    flags: mergeFlags(...new Set(used.map(({ needs = [] }) => needs))),
    programs: [...new Set(used.flatMap(({ programs = [] }) => programs))],
    workarounds: [...new Set(scenario.steps.filter((_, index) => variants[index]?.workaround).map(({ verb }) => verb))],
  };
}
