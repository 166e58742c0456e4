format: 1
task: Sign in to the registry as admin with pass123, and check that it lists the package @shop/billing.
tags: [apps]
site:
  package: verdaccio@6.8.0
  command: cp verdaccio/config.yaml "$TMPDIR" && verdaccio --config "$TMPDIR/config.yaml" --listen 127.0.0.1:47381
  url: http://127.0.0.1:47381
before:
  - command: node verdaccio/seed.js
volatile: ['Published [\w ]+ ago']
steps:
  - goto: /
  - click: { role: button, name: Login }
  - fill: { label: Username, value: admin }
  - fill: { label: Password, value: pass123 }
  - click: { role: button, name: Login, within: { role: dialog } }
  - see: "@shop/billing"
