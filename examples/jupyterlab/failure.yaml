# yaml-language-server: $schema=../../schemas/scenario.json
format: 1
task: Make creating a folder answer 500, try to create one, and read the error message.
site: { command: sh start.sh, url: "http://127.0.0.1:47383" }
before:
  - command: node reset.js
volatile: ['\bnow\b|\d+ ?(s|seconds?) ago']
steps:
  - goto: /lab?token=pass123
  - route: { url: "**/api/contents*", method: POST, status: 500, body: '{"message": "The disk is full."}' }
  - click: { role: button, name: New Folder }
  - see: The disk is full.
