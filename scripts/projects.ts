/**
 * `npm run projects -- HOST...` starts each real host on generated projects, and compares what a project adds to the
 * first request with what `toolmeter inspect` says. It prints the table of docs/internals/accuracy.md, and exits 1 when
 * one is more than 5% off. `--markdown DIR` adds a project made of the Markdown files of DIR. `--model ID` replaces the
 * usual model.
 */
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { markdownTable } from 'markdown-table';
import type { Inspection } from '../src/analysis/explain/inspection.js';
import { NO_TOOL } from '../src/analysis/price/calibration/samples.js';
import { promptTokens } from '../src/analysis/price/prompt.js';
import { UserError } from '../src/base/errors.js';
import { whole } from '../src/base/numbers.js';
import { Secrets } from '../src/base/secrets/secrets.js';
import { installHost } from '../src/capture/hosts/install.js';
import { hostRunner, type HostSettings } from '../src/capture/hosts/session.js';
import { EXIT } from '../src/commands/exit-codes.js';
import { signedPercent } from '../src/report/sections/calibration.js';
import { launchOf } from '../src/spec/catalog/launch.js';
import { loadCatalog } from '../src/spec/catalog/load.js';
import { shippedPath } from '../src/system/paths.js';
import { type Files, GENERATED, markdownOf, REPOSITORY } from './projects/generated.js';
import { runScript } from './run-script.js';

/** A host's scratch folder has a random name, which moves a count by a few tokens. */
const TARGET = { share: 0.05, tokens: 5 };

/** The size of the first request, and what `inspect` says of the same folder. */
function measure(settings: HostSettings, files: Files): Promise<{ wire: number; ours: number }> {
  const { host, model } = settings;
  return hostRunner({ ...settings, project: { ...REPOSITORY, ...files } })(NO_TOOL, async ({ first, folder }) => {
    const words = ['inspect', '--yes', '--json', '--host', host.host, '--model', model.id];
    const wire = settings.count(first.api, first.prompt);
    if (Object.keys(files).length === 0) return { wire, ours: 0 };
    const { stdout } = await execa(process.execPath, [shippedPath('dist/cli/bin.js'), ...words], { cwd: folder });
    return { wire, ours: (JSON.parse(stdout) as Inspection).ranking.tokens };
  });
}

await runScript(async () => {
  const options = { markdown: { type: 'string' }, model: { type: 'string' } } as const;
  const { values, positionals: names } = parseArgs({ options, allowPositionals: true });
  if (names.length === 0) throw new UserError('Usage: npm run projects -- HOST... [--markdown DIR] [--model ID]');
  const { signal } = new AbortController();
  const context = { cwd: process.cwd(), env: process.env, signal, say: console.error, secrets: new Secrets() };
  const real = values.markdown && resolve(values.markdown);
  const projects = Object.entries({ ...GENERATED, ...(real && { [basename(real)]: markdownOf(real) }) });
  const rows = projects.map(([name]) => [name]);
  const catalog = loadCatalog();
  let isRight = true;
  for (const name of names) {
    const launch = launchOf(name);
    // The servers must come from the project's own config.
    const args = launch.args.filter((arg) => arg !== '--strict-mcp-config');
    const host = await installHost({ ...launch, args }, launch.version, context);
    const model = catalog.model(values.model ?? catalog.usualModel(name));
    const count: HostSettings['count'] = (api, prompt) => Math.round(promptTokens(prompt, { model, api }));
    const settings = { host, model, timeoutMs: 120_000, signal, count };
    const empty = await measure(settings, {});
    for (const [index, [, files]] of projects.entries()) {
      const { wire, ours } = await measure(settings, files);
      const added = wire - empty.wire;
      const isClose = Math.abs(ours - added) <= Math.max(TARGET.tokens, TARGET.share * added);
      const error = added > TARGET.tokens / TARGET.share ? signedPercent(ours / added - 1) : `ours ${whole(ours)}`;
      rows[index]?.push(`${whole(added)} (${error})${isClose ? '' : ' **missed**'}`);
      isRight &&= isClose;
    }
  }
  console.log(markdownTable([['Project', ...names], ...rows], { align: ['l', ...names.map(() => 'r')] }));
  return isRight ? EXIT.ok : EXIT.failed;
});
