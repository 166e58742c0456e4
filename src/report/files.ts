import type { Analysis } from '../analysis/analyse.js';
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
export function reportFiles(analysis: Analysis, htmlStyle: string): Record<string, string> {
  if (analysis.crowd) return contentionFiles(analysis.crowd);
  const { title, top, opening, controls, body, calls, method } = reportOf(analysis);
  const page = { title, top, controls, opening, body: [...body, ...method], cells: analysis.cells };
  return {
    'summary.json': `${JSON.stringify(analysis.summary, null, 2)}\n`,
    'report.md': toMarkdown([...top, ...opening, ...body, ...calls, ...method]),
    'report.html': toHtml(page, htmlStyle),
    ...Object.fromEntries(chartsIn([...opening, ...body]).map(({ file, svg }) => [file, svg])),
  };
}
