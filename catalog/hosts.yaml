# Hosts: the programs between a model and its tools. schemas/config.json explains the fields.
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

  # All other fields of these hosts are measured, for each model, and are in profiles/.
  # The variables were read from each host's shell, on 2026-12-31. Copilot's are not known.
  # `npm run session` checks where a host compacts. What it keeps, and Gemini CLI's threshold, are read from its source.
  claude-code:
    description: Claude Code
    model: claude-opus-5-6
    window: { claude-sonnet-4-6: 200000, claude-opus-4-6: 200000 }
    reminderTokens: { claude-sonnet-4-6: 9.7 } # 97 on every tenth turn
    compacts: { reserve: 33000 }
    shellVariables: { CLAUDECODE: "1", AI_AGENT: claude-code_2-1-358_agent, GIT_EDITOR: "true" }
  codex:
    description: Codex CLI
    model: gpt-6.3-astra
    window: 272000
    compacts: { share: 0.9 }
    shellVariables:
      CODEX_CI: "1"
      CODEX_THREAD_ID: 00000000-0000-7000-8000-000000000000 # a new id in each session
      NO_COLOR: "1"
      TERM: dumb
      COLORTERM: ""
      PAGER: cat
      GIT_PAGER: cat
      GH_PAGER: cat
      LC_ALL: C.UTF-8
  gemini-cli:
    description: Gemini CLI
    model: gemini-3.1-pro-preview
    compacts: { share: 0.5, keeps: 157000 }
    shellVariables: { GEMINI_CLI: "1", TERM: xterm-256color, PAGER: cat, GIT_PAGER: cat, GIT_TERMINAL_PROMPT: "0" }
  opencode:
    description: opencode
    model: claude-sonnet-4-6
    compacts: { reserve: 32000 }
    shellVariables: { AGENT: "1", OPENCODE: "1" }
  copilot: { description: "GitHub Copilot CLI, with a key of your own", model: claude-sonnet-4-6 }
  pi:
    description: "pi, with its default for MCP, which is code mode"
    model: claude-sonnet-4-6
    compacts: { reserve: 16384, keeps: 20000 }
    shellVariables: { AI_AGENT: pi, PI_CODING_AGENT: "true" }

  claude-desktop:
    extends: api
    description: Claude Desktop, which has MCP tools and no shell
    guess: true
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

# What people's own sessions start with: medians of 90 public logs of Claude Code and 52 of Codex. See docs/forecast.md.
setups:
  claude-code: { firstRequest: 35600, warmShare: 0.56, cache: 1h }
  codex: { firstRequest: 11900, warmShare: 0.4 }
