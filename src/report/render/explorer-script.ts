import type { ExploredCell, ExplorerData, ReplyPiece } from './explorer-data.js';

/** Runs in the page, as its own source text, so it can use nothing from outside itself. It never writes markup. */
export function explore({ cells, payloads }: ExplorerData): void {
  const PREVIEW = 3000;
  const CHUNK = 8000;

  function make<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    className: string,
    ...children: (Node | string)[]
  ): HTMLElementTagNameMap[Tag] {
    const element = document.createElement(tag);
    element.className = className;
    element.append(...children);
    return element;
  }

  /** In blocks that the browser lays out only when they scroll into view. */
  function inChunks(text: string): HTMLElement[] {
    const chunks: HTMLElement[] = [];
    for (let from = 0; from < text.length; ) {
      const lineEnd = text.lastIndexOf('\n', from + CHUNK) + 1;
      const to = lineEnd > from ? lineEnd : from + CHUNK;
      chunks.push(make('span', 'chunk', text.slice(from, to)));
      from = to;
    }
    return chunks;
  }

  function textBlock(part: string, text: string): HTMLElement {
    const body = make('pre', '', text.slice(0, PREVIEW));
    const block = make('div', `part ${part}`, make('span', 'tag', part), body);
    body.tabIndex = text.split('\n', 20).length >= 20 || text.length > PREVIEW / 2 ? 0 : -1;
    if (text.length <= PREVIEW) return block;
    const more = make('button', '', `Show all ${text.length.toLocaleString('en-US')} characters`);
    more.addEventListener('click', () => {
      body.replaceChildren(...inChunks(text));
      body.focus();
      more.remove();
    });
    block.append(more);
    return block;
  }

  function pieceBlock(piece: ReplyPiece): HTMLElement {
    if ('text' in piece) return textBlock(piece.part, payloads[piece.text] ?? '');
    const picture = Object.assign(make('img', ''), { src: payloads[piece.picture], alt: piece.caption });
    return make('div', 'part image', make('span', 'tag', 'image'), picture);
  }

  function stepColumn(cell: ExploredCell, step: number): HTMLElement {
    const calls = cell.calls.filter((call) => call.step === step);
    const blocks = calls.map(({ request, cost, pieces }) =>
      make('div', 'call', make('code', '', request), make('p', 'cost', cost), ...pieces.map(pieceBlock)),
    );
    return make(
      'div',
      '',
      make('h3', '', make('span', 'tag', cell.label), `${step + 1}. ${cell.steps[step] ?? ''}`),
      ...(calls.length > 0 ? blocks : [make('p', 'cost', 'No call.')]),
    );
  }

  function headColumn({ label, outcome, upfront }: ExploredCell): HTMLElement {
    const folded = make(
      'details',
      '',
      make('summary', '', `Up-front text: ${upfront.cost}`),
      textBlock('other', payloads[upfront.text] ?? ''),
    );
    return make('div', '', make('p', '', `${label}: ${outcome}`), folded);
  }

  const pickers = [...document.querySelectorAll<HTMLSelectElement>('#explorer select')];

  function show(): void {
    const chosen = pickers.flatMap((picker) => cells[picker.selectedIndex] ?? []);
    const steps = [...new Set(chosen.flatMap(({ calls }) => calls.map(({ step }) => step)))].sort((a, b) => a - b);
    const rows = steps.map((step) => make('div', 'pair step', ...chosen.map((cell) => stepColumn(cell, step))));
    document.getElementById('calls')?.replaceChildren(make('div', 'pair', ...chosen.map(headColumn)), ...rows);
  }

  for (const [side, picker] of pickers.entries()) {
    picker.append(...cells.map(({ scenario, label }) => new Option(`${scenario}: ${label}`)));
    picker.selectedIndex = Math.min(side, cells.length - 1);
    picker.addEventListener('change', show);
  }
  show();
}
