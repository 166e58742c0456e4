/** An inspection, for a person to read. */

import type { Inspection, MeasuredServer, Priced } from '../../analysis/explain/inspection.js';
import type { Terms } from '../../analysis/price/terms.js';
import type { Cost, UpfrontBill } from '../../analysis/price/upfront.js';
import { groupBy } from '../../base/lists.js';
import { counted, dollars, listedUpTo, whole } from '../../base/numbers.js';
import { INSTRUCTIONS } from '../../recording/call.js';
import { type Block, list, section, table } from '../document.js';
import { outputSchemaText } from './calls.js';
import { droppedText, MONTH_COLUMNS, monthCells, rankingBlocks, unusedBlocks, windowText } from './ranking.js';

const MOST_NAMED = 4;
const COST_COLUMNS = ['Window', '$/1k first', '$/1k later'];

const NEVER_COUNTED =
  "Never counted: your home folder's files and servers, instruction files in folders below this one, and the body of a skill, which is paid for only when it is used.";

type CostRow = Priced & { name: string };

function costCells({ tokens, windowShare, firstTurnUsd, laterTurnUsd }: Cost): string[] {
  const perThousand = [firstTurnUsd, laterTurnUsd].map((usd) => dollars(usd * 1000));
  return [whole(tokens), windowText(windowShare), ...perThousand];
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

function serverNotes({ servers, ranking }: Inspection): string[] {
  const isRanked = ({ name }: MeasuredServer): boolean =>
    ranking.items.some((item) => item.kind === 'server' && item.name === name);
  return servers.flatMap((server) => [
    ...(server.status === 'measured' ? [] : [`${server.name} ${server.status}: ${server.reason}`]),
    ...(server.status === 'measured' && !isRanked(server)
      ? [
          `${server.name} is not in the total, since ${ranking.host} does not read ${server.config}. It has ${counted(server.tokens, 'token')} of definitions.`,
        ]
      : []),
    ...(server.status === 'measured' && server.outputSchemaTokens > 0
      ? [`${server.name}: ${outputSchemaText(server.outputSchemaTokens)}`]
      : []),
    ...server.notes.map((note) => `${server.name}: ${note}`),
  ]);
}

function serverTables(inspection: Inspection, allTerms: Terms[], lead: Terms): Block[] {
  const { servers } = inspection;
  const measured = servers.filter((server) => server.status === 'measured').sort((a, b) => b.tokens - a.tokens);
  const all = measured.length === servers.length ? 'Total' : `Total (${measured.length} of ${servers.length})`;
  const totals = allTerms.flatMap((terms) => {
    const heading = `${terms.name}, with a window of ${whole(terms.host.context.window)} (token counts: ${terms.model.accuracy})`;
    return section(heading, [costTable('Server', [...measured, { ...inspection, name: all }], terms)]);
  });
  const key =
    'In these tables, Tokens are reference tokens. Loaded is the count for the model with every definition in the prompt, and Deferred ' +
    'with the definitions left for a search to load. ' +
    'Dollars are for 1,000 first turns, and for 1,000 later ones, which read the cache.';
  return [...measured.flatMap((server) => toolBlocks(server, lead)), ...totals, { paragraph: key }];
}

/** The files that the host leaves out because their owner asked for that. */
function unsentNotes({ files = [], dropped = [], ranking: { host } }: Inspection): string[] {
  const lost = new Set(dropped.flatMap((each) => (each.host === host ? each.paths : [])));
  const own = files
    .filter(({ path }) => !lost.has(path))
    .flatMap(({ path, notes }) =>
      notes.filter((note) => note.startsWith(`In ${host}:`)).map((note) => ({ path, note })),
    );
  return [...groupBy(own, ({ note }) => note.replace(/ of .*, and is listed/, ' of another, and is listed'))].map(
    ([note, same]) =>
      `${listedUpTo(
        MOST_NAMED,
        same.map(({ path }) => path),
      )}, ${note.replace(/^In/, 'in')}`,
  );
}

function projectBlocks(inspection: Inspection, allTerms: Terms[], lead: Terms): Block[] {
  const { bills, dropped = [], usage } = inspection;
  const others = bills.flatMap(({ loaded, deferred }, index) => {
    const terms = allTerms[index] as Terms;
    return terms === lead ? [] : [[terms.name, ...monthCells(deferred ?? loaded)]];
  });
  return [
    ...section('What the model never sees', list(dropped.map(droppedText))),
    ...(usage ? unusedBlocks(usage) : []),
    ...section('In other hosts', table(['Model and host', ...MONTH_COLUMNS], others, 1)),
  ];
}

export function inspectionBlocks(inspection: Inspection, allTerms: Terms[], lead: Terms): Block[] {
  const { servers, files, usage } = inspection;
  const ofProject = files ? [...unsentNotes(inspection), ...(inspection.notes ?? []), NEVER_COUNTED] : [];
  const notes = section('Notes', list([...serverNotes(inspection), ...ofProject]));
  if (!files && !servers.some(({ status }) => status === 'measured'))
    return [{ paragraph: 'No server was measured.' }, ...notes];
  const next = [
    'toolmeter explain FILE shows what to cut from one file or config.',
    ...(usage ? [] : ['With --usage DIR, your transcripts give the month, and show what was never used.']),
  ];
  return [
    ...rankingBlocks(inspection, lead),
    ...(files ? projectBlocks : serverTables)(inspection, allTerms, lead),
    ...notes,
    ...(files ? [{ paragraph: next.join(' ') }] : []),
  ];
}
