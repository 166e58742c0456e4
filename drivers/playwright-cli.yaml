format: 1
name: playwright-cli
description: Microsoft's playwright-cli, with its skill file.
transport: cli
package: { name: "@playwright/cli", version: 0.1.22 }
command: "{{node}}"
args: ["{{package}}/playwright-cli.js"]
typed: playwright-cli
instructions: "{{package}}/skills/playwright-cli/SKILL.md"
endOfOptions: "--"
env: { HOME: "{{private}}", PLAYWRIGHT_BROWSERS_PATH: "{{private}}/browsers", NO_UPDATE_NOTIFIER: "1" }
links:
  # Playwright films through an ffmpeg that it downloads; the machine's own does as well.
  browsers/ffmpeg-1011/ffmpeg-linux: &ffmpeg "{{programs.ffmpeg?}}"
  browsers/ffmpeg-1011/ffmpeg-mac: *ffmpeg
  browsers/ffmpeg-1013/ffmpeg-linux: *ffmpeg
  browsers/ffmpeg-1013/ffmpeg-mac: *ffmpeg
files:
  config.json:
    browser:
      browserName: chromium
      isolated: true
      launchOptions: { executablePath: "{{browser}}", headless: true }
      contextOptions: { viewport: { width: "{{width}}", height: "{{height}}" } }

parts:
  - { part: code, starts: "^(###|-) Ran Playwright code" }
  - { part: header, starts: "^### (Page|Browser)|^- Page URL:" }
  - { part: snapshot, starts: "^### Snapshot|^- Page Snapshot" }
  - { part: console, starts: "^### (New console messages|Events)" }
  - { part: tabs, starts: "^### Open tabs" }
  - { part: snapshot, starts: "^### Result", verbs: [find] }
  - { part: console, starts: "^### Result", verbs: [console] }
  - { part: tabs, starts: "^### Result", verbs: [tabs, newTab, selectTab, closeTab] }
  - { part: other, starts: "^### " }
page:
  quoting: yaml
  node:
    - '^ *- (?:<changed> )?(?<role>[a-z]+)(?: "(?<name>(?:[^"\\]|\\.)*)")?(?: \[(?!ref=)[^\]]*\])*(?: \[ref=(?<ref>\w+)\])?(?: \[[^\]]*\])*(?::(?: (?<text>.*))?)?$'
    # Older releases leave the quotes off a name between slashes.
    - '^ *- (?:<changed> )?(?<role>[a-z]+) (?<name>/.*/)(?: \[(?!ref=)[^\]]*\])* \[ref=(?<ref>\w+)\]'
  diff: '^- <changed> |^```yaml\n\n?```'
replies:
  error: "^### Error"
  dialog: '^- \[("\w+" dialog with message .*)\]: can be handled'
  # Whether a page logs before or after a call returns decides which replies have these.
  incidental: '^(?:- Console: \d+ errors, \d+ warnings|### Events|- New console entries: .*)$'
  snapshotFile: '^- \[Snapshot\]\((.+)\)$'
  imageFile: '^- \[Screenshot of [^\]]*\]\((.+)\)$|(?<=^Took the .* screenshot and saved it as ).+$'
outsidePage:
  [run-code, install, install-browser, attach, show, close-all, kill-all, --browser, --profile, --persistent, --headed]

