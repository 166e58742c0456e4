format: 1
name: agent-browser
description: Vercel's agent-browser, with its skill.
transport: cli
package: { name: agent-browser, version: 0.41.2 }
# A global install links straight to the native binary, so its Node wrapper is not timed.
command: "{{package}}/bin/agent-browser-{{platform}}"
typed: agent-browser
instructions: "{{package}}/skills/agent-browser/SKILL.md"
# The skill names no command, and says to load this before the first. A task with no step does not.
guides: [{ argv: [skills, get, core] }]
# It takes its global options from anywhere on the line, and has no word that ends them.
refuses: "^(-[hVpvq]|--restore(=.*)?|--(\
  action-policy|allow-file-access|allowed-domains|annotate|args|auto-connect|ca-cert|cdp|cdp-headers|color-scheme|\
  config|confirm-actions|confirm-interactive|content-boundaries|debug|device|download-path|enable|engine|\
  executable-path|extension|fix|headed|headers|help|hide-scrollbars|idle-timeout|ignore-https-errors|init-script|\
  input-mode|json|max-output|model|namespace|no-auto-dialog|no-ca-cert|no-pin-tab|no-webmcp|offline|pin-tab|profile|\
  provider|proxy|proxy-bypass|quick|quiet|restore-check-(fn|text|url)|restore-save|screenshot-(dir|format|quality)|\
  session|session-name|state|use-system-ca|user-agent|verbose|version|webgpu))$"
env:
  HOME: "{{private}}"
  AGENT_BROWSER_SOCKET_DIR: "{{private}}"
  AGENT_BROWSER_EXECUTABLE_PATH: "{{browser}}"
  AGENT_BROWSER_NO_VERSION_CHECK: "1"
  # It sizes the window, not the page. A window without a frame makes the two the same.
  AGENT_BROWSER_ARGS: "--screen-info={{{width}}x{{height}}}\n--kiosk"

parts:
  - { part: snapshot, verbs: [snapshot, find, diff] }
  - { part: console, verbs: [console] }
  - { part: tabs, verbs: [tabs] }
page:
  quoting: json
  node:
    - '^ *- (?<role>[A-Za-z-]+)(?: "(?<name>(?:[^"\\]|\\.)*)")?(?: \[(?:[^\]]*\bref=(?<ref>e\d+))?[^\]]*\])?(?: \w+ \[[^\]]*\])?(?:: (?<text>.*))?$'
    # Text that a delta adds, and then any line of "get text".
    - '^ +" *- StaticText \\"(?<text>.*)\\"",?$'
    - '^(?![{}]$| +["\]{}])(?<text>.*\S.*)$'
  roles: { StaticText: text, image: img, SvgRoot: img }
replies:
  dialog: '^⚠ A JavaScript (\w+ dialog is blocking the page: .*) — use'
  imageFile: "Screenshot saved to (.+)$"
outsidePage: [install, upgrade, doctor, plugin, connect, chat, dashboard, mcp, auth, clipboard, read, stream, inspect]

