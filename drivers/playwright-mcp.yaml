format: 1
name: playwright-mcp
description: Microsoft's Playwright MCP server, over stdio.
transport: mcp
package: { name: "@playwright/mcp", version: 0.0.86 }
command: "{{node}}"
args: ["{{package}}/cli.js", --config, "{{private}}/config.json"]
env: { HOME: "{{private}}", PLAYWRIGHT_BROWSERS_PATH: "{{private}}/browsers", NO_UPDATE_NOTIFIER: "1" }
# Its list changes only when a page offers WebMCP tools, which it finds during a call.
waitForTools: false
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
outsidePage: [browser_run_code_unsafe, browser_run_code, browser_install]

verbs:
  goto: { tool: browser_navigate, args: { url: "{{url}}" } }
  back: { tool: browser_navigate_back }
  forward:
    { workaround: true, tool: browser_run_code_unsafe, args: { code: "async page => { await page.goForward(); }" } }
  reload: { workaround: true, tool: browser_run_code_unsafe, args: { code: "async page => { await page.reload(); }" } }
  snapshot: { tool: browser_snapshot }
  findElement: &find { tool: browser_find, args: { text: "{{text?}}", regex: "/{{pattern?}}/i" } }
  findText: *find
  diff: { workaround: true, tool: browser_snapshot }
  click: { tool: browser_click, args: { target: "{{ref}}" } }
  doubleClick: { tool: browser_click, args: { target: "{{ref}}", doubleClick: true } }
  rightClick: { tool: browser_click, args: { target: "{{ref}}", button: right } }
  hover: { tool: browser_hover, args: { target: "{{ref}}" } }
  fill: { tool: browser_type, args: { target: "{{ref}}", text: "{{value}}" } }
  type: { tool: browser_type, args: { target: "{{ref}}", text: "{{value}}", slowly: true } }
  select: { tool: browser_select_option, args: { target: "{{ref}}", values: ["{{value}}"] } }
  drag: { tool: browser_drag, args: { startTarget: "{{ref}}", endTarget: "{{toRef}}" } }
  upload:
    calls:
      - { tool: browser_click, args: { target: "{{ref}}" } }
      - { tool: browser_file_upload, args: { paths: ["{{dir}}/{{file}}"] } }
  style:
    workaround: true
    tool: browser_evaluate
    args: { target: "{{ref}}", function: "el => getComputedStyle(el).getPropertyValue({{property|json}})" }
  check:
    {
      tool: browser_fill_form,
      args: { fields: [&on_target { name: "{{role}}", type: "{{role}}", target: "{{ref}}", value: "true" }] },
    }
  uncheck:
    {
      tool: browser_fill_form,
      args: { fields: [&off_target { name: "{{role}}", type: "{{role}}", target: "{{ref}}", value: "false" }] },
    }
  batch:
    - tool: browser_fill_form
      args: { fields: "{{items}}" }
      each:
        fill: { name: "{{role}}", type: textbox, target: "{{ref}}", value: "{{value}}" }
        select: { name: "{{role}}", type: combobox, target: "{{ref}}", value: "{{value}}" }
        check: *on_target
        uncheck: *off_target
    - workaround: true
      tool: browser_run_code_unsafe
      args: { code: "async page => { {{items|join}} }" }
      each:
        click: "await page.locator('aria-ref={{ref}}').click();"
        hover: "await page.locator('aria-ref={{ref}}').hover();"
        fill: "await page.locator('aria-ref={{ref}}').fill({{value|json}});"
        type: "await page.locator('aria-ref={{ref}}').pressSequentially({{value|json}});"
        select: "await page.locator('aria-ref={{ref}}').selectOption({{value|json}});"
        check: "await page.locator('aria-ref={{ref}}').check();"
        uncheck: "await page.locator('aria-ref={{ref}}').uncheck();"
        press: "await page.keyboard.press({{key|json}});"
  press: { tool: browser_press_key, args: { key: "{{key}}" } }
  dialog: { tool: browser_handle_dialog, args: { accept: "{{accept}}", promptText: "{{text?}}" } }
  clickAt: { needs: [--caps=vision], tool: browser_mouse_click_xy, args: { x: "{{x}}", y: "{{y}}" } }
  screenshot: { tool: browser_take_screenshot, args: { filename: "{{file?}}", fullPage: "{{fullPage?}}" } }
  resize: { tool: browser_resize, args: { width: "{{width}}", height: "{{height}}" } }
  responsive:
    workaround: true
    calls:
      - { tool: browser_resize, args: { width: 375, height: 812 } }
      - { tool: browser_take_screenshot, args: { filename: mobile.png } }
      - { tool: browser_resize, args: { width: 768, height: 1024 } }
      - { tool: browser_take_screenshot, args: { filename: tablet.png } }
      - { tool: browser_resize, args: { width: 1280, height: 720 } }
      - { tool: browser_take_screenshot, args: { filename: desktop.png } }
  pdf: { needs: [--caps=pdf], tool: browser_pdf_save, args: { filename: "{{file}}" } }
  newTab: { tool: browser_tabs, args: { action: new, url: "{{url}}" } }
  selectTab: { tool: browser_tabs, args: { action: select, index: "{{index}}" } }
  closeTab: { tool: browser_tabs, args: { action: close, index: "{{index}}" } }
  tabs: { tool: browser_tabs, args: { action: list } }
  evaluate: { tool: browser_evaluate, args: { function: "() => ({{expression}})" } }
  console: { tool: browser_console_messages, args: { level: info } }
  network: { tool: browser_network_requests, args: { static: false } }
  route:
    - when: { method: false }
      needs: &network [--caps=network]
      tool: browser_route
      args: { pattern: "{{url}}", status: "{{status?}}", body: "{{body?}}" }
    - workaround: true
      tool: browser_run_code_unsafe
      args:
        code: "async page => { await page.context().route({{url|json}}, route => route.request().method() === {{method|json}} ? route.fulfill({ status: {{status}}, body: {{body|json}} }) : route.fallback()); }"
  unroute:
    - { when: { method: false }, needs: *network, tool: browser_unroute, args: { pattern: "{{url}}" } }
    - when: { method: true }
      workaround: true
      tool: browser_run_code_unsafe
      args: { code: "async page => { await page.context().unroute({{url|json}}); }" }
  offline:
    - { when: { offline: true }, needs: *network, tool: browser_network_state_set, args: { state: offline } }
    - { when: { offline: false }, needs: *network, tool: browser_network_state_set, args: { state: online } }
  saveState: { needs: &storage [--caps=storage], tool: browser_storage_state, args: { filename: "{{file}}" } }
  loadState: { needs: *storage, tool: browser_set_storage_state, args: { filename: "{{file}}" } }
  setCookie: { needs: *storage, tool: browser_cookie_set, args: { name: "{{key}}", value: "{{value}}" } }
  deleteCookie: { needs: *storage, tool: browser_cookie_delete, args: { name: "{{key}}" } }
  cookies: { needs: *storage, tool: browser_cookie_list }
  setLocalStorage: { needs: *storage, tool: browser_localstorage_set, args: { key: "{{key}}", value: "{{value}}" } }
  localStorage: { needs: *storage, tool: browser_localstorage_get, args: { key: "{{key}}" } }
  setSessionStorage: { needs: *storage, tool: browser_sessionstorage_set, args: { key: "{{key}}", value: "{{value}}" } }
  sessionStorage: { needs: *storage, tool: browser_sessionstorage_get, args: { key: "{{key}}" } }
  startTrace: { needs: &devtools [--caps=devtools], tool: browser_start_tracing }
  stopTrace: { needs: *devtools, tool: browser_stop_tracing }
  startVideo: { needs: *devtools, programs: [ffmpeg], tool: browser_start_video, args: { filename: "{{file}}" } }
  stopVideo: { needs: *devtools, tool: browser_stop_video }

# What differs in older releases is in playwright-mcp.releases/.

tune:
  - name: no-images
    set: { extraArgs: [--image-responses, omit] }
    loses: "the picture in a screenshot's reply, so the agent must read its file"
  - name: no-code
    set: { extraArgs: [--codegen, none] }
    loses: "the Playwright code in each reply, from which an agent writes tests"
  - name: no-auto-snapshot
    set: { extraArgs: [--snapshot-mode, none] }
    loses: "the snapshot after each action, so the agent must ask to see the page"
  - { name: lean, observe: lean }

contend:
  - name: shared-connection
    description: All agents call one server over one connection, as subagents of one host do.
    shares: connection
  - name: shared-connection-lock
    description: All agents call one server over one connection, and take turns through the lock.
    shares: connection
    lock: true
  - name: server-each-default-profile
    description: Each agent starts a server, on the default profile.
    shares: folder
    set: { files: { config.json: { browser: { isolated: false } } } }
  - name: server-each
    description: Each agent starts a server, with --isolated.
    shares: folder
