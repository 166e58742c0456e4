format: 1
task: Open the editor of the node timer1, name it Evening timer, make it send the time in ISO format, and deploy it.
tags: [apps]
site:
  package: node-red@4.1.18
  command: node-red --no-telemetry --settings node-red/settings.cjs --userDir "$TMPDIR" --port 47382
  url: http://127.0.0.1:47382
before:
  - command: node node-red/reset.js
steps:
  - goto: /#node/timer1/edit
  - fill: { label: Name, value: Evening timer }
  - click: { role: button, contains: millisecond }
  - click: { role: link, contains: YYYY-MM-DD }
  - click: { role: button, name: Done }
  - click: { role: link, name: Deploy }
verify:
  - http: { request: GET /flows, shows: '"name":"Evening timer"' }
  - http: { request: GET /flows, shows: '"payload":"iso"' }
