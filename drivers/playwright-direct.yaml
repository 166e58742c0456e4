format: 1
name: playwright-direct
description: The plain Playwright library, as a floor for latency and a check on scenarios.
transport: mcp
reference: true
package: { name: playwright, version: 1.66.1 }
command: "{{node}}"
args: ["{{driverDir}}/playwright-direct/server.js", "{{package}}", "{{browser}}", "{{width}}", "{{height}}"]
env: { HOME: "{{private}}", PLAYWRIGHT_BROWSERS_PATH: "{{private}}/browsers" }
links:
  # Playwright films through an ffmpeg that it downloads; the machine's own does as well.
  browsers/ffmpeg-1013/ffmpeg-linux: &ffmpeg "{{programs.ffmpeg?}}"
  browsers/ffmpeg-1013/ffmpeg-mac: *ffmpeg

parts:
  - { part: snapshot, verbs: [snapshot, diff] }
page:
  quoting: yaml
  node:
    - '^ *- (?<role>[a-z]+)(?: "(?<name>(?:[^"\\]|\\.)*)")?(?: \[(?!ref=)[^\]]*\])*(?: \[ref=(?<ref>\w+)\])?(?: \[[^\]]*\])*(?::(?: (?<text>.*))?)?$'
replies:
  dialog: "^Dialog: (.*)"
  imageFile: "^Saved (.+)$"

verbs:
  goto: { tool: goto, args: { url: "{{url}}" } }
  back: { tool: back }
  forward: { tool: forward }
  reload: { tool: reload }

  snapshot: { tool: snapshot }
  diff: { workaround: true, tool: snapshot }

  click: { tool: click, args: &element { target: &target "{{ref}}", timeout: &wait "{{waitMs?}}" } }
  doubleClick: { tool: doubleClick, args: *element }
  rightClick: { tool: rightClick, args: *element }
  fill: { tool: fill, args: &withValue { target: *target, value: "{{value}}", timeout: *wait } }
  type: { tool: type, args: *withValue }
  select: { tool: select, args: *withValue }
  check: { tool: check, args: *element }
  uncheck: { tool: uncheck, args: *element }
  hover: { tool: hover, args: *element }
  press: { tool: press, args: { key: "{{key}}" } }
  batch:
    tool: batch
    args: { steps: "{{items}}", timeout: *wait }
    each:
      click: { verb: click, target: *target }
      fill: { verb: fill, target: *target, value: "{{value}}" }
      type: { verb: type, target: *target, value: "{{value}}" }
      select: { verb: select, target: *target, value: "{{value}}" }
      check: { verb: check, target: *target }
      uncheck: { verb: uncheck, target: *target }
      hover: { verb: hover, target: *target }
      press: { verb: press, key: "{{key}}" }
  drag: { tool: drag, args: { target: *target, to: "{{toRef}}", timeout: *wait } }
  upload: { tool: upload, args: { target: *target, file: "{{file}}", timeout: *wait } }
  dialog: { tool: dialog, args: { accept: "{{accept}}", text: "{{text?}}" } }
  clickAt: { tool: clickAt, args: { x: "{{x}}", y: "{{y}}" } }

  screenshot: { tool: screenshot, args: { path: "{{file?}}", fullPage: "{{fullPage?}}" } }
  responsive: { tool: responsive }
  resize: { tool: resize, args: { width: "{{width}}", height: "{{height}}" } }
  pdf: { tool: pdf, args: { path: "{{file}}" } }

  newTab: { tool: newTab, args: { url: "{{url}}" } }
  selectTab: { tool: selectTab, args: { index: "{{index}}" } }
  closeTab: { tool: closeTab, args: { index: "{{index}}" } }
  tabs: { tool: tabs }

  evaluate: { tool: evaluate, args: { expression: "{{expression}}" } }
  style: { tool: style, args: { target: *target, property: "{{property}}", timeout: *wait } }
  console: { tool: console }
  network: { tool: network }
  route: { tool: route, args: { url: "{{url}}", method: "{{method?}}", status: "{{status?}}", body: "{{body?}}" } }
  unroute: { tool: unroute, args: { url: "{{url}}", method: "{{method?}}" } }
  offline: { tool: offline, args: { offline: "{{offline}}" } }

  saveState: { tool: saveState, args: { path: "{{file}}" } }
  loadState: { tool: loadState, args: { path: "{{file}}" } }
  setCookie: { tool: setCookie, args: { name: "{{key}}", value: "{{value}}", url: "{{origin}}" } }
  deleteCookie: { tool: deleteCookie, args: { name: "{{key}}" } }
  cookies: { tool: cookies }
  setLocalStorage: { tool: setItem, args: { storage: localStorage, key: "{{key}}", value: "{{value}}" } }
  localStorage: { tool: getItem, args: { storage: localStorage, key: "{{key}}" } }
  setSessionStorage: { tool: setItem, args: { storage: sessionStorage, key: "{{key}}", value: "{{value}}" } }
  sessionStorage: { tool: getItem, args: { storage: sessionStorage, key: "{{key}}" } }

  startTrace: { tool: startTrace }
  stopTrace: { tool: stopTrace }
  startVideo: { programs: [ffmpeg], tool: startVideo, args: { path: "{{file}}" } }
  stopVideo: { tool: stopVideo }
