format: 1
scenarios: [scenarios/sign-in.yaml] # files, folders or shipped names
drivers: [playwright-mcp, playwright-cli] # shipped names (see toolmeter list) or driver files

# The gate checks these limits, and growth against reports/baseline.json once "toolmeter gate --update" has written it.
gate:
  budgets: { total: 20000 } # tokens, for one scenario through one driver
