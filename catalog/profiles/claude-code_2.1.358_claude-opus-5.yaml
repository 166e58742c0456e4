# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: claude-code
version: 2.1.358
model: claude-opus-5
date: 2026-12-26
cacheMarks: 3
sideRequests: 0
fields:
  systemPromptTokens: 18298
  calling: native
  cache: 5m
  toolName: mcp__{server}__{tool}
  descriptionLimit: 16384
  instructionsLimit: 4096
  prefersStructured: true
  toolSearch:
    name: ToolSearch
    argument: query
    query: select:{names}
    separator: ","
    exemptBy: anthropic/alwaysLoad
    listsNames: true
  skills: tool
  skillTool:
    name: Skill
    argument: skill
  shell:
    name: Bash
    argument: command
  read:
    name: Read
    argument: file_path
    lineNumbers: true
  images:
    longEdge: 2000
  limits:
    tool:
      characters: 50000
      action: save
      preview: 1900
      noticeTokens: 126
      beyond:
        characters: 100000
        action: save
        noticeTokens: 551
      raisedBy:
        meta: anthropic/maxResultSizeChars
        atMost: 500000
    shell:
      bytes: 30000
      action: save
      preview: 1900
      noticeTokens: 131
    read:
      tokens: 25000
      action: truncate
      noticeTokens: 149
      share: 0.85
  added:
    skill: -3.7
    shellResult: 19
    shellError: 6.6
    readResult: 22.4
    readImage: -4.1
    resizedImage: 46.8
    skillLoad: 66.8
    search: 22.9
    instructions: 47.1
    toolResult: 18.5
    toolError: 0.5
    toolImage: 105.5
