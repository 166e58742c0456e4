/** How large each tool's snapshot of the same page is. */
import type { SamePages } from '../../analysis/choose/same-pages.js';
import { whole } from '../../base/numbers.js';
import { excerpt } from '../../base/text.js';
import { type Block, section, table } from '../document.js';
import { stepInWords } from './step-words.js';

const MOST_PAGES = 8;
const LONGEST_STEP = 60;

export function snapshotBlocks({ pages }: SamePages): Block[] {
  if (pages.length === 0) return [];
  const rows = pages
    .slice(0, MOST_PAGES)
    .flatMap(({ scenario, step, tools }) =>
      tools.map(({ label, bytes, nodes, tokens }, at) => [
        at > 0 ? '' : `${scenario}${step && `, after ${excerpt(stepInWords(step), LONGEST_STEP)}`}`,
        label,
        ...[bytes, nodes, tokens].map(whole),
      ]),
    );
  const which =
    pages.length > MOST_PAGES ? ` These are the ${MOST_PAGES} largest of ${whole(pages.length)} pages.` : '';
  return section('Snapshots of the same page', [
    ...table(['Page', 'Tool', 'Bytes', 'Nodes', 'Tokens'], rows, 2),
    {
      note: `A snapshot is the text in which a tool shows a page to the model. A smaller one may leave out text that a task needs.${which}`,
    },
  ]);
}
