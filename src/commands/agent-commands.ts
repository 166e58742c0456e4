import { type Command, Option } from 'commander';
import { examples, positiveInteger, positiveNumber, type Run, repeatable, withConfig } from './flags.js';
import type { ImportFlags } from './import.js';
import type { Io } from './io.js';
import type { LiveFlags } from './live.js';

export function addAgentCommands(program: Command, io: Io, run: Run): void {
  withConfig(program.command('import'))
    .description("show where a real agent's tokens and dollars went, from its transcript")
    .argument('<transcript...>', 'Claude Code logs or stream-json output, or Codex rollouts; gzipped or not')
    .option('--out <dir>', "the run's folder (default: reports/import)")
    .option('--scenario <file>', 'also write the browser calls as a draft scenario')
    .option('--driver <file>', 'a driver that describes a tool of your own; may be repeated', repeatable)
    .addHelpText('after', examples('import session.jsonl', 'import run.jsonl.gz --scenario checkout.yaml'))
    .action((transcripts: string[], flags: ImportFlags) =>
      run(async () => (await import('./import.js')).importCommand(transcripts, flags, io)),
    );

  withConfig(program.command('live'))
    .description("hand a scenario's task to a real model, and hold its cost against the replay's")
    .argument('<scenario>', 'a shipped name or a file')
    .requiredOption('--model <id>', "the provider's id for the model; this spends money")
    .option('--base-url <url>', "a gateway's address, in place of the provider's own")
    .addOption(
      new Option('--api <api>', 'the API to speak (default: anthropic for Claude, else openai)').choices([
        'anthropic',
        'openai',
      ]),
    )
    .addOption(
      new Option('--calling <way>', 'how the model calls tools').choices(['native', 'prompt-loop']).default('native'),
    )
    .option('--driver <driver>', 'a shipped name, name@version or a file; may be repeated', repeatable)
    .option('--trials <n>', 'trials for each driver', positiveInteger, 3)
    .option('--max-turns <n>', 'the limit on each trial, in requests to the model', positiveInteger, 20)
    .option('--max-seconds <n>', 'the limit on each trial, in seconds', positiveNumber, 300)
    .option('--max-usd <dollars>', 'the limit on each trial, at list prices', positiveNumber, 0.5)
    .option(
      '--allow <name>',
      'turn on a tool, command or option that reaches outside the page; may be repeated',
      repeatable,
    )
    .option('--timeout <seconds>', 'the limit on each call to the tool (default: 30)', positiveNumber)
    .option('--out <dir>', "the run's folder (default: reports/live)")
    .addHelpText(
      'after',
      `\nThe key is read from ANTHROPIC_API_KEY or OPENAI_API_KEY.\n${examples(
        'live login --model claude-sonnet-4-6',
        'live login --model gpt-5.4-mini --calling prompt-loop --base-url http://localhost:4000/v1',
      )}`,
    )
    .action((scenario: string, flags: LiveFlags) =>
      run(async () => (await import('./live.js')).live(scenario, flags, io)),
    );
}
