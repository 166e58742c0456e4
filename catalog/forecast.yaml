# Written by `npm run accuracy -- DIR --fit`. docs/forecast.md explains the constants.
format: 1
habits:
  extraCalls: 0.38
  extraCallsWithDefinitions: 0.163
  extraScripts: 4.21
  readsOfLastReply: 1.55
  readsOfEarlierReply: 0.755
  extraCallOutput: 147
  extraCallHistory: 768
  turnsPerCall: 0.961
  prosePerTurn: 59
  answer: 117
  spread: 1.25
  spreadWithoutSetup: 1.72
checked:
  host: claude-code
  model: claude-sonnet-4-6
  withSetup:
    median: 10.9
    p90: 34
    inRange: 78.4
  withoutSetup:
    median: 20.4
    p90: 118.8
    inRange: 80.2
