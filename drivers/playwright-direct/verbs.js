/** Each verb as the library's own call. Text or a picture that one returns is its reply. */
const WIDTHS = { 375: 812, 768: 1024, 1280: 720 };

const onElement =
  (method, options) =>
  (browser, { target, value, timeout }) =>
    browser.element(target)[method](...(value === undefined ? [] : [value]), { ...options, timeout });

async function screenshot({ page }, { path, fullPage }) {
  const picture = await page.screenshot({ path, fullPage });
  return path ? `Saved ${path}` : picture;
}

export const VERBS = {
  goto: ({ page }, { url }) => page.goto(url),
  back: ({ page }) => page.goBack(),
  forward: ({ page }) => page.goForward(),
  reload: ({ page }) => page.reload(),

  snapshot: (browser) => browser.snapshot(),

  click: onElement('click'),
  doubleClick: onElement('dblclick'),
  rightClick: onElement('click', { button: 'right' }),
  fill: onElement('fill'),
  type: onElement('pressSequentially'),
  select: onElement('selectOption'),
  check: onElement('check'),
  uncheck: onElement('uncheck'),
  hover: onElement('hover'),
  press: ({ page }, { key }) => page.keyboard.press(key),
  clickAt: ({ page }, { x, y }) => page.mouse.click(x, y),
  drag: (browser, { target, to, timeout }) => browser.element(target).dragTo(browser.element(to), { timeout }),
  async batch(browser, { steps, timeout }) {
    for (const { verb, ...args } of steps) await VERBS[verb](browser, { ...args, timeout });
  },
  async upload(browser, { target, file, timeout }) {
    const opened = browser.page.waitForEvent('filechooser');
    const [chooser] = await Promise.all([opened, browser.element(target).click({ timeout })]);
    await chooser.setFiles(file);
  },
  dialog(browser, { accept, text }) {
    const { dialog } = browser;
    if (!dialog) throw new Error('No dialog is open.');
    browser.dialog = undefined;
    return accept ? dialog.accept(text) : dialog.dismiss();
  },

  screenshot,
  resize: ({ page }, size) => page.setViewportSize(size),
  async responsive(browser) {
    const saved = [];
    for (const [width, height] of Object.entries(WIDTHS)) {
      await browser.page.setViewportSize({ width: Number(width), height });
      saved.push(await screenshot(browser, { path: `${width}.png` }));
    }
    return saved.join('\n');
  },
  async pdf({ page }, { path }) {
    await page.pdf({ path });
  },

  async newTab(browser, { url }) {
    browser.page = await browser.context.newPage();
    await browser.page.goto(url);
  },
  selectTab: (browser, { index }) => (browser.page = browser.tab(index)).bringToFront(),
  async closeTab(browser, { index }) {
    await browser.tab(index).close();
    const left = browser.context.pages();
    if (browser.page.isClosed()) browser.page = left[index] ?? left.at(-1) ?? (await browser.context.newPage());
  },
  tabs: ({ context }) =>
    context
      .pages()
      .map((page) => page.url())
      .join('\n'),

  evaluate: async ({ page }, { expression }) => JSON.stringify(await page.evaluate(expression)),
  style: (browser, { target, property, timeout }) =>
    browser
      .element(target)
      .evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property, { timeout }),
  console: ({ messages }) => messages.join('\n'),
  network: ({ requests }) => requests.join('\n'),
  route: ({ context }, { url, method, status, body }) =>
    context.route(url, (route) =>
      method && route.request().method() !== method ? route.fallback() : route.fulfill({ status, body }),
    ),
  unroute: ({ context }, { url }) => context.unroute(url),
  offline: ({ context }, { offline }) => context.setOffline(offline),

  saveState: ({ context }, { path }) => context.storageState({ path }),
  loadState: ({ context }, { path }) => context.setStorageState(path),
  setCookie: ({ context }, cookie) => context.addCookies([cookie]),
  deleteCookie: ({ context }, { name }) => context.clearCookies({ name }),
  cookies: async ({ context }) => (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join('\n'),
  setItem: ({ page }, item) => page.evaluate(({ storage, key, value }) => window[storage].setItem(key, value), item),
  getItem: ({ page }, item) => page.evaluate(({ storage, key }) => window[storage].getItem(key), item),

  startTrace: ({ context }) => context.tracing.start({ screenshots: true, snapshots: true }),
  stopTrace: ({ context }) => context.tracing.stop({ path: 'trace.zip' }),
  startVideo: ({ page }, { path }) => page.screencast.start({ path }),
  stopVideo: ({ page }) => page.screencast.stop(),
};
