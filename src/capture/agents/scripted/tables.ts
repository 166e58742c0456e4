/** Reads the first row of each table in a text: CSV, TSV, one that is drawn with lines, or columns of words. */

const RULE = /^[ |+:=\-\u2500-\u257f]*[=\-\u2500-\u257f][ |+:=\-\u2500-\u257f]*$/;
const ROW_COUNT = /^\(\d+ rows?\)$/;
const CSV_CELL = /"((?:[^"]|"")*)"(?=[,\n]|$)|[^,\n]*/y;
const COLUMN_NAME = /^[^:{}[\]]*$/;

/** A quoted cell may hold commas and line breaks. */
function csvRecord(text: string): string[] {
  const cells: string[] = [];
  for (let at = 0; at === 0 || text[at - 1] === ','; at = CSV_CELL.lastIndex + 1) {
    CSV_CELL.lastIndex = at;
    const [cell = '', quoted] = CSV_CELL.exec(text) ?? [];
    cells.push(quoted?.replaceAll('""', '"') ?? cell);
  }
  return cells;
}

function splitterFor(header: string): (rows: string) => string[] {
  const delimiter = ['\t', '│', '|'].find((each) => header.includes(each));
  if (!delimiter && /[,"]/.test(header)) return csvRecord;
  const gap = header === header.toUpperCase() && /\S \S/.test(header) ? / +/ : / {2,}/;
  const isOneColumn = !delimiter && !gap.test(header.trim());
  return (rows) => {
    const [line = ''] = rows.split('\n', 1);
    const cells = isOneColumn ? [line] : delimiter ? line.split(delimiter) : line.trim().split(gap);
    return cells.map((cell) => cell.trim());
  };
}

/** A header is the first line of a paragraph, or stands above a rule. Each row is a map from the columns' names. */
export function firstRowsIn(text: string): Map<string, string>[] {
  const lines = text.split('\n');
  return lines.flatMap((header, at) => {
    const isRuled = RULE.test(lines[at + 1] ?? '');
    const isFirst = (lines[at - 1] ?? '') === '' || (RULE.test(lines[at - 1] ?? '') && (lines[at - 2] ?? '') === '');
    const isInside = lines.slice(Math.max(0, at - 3), at).some((line) => RULE.test(line));
    if (!header.trim() || RULE.test(header) || !(isFirst || (isRuled && !isInside))) return [];
    const start = at + (isRuled ? 2 : 1);
    if (start >= lines.length || ROW_COUNT.test(lines[start] ?? '')) return [];
    const split = splitterFor(header);
    const names = split(header);
    const cells = split(lines.slice(start, start + 100).join('\n'));
    // Where a cell is missing or holds the delimiter, a value might come from another column.
    if (cells.length !== names.length || !names.every((name) => COLUMN_NAME.test(name))) return [];
    return new Map(names.map((name, index) => [name, cells[index] as string] as const).reverse());
  });
}
