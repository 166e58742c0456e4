const HIDDEN = ':is([aria-hidden=true], [inert]):has(a, button, input, select, textarea, [role])';
const REF = /\[ref=\w+\]/g;

/** One browser, its current tab, and what its pages have said and asked for. */
export class Browser {
  messages = [];
  requests = [];
  dialog;
  #onDialog = () => {};

  static async start(chromium, executablePath, viewport) {
    const context = await (await chromium.launch({ executablePath, tracesDir: 'traces' })).newContext({ viewport });
    return new Browser(context, await context.newPage());
  }

  constructor(context, page) {
    this.context = context;
    this.page = page;
    context.on('console', (message) => this.messages.push(`${message.type()}: ${message.text()}`));
    context.on('request', (request) => this.requests.push(`${request.method()} ${request.url()}`));
    context.on('dialog', (dialog) => {
      this.dialog = dialog;
      this.#onDialog(`Dialog: ${dialog.type()} ${JSON.stringify(dialog.message())}`);
    });
  }

  /** An action that opens a dialog does not end until the dialog is answered, which takes another call. */
  untilDialog(action) {
    return Promise.race([new Promise((resolve) => (this.#onDialog = resolve)), action()]);
  }

  element(ref) {
    return this.page.locator(`aria-ref=${ref}`);
  }

  /** With frames and shadow roots. What is hidden from assistive technology, as behind a modal, has no role. */
  async snapshot() {
    const hidden = new Set();
    for (const part of await this.page.locator(HIDDEN).filter({ visible: true }).all()) {
      const lines = await part.ariaSnapshot({ mode: 'ai', timeout: 1000 }).catch(() => '');
      for (const [ref] of lines.matchAll(REF)) hidden.add(ref);
    }
    // It comes last, since only the refs of the latest snapshot can be used.
    const lines = (await this.page.ariaSnapshot({ mode: 'ai' })).split('\n');
    const isHidden = (line) => hidden.has(line.match(REF)?.at(-1));
    return lines.map((line) => (isHidden(line) ? line.replace(/[a-z]+/, 'generic') : line)).join('\n');
  }

  tab(index) {
    const page = this.context.pages()[index];
    if (!page) throw new Error(`There is no tab ${index}.`);
    return page;
  }
}
