versions: "<=0.0.68"
verbs:
  findElement: &no_search { unsupported: this release cannot search a snapshot. }
  findText: *no_search
  forward: { workaround: true, tool: browser_run_code, args: { code: "async page => { await page.goForward(); }" } }
  reload: { workaround: true, tool: browser_run_code, args: { code: "async page => { await page.reload(); }" } }
  click: { tool: browser_click, args: { ref: "{{ref}}" } }
  doubleClick: { tool: browser_click, args: { ref: "{{ref}}", doubleClick: true } }
  rightClick: { tool: browser_click, args: { ref: "{{ref}}", button: right } }
  hover: { tool: browser_hover, args: { ref: "{{ref}}" } }
  fill: { tool: browser_type, args: { ref: "{{ref}}", text: "{{value}}" } }
  type: { tool: browser_type, args: { ref: "{{ref}}", text: "{{value}}", slowly: true } }
  select: { tool: browser_select_option, args: { ref: "{{ref}}", values: ["{{value}}"] } }
  drag:
    {
      tool: browser_drag,
      args: { startElement: "{{role}}", startRef: "{{ref}}", endElement: "{{toRole}}", endRef: "{{toRef}}" },
    }
  upload:
    calls:
      - { tool: browser_click, args: { ref: "{{ref}}" } }
      - { tool: browser_file_upload, args: { paths: ["{{dir}}/{{file}}"] } }
  style:
    workaround: true
    tool: browser_evaluate
    args: { ref: "{{ref}}", function: "el => getComputedStyle(el).getPropertyValue({{property|json}})" }
  check:
    {
      tool: browser_fill_form,
      args: { fields: [&on_ref { name: "{{role}}", type: "{{role}}", ref: "{{ref}}", value: "true" }] },
    }
  uncheck:
    {
      tool: browser_fill_form,
      args: { fields: [&off_ref { name: "{{role}}", type: "{{role}}", ref: "{{ref}}", value: "false" }] },
    }
  batch:
    - tool: browser_fill_form
      args: { fields: "{{items}}" }
      each:
        fill: { name: "{{role}}", type: textbox, ref: "{{ref}}", value: "{{value}}" }
        select: { name: "{{role}}", type: combobox, ref: "{{ref}}", value: "{{value}}" }
        check: *on_ref
        uncheck: *off_ref
    - workaround: true
      tool: browser_run_code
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
  newTab:
    calls:
      - { tool: browser_tabs, args: { action: new } }
      - { tool: browser_navigate, args: { url: "{{url}}" } }
  network: { tool: browser_network_requests, args: { includeStatic: false } }
  route:
    - when: { method: false }
      needs: &network [--caps=network]
      tool: browser_route
      args: { pattern: "{{url}}", status: "{{status?}}", body: "{{body?}}" }
    - workaround: true
      tool: browser_run_code
      args:
        code: "async page => { await page.context().route({{url|json}}, route => route.request().method() === {{method|json}} ? route.fulfill({ status: {{status}}, body: {{body|json}} }) : route.fallback()); }"
  unroute:
    - { when: { method: false }, needs: *network, tool: browser_unroute, args: { pattern: "{{url}}" } }
    - when: { method: true }
      workaround: true
      tool: browser_run_code
      args: { code: "async page => { await page.context().unroute({{url|json}}); }" }
  offline:
    workaround: true
    tool: browser_run_code
    args: { code: "async page => { await page.context().setOffline({{offline}}); }" }
  # The trace would otherwise go to the temporary folder.
  startTrace: { needs: [--caps=devtools, "--output-dir={{dir}}"], tool: browser_start_tracing }
  startVideo: { needs: [--caps=devtools], programs: [ffmpeg], tool: browser_start_video, when: { file: video.webm } }
  stopVideo: { needs: [--caps=devtools], tool: browser_stop_video, args: { filename: video.webm } }
