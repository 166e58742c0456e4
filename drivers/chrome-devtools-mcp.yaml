format: 1
name: chrome-devtools-mcp
description: Google's Chrome DevTools MCP server, over stdio.
transport: mcp
package: { name: chrome-devtools-mcp, version: 1.13.0 }
command: "{{node}}"
args:
  - "{{package}}/out/Default/gen/src/bin/chrome-devtools-mcp.js"
  - --headless
  - --isolated
  - --executablePath={{browser}}
  - --viewport={{width}}x{{height}}
  - --workspace={{dir}}
  - --no-usage-statistics
  - --no-performance-crux
env: { HOME: "{{private}}", CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" }

parts:
  - { part: snapshot, starts: "^## Latest page snapshot" }
  - { part: snapshot, starts: "^ *uid=", verbs: [find] }
  - { part: tabs, starts: "^## (Opened p|P)ages" }
  - { part: console, starts: "^## Console messages" }
  - { part: other, starts: "^##? " }
page:
  # Nothing is escaped, so a name ends at the first quote that only attributes follow.
  quoting: none
  node:
    # The root's name is the title, which is not text on the page.
    - '^uid=\w+ (?<role>RootWebArea)\b'
    - '^ *uid=(?<ref>\w+) (?<role>[A-Za-z-]+)(?: "(?<name>.*?)")?(?=(?: \w+)*(?:$| \w+="))(?:.* value="(?<text>.*?)"?(?: \w+="[^"]*")*|.*)$'
    - '^ *(?:uid=(?<ref>\w+) )?"(?<name>.*?)"?$'
    # The further lines of a text that has line breaks.
    - '^(?! *uid=|## )(?<text>.*?\S.*?)"?$'
  roles: { StaticText: text, image: img, SvgRoot: img }
replies:
  # These come without isError.
  error: "^(?:Unable to (?:navigate|reload)|Error: |The last open page cannot be closed)"
  dialog: '^# Open dialog\n(.*)'
  imageFile: '^Saved screenshot to (.+)\.$'
outsidePage: [lighthouse_audit, take_heapsnapshot]

verbs:
  # Every page tool takes a page's id, and new_page is the one call that both opens an address and gives one.
  start: { tool: new_page, args: { url: "about:blank" }, keep: &selected { page: '^(\d+): .*\[selected\]' } }
  goto:
    - { when: { first: true }, tool: new_page, args: { url: "{{url}}" }, keep: *selected }
    - { tool: navigate_page, args: { pageId: &page "{{page|number}}", url: "{{url}}" } }
  back: { tool: navigate_page, args: { pageId: *page, type: back } }
  forward: { tool: navigate_page, args: { pageId: *page, type: forward } }
  reload: { tool: navigate_page, args: { pageId: *page, type: reload } }

  snapshot: { tool: take_snapshot, args: { pageId: *page } }
  # It has no search, so the page is saved for grep, which exits with 1 when it finds nothing.
  findElement: &find
    calls:
      - { tool: take_snapshot, args: { pageId: *page, filePath: "{{dir}}/page.txt" } }
      - { shell: "grep -iF -e {{texts}} page.txt", exitCodes: [0, 1] }
  findText: *find
  diff: { workaround: true, tool: take_snapshot, args: { pageId: *page } }

  click: &click { tool: click, args: { pageId: *page, uid: "{{ref}}" } }
  doubleClick: { tool: click, args: { pageId: *page, uid: "{{ref}}", dblClick: true } }
  # Its click has only the left button.
  rightClick:
    workaround: true
    tool: evaluate_script
    args:
      pageId: *page
      function: "node => { const el = node.closest ? node : node.parentElement, { x, y } = el.getBoundingClientRect(); el.dispatchEvent(new MouseEvent('contextmenu', { bubbles: true, cancelable: true, composed: true, button: 2, clientX: x, clientY: y })); }"
      args: ["{{ref}}"]
  fill: &fill { tool: fill, args: { pageId: *page, uid: "{{ref}}", value: "{{value}}" } }
  type: { calls: [*click, { tool: type_text, args: { pageId: *page, text: "{{value}}" } }] }
  press: { tool: press_key, args: { pageId: *page, key: "{{key}}" } }
  select: *fill
  check: { tool: fill, args: { pageId: *page, uid: "{{ref}}", value: "true" } }
  uncheck: { tool: fill, args: { pageId: *page, uid: "{{ref}}", value: "false" } }
  hover: { tool: hover, args: { pageId: *page, uid: "{{ref}}" } }
  batch:
    tool: fill_form
    args: { pageId: *page, elements: "{{items}}" }
    each:
      fill: &field { uid: "{{ref}}", value: "{{value}}" }
      select: *field
      check: { uid: "{{ref}}", value: "true" }
      uncheck: { uid: "{{ref}}", value: "false" }
  drag: { tool: drag, args: { pageId: *page, from_uid: "{{ref}}", to_uid: "{{toRef}}" } }
  upload: { tool: upload_file, args: { pageId: *page, uid: "{{ref}}", filePaths: ["{{file}}"] } }
  dialog:
    - { when: { accept: true }, tool: handle_dialog, args: { pageId: *page, action: accept, promptText: "{{text?}}" } }
    - { when: { accept: false }, tool: handle_dialog, args: { pageId: *page, action: dismiss } }
  clickAt: { needs: [--experimentalVision], tool: click_at, args: { pageId: *page, x: "{{x}}", y: "{{y}}" } }

  screenshot: { tool: take_screenshot, args: { pageId: *page, filePath: "{{file?}}", fullPage: "{{fullPage?}}" } }
  responsive:
    workaround: true
    calls:
      - { tool: resize_page, args: { pageId: *page, width: 375, height: 812 } }
      - { tool: take_screenshot, args: { pageId: *page, filePath: mobile.png } }
      - { tool: resize_page, args: { pageId: *page, width: 768, height: 1024 } }
      - { tool: take_screenshot, args: { pageId: *page, filePath: tablet.png } }
      - { tool: resize_page, args: { pageId: *page, width: 1280, height: 720 } }
      - { tool: take_screenshot, args: { pageId: *page, filePath: desktop.png } }
  resize: { tool: resize_page, args: { pageId: *page, width: "{{width}}", height: "{{height}}" } }
  pdf: { unsupported: "it has no tool that prints a page." }

  # Page 1 is the blank one that the browser starts with.
  newTab: { tool: new_page, args: { url: "{{url}}" }, keep: *selected }
  selectTab: { tool: select_page, args: { pageId: "{{serial|next}}" }, keep: *selected }
  closeTab:
    tool: close_page
    args: { pageId: "{{serial|next}}" }
    keep: { page: '^(?!1:)(\d+): (?:.*\[selected\]|(?![\s\S]*^\d+: ))' }
  tabs: { tool: list_pages }

  evaluate: { tool: evaluate_script, args: { pageId: *page, function: "() => ({{expression}})" } }
  # get_css_styles lists the rules that match, and not the value that results.
  style:
    workaround: true
    tool: evaluate_script
    args:
      { pageId: *page, function: "el => getComputedStyle(el).getPropertyValue({{property|json}})", args: ["{{ref}}"] }
  console: { tool: list_console_messages, args: { pageId: *page } }
  network: { tool: list_network_requests, args: { pageId: *page } }
  # A mock has no status and no inline body, so it is given a file, or a server that gives both.
  # It asks such a server only for a GET or a HEAD.
  route:
    - { when: { method: true }, unsupported: its mocks take no method. }
    - when: { status: false }
      workaround: true
      needs: [--categoryNetworkMocks]
      tool: mock_network
      args: &fileArgs { pageId: *page, route: "{{url|urlPattern}}", body: "{{bodyFile}}" }
    - { when: { status: 200 }, workaround: true, needs: [--categoryNetworkMocks], tool: mock_network, args: *fileArgs }
    - workaround: true
      needs: [--categoryNetworkMocks]
      tool: mock_network
      args: { pageId: *page, route: "{{url|urlPattern}}", upstream: "{{upstream}}" }
  unroute:
    needs: [--categoryNetworkMocks]
    tool: remove_network_mock
    args: { pageId: *page, route: "{{url|urlPattern}}" }
  offline:
    - { when: { offline: true }, tool: emulate, args: { pageId: *page, networkConditions: Offline } }
    - { when: { offline: false }, tool: emulate, args: { pageId: *page } }

  saveState: &noState { unsupported: "it has no saved state, and a page's script cannot reach HttpOnly cookies." }
  loadState: *noState
  setCookie:
    workaround: true
    tool: evaluate_script
    args: { pageId: *page, function: "() => cookieStore.set({{key|json}}, {{value|json}})" }
  deleteCookie:
    workaround: true
    tool: evaluate_script
    args: { pageId: *page, function: "() => cookieStore.delete({{key|json}})" }
  cookies: { workaround: true, tool: evaluate_script, args: { pageId: *page, function: "() => document.cookie" } }
  setLocalStorage:
    workaround: true
    tool: evaluate_script
    args: { pageId: *page, function: "() => localStorage.setItem({{key|json}}, {{value|json}})" }
  localStorage:
    workaround: true
    tool: evaluate_script
    args: { pageId: *page, function: "() => localStorage.getItem({{key|json}})" }
  setSessionStorage:
    workaround: true
    tool: evaluate_script
    args: { pageId: *page, function: "() => sessionStorage.setItem({{key|json}}, {{value|json}})" }
  sessionStorage:
    workaround: true
    tool: evaluate_script
    args: { pageId: *page, function: "() => sessionStorage.getItem({{key|json}})" }

  startTrace: { tool: performance_start_trace, args: { pageId: *page, reload: false, autoStop: false } }
  stopTrace: { tool: performance_stop_trace, args: { pageId: *page, filePath: trace.json } }
  startVideo:
    - { when: { ending: mp4 }, tool: screencast_start, args: &video { pageId: *page, filePath: "{{file}}" } }
    # The default recorder writes MP4 whatever the name.
    - { needs: [--experimentalScreencast], programs: [ffmpeg], tool: screencast_start, args: *video }
  stopVideo: { tool: screencast_stop, args: { pageId: *page } }

tune:
  - { name: no-performance-tools, set: { extraArgs: [--no-category-performance] } }
  - { name: no-memory-tools, set: { extraArgs: [--no-category-memory] } }
  - { name: no-emulation-tools, set: { extraArgs: [--no-category-emulation] } }
  - { name: no-network-tools, set: { extraArgs: [--no-category-network] } }
  # Three tools and no refs: enough to open a page, run a script and take a picture.
  - name: slim
    loses: "snapshots and refs, so the agent must write a script to use a page"
    set:
      extraArgs: [--slim]
      replies: { imageFile: '^/.+\.png$' }
      verbs:
        goto:
          - { when: { first: true }, tool: navigate, args: { url: "{{url}}" } }
          - { tool: navigate, args: { url: "{{url}}" } }
        evaluate: { tool: evaluate, args: { script: "{{expression}}" } }
        screenshot: { tool: screenshot, args: { filePath: "{{file?}}" } }
