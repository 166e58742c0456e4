# Written by `npm run accuracy -- DIR --fit`. docs/internals/forecast.md explains the constants.
format: 1
habits:
  extraCalls: 0.269
  extraCallsWithDefinitions: 0.104
  callsWithExtras: 4
  extraScripts: 4.21
  readsOfLongReply: 1.44
  extraCallOutput: 130
  extraCallHistory: 690
  turnsPerCall: 0.958
  prosePerTurn: 43.9
  answer: 117
  tokensPerTurn: 1100
  spread: 1.25
checked:
  - source: kunchenguid/axi
    host: claude-code
    model: claude-sonnet-4-6
    median: 9.8
    addedMedian: 25.4
    inRange: 74.1
  - source: chief-builder/cli-vs-mcp
    host: claude-code
    model: claude-sonnet-4-6
    median: 4
    addedMedian: 5.4
    inRange: 100
  - source: scalekit-inc/mcp-vs-cli-benchmark
    host: api
    model: claude-sonnet-4-0
    median: 11.8
    addedMedian: 13.2
    inRange: 66.7
