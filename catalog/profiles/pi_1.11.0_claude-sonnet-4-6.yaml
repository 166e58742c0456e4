# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: pi
version: 1.11.0
model: claude-sonnet-4-6
date: 2026-12-31
cacheMarks: 3
sideRequests: 0
fields:
  systemPromptTokens: 2059
  calling: code
  code:
    name: codemode
    argument: code
    calls:
      tool: for (const c of (await tools.{name}({args})).content) text(c.text);
      toolWithImage: "for (const c of (await tools.{name}({args})).content) c.text ? text(c.text) : image(c);"
    lookUps:
      needed: "text(await Promise.all({names}.map(async (name) => ({ name, description: await describeTool(name) }))));"
      names: text((await describeNamespace({server})).tools);
  cache: 5m
  toolName: mcp__{server}__{tool}
  replacesHyphens: true
  descriptionLimit: null
  instructionsLimit: 0
  prefersStructured: false
  toolSearch:
    name: codemode
    argument: script
    listsNames: false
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
    tool:
      characters: 40000
      action: cut
      noticeTokens: 72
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
    skill: 131.1
    shellError: 8.5
    readImage: 13.1
    resizedImage: 36.3
    deferredServer: 638.3
    loadedTool: 95.2
    search: 14.5
    toolResult: 14
    toolImage: 45.7
