// Runs in every document of a watched browser, before the page's own scripts. It only notes times. The page is read
// when the harness asks, which is never during a tool's call. src/capture/page/settle.ts uses what it gives.
(() => {
  const KEY = Symbol.for('toolmeter.probe');
  if (window[KEY]) return;
  const MOST_TIMERS = 500;
  const CONTROLS = 'a, button, input, select, textarea, img, [role]';
  const SPINNERS = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';
  const { now } = Date;
  const whenIdle = window.requestIdleCallback.bind(window);
  const startedAt = now();
  const timers = new Map();
  let [touchedAt, actedAt] = [startedAt, startedAt];

  const observer = new MutationObserver(() => (touchedAt = now()));
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  observe(document);
  for (const type of ['pointerdown', 'click', 'keydown', 'input'])
    addEventListener(type, () => (actedAt = now()), { capture: true, passive: true });

  // Callbacks are not wrapped, so that the stack of a page's error stays as it was.
  function after(owner, name, note) {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const result = Reflect.apply(original, self, args);
        note(result, args);
        return result;
      },
    });
  }

  function forgetFired() {
    for (const [id, { setAt, delay, repeats }] of timers)
      if (!repeats && setAt + delay < now() - 1000) timers.delete(id);
  }

  const noteTimer =
    (repeats) =>
    (id, [, delay]) => {
      if (id % MOST_TIMERS === 0) forgetFired();
      if (delay >= 10) timers.set(id, { setAt: now(), delay: Number(delay), repeats });
    };
  after(window, 'setTimeout', noteTimer(false));
  after(window, 'setInterval', noteTimer(true));
  for (const name of ['clearTimeout', 'clearInterval']) after(window, name, (_, [id]) => timers.delete(id));
  after(Element.prototype, 'attachShadow', observe);

  function rootsIn(root) {
    return [
      root,
      ...[...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? rootsIn(shadowRoot) : [])),
    ];
  }

  /** An animation that ends is like a timer: the page may change when it does. */
  function animationsIn(root) {
    return root.getAnimations().flatMap(({ playState, effect, currentTime }) => {
      const delay = effect?.getComputedTiming().endTime;
      return playState === 'running' && Number.isFinite(delay) ? [{ setAt: now() - currentTime, delay }] : [];
    });
  }

  /** What a snapshot shows of a control, and the page's text does not. */
  function labelsOf(control) {
    return [control.value, control.ariaLabel, control.alt, control.title, control.placeholder].filter(Boolean);
  }

  /** This document, and those of its frames that it may read. */
  function samples() {
    forgetFired();
    const roots = rootsIn(document);
    const shown = (elements) =>
      [...elements].filter((element) => element.checkVisibility({ visibilityProperty: true }));
    const all = (selector) => roots.flatMap((root) => shown(root.querySelectorAll(selector)));
    const tops = [document.body, ...roots.slice(1).flatMap(({ children }) => shown(children))];
    const controls = all(CONTROLS);
    const own = {
      startedAt,
      touchedAt,
      actedAt,
      isParsing: document.readyState === 'loading',
      text: tops.map((element) => element?.innerText ?? '').join('\n'),
      labels: controls.flatMap(labelsOf).join('\n'),
      controls: controls.length,
      hasSpinner: all(SPINNERS).length > 0,
      timers: [...[...timers.values()].slice(-MOST_TIMERS), ...roots.flatMap(animationsIn)],
    };
    return [
      own,
      ...all('iframe, frame').flatMap((frame) => frame.contentDocument?.defaultView?.[KEY]?.samples() ?? []),
    ];
  }

  const idle = () => new Promise((done) => whenIdle(done, { timeout: 200 }));
  Object.defineProperty(window, KEY, { value: { samples, idle } });
})();
