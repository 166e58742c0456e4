/** Flags that several commands share. This file loads on every start, so it imports nothing heavy. */
import { type Command, InvalidArgumentError, Option } from 'commander';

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

export function withConfig(command: Command): Command {
  return command.option('--config <file>', 'settings (default: toolmeter.yaml, if there is one)');
}

export function withPricing(command: Command): Command {
  return withConfig(command)
    .option('--model <id>', "price for this model, by the provider's id; may be repeated", repeatable)
    .option('--host <name>', 'price through this host; may be repeated', repeatable);
}

export function withMatrix(command: Command): Command {
  return withPricing(command)
    .option('--driver <driver>', 'a shipped name, name@version or a file; may be repeated', repeatable)
    .option('--tag <tag>', 'only scenarios with this tag; may be repeated', repeatable)
    .option('--rounds <n>', 'interleaved rounds; 6 or more give an interval and a verdict on latency', positiveInteger)
    .addOption(
      new Option('--observe <policy>', 'when the agent looks at the page (default: needed)').choices([
        'needed',
        'always',
        'lean',
      ]),
    )
    .option('--jobs <n>', 'cells to run side by side; above 1, latency is not measured', positiveInteger)
    .option('--timeout <seconds>', 'the limit on each call (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/latest)");
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  toolmeter ${line}`).join('\n')}`;
}

/** Hands a command's work to `main`, which turns its result into the exit code. */
export type Run = (work: () => Promise<number>) => Promise<void>;
