# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: copilot
version: 1.0.102
model: claude-sonnet-4-6
date: 2026-12-26
cacheMarks: 4
sideRequests: 0
fields:
  systemPromptTokens: 12775
  calling: native
  cache: 5m
  toolName: "{server}-{tool}"
  descriptionLimit: null
  instructionsLimit: 157
  prefersStructured: false
  addsStructured: true
  toolSearch:
    name: tool_search_tool
    argument: pattern
    query: ({tools})$
    separator: "|"
    countArgument: limit
    listsNames: bare
    fromTools: 14
  skills: tool
  skillTool:
    name: skill
    argument: skill
  shell:
    name: bash
    argument: command
    otherArguments:
      description: Run the command
  read:
    name: view
    argument: path
  images:
    dropped: true
  limits:
    tool:
      bytes: 20480
      action: save
      preview: 500
      noticeTokens: 120
    shell:
      bytes: 20480
      action: save
      preview: 500
      noticeTokens: 133
    read:
      bytes: 20480
      action: refuse
      noticeTokens: 37
  added:
    skill: 25.9
    shellResult: 14
    readImage: 5.3
    skillLoad: 65.3
    tool: 6.3
    server: 11.4
    deferredTool: 0.9
    deferredServer: 395.2
    loadedTool: 5.8
    instructions: 4
    toolError: 8.9
