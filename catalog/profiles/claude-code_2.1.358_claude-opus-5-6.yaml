# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: claude-code
version: 2.1.358
model: claude-opus-5-6
date: 2026-12-26
cacheMarks: 3
sideRequests: 0
fields:
  systemPromptTokens: 17380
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
      noticeTokens: 128
      beyond:
        characters: 100000
        action: save
        noticeTokens: 554
      raisedBy:
        meta: anthropic/maxResultSizeChars
        atMost: 500000
    shell:
      bytes: 30000
      action: save
      preview: 1900
      noticeTokens: 138
    read:
      tokens: 25000
      action: truncate
      noticeTokens: 148
      share: 0.85
  added:
    skill: -3.8
    shellError: 6.9
    readResult: 3.7
    readImage: -3.8
    resizedImage: 87
    skillLoad: 48.1
    search: 4.3
    instructions: 47
    toolImage: 147.1
