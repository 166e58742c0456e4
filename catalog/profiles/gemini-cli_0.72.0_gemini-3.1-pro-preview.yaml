# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: gemini-cli
version: 0.72.0
model: gemini-3.1-pro-preview
date: 2026-12-26
cacheMarks: 0
sideRequests: 0
fields:
  systemPromptTokens: 10913
  calling: native
  cache: none
  toolName: mcp_{server}_{tool}
  descriptionLimit: null
  instructionsLimit: null
  prefersStructured: false
  toolSearch: null
  skills: tool
  skillTool:
    name: activate_skill
    argument: name
  shell:
    name: run_shell_command
    argument: command
  read:
    name: read_file
    argument: file_path
  limits:
    tool:
      characters: 40000
      action: cut
      preview: 7980
      noticeTokens: 143
    shell:
      characters: 40000
      action: cut
      preview: 7972
      noticeTokens: 119
    read:
      bytes: 65536
      lines: 2000
      action: truncate
      noticeTokens: 75
  added:
    skill: 111.4
    shellResult: 29
    shellError: 6
    readResult: 2
    readImage: 9
    skillLoad: 99
    tool: 81.4
    instructions: 58.6
    toolResult: 15
    toolError: 58
    toolImage: 25
