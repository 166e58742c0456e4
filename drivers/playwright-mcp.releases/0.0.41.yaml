versions: "<=0.0.41"
# Named files would otherwise go to a folder of the tool's choosing.
extraArgs: ["--output-dir={{dir}}"]
verbs:
  forward: { workaround: true, tool: browser_evaluate, args: { function: "() => history.forward()" } }
  reload: { workaround: true, tool: browser_evaluate, args: { function: "() => location.reload()" } }
  click: { tool: browser_click, args: { element: "{{role}}", ref: "{{ref}}" } }
  doubleClick: { tool: browser_click, args: { element: "{{role}}", ref: "{{ref}}", doubleClick: true } }
  rightClick: { tool: browser_click, args: { element: "{{role}}", ref: "{{ref}}", button: right } }
  hover: { tool: browser_hover, args: { element: "{{role}}", ref: "{{ref}}" } }
  fill: { tool: browser_type, args: { element: "{{role}}", ref: "{{ref}}", text: "{{value}}" } }
  type: { tool: browser_type, args: { element: "{{role}}", ref: "{{ref}}", text: "{{value}}", slowly: true } }
  select: { tool: browser_select_option, args: { element: "{{role}}", ref: "{{ref}}", values: ["{{value}}"] } }
  drag:
    {
      tool: browser_drag,
      args: { startElement: "{{role}}", startRef: "{{ref}}", endElement: "{{toRole}}", endRef: "{{toRef}}" },
    }
  upload:
    calls:
      - { tool: browser_click, args: { element: "{{role}}", ref: "{{ref}}" } }
      - { tool: browser_file_upload, args: { paths: ["{{dir}}/{{file}}"] } }
  style:
    workaround: true
    tool: browser_evaluate
    args:
      {
        element: "{{role}}",
        ref: "{{ref}}",
        function: "el => getComputedStyle(el).getPropertyValue({{property|json}})",
      }
  batch:
    tool: browser_fill_form
    args: { fields: "{{items}}" }
    each:
      fill: { name: "{{role}}", type: textbox, ref: "{{ref}}", value: "{{value}}" }
      select: { name: "{{role}}", type: combobox, ref: "{{ref}}", value: "{{value}}" }
      check: { name: "{{role}}", type: "{{role}}", ref: "{{ref}}", value: "true" }
      uncheck: { name: "{{role}}", type: "{{role}}", ref: "{{ref}}", value: "false" }
  clickAt: { needs: [--caps=vision], tool: browser_mouse_click_xy, args: { element: page, x: "{{x}}", y: "{{y}}" } }
  console: { tool: browser_console_messages }
  network: { tool: browser_network_requests }
  setCookie:
    {
      workaround: true,
      tool: browser_evaluate,
      args: { function: "() => { document.cookie = {{key|json}} + '=' + {{value|json}}; }" },
    }
  deleteCookie:
    {
      workaround: true,
      tool: browser_evaluate,
      args: { function: "() => { document.cookie = {{key|json}} + '=; max-age=0'; }" },
    }
  cookies: { workaround: true, tool: browser_evaluate, args: { function: "() => document.cookie" } }
  setLocalStorage:
    {
      workaround: true,
      tool: browser_evaluate,
      args: { function: "() => localStorage.setItem({{key|json}}, {{value|json}})" },
    }
  localStorage:
    { workaround: true, tool: browser_evaluate, args: { function: "() => localStorage.getItem({{key|json}})" } }
  setSessionStorage:
    {
      workaround: true,
      tool: browser_evaluate,
      args: { function: "() => sessionStorage.setItem({{key|json}}, {{value|json}})" },
    }
  sessionStorage:
    { workaround: true, tool: browser_evaluate, args: { function: "() => sessionStorage.getItem({{key|json}})" } }
  startTrace: { needs: [--caps=tracing], tool: browser_start_tracing }
  stopTrace: { needs: [--caps=tracing], tool: browser_stop_tracing }
  route: &absent { unsupported: this release has no tool for it. }
  unroute: *absent
  offline: *absent
  saveState: *absent
  loadState: *absent
  startVideo: *absent
  stopVideo: *absent
