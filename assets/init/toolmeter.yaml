format: 1
scenarios: [scenarios/sign-in.yaml] # files, folders or shipped names
drivers: [playwright-mcp, playwright-cli] # shipped names (see toolmeter list) or driver files

gate:
  budgets: { total: 20000 } # tokens, for one scenario through one driver
  # "toolmeter gate --against main" installs and builds a copy of each side with this:
  # PREPARE
