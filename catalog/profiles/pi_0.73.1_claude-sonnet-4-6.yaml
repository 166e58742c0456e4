# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: pi
version: 0.73.1
model: claude-sonnet-4-6
date: 2026-12-26
cacheMarks: 3
sideRequests: 0
fields:
  systemPromptTokens: 1953
  calling: native
  cache: 5m
  toolName: null
  prefersStructured: false
  toolSearch: null
  skills: shell
  shell:
    name: bash
    argument: command
  read:
    name: read
    argument: path
  images:
    longEdge: 2000
  limits:
    shell:
      bytes: 51200
      lines: 2000
      action: tail
      noticeTokens: 50
    read:
      bytes: 51200
      lines: 2000
      action: truncate
      noticeTokens: 26
  added:
    skill: 135.7
    shellError: 8.5
    readImage: 8.3
    resizedImage: 36.5
