/** An inspection, for a person to read. */

import type { Inspection, MeasuredServer, Priced } from '../../analysis/explain/inspection.js';
import type { Terms } from '../../analysis/price/terms.js';
import type { Cost, UpfrontBill } from '../../analysis/price/upfront.js';
import { counted, dollars, whole } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { type Block, list, section } from '../document.js';
import { outputSchemaText } from './calls.js';

const COST_COLUMNS = ['Window', '$/1k first', '$/1k later'];

const PROJECT_KEY =
  " Every server is counted on every host, whichever client's config it is in. A file costs nothing on a host that does not read it. " +
  "A skill's row is its name and description; its body is loaded only when it is used.";

type CostRow = Priced & { name: string };

function costCells({ tokens, windowShare, firstTurnUsd, laterTurnUsd }: Cost): string[] {
  const perThousand = [firstTurnUsd, laterTurnUsd].map((usd) => dollars(usd * 1000));
  return [whole(tokens), `${(windowShare * 100).toFixed(2)}%`, ...perThousand];
}

function costTable(subject: string, rows: CostRow[], { host, model }: Terms): Block {
  const billOf = ({ bills }: CostRow): UpfrontBill | undefined =>
    bills.find((bill) => bill.host === host.id && bill.model === model.id);
  const defers = rows.some((row) => billOf(row)?.deferred);
  const cells = (row: CostRow): string[] => {
    const { loaded, deferred } = billOf(row) ?? {};
    return [row.name, whole(row.tokens), ...[loaded, deferred].flatMap((cost) => (cost ? costCells(cost) : []))];
  };
  const head = [subject, 'Tokens', 'Loaded', ...COST_COLUMNS, ...(defers ? ['Deferred', ...COST_COLUMNS] : [])];
  return { table: { head, rows: rows.map(cells), textColumns: 1 } };
}

function toolBlocks({ name, tools, instructions }: MeasuredServer, first: Terms): Block[] {
  const rows = [...tools, ...(instructions.tokens > 0 ? [{ name: INSTRUCTIONS, ...instructions }] : [])];
  return section(`${name}: ${counted(tools.length, 'tool')}, for ${first.name}`, [costTable('Tool', rows, first)]);
}

export function inspectionBlocks(inspection: Inspection, allTerms: Terms[]): Block[] {
  const { servers, files = [] } = inspection;
  const measured = servers.filter((server) => server.status === 'measured').sort((a, b) => b.tokens - a.tokens);
  const remarks = servers.flatMap((server) => [
    ...(server.status === 'measured' ? [] : [`${server.name} ${server.status}: ${server.reason}`]),
    ...(server.status === 'measured' && server.outputSchemaTokens > 0
      ? [`${server.name}: ${outputSchemaText(server.outputSchemaTokens)}`]
      : []),
    ...server.notes.map((note) => `${server.name}: ${note}`),
  ]);
  const notes = section('Notes', list([...remarks, ...(inspection.notes ?? [])]));
  const [first] = allTerms;
  if (!first || measured.length + files.length === 0) return [{ paragraph: 'No server was measured.' }, ...notes];
  const all =
    measured.length === servers.length
      ? 'Total'
      : `Total (${measured.length} of ${servers.length}${files.length > 0 ? ' servers' : ''})`;
  const subject = files.length > 0 ? 'Server or file' : 'Server';
  const sources = [
    ...measured.map((server) => ({
      ...server,
      name: server.config ? `${server.name} (${server.config})` : server.name,
    })),
    ...files.map((file) => ({ ...file, name: file.path })),
  ].sort((a, b) => b.tokens - a.tokens);
  const totals = allTerms.flatMap((terms) => {
    const { window, accuracy } = terms.model;
    const heading = `${terms.name}, with a window of ${whole(window)} (token counts: ${accuracy})`;
    return section(heading, [costTable(subject, [...sources, { ...inspection, name: all }], terms)]);
  });
  const key =
    'Tokens are reference tokens. Loaded is the count for the model with every definition in the prompt, and Deferred ' +
    'with the definitions left for a search to load. ' +
    'Dollars are for 1,000 first turns, and for 1,000 later ones, which read the cache.' +
    (inspection.files ? PROJECT_KEY : '');
  // The totals come last, where a terminal leaves them in view.
  return [...measured.flatMap((server) => toolBlocks(server, first)), ...totals, { paragraph: key }, ...notes];
}
