# yaml-language-server: $schema=../../schemas/scenario.json
format: 1
task: Sign in to JupyterLab with the token pass123, and open notes.txt.
site: { command: sh start.sh, url: "http://127.0.0.1:47383" }
before:
  - command: node reset.js
volatile: ['\bnow\b|\d+ ?(s|seconds?) ago']
steps:
  - goto: /lab
  - fill: { label: Password or token, value: pass123 }
  - click: { role: button, name: Log in }
  - doubleClick: { text: notes.txt }
  - see: Sow the radishes.
