# yaml-language-server: $schema=../../../schemas/scenario.json
format: 1
task: How many orders are open?
steps:
  - do: { verb: query, with: { sql: "select count(*) from orders where status = 'open'" }, shows: "1000" }
