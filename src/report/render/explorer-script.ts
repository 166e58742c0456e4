import type { ExploredCell, ExplorerData, ReplyPiece } from './explorer-data.js';

/** Runs in the page, as its own source text, so it can use nothing from outside itself. It never writes markup. */
export function explore({ cells, payloads }: ExplorerData): void {
  const PREVIEW = 3000;
  const CHUNK = 8000;
  const SIDES = ['Left', 'Right'];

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
    // Whether it scrolls depends on the width of the window.
    body.tabIndex = 0;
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

  function stepColumn(cell: ExploredCell, step: number, side: number): HTMLElement {
    const calls = cell.calls.filter((call) => call.step === step);
    const blocks = calls.map(({ request, cost, pieces }) =>
      make('div', 'call', make('code', '', request), make('p', 'cost', cost), ...pieces.map(pieceBlock)),
    );
    return make(
      'div',
      'side',
      make('h3', '', make('span', 'tag', `${SIDES[side]}: ${cell.label}`), `${step + 1}. ${cell.steps[step] ?? ''}`),
      ...(calls.length > 0 ? blocks : [make('p', 'cost', 'No call.')]),
    );
  }

  function headColumn({ label, outcome, upfront }: ExploredCell, side: number): HTMLElement {
    const folded = make(
      'details',
      '',
      make('summary', '', `Up-front text: ${upfront.cost}`),
      textBlock('other', payloads[upfront.text] ?? ''),
    );
    return make('div', 'side', make('p', '', make('span', 'tag', SIDES[side] ?? ''), `${label}: ${outcome}`), folded);
  }

  const pickers = [...document.querySelectorAll<HTMLSelectElement>('#explorer select')];

  function show(): void {
    const chosen = pickers.flatMap((picker) => cells[picker.selectedIndex] ?? []);
    const steps = [...new Set(chosen.flatMap(({ calls }) => calls.map(({ step }) => step)))].sort((a, b) => a - b);
    const rows = steps.map((step) =>
      make('div', 'pair step', ...chosen.map((cell, side) => stepColumn(cell, step, side))),
    );
    document.getElementById('calls')?.replaceChildren(make('div', 'pair', ...chosen.map(headColumn)), ...rows);
  }

  const used = cells.filter(({ calls }) => calls.length > 0);
  const paired = used.findIndex((cell, at) => cell.scenario === used[at + 1]?.scenario);
  const opening = used.length > 0 ? used.slice(Math.max(0, paired)) : cells;
  for (const [side, picker] of pickers.entries()) {
    picker.append(...cells.map(({ scenario, label }) => new Option(`${scenario}: ${label}`)));
    picker.selectedIndex = cells.indexOf((opening[side] ?? opening[0]) as ExploredCell);
    picker.addEventListener('change', show);
  }
  show();
}
