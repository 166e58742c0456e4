gate:
  # budgets: { upfront: 5000 } # a fixed limit on the definitions, in tokens
  # "toolmeter gate --against main" installs and builds a copy of each side with this:
  # PREPARE
