# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: opencode
version: 1.19.5
model: claude-sonnet-4-6
date: 2026-12-26
cacheMarks: 3
sideRequests: 1
fields:
  systemPromptTokens: 7823
  calling: native
  cache: 5m
  toolName: "{server}_{tool}"
  descriptionLimit: null
  instructionsLimit: null
  closesSchemas: true
  prefersStructured: false
  toolSearch: null
  skills: tool
  skillTool:
    name: skill
    argument: name
  shell:
    name: bash
    argument: command
  read:
    name: read
    argument: filePath
    lineNumbers: true
  images:
    longEdge: 2000
  limits:
    tool:
      bytes: 51200
      lines: 2000
      action: truncate
      noticeTokens: 103
    shell:
      bytes: 51200
      lines: 2000
      action: tail
      noticeTokens: 58
    read:
      bytes: 51200
      lines: 2000
      action: truncate
      noticeTokens: 0
  added:
    skill: 57.1
    readResult: 47.8
    readImage: -45.1
    skillLoad: 96.2
    instructions: 32.5
