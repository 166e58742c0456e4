import { Argument, type Command } from 'commander';
import type { DoctorFlags } from './doctor/doctor.js';
import { examples, positiveNumber, type Run, repeatable, withConfig, withPricing } from './flags.js';
import type { InspectFlags } from './inspect.js';
import type { Io } from './io.js';
import type { Topic } from './list.js';

const TOPICS: Topic[] = ['scenarios', 'drivers', 'models', 'hosts'];

export function addSetupCommands(program: Command, io: Io, run: Run): void {
  withPricing(program.command('inspect'))
    .description("start the servers in an MCP client's config, and show what their definitions cost")
    .argument('<client-config>', "Claude Code's, Claude Desktop's, Cursor's, VS Code's or Codex's")
    .option('--timeout <seconds>', 'how long each server has to list its tools (default: 30)', positiveNumber)
    .option('--json', 'print the figures as JSON')
    .addHelpText(
      'after',
      examples(
        'inspect .mcp.json',
        'inspect .vscode/mcp.json --model gpt-4.1 --host api',
        'inspect ~/.codex/config.toml --json',
      ),
    )
    .action((file: string, flags: InspectFlags) =>
      run(async () => (await import('./inspect.js')).inspect(file, flags, io)),
    );

  program
    .command('init')
    .description('write a scenario, a toolmeter.yaml and a CI workflow here; nothing is overwritten')
    .addHelpText('after', examples('init', 'init && toolmeter gate --update'))
    .action(() => run(async () => (await import('./init/init.js')).init(io)));

  withConfig(program.command('doctor'))
    .description('check Node, the browser and each driver, and say how to mend them; nothing is installed')
    .option('--driver <driver>', 'check only this driver; may be repeated', repeatable)
    .addHelpText('after', examples('doctor', 'doctor --driver ./my-server.yaml'))
    .action((flags: DoctorFlags) => run(async () => (await import('./doctor/doctor.js')).doctor(flags, io)));

  withConfig(program.command('list'))
    .description('show the shipped scenarios and drivers, and the models and hosts to price for')
    .addArgument(new Argument('[topic]', 'only this list').choices(TOPICS))
    .addHelpText('after', examples('list', 'list models'))
    .action((topic: Topic | undefined, flags: { config?: string }) =>
      run(async () => (await import('./list.js')).list(topic ? [topic] : TOPICS, flags, io)),
    );
}
