format: 1
name: browser-cli
description: Browser CLI, now named verdict-cli, with its skill file.
transport: cli
package: { name: verdict-cli, version: 0.1.1, checkout: BROWSER_CLI_DIR, optional: true }
command: "{{node}}"
args: ["{{package}}/bin/browse.mjs"]
typed: node $B
instructions: "{{package}}/SKILL.md"
refuses: "^--(json|session)$"
state: own
env:
  B: "{{package}}/bin/browse.mjs"
  HOME: "{{private}}"
  VERDICT_DATA_DIR: "{{private}}/verdict"
  NODE_OPTIONS: '--require "{{driverDir}}/browser-cli/use-browser.cjs"'
  TOOLMETER_BROWSER: "{{browser}}"

parts:
  - { part: snapshot, verbs: [snapshot, find, diff] }
  - { part: console, verbs: [console] }
  - { part: tabs, verbs: [tabs] }
page:
  quoting: yaml
  node:
    # A line that a diff adds starts with "+ ". One that it removes starts with "- ", and matches nothing.
    - '^(?:\+ )?(?:(?<ref>@e\d+) | *)- (?<role>[a-z]+)(?: "(?<name>(?:[^"\\]|\\.)*)")?(?: \[[^\]]*\])*(?::(?: (?<text>.*))?)?$'
    # Any line of "text".
    - '^(?! *- |@e\d|\+ |\+{3} current$|--- previous$|No changes detected\.$)(?<text>.*\S.*)$'
replies:
  # It exits with 0 whatever happened.
  error: '^(?:Error(?: loading profile)?|Unknown|Snapshot failed): |^Invalid tab\.|^Cannot close last tab\.|^\w+: (?:Error: |unknown$)'
  imageFile: '^(?:Screenshot saved to|\w+ \(\d+x\d+\):) (.+)$'
refsByName: true
outsidePage: [cookie-import, handoff, resume]

verbs:
  goto: { argv: [goto, "{{url}}"] }
  back: { argv: [back] }
  forward: { argv: [forward] }
  reload: { argv: [reload] }

  snapshot: { argv: [snapshot] }
  # It has no search of its own. grep exits with 1 when it finds nothing.
  findElement:
    - { when: { text: true }, shell: "node $B snapshot -i | grep -iF -e {{texts}}", exitCodes: [0, 1] }
    - { argv: [snapshot, -i] }
  findText:
    - { when: { text: true }, shell: "node $B text | grep -iF -e {{texts}}", exitCodes: [0, 1] }
    - { argv: [text] }
  diff: { argv: [snapshot, -D] }

  click: { argv: &click [click, "{{ref}}"] }
  doubleClick: &oneClick { unsupported: "it has only the plain click, and its scripts cannot use a ref." }
  rightClick: *oneClick
  fill: { argv: &fill [fill, "{{ref}}", "{{value}}"] }
  type: { argv: &type [type, "{{ref}}", "{{value}}"] }
  press: { argv: &press [press, "{{key}}"] }
  select: { argv: &select [select, "{{ref}}", "{{value}}"] }
  check: { workaround: true, argv: *click }
  uncheck: { workaround: true, argv: *click }
  hover: { argv: &hover [hover, "{{ref}}"] }
  batch:
    argv: [chain, "{{items|json}}"]
    each:
      {
        click: *click,
        fill: *fill,
        type: *type,
        press: *press,
        select: *select,
        check: *click,
        uncheck: *click,
        hover: *hover,
      }
  drag: { unsupported: "it cannot drag, and its skill says to use another tool for that." }
  upload: { unsupported: "it has no command that gives a file to a page." }
  dialog: { unsupported: "it dismisses every dialog as it opens." }
  clickAt:
    workaround: true
    argv:
      [
        js,
        "document.elementFromPoint({{x}},{{y}}).dispatchEvent(new MouseEvent('click',{bubbles:true,clientX:{{x}},clientY:{{y}}}))",
      ]

  # Without a path it writes to /tmp, so it is always given one, as in its skill.
  screenshot:
    - { when: { file: true, fullPage: true }, argv: [screenshot, "{{file}}", --full] }
    - { when: { file: true }, argv: [screenshot, "{{file}}"] }
    - { when: { fullPage: true }, argv: [screenshot, page.png, --full] }
    - { argv: [screenshot, page.png] }
  responsive: { argv: [responsive, .] }
  resize: { argv: [viewport, "{{width}}x{{height}}"] }
  pdf: { unsupported: "it has no command that prints a page." }

  newTab: { argv: [newtab, "{{url}}"] }
  selectTab: { argv: [tab, "{{index}}"] }
  closeTab: { calls: [{ argv: [tab, "{{index}}"] }, { argv: [closetab] }] }
  tabs: { argv: [tabs] }

  evaluate: { argv: [js, "{{expression}}"] }
  style: { argv: [css, "{{ref}}", "{{property}}"] }
  console: { argv: [console] }
  network: { argv: [network] }
  route: &noMocks { unsupported: "it cannot intercept requests." }
  unroute: *noMocks
  offline: { unsupported: "it cannot take the browser offline." }

  saveState: { argv: [auth-save, "{{file|stem}}"] }
  loadState:
    - { when: { input: true }, unsupported: "it loads only the encrypted profiles that it has saved itself." }
    - { argv: [auth-load, "{{file|stem}}"] }
  setCookie: { argv: [cookie-set, "{{key}}", "{{value}}", "{{origin|host}}"] }
  deleteCookie: { workaround: true, argv: [js, "cookieStore.delete({{key|json}})"] }
  cookies: { argv: [cookies] }
  setLocalStorage: { workaround: true, argv: [js, "localStorage.setItem({{key|json}},{{value|json}})"] }
  localStorage: { workaround: true, argv: [js, "localStorage.getItem({{key|json}})"] }
  setSessionStorage: { workaround: true, argv: [js, "sessionStorage.setItem({{key|json}},{{value|json}})"] }
  sessionStorage: { workaround: true, argv: [js, "sessionStorage.getItem({{key|json}})"] }

  startTrace: &noTrace { unsupported: "it cannot record a trace." }
  stopTrace: *noTrace
  startVideo: &noVideo { unsupported: "it cannot record a video." }
  stopVideo: *noVideo

tune:
  - { name: lean, observe: lean }
