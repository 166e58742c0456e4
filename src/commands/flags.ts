/** Flags that several commands share. */

import { type Command, InvalidArgumentError, Option } from 'commander';
import { POLICIES, STYLES } from '../recording/format.js';
import type { CommandContext } from './context.js';
import type { BenchOptions } from './run/options.js';
import type { PricingFlags } from './run/pricing.js';

export interface MatrixFlags
  extends PricingFlags,
    Pick<BenchOptions, 'rounds' | 'observe' | 'style' | 'jobs' | 'timeout' | 'out'> {
  driver?: string[];
  tag?: string[];
}

export function benchOptions(scenarios: string[] | undefined, flags: MatrixFlags): BenchOptions {
  const { driver: drivers, tag: tags, model: models, host: hosts, rounds, observe, style, jobs, timeout, out } = flags;
  return { scenarios, drivers, tags, models, hosts, rounds, observe, style, jobs, timeout, out };
}

export function folder(value: string): string {
  if (value.trim()) return value;
  throw new InvalidArgumentError('It must name a folder. For the working directory, give a dot.');
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function positiveInteger(value: string): number {
  if (/^[1-9]\d{0,5}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a whole number, from 1 to 999999.');
}

export function positiveNumber(value: string): number {
  if (/^[\d.]+$/.test(value) && Number(value) > 0 && Number(value) <= 1e6) return Number(value);
  throw new InvalidArgumentError('It must be a number above 0, and at most 1000000.');
}

export function shard(value: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(value)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('It must be i/n with i from 1 to n, as in 1/3.');
}

export const DRIVER_FLAG = [
  '--driver <driver>',
  'a shipped name, name@version or a file; may be repeated',
  repeatable,
] as const;

export function withConfig(command: Command): Command {
  return command.option('--config <file>', 'settings (default: toolmeter.yaml, if there is one)');
}

export function withPricing(command: Command): Command {
  return withConfig(command)
    .option('--model <id>', "price for this model, by the provider's id; may be repeated", repeatable)
    .option('--host <name>', 'price through this host; may be repeated', repeatable);
}

export function withMatrix(command: Command): Command {
  const observe = new Option(
    '--observe <policy>',
    'how the agent reads pages and makes calls (default: needed)',
  ).choices(POLICIES);
  return withPricing(command)
    .option(...DRIVER_FLAG)
    .option('--tag <tag>', 'only scenarios with this tag; may be repeated', repeatable)
    .option('--rounds <n>', 'interleaved rounds; 6 or more give an interval and a verdict on latency', positiveInteger)
    .addOption(observe)
    .addOption(
      new Option('--style <style>', 'only this style: one call a turn, or as few turns as can be').choices(STYLES),
    )
    .option('--jobs <n>', 'cells to run side by side; above 1, latency is not measured', positiveInteger)
    .option('--timeout <seconds>', 'the limit on each call (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/latest)", folder);
}

/** Makes a commander action of a function that returns an exit code. */
export type Action = <Args extends unknown[]>(
  work: (context: CommandContext, ...args: Args) => number | Promise<number>,
) => (...args: Args) => Promise<void>;
