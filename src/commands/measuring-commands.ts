import type { Command } from 'commander';
import type { BenchFlags } from './bench.js';
import type { PricingFlags } from './context.js';
import type { CountOptions } from './count.js';
import { examples, type Run, repeatable, shard, withConfig, withMatrix, withPricing } from './flags.js';
import type { GateFlags } from './gate.js';
import type { Io } from './io.js';

export function addMeasuringCommands(program: Command, io: Io, run: Run): void {
  withMatrix(program.command('bench'))
    .description('replay scenarios through real tools, and write the comparison')
    .argument('[scenario...]', 'shipped names, files or folders (default: the four core scenarios)')
    .option('--shard <i/n>', 'run only this share of the scenarios', shard)
    .option('--url <url>', 'open and read one page, with no scenario file')
    .option('--state <file>', 'with --url: a saved Playwright state to sign in with')
    .option('--allow-host <host>', 'with --url: a further host that the page may reach; may be repeated', repeatable)
    .option('--tune', "try each driver's listed settings, and print the cheapest that passes")
    .addHelpText(
      'after',
      examples(
        'bench',
        'bench login --driver playwright-mcp@0.0.68 --driver playwright-mcp',
        'bench --tag work --jobs 2',
        'bench --url http://localhost:3000/',
      ),
    )
    .action((scenarios: string[], flags: BenchFlags) =>
      run(async () => (await import('./bench.js')).bench(scenarios, flags, io)),
    );

  withPricing(program.command('report'))
    .description('rebuild or price again a stored run, with no browser; several runs are merged')
    .argument('<run-dir...>')
    .option('--out <dir>', "where to write (default: the run's own folder, or reports/merged)")
    .addHelpText(
      'after',
      examples('report reports/latest --model gpt-4.1 --host api', 'report shard-1 shard-2 --out reports/all'),
    )
    .action((runs: string[], flags: PricingFlags) =>
      run(async () => (await import('./report.js')).report(runs, flags, io)),
    );

  withMatrix(program.command('gate'))
    .description('compare a run with a baseline; exit 1 on a regression, 3 when they cannot be compared')
    .argument('[run-dir...]', 'a stored run, or its shards; without one, the gate runs the bench first')
    .option('--scenario <scenario>', 'a scenario to run; may be repeated', repeatable)
    .option('--baseline <file-or-run-dir>', 'what to compare with (default: reports/baseline.json)')
    .option('--update', 'write the baseline from this run')
    .option('--json', 'print the verdict and its causes as JSON')
    .option('--markdown <file>', 'write a pull-request comment')
    .option('--junit <file>', 'write JUnit XML')
    .option('--benchmark-json <file>', 'write the JSON that github-action-benchmark reads')
    .addHelpText(
      'after',
      examples('gate --update', 'gate', 'gate reports/branch --baseline reports/main --junit gate.xml'),
    )
    .action((runs: string[], flags: GateFlags) => run(async () => (await import('./gate.js')).gate(runs, flags, io)));

  withConfig(program.command('count'))
    .description('count the tokens of files, or of API requests')
    .argument('[file...]', 'text or image files')
    .option('--model <id>', 'count for this model (default: reference tokens)')
    .option('--json', 'print one line of JSON for each file')
    .option('--requests <file>', 'JSON Lines of {"id", "api", "model", "request"}')
    .addHelpText('after', examples('count SKILL.md --model claude-sonnet-4-6', 'count --requests requests.jsonl'))
    .action((files: string[], flags: Omit<CountOptions, 'catalog'> & { config?: string }) =>
      run(async () => {
        const [{ count }, { loadConfig }, { loadCatalog }] = await Promise.all([
          import('./count.js'),
          import('../spec/config.js'),
          import('../spec/catalog/load.js'),
        ]);
        return count(files, { ...flags, catalog: loadCatalog(loadConfig(io.cwd, flags.config).overrides) }, io);
      }),
    );
}
