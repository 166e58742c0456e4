versions: "<=0.0.32"
# These releases start only with this zod beside them.
package: { with: { zod: 3.25.76 } }
verbs:
  forward: { tool: browser_navigate_forward }
  # Without raw, the picture is a JPEG.
  screenshot: { tool: browser_take_screenshot, args: { raw: true, filename: "{{file?}}", fullPage: "{{fullPage?}}" } }
  check: &toggle { workaround: true, tool: browser_click, args: { element: "{{role}}", ref: "{{ref}}" } }
  uncheck: *toggle
  newTab: { tool: browser_tab_new, args: { url: "{{url}}" } }
  selectTab: { tool: browser_tab_select, args: { index: "{{index}}" } }
  closeTab: { tool: browser_tab_close, args: { index: "{{index}}" } }
  tabs: { tool: browser_tab_list }
  responsive:
    workaround: true
    calls:
      - { tool: browser_resize, args: { width: 375, height: 812 } }
      - &raw_shot { tool: browser_take_screenshot, args: { raw: true } }
      - { tool: browser_resize, args: { width: 768, height: 1024 } }
      - *raw_shot
      - { tool: browser_resize, args: { width: 1280, height: 720 } }
      - *raw_shot
  batch: &absent { unsupported: this release has no tool for it. }
  startTrace: *absent
  stopTrace: *absent
