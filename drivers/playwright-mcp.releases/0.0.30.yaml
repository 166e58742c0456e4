versions: "<=0.0.30"
verbs:
  screenshot: { tool: browser_take_screenshot, args: { raw: true, filename: "{{file?}}" } }
  pdf: { tool: browser_pdf_save, args: { filename: "{{file}}" } }
  selectTab: { tool: browser_tab_select, args: { index: "{{index|next}}" } }
  closeTab: { tool: browser_tab_close, args: { index: "{{index|next}}" } }
  clickAt: { unsupported: in this release it takes a mode that has no snapshots. }
  reload: &absent { unsupported: this release has no tool for it. }
  doubleClick: *absent
  rightClick: *absent
  evaluate: *absent
  style: *absent
  setCookie: *absent
  deleteCookie: *absent
  cookies: *absent
  setLocalStorage: *absent
  localStorage: *absent
  setSessionStorage: *absent
  sessionStorage: *absent
