/** `npm run perf [-- GROUP...]`: speed and memory, as ratios measured side by side. Exits 1 when one misses its target. */
import { markdownTable } from 'markdown-table';
import { measureCounting } from './perf/counting.js';
import { measureGrowth, measureOverhead } from './perf/harness.js';
import { measureImport } from './perf/import.js';
import type { Ratio } from './perf/ratio.js';
import { measureReport } from './perf/report.js';
import { measureSecrets } from './perf/secrets.js';
import { measureStopping } from './perf/stopping.js';
import { measureLargeReply, measureSize, measureStart } from './perf/weight.js';

const GROUPS: Record<string, () => Promise<Ratio[]>> = {
  counting: measureCounting,
  secrets: measureSecrets,
  start: measureStart,
  reply: measureLargeReply,
  report: measureReport,
  import: measureImport,
  size: measureSize,
  growth: measureGrowth,
  overhead: measureOverhead,
  stopping: measureStopping,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = names.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) {
  console.error(`There is no group "${unknown}". The groups are ${Object.keys(GROUPS).join(', ')}.`);
  process.exit(2);
}

// It slows every start of Node, which would pad both sides of a ratio, and the bare script's tools do not inherit it.
delete process.env.NODE_EXTRA_CA_CERTS;

const ratios: Ratio[] = [];
for (const name of names) {
  console.error(`Measuring ${name}`);
  ratios.push(...((await GROUPS[name]?.()) ?? []));
}
const missed = ({ ratio, atMost }: Ratio): boolean => !(ratio <= atMost);
const rows = ratios.map((each) => [
  each.name,
  each.ratio.toFixed(3).replace(/0$/, '') + (missed(each) ? ' **missed**' : ''),
  String(each.atMost),
  each.detail,
]);
console.log(markdownTable([['Ratio', 'Measured', 'At most', 'Detail'], ...rows], { alignDelimiters: false }));
process.exitCode = ratios.some(missed) ? 1 : 0;
