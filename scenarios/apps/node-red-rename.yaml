format: 1
task: Rename the flow Greenhouse to Orchard, and deploy it.
tags: [apps]
site:
  package: node-red@4.1.18
  command: node-red --no-telemetry --settings node-red/settings.cjs --userDir "$TMPDIR" --port 47382
  url: http://127.0.0.1:47382
before:
  - command: node node-red/reset.js
steps:
  - goto: /
  - doubleClick: { role: link, name: Greenhouse }
  - fill: { label: Name, value: Orchard }
  - click: { role: button, name: Done }
  - click: { role: link, name: Deploy }
verify:
  - http: { request: GET /flows, shows: '"label":"Orchard"' }