verbs:
  start: { argv: [open] }
  goto:
    - { when: { first: true }, argv: &open [open, "{{url}}"] }
    - { argv: *open }
  back: { argv: [back] }
  forward: { argv: [forward] }
  reload: { argv: [reload] }

  snapshot: { argv: [snapshot] }
  # It has no search of its own. grep exits with 1 when it finds nothing.
  findElement:
    - { when: { text: true }, shell: "agent-browser snapshot -i | grep -iF -e {{texts}}", exitCodes: [0, 1] }
    - { argv: [snapshot, -i] }
  findText:
    - { when: { text: true }, shell: "agent-browser get text body | grep -iF -e {{texts}}", exitCodes: [0, 1] }
    - { argv: [get, text, body] }
  diff: { argv: [snapshot, --delta] }

  click: { argv: [click, "@{{ref}}"] }
  doubleClick: { argv: [dblclick, "@{{ref}}"] }
  rightClick: { workaround: true, argv: [batch, "hover @{{ref}}", mouse down right, mouse up right] }
  fill: { argv: [fill, "@{{ref}}", "{{value}}"] }
  # It inserts each character with no key events, and so does "keyboard type".
  type:
    - { when: { value: --clear }, unsupported: &option "it would take this value for an option of its own." }
    - { when: { value: --delay }, unsupported: *option }
    - { argv: [type, "@{{ref}}", "{{value}}"] }
  press: { argv: [press, "{{key}}"] }
  select: { argv: [select, "@{{ref}}", "{{value}}"] }
  check: { argv: [check, "@{{ref}}"] }
  uncheck: { argv: [uncheck, "@{{ref}}"] }
  hover: { argv: [hover, "@{{ref}}"] }
  batch:
    argv: [batch, "{{items}}"]
    each:
      click: click @{{ref}}
      fill: fill @{{ref}} {{value|shell}}
      type: type @{{ref}} {{value|shell}}
      press: press {{key|shell}}
      select: select @{{ref}} {{value|shell}}
      check: check @{{ref}}
      uncheck: uncheck @{{ref}}
      hover: hover @{{ref}}
  drag: { argv: [drag, "@{{ref}}", "@{{toRef}}"] }
  # Given a relative path it says "Done", and the page cannot read the file.
  upload: { argv: [upload, "@{{ref}}", "{{dir}}/{{file}}"] }
  dialog:
    - { when: { accept: true }, argv: [dialog, accept, "{{text?}}"] }
    - { when: { accept: false }, argv: [dialog, dismiss] }
  clickAt: { argv: [batch, "mouse move {{x}} {{y}}", mouse down, mouse up] }

  screenshot:
    - { when: { fullPage: true }, argv: [screenshot, --full, "{{file?}}"] }
    - { argv: [screenshot, "{{file?}}"] }
  responsive:
    workaround: true
    argv:
      - batch
      - set viewport 375 812
      - screenshot mobile.png
      - set viewport 768 1024
      - screenshot tablet.png
      - set viewport 1280 720
      - screenshot desktop.png
  resize: { argv: [set, viewport, "{{width}}", "{{height}}"] }
  pdf: { argv: [pdf, "{{file}}"] }

  newTab: { argv: [tab, new, "{{url}}"] }
  selectTab: { argv: [tab, "t{{serial}}"] }
  closeTab: { argv: [tab, close, "t{{serial}}"] }
  tabs: { argv: [tab] }

  evaluate: { argv: [eval, "{{expression}}"] }
  # It lists every property, the wanted one among them.
  style: { argv: [get, styles, "@{{ref}}"], when: { property: true } }
  console: { argv: [console] }
  network: { argv: [network, requests] }
  route:
    - { when: { method: true }, unsupported: its mocks take no method. }
    - { when: { status: false }, argv: &route [network, route, "{{url}}", --body, "{{body}}"] }
    - { when: { status: 200 }, argv: *route }
    - unsupported: 'its mocks always answer 200. Given --status, it says "Done" and ignores it.'
  unroute: { argv: [network, unroute, "{{url}}"] }
  offline:
    - { when: { offline: true }, argv: [set, offline, "on"] }
    - { when: { offline: false }, argv: [set, offline, "off"] }

  saveState: { argv: [state, save, "{{file}}"] }
  loadState: { argv: [state, load, "{{file}}"] }
  setCookie: { argv: [cookies, set, "{{key}}", "{{value}}"] }
  # "cookies clear" would take the others too.
  deleteCookie: { workaround: true, argv: [cookies, set, "{{key}}", x, --expires, "1"] }
  cookies: { argv: [cookies] }
  setLocalStorage: { argv: [storage, local, set, "{{key}}", "{{value}}"] }
  localStorage: { argv: [storage, local, get, "{{key}}"] }
  setSessionStorage: { argv: [storage, session, set, "{{key}}", "{{value}}"] }
  sessionStorage: { argv: [storage, session, get, "{{key}}"] }

  startTrace: { argv: [trace, start] }
  stopTrace: { argv: [trace, stop, trace.json] }
  startVideo: { programs: [ffmpeg], argv: [record, start, "{{file}}"] }
  stopVideo: { argv: [record, stop] }

tune:
  - { name: lean, observe: lean }
