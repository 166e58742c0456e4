import type { MeasuredRun } from '../analysis/measure.js';
import { summaryOf } from '../analysis/summary.js';
import type { Header } from '../recording/format.js';
import { CONTENTION_FILES, contentionFiles } from './contention.js';
import { chartsIn } from './document.js';
import { toHtml } from './render/html.js';
import { toMarkdown } from './render/markdown.js';
import { reportOf } from './report.js';

const CHART_FILES = ['cost.svg', 'tokens.svg', 'releases.svg', 'sweep.svg', 'context.svg', 'agents.svg'];

/** Every file that the report of such a run may have. */
export function reportFileNames({ kind }: Pick<Header, 'kind'>): string[] {
  return kind === 'contend' ? CONTENTION_FILES : ['summary.json', 'report.md', 'report.html', ...CHART_FILES];
}

/** Everything that a run's folder holds beside its recording, by file name. */
export function reportFiles(run: MeasuredRun, htmlStyle: string): Record<string, string> {
  if (run.contention) return contentionFiles(run.contention);
  const { title, top, words, figures, controls, body, calls, method } = reportOf(run);
  const panel = controls?.();
  const page = {
    title,
    top: [...top, ...(panel?.before ?? words)],
    controls: panel,
    body: [...body, ...method],
    cells: run.cells,
  };
  return {
    'summary.json': `${JSON.stringify(summaryOf(run), null, 2)}\n`,
    'report.md': toMarkdown([...top, ...words, ...figures, ...body, ...calls, ...method]),
    'report.html': toHtml(page, htmlStyle),
    ...Object.fromEntries(chartsIn([...figures, ...body]).map(({ file, svg }) => [file, svg])),
  };
}
