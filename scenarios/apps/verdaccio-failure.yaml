format: 1
task: Make the list of packages answer 500, open the registry, and read the error message that it shows.
tags: [apps]
site:
  package: verdaccio@6.8.0
  command: cp verdaccio/config.yaml "$TMPDIR" && verdaccio --config "$TMPDIR/config.yaml" --listen 127.0.0.1:47381
  url: http://127.0.0.1:47381
steps:
  - route: { url: "**/-/verdaccio/data/packages", status: 500 }
  - goto: /
  - see: Error loading manifests
