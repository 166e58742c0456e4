# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: claude-code
version: 2.1.358
model: claude-sonnet-4-6
date: 2026-12-26
cacheMarks: 3
sideRequests: 0
fields:
  systemPromptTokens: 21541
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
      noticeTokens: 104
      beyond:
        characters: 100000
        action: save
        noticeTokens: 412
      raisedBy:
        meta: anthropic/maxResultSizeChars
        atMost: 500000
    shell:
      bytes: 30000
      action: save
      preview: 1900
      noticeTokens: 106
    read:
      tokens: 25000
      action: truncate
      noticeTokens: 130
      share: 0.85
  added:
    skill: -2.9
    shellResult: 29
    shellError: 5.2
    readResult: 30.7
    readImage: -2.1
    resizedImage: 35.3
    skillLoad: 66.4
    search: 32.2
    instructions: 45.3
    toolResult: 28.5
    toolImage: 87.7
