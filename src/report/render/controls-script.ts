import type { decimalsOf } from '../../base/numbers.js';

/** Runs in the page, as its own source text, so it can use nothing from outside itself. It never writes markup. */
export function control(decimalsFor: typeof decimalsOf): void {
  const [host, model] = ['host', 'model'].map((id) => document.querySelector<HTMLSelectElement>(`#${id}`));
  const runs = document.querySelector<HTMLInputElement>('#runs');
  const problem = document.querySelector<HTMLElement>('#problem');
  if (!host || !model || !runs || !problem) return;
  const views = [...document.querySelectorAll<HTMLElement>('.view')];
  const amounts = [...document.querySelectorAll<HTMLElement>('[data-value]')].map((element) => ({
    element,
    written: element.textContent,
  }));
  const usual = { host: host.value, model: model.value, runs: runs.defaultValue };
  let shownRuns = usual.runs;

  const scaled = ({ value, as }: DOMStringMap): string => {
    const amount = (Number(value) * runs.valueAsNumber) / Number(usual.runs);
    if (as === 'count') return amount.toLocaleString('en-US');
    const decimals = as === 'cents' ? 2 : decimalsFor(Math.abs(amount), 'rough');
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    const text = Math.abs(amount).toLocaleString('en-US', digits);
    return `${amount < 0 && /[1-9]/.test(text) ? '−' : ''}$${text}`;
  };
  const show = (wantedModel: string): void => {
    const own = views.filter(({ dataset }) => dataset.host === host.value);
    const ids = new Set(own.map(({ dataset }) => dataset.model ?? ''));
    model.replaceChildren(...[...ids].map((id) => new Option(id, id, false, id === wantedModel)));
    for (const view of views) view.hidden = !own.includes(view) || view.dataset.model !== model.value;
    const isValid = runs.checkValidity() && runs.valueAsNumber > 0;
    problem.hidden = isValid;
    if (runs.value === shownRuns) return;
    shownRuns = runs.value;
    for (const { element, written } of amounts)
      element.textContent = !isValid ? '–' : runs.value === usual.runs ? written : scaled(element.dataset);
  };
  const keep = (): void =>
    history.replaceState(
      null,
      '',
      `#${new URLSearchParams({ host: host.value, model: model.value, runs: runs.value }).toString()}`,
    );
  const restore = (): void => {
    const given = new URLSearchParams(location.hash.slice(1));
    // A link to a part of the page changes no control.
    if (location.hash && !given.has('host')) return keep();
    host.value = given.get('host') ?? usual.host;
    if (!host.value) host.value = usual.host;
    runs.value = given.get('runs') ?? usual.runs;
    show(given.get('model') ?? usual.model);
  };
  for (const each of [host, model, runs])
    each.addEventListener(each === runs ? 'input' : 'change', () => {
      show(model.value);
      keep();
    });
  addEventListener('hashchange', restore);
  show(usual.model);
  restore();
}
