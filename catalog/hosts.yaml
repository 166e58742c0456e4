# Hosts: the programs between a model and its tools. docs/billing.md explains the fields and where each figure is from.
format: 1
defaults: [claude-code, codex]
hosts:
  api:
    description: Your own loop on the provider's API, with every tool definition up front and caching on
    model: claude-sonnet-4-6
    systemPromptTokens: 0
    calling: native
    cache: 5m
    toolName: "{tool}"
    prefersStructured: false
    skills: upfront
    shell: { name: shell, argument: command, description: Run a shell command and return its output. }
    read: { name: read_file, argument: path, description: Return the contents of a text or image file. }
    limits: {}

  claude-code:
    description: Claude Code, which defers MCP tools, loads a skill on use and saves long output to a file
    model: claude-sonnet-4-6
    systemPromptTokens: 20000
    calling: native
    cache: 5m
    toolName: "mcp__{server}__{tool}"
    descriptionLimit: 2048
    prefersStructured: true
    toolSearch: { name: ToolSearch, argument: query, listsNames: true, exemptBy: anthropic/alwaysLoad }
    skills: tool
    shell: { name: Bash, argument: command }
    read: { name: Read, argument: file_path, lineNumbers: true }
    limits:
      tool:
        characters: 50000
        tokens: 25000
        action: save
        noticeTokens: 360
        raisedBy: { meta: anthropic/maxResultSizeChars, atMost: 500000 }
      shell: { characters: 30000, action: save, preview: 2000, noticeTokens: 120 }
      read: { tokens: 25000, action: truncate, noticeTokens: 50 }

  codex:
    description: Codex CLI, which defers MCP tools, reads a skill through the shell and cuts the middle of long output
    model: gpt-5.6-sol
    systemPromptTokens: 10000
    calling: native
    cache: 5m
    toolName: "mcp__{server}__{tool}"
    prefersStructured: true
    toolSearch: { name: tool_search, argument: query, listsNames: false }
    skills: shell
    shell: { name: shell_command, argument: command, header: "Exit code: 0\nWall time: 0.1 seconds\nOutput:\n" }
    read: { name: view_image, argument: path, imagesOnly: true }
    limits:
      tool: { bytes: 40000, action: cut, noticeTokens: 8 }
      shell: { bytes: 40000, action: cut, noticeTokens: 8 }

  claude-desktop:
    extends: api
    description: Claude Desktop, which has MCP tools and no shell
    systemPromptTokens: 10000
    toolName: "{server}:{tool}"
    shell: null
    read: { name: read_file, argument: path, description: Return the contents of a text or image file., addOn: true }

  prompt-loop:
    extends: api
    description: A home-made loop, with the tool list pasted into the prompt, JSON actions and the last 10 exchanges
    model: gpt-5.4-mini
    calling: prompt
    cache: none
    keepExchanges: 10
