# yaml-language-server: $schema=../../schemas/scenario.json
format: 1
task: Save a copy of notes.txt as plan.txt.
site: { command: sh start.sh, url: "http://127.0.0.1:47383" }
before:
  - command: node reset.js
volatile: ['\bnow\b|\d+ ?(s|seconds?) ago']
steps:
  - goto: /lab?token=pass123
  - doubleClick: { text: notes.txt }
  - click: { role: menuitem, name: File }
  - click: { role: menuitem, matches: ^Save .* As }
  - fill: { role: textbox, within: { role: dialog }, value: plan.txt }
  - click: { role: button, name: Save, within: { role: dialog } }
verify:
  - http: { request: "GET /api/contents/plan.txt?token=pass123", shows: Sow the radishes. }