verbs:
  start: { argv: [open], plumbing: &config ["--config={{private}}/config.json"] }
  goto:
    - { when: { first: true }, argv: [open, "{{url}}"], plumbing: *config }
    - { argv: [goto, "{{url}}"] }
  back: { argv: [go-back] }
  forward: { argv: [go-forward] }
  reload: { argv: [reload] }
  snapshot: { argv: [snapshot] }
  findElement: &find { argv: [find, "{{text?}}", "--regex=/{{pattern?}}/i"] }
  findText: *find
  diff: { workaround: true, argv: [snapshot] }
  click: { argv: [click, "{{ref}}"] }
  doubleClick: { argv: [dblclick, "{{ref}}"] }
  rightClick: { argv: [click, "{{ref}}", right] }
  hover: { argv: [hover, "{{ref}}"] }
  fill: { argv: [fill, "{{ref}}", "{{value}}"] }
  type: { calls: [{ argv: [click, "{{ref}}"] }, { argv: [type, "{{value}}"] }] }
  select: { argv: [select, "{{ref}}", "{{value}}"] }
  check: { argv: [check, "{{ref}}"] }
  uncheck: { argv: [uncheck, "{{ref}}"] }
  drag: { argv: [drag, "{{ref}}", "{{toRef}}"] }
  upload: { calls: [{ argv: [click, "{{ref}}"] }, { argv: [upload, "{{file}}"] }] }
  style: { workaround: true, argv: [eval, "el => getComputedStyle(el).getPropertyValue({{property|json}})", "{{ref}}"] }
  batch:
    workaround: true
    argv: [run-code, "async page => { {{items|join}} }"]
    each:
      click: "await page.locator('aria-ref={{ref}}').click();"
      hover: "await page.locator('aria-ref={{ref}}').hover();"
      fill: "await page.locator('aria-ref={{ref}}').fill({{value|json}});"
      type: "await page.locator('aria-ref={{ref}}').pressSequentially({{value|json}});"
      select: "await page.locator('aria-ref={{ref}}').selectOption({{value|json}});"
      check: "await page.locator('aria-ref={{ref}}').check();"
      uncheck: "await page.locator('aria-ref={{ref}}').uncheck();"
      press: "await page.keyboard.press({{key|json}});"
  press: { argv: [press, "{{key}}"] }
  dialog:
    - { when: { accept: true }, argv: [dialog-accept, "{{text?}}"] }
    - { when: { accept: false }, argv: [dialog-dismiss] }
  clickAt: { calls: [{ argv: [mousemove, "{{x}}", "{{y}}"] }, { argv: [mousedown] }, { argv: [mouseup] }] }
  screenshot:
    - { when: { fullPage: true }, argv: [screenshot, --full-page, "--filename={{file?}}"] }
    - { argv: [screenshot, "--filename={{file?}}"] }
  resize: { argv: [resize, "{{width}}", "{{height}}"] }
  responsive:
    workaround: true
    calls:
      - { argv: [resize, "375", "812"] }
      - { argv: [screenshot, --filename=mobile.png] }
      - { argv: [resize, "768", "1024"] }
      - { argv: [screenshot, --filename=tablet.png] }
      - { argv: [resize, "1280", "720"] }
      - { argv: [screenshot, --filename=desktop.png] }
  pdf: { argv: [pdf, "--filename={{file}}"] }
  newTab: { argv: [tab-new, "{{url}}"] }
  selectTab: { argv: [tab-select, "{{index}}"] }
  closeTab: { argv: [tab-close, "{{index}}"] }
  tabs: { argv: [tab-list] }
  evaluate: { argv: [eval, "{{expression}}"] }
  console: { argv: [console] }
  network: { argv: [requests] }
  route:
    - { when: { method: false }, argv: [route, "--status={{status?}}", "--body={{body?}}", "{{url}}"] }
    - workaround: true
      argv:
        - run-code
        - "async page => { await page.context().route({{url|json}}, route => route.request().method() === {{method|json}} ? route.fulfill({ status: {{status}}, body: {{body|json}} }) : route.fallback()); }"
  unroute:
    - { when: { method: false }, argv: [unroute, "{{url}}"] }
    - when: { method: true }
      workaround: true
      argv: [run-code, "async page => { await page.context().unroute({{url|json}}); }"]
  offline:
    - { when: { offline: true }, argv: [network-state-set, offline] }
    - { when: { offline: false }, argv: [network-state-set, online] }
  saveState: { argv: [state-save, "{{file}}"] }
  loadState: { argv: [state-load, "{{file}}"] }
  setCookie: { argv: [cookie-set, "{{key}}", "{{value}}"] }
  deleteCookie: { argv: [cookie-delete, "{{key}}"] }
  cookies: { argv: [cookie-list] }
  setLocalStorage: { argv: [localstorage-set, "{{key}}", "{{value}}"] }
  localStorage: { argv: [localstorage-get, "{{key}}"] }
  setSessionStorage: { argv: [sessionstorage-set, "{{key}}", "{{value}}"] }
  sessionStorage: { argv: [sessionstorage-get, "{{key}}"] }
  startTrace: { argv: [tracing-start] }
  stopTrace: { argv: [tracing-stop] }
  startVideo: { programs: [ffmpeg], argv: [video-start, "{{file}}"] }
  stopVideo: { argv: [video-stop] }

# What differs in older releases is in playwright-cli.releases/.

tune:
  - name: no-code
    set: { files: { config.json: { codegen: none } } }
    loses: "the Playwright code in each reply, from which an agent writes tests"
  - name: no-auto-snapshot
    set: { files: { config.json: { snapshot: { mode: none } } } }
    loses: "the snapshot after each action, so the agent must ask to see the page"
  - { name: lean, observe: lean }

contend:
  - name: default-session
    description: All agents use the CLI's default session.
    shares: folder
  - name: named-sessions
    description: Each agent names a session of its own, with -s.
    shares: folder
    set: { extraArgs: ["-s={{agent}}"] }
