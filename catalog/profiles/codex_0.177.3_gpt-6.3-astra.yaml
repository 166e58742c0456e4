# Written by `toolmeter calibrate`. docs/hosts.md explains the fields.
format: 1
host: codex
version: 0.177.3
model: gpt-6.3-astra
date: 2026-12-26
cacheMarks: 0
sideRequests: 0
fields:
  systemPromptTokens: 10635
  calling: code
  code:
    name: exec
    calls:
      tool: for (const c of (await tools.{name}({args})).content) text(c.text);
      toolWithImage: "for (const c of (await tools.{name}({args})).content) c.text ? text(c.text) : image(c);"
      shell: text((await tools.{name}({args})).output);
      read: image(await tools.{name}({args}));
    lookUps:
      needed: text(ALL_TOOLS.filter((t) => {names}.includes(t.name)));
      names: text(ALL_TOOLS.map((t) => t.name).filter((n) => n.includes({server})));
      all: text(ALL_TOOLS.filter((t) => t.name.includes({server})));
  cache: none
  toolName: mcp__{server}__{tool}
  replacesHyphens: true
  descriptionLimit: null
  instructionsLimit: 247
  prefersStructured: false
  toolSearch:
    name: exec
    argument: script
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
  limits:
    tool:
      bytes: 40000
      action: cut
      noticeTokens: 26
    shell:
      bytes: 40000
      action: cut
      noticeTokens: 26
  added:
    skill: 34.7
    shellResult: 12.9
    readImage: 12.9
    deferredServer: 3.7
    loadedTool: 25
    search: 12.9
    toolResult: 12.9
