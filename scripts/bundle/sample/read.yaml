steps:
  - do: { verb: read, with: { name: read.yaml }, shows: steps }
