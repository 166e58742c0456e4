# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: codex
version: 0.177.3
model: gpt-5.5
date: 2026-12-26
cacheMarks: 0
sideRequests: 0
fields:
  systemPromptTokens: 6875
  calling: native
  cache: none
  toolName: mcp__{server}.{tool}
  replacesHyphens: true
  descriptionLimit: null
  instructionsLimit: 247
  droppedKeywords:
    - $schema
    - title
    - default
    - minimum
    - format
  prefersStructured: true
  toolSearch:
    name: tool_search
    argument: query
    query: "{tools}"
    separator: " "
    countArgument: limit
    listsNames: false
    repeatsInstructions: true
  skills: shell
  hidesSkillDescription: true
  shell:
    name: exec_command
    argument: cmd
  read:
    name: view_image
    argument: path
    imagesOnly: true
  images:
    detail: original
  limits:
    tool:
      bytes: 48000
      action: cut
      noticeTokens: 0
    shell:
      bytes: 40000
      action: cut
      noticeTokens: 26
  added:
    skill: 34.5
    shellResult: 34.9
    shellError: 0.9
    skillLoad: -2.1
    deferredServer: 277.2
    loadedTool: -5.1
    search: 20.8
    toolResult: 1.9
