/** Checks explain against real servers: makes its lossless changes between server and client, and measures again. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { explainCells } from '../src/analysis/explain/explanation.js';
import { listed, whole } from '../src/base/numbers.js';
import { measureStored } from '../src/store/runs.js';
import { type RunOptions, run } from '../src/index.js';
import { table } from '../src/report/document.js';
import { toTerminal } from '../src/report/render/terminal.js';

type Steps = Exclude<NonNullable<RunOptions['scenarios']>[number], string>['steps'];

interface RealServer {
  package: { name: string; version: string };
  entry: string;
  env?: Record<string, string>;
  steps: Steps;
}

const APPLY = fileURLToPath(new URL('savings/apply-advice.js', import.meta.url));
const ENTITIES = ['Ada', 'Brian', 'Chen', 'Dana'].map((name) => ({
  name,
  entityType: 'person',
  observations: ['Likes tea'],
}));

const SERVERS: RealServer[] = [
  { package: { name: '@notionhq/notion-mcp-server', version: '2.5.2' }, entry: 'bin/cli.mjs', steps: [] },
  { package: { name: '@cyanheads/git-mcp-server', version: '2.15.3' }, entry: 'dist/index.js', steps: [] },
  {
    package: { name: '@modelcontextprotocol/server-memory', version: '2026.8.31' },
    entry: 'dist/index.js',
    env: { MEMORY_FILE_PATH: '{{private}}/memory.jsonl' },
    steps: [
      { call: { tool: 'create_entities', args: { entities: ENTITIES } } },
      { call: { tool: 'read_graph', shows: 'Likes tea' } },
    ],
  },
];

async function check({ entry, steps, ...own }: RealServer, out: string): Promise<{ row: string[]; isExact: boolean }> {
  const driver = { ...own, transport: 'mcp', command: '{{node}}' } as const;
  const drivers = [
    { ...driver, name: 'before', args: [`{{package}}/${entry}`] },
    { ...driver, name: 'after', args: [APPLY, '{{node}}', `{{package}}/${entry}`] },
  ];
  await run({ scenarios: [{ steps }], drivers, rounds: 1, style: 'steps', out });
  const measured = await measureStored([out]);
  const [before, after] = measured.cells;
  if (!before?.ranked || !after?.ranked)
    throw new Error(`${own.package.name}: ${before?.trial.reason ?? after?.trial.reason}`);
  const { findings, drivers: explained } = explainCells([before], measured.terms, 'whole');
  const predicted = before.tokens.total - (explained[0]?.losslessTokens ?? 0);
  const kinds = listed(findings.filter(({ lossless }) => lossless).map(({ kind }) => kind));
  return {
    row: [
      `${own.package.name} ${own.package.version}`,
      kinds,
      ...[before.tokens.total, predicted, after.tokens.total].map(whole),
    ],
    isExact: predicted === after.tokens.total && predicted < before.tokens.total,
  };
}

const dir = mkdtempSync(join(tmpdir(), 'toolmeter-savings-'));
try {
  const checks = [];
  for (const server of SERVERS) checks.push(await check(server, dir));
  const rows = checks.map(({ row }) => row);
  process.stdout.write(
    toTerminal(table(['Server', 'Lossless findings', 'As it is', 'Predicted', 'Measured'], rows, 2)),
  );
  process.exitCode = checks.every(({ isExact }) => isExact) ? 0 : 1;
} finally {
  rmSync(dir, { recursive: true, force: true });
}
