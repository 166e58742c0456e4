# Written by `npm run accuracy -- DIR --fit`. docs/internals/accuracy.md explains the constants.
format: 1
medianErrors:
  Claude 3 to 4.1: 1.4
  Claude 4.5 and 4.6: 1
  Claude 4.7 to 5: 4.7
  Claude tool lists from 4.7: 1.2
  GPT-4o and 4.1: 0.3
  GPT-5.x: 0
  Gemini: 1.8
  o-series: 0
tokenizers:
  claude-to-4.6:
    word: 1.009
    extraWordToken: 1.169
    rarity: 0.005
    rareWordToken: 0.748
    singleLetter: -0.372
    letterPast7: 0.119
    uncommonLetterPast3: -0.096
    capitalisedLetterPast3: 0.087
    extraCapital: 0.009
    accent: 1.381
    symbolBeforeWord: 0.751
    hangul: 1.185
    spaceBeforeHangul: 0.508
    kana: 0.696
    han: 1.285
    otherToken: 1.342
    number: 1.119
    symbolToken: 0.896
    rareSymbolToken: 0.246
    bracket: 0.027
    lineBreak: 0.765
    spaces: 1.297
  claude-from-4.7:
    word: 1.214
    extraWordToken: 0.986
    rarity: 0.168
    rareWordToken: 0.827
    singleLetter: -0.073
    letterPast7: 0.175
    uncommonLetterPast3: -0.027
    capitalisedLetterPast3: 0.165
    extraCapital: 0.603
    accent: 1.001
    symbolBeforeWord: 0.338
    hangul: 1.114
    spaceBeforeHangul: 0.828
    kana: 0.702
    han: 1.268
    otherToken: 1.313
    number: 1.249
    symbolToken: 0.783
    rareSymbolToken: 0.832
    bracket: 0.226
    lineBreak: 0.572
    spaces: 1.454
    underscoreBeforeWord: 0
    schemaWord: 0.334
  gemini:
    word: 1
    extraWordToken: 1
    symbolBeforeWord: 1
    eastAsianToken: 1
    otherToken: 1
    digit: 1
    symbolToken: 1
    lineBreak: 1
    spaces: 1
framings:
  claude-4.5:
    messages:
      request: 4
      message: 3
      extraBlock: 1.9
      image: 3
      tools: -4.6
      toolsWithSystem: 4.3
      tool: 9.9
      strictTool: -2.2
      forcedChoice: 1.3
      namedChoice: 1
      noChoice: 0.4
      serialCalls: -215.7
      forcedSerialCalls: -1.7
      call: 34.4
      argument: 18.6
      parallelCall: 25.3
      outputSchema: 82.6
      outputSchemaWithSystem: -1
      thinking: 28.9
      adaptiveThinking: 16.6
  claude-4:
    messages:
      request: 4
      message: 3
      extraBlock: 1.9
      image: 3
      tools: -4.5
      toolsWithSystem: 4.3
      tool: 6.5
      strictTool: -2.2
      forcedChoice: 1.3
      namedChoice: -19.8
      noChoice: 0.4
      forcedSerialCalls: -22.5
      call: 33.7
      argument: 18.6
      parallelCall: 25.3
      outputSchema: 82.6
      outputSchemaWithSystem: -1
      thinking: 28.9
      adaptiveThinking: 16.6
  claude-4.7:
    messages:
      request: 7.8
      message: 3
      extraBlock: 1.9
      image: 3
      tools: -8.9
      toolsWithSystem: 4.3
      tool: 9.9
      strictTool: -2.2
      forcedChoice: 1.3
      namedChoice: 1
      noChoice: 0.4
      forcedSerialCalls: -1.7
      call: 46.5
      argument: 18.6
      parallelCall: 25.3
      outputSchema: 118.1
      outputSchemaWithSystem: -1
      thinking: 28.9
      adaptiveThinking: -1.2
  claude-4.8:
    messages:
      request: 2.7
      message: 3
      extraBlock: 1.9
      image: 3
      tools: -8.9
      toolsWithSystem: 4.3
      tool: 9.9
      strictTool: -2.2
      forcedChoice: 1.3
      namedChoice: 1
      noChoice: 0.4
      forcedSerialCalls: -1.7
      call: 46.5
      argument: 18.6
      parallelCall: 25.3
      outputSchema: 118.1
      outputSchemaWithSystem: -1
      thinking: 28.9
      adaptiveThinking: -1
  gpt-4o:
    chat:
      request: 3
      system: 4
      message: 4
      messageName: 1
      tools: 16.4
      toolsWithSystem: -4
      tool: -1.3
      namedChoice: 7.1
      forcedSerialCalls: -0.1
      call: 5
      parallelCalls: 8.7
      parallelCall: 8.7
      outputSchema: 13.9
      outputSchemaWithSystem: -5.9
    responses:
      request: 3
      system: 4
      message: 4
      messageName: 1
      tools: 10.5
      toolsWithSystem: -0.2
      tool: -1.2
      strictTool: -0.3
      forcedChoice: 6
      namedChoice: 1.2
      noChoice: 1
      forcedSerialCalls: -0.1
      call: 5.8
      parallelCalls: -0.7
      parallelCall: -0.7
      outputSchema: 7
      outputSchemaWithSystem: -0.2
  gpt-5:
    responses:
      request: 1
      system: 4
      message: 5
      extraBlock: -1
      messageName: 1
      tools: 16.1
      tool: -1.1
      strictTool: -1
      namedChoice: -1.9
      serialCalls: 78.1
      forcedSerialCalls: -0.1
      call: 9.9
      parallelCalls: -0.7
      parallelCall: -0.7
      outputSchema: 6
      outputSchemaWithSystem: -0.2
    chat:
      request: 2
      system: 4
      message: 4
      messageName: 1
      tools: 97.9
      toolsWithSystem: -0.6
      tool: -1.3
      namedChoice: -3.3
      forcedSerialCalls: -0.1
      call: 10.6
      parallelCalls: 8.7
      parallelCall: 8.7
      outputSchema: 13.9
      outputSchemaWithSystem: -5.9
  gemini-2.5:
    gemini:
      system: 1
      message: 1
      tool: 16
      parameter: 7.5
      nestedObject: 39.7
      call: 15
  gemini-2.0:
    gemini:
      tool: 2.4
      parameter: -5.4
      call: -2.5
  gemini-3:
    gemini:
      system: 1
      message: 1
      tool: 4.7
      parameter: 32.4
      nestedObject: 39.7
      call: 15
