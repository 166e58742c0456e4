# The gate that write-code-cache.js runs.
scenarios: [read.yaml]
drivers: [files.yaml]
