import type { dollars } from '../../base/numbers.js';

/** Runs in the page, as its own source text, so it can use nothing from outside itself. It never writes markup. */
export function control(format: typeof dollars): void {
  const [host, model] = ['host', 'model'].map((id) => document.querySelector<HTMLSelectElement>(`#${id}`));
  const runs = document.querySelector<HTMLInputElement>('#runs');
  if (!host || !model || !runs) return;
  const views = [...document.querySelectorAll<HTMLElement>('.view')];

  const showView = (): void => {
    for (const view of views) view.hidden = view.dataset.host !== host.value || view.dataset.model !== model.value;
  };
  const listModels = (): void => {
    const ids = views.filter(({ dataset }) => dataset.host === host.value).map(({ dataset }) => dataset.model ?? '');
    const chosen = model.value;
    model.replaceChildren(...ids.map((id) => new Option(id, id, false, id === chosen)));
    showView();
  };
  const showAmounts = (): void => {
    if (!runs.checkValidity()) return;
    for (const amount of document.querySelectorAll<HTMLElement>('[data-usd]')) {
      const usd = Number(amount.dataset.usd) * runs.valueAsNumber;
      amount.textContent = format(usd, 'rough');
    }
  };
  host.addEventListener('change', listModels);
  model.addEventListener('change', showView);
  runs.addEventListener('input', showAmounts);
  // A browser may restore the controls when the page is loaded again.
  listModels();
  showAmounts();
}
