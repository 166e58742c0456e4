format: 1
name: products
task: Find the price of each of the five packets in the catalogue.
site: { dir: site }
steps:
  - goto: /catalogue.html
  - goto: /seed.html?1
  - see: Packet 1 costs
  - goto: /seed.html?2
  - see: Packet 2 costs
  - goto: /seed.html?3
  - see: Packet 3 costs
  - goto: /seed.html?4
  - see: Packet 4 costs
  - goto: /seed.html?5
  - see: Packet 5 costs
verify:
  - requested: GET /seed.html?5
