# How `toolmeter calibrate` starts each host, and how a model calls the host's own tools.
# docs/internals/hosts.md explains the fields.
# `live` is how `live --host` starts the user's own copy. src/spec/catalog/launch.ts explains that.
format: 1
# A host may look for these in every folder above the one that it works in.
projectSettings:
  [AGENTS.md, CLAUDE.md, GEMINI.md, opencode.json, .agents, .claude, .codex, .env, .gemini, .opencode, .pi]
hosts:
  claude-code:
    package: "@anthropic-ai/claude-code"
    version: 2.1.358
    program: "@anthropic-ai/claude-code-{platform}-{arch}/claude"
    machineSettings: [/etc/claude-code, /Library/Application Support/ClaudeCode]
    providers: { anthropic: {} }
    env:
      ANTHROPIC_BASE_URL: "{url}"
      ANTHROPIC_API_KEY: dummy
      CLAUDE_CONFIG_DIR: "{home}/.claude"
      ENABLE_TOOL_SEARCH: "true"
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
      DISABLE_AUTOUPDATER: "1"
      DISABLE_TELEMETRY: "1"
      DISABLE_ERROR_REPORTING: "1"
    args:
      - --model={model}
      - --strict-mcp-config
      - --mcp-config={home}/mcp.json
      - --permission-mode=dontAsk
      - --allowedTools=Bash,Read,Skill,mcp__{server}
      - --print
      - "{task}"
    files:
      mcp.json: { mcpServers: "{servers}" }
    server: { command: "{node}", args: ["{probe}", "{socket}", mcp] }
    skillFolder: .claude/skills
    tools:
      shell: { name: Bash, argument: command }
      read: { name: Read, argument: file_path }
      skill: { name: Skill, argument: skill }
      search:
        { name: ToolSearch, argument: query, query: "select:{names}", separator: ",", exemptBy: anthropic/alwaysLoad }
    raisedBy: { meta: anthropic/maxResultSizeChars, atMost: 500000 }
    live:
      command: claude
      # --tools would take its own tools out of the prompt, and so out of the bill.
      args:
        - --print
        - --output-format=stream-json
        - --verbose
        - --model={model}
        - --setting-sources=project
        - --strict-mcp-config
        - --permission-mode=dontAsk
        - --allowedTools=Skill,Edit(./**),Bash({program}),Bash({program} *),mcp__{server}
        - --max-turns={turns}
        - --max-budget-usd={usd}
        - --no-session-persistence
      env: { CLAUDE_ENV_FILE: "{shellFile}", ENABLE_CLAUDEAI_MCP_SERVERS: "false", DISABLE_AUTOUPDATER: "1" }
      skillFolder: .claude/skills
      withServer: { args: [--mcp-config, "{config}"], config: { mcpServers: { "{server}": { command: "{stub}" } } } }
      withBaseUrl: { env: { ANTHROPIC_BASE_URL: "{url}" } }
      limits: own
      denial: has been denied
      endings: { turns: error_max_turns, usd: error_max_budget_usd }
      leakingVariables: ^(ENABLE_TOOL_SEARCH|MAX_\w+_TOKENS|DISABLE_PROMPT_CACHING|CLAUDE_CODE_(?!OAUTH|USE_))

  codex:
    package: "@openai/codex"
    version: 0.177.3
    program: "@openai/codex/bin/codex.js"
    machineSettings: [/etc/codex]
    providers: { openai: {} }
    env: { CODEX_API_KEY: dummy }
    args: [exec, --skip-git-repo-check, --sandbox=danger-full-access, "--model={model}", "{task}"]
    files:
      .codex/config.toml:
        openai_base_url: "{url}/v1"
        check_for_update_on_startup: false
        analytics: { enabled: false }
        feedback: { enabled: false }
        otel: { metrics_exporter: none }
        projects: { "{folder}": { trust_level: trusted } }
        mcp_servers: "{servers}"
    server:
      command: "{node}"
      args: ["{probe}", "{socket}", mcp]
      required: true
      startup_timeout_sec: 60
      default_tools_approval_mode: approve
    skillFolder: .agents/skills
    tools:
      shell: { name: exec_command, argument: cmd }
      read: { name: view_image, argument: path, imagesOnly: true }
      search: { name: tool_search, argument: query, query: "{tools}", separator: " ", countArgument: limit }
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
    live:
      command: codex
      args:
        - exec
        - --json
        - --ephemeral
        - --ignore-user-config
        - --ignore-rules
        - --skip-git-repo-check
        - --model={model}
        - --sandbox=workspace-write
        - --config=sandbox_workspace_write.exclude_slash_tmp=true
        - --disable=apps
        - --disable=plugins
        - --config=web_search="disabled"
        - --config=allow_login_shell=false
        - --config=shell_environment_policy.set.PATH={path}
      skillFolder: .agents/skills
      withServer:
        args: ['--config=mcp_servers.{server}={command="{stub}",required=true,default_tools_approval_mode="approve"}']
      withBaseUrl: { args: ['--config=openai_base_url="{url}/v1"'] }
      baseUrlVariable: OPENAI_BASE_URL
      limits: calls
      folders: { CODEX_HOME: .codex }
      leaks:
        [
          "{CODEX_HOME}/AGENTS.md",
          "{CODEX_HOME}/AGENTS.override.md",
          "{CODEX_HOME}/hooks.json",
          "{CODEX_HOME}/skills",
          "{home}/.agents/skills",
        ]
      leakingVariables: ^CODEX_(?!HOME|API_KEY)

  gemini-cli:
    package: "@google/gemini-cli"
    version: 0.72.0
    program: "@google/gemini-cli/bundle/gemini.js"
    machineSettings: [/etc/gemini-cli, /Library/Application Support/GeminiCli]
    providers: { google: {} }
    env: { GOOGLE_GEMINI_BASE_URL: "{url}", GEMINI_API_KEY: dummy, GEMINI_CLI_TRUST_WORKSPACE: "true" }
    args: ["--model={model}", --approval-mode=yolo, "--prompt={task}"]
    files:
      .gemini/settings.json:
        security: { auth: { selectedType: gemini-api-key } }
        privacy: { usageStatisticsEnabled: false }
        telemetry: { enabled: false }
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false }
        mcpServers: "{servers}"
    server: { command: "{node}", args: ["{probe}", "{socket}", mcp] }
    skillFolder: .gemini/skills
    tools:
      shell: { name: run_shell_command, argument: command }
      read: { name: read_file, argument: file_path }
      skill: { name: activate_skill, argument: name }

  opencode:
    package: opencode-ai
    version: 1.19.5
    program: opencode-{platform}-{arch}/bin/opencode
    # Its skill tool needs rg, which it would otherwise download.
    beside: { "@vscode/ripgrep": 1.18.0 }
    path: ["@vscode/ripgrep-{platform}-{arch}/bin"]
    machineSettings: [/etc/opencode, /Library/Application Support/opencode]
    providers: { anthropic: { base: v1 }, openai: { base: v1 }, google: { base: v1beta } }
    env:
      OPENCODE_DISABLE_AUTOUPDATE: "1"
      OPENCODE_DISABLE_MODELS_FETCH: "1"
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1"
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1"
      npm_config_offline: "true"
    args: [run, "--model={provider}/{model}", "{task}"]
    files:
      .config/opencode/opencode.json:
        provider: { "{provider}": { options: { baseURL: "{url}/{base}", apiKey: dummy } } }
        permission: allow
        share: disabled
        autoupdate: false
        mcp: "{servers}"
    server: { type: local, command: ["{node}", "{probe}", "{socket}", mcp] }
    skillFolder: .agents/skills
    tools:
      shell: { name: bash, argument: command }
      read: { name: read, argument: filePath }
      skill: { name: skill, argument: name }
    live:
      command: opencode
      args: [run, --pure, --print-logs, --log-level=ERROR, --format=json, --title=toolmeter, "--model={providersModel}"]
      env:
        XDG_CONFIG_HOME: "{root}/config"
        SHELL: "{shell}"
        OPENCODE_DISABLE_EXTERNAL_SKILLS: "1"
        OPENCODE_DISABLE_CLAUDE_CODE: "1"
        OPENCODE_DISABLE_AUTOUPDATE: "1"
        OPENCODE_CONFIG_CONTENT: "{config}"
      config:
        share: disabled
        # A tool that is denied leaves the prompt. One that must ask stays, and nobody is there to say yes.
        permission:
          "*": ask
          question: deny
          plan_enter: deny
          plan_exit: deny
          read: allow
          grep: allow
          glob: allow
          skill: allow
          todowrite: allow
          "{server}_*": allow
          bash:
            {
              "*": ask,
              "{program} *": allow,
              "cat *": allow,
              "grep *": allow,
              "head *": allow,
              "tail *": allow,
              "ls *": allow,
            }
        experimental: { continue_loop_on_deny: true }
      skillFolder: .opencode/skills
      withServer: { config: { mcp: { "{server}": { type: local, command: ["{stub}"] } } } }
      withBaseUrl: { config: { provider: { "{provider}": { options: { baseURL: "{url}/v1" } } } } }
      limits: usage
      denial: rejected permission
      leaks: ["{home}/.opencode"]
      leakingVariables: ^OPENCODE_(CONFIG$|CONFIG_DIR|PERMISSION|EXPERIMENTAL|ENABLE)

  copilot:
    package: "@github/copilot"
    version: 1.0.102
    program: "@github/copilot-{platform}-{arch}/copilot"
    providers: { anthropic: { base: "" }, openai: { base: /v1 } }
    env:
      COPILOT_OFFLINE: "true"
      COPILOT_AUTO_UPDATE: "false"
      COPILOT_CACHE_HOME: "{cache}"
      COPILOT_PROVIDER_BASE_URL: "{url}{base}"
      COPILOT_PROVIDER_TYPE: "{provider}"
      COPILOT_PROVIDER_API_KEY: dummy
      COPILOT_MODEL: "{dottedModel}"
    args: [--allow-all, "--prompt={task}"]
    files:
      .copilot/mcp-config.json: { mcpServers: "{servers}" }
    server: { type: local, command: "{node}", args: ["{probe}", "{socket}", mcp], tools: ["*"] }
    skillFolder: .agents/skills
    tools:
      shell: { name: bash, argument: command, otherArguments: { description: Run the command } }
      read: { name: view, argument: path }
      skill: { name: skill, argument: skill }
      search: { name: tool_search_tool, argument: pattern, query: "({tools})$", separator: "|", countArgument: limit }

  pi:
    package: "@earendil-works/pi-coding-agent"
    version: 1.11.0
    program: "@earendil-works/pi-coding-agent/dist/bundle/cli.js"
    providers: { anthropic: { base: "" }, openai: { base: /v1 }, google: { base: /v1beta } }
    env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" }
    args: [--provider, "{provider}", --model, "{model}", --api-key, dummy, --approve, --print, "{task}"]
    files:
      .pi/agent/models.json: { providers: { "{provider}": { baseUrl: "{url}{base}" } } }
      .pi/agent/mcp.json: { mcpServers: "{servers}" }
    server: { command: "{node}", args: ["{probe}", "{socket}", mcp] }
    skillFolder: .agents/skills
    tools:
      shell: { name: bash, argument: command }
      read: { name: read, argument: path }
      # Only a server's tools go through scripts. Its own look-up never prints all of a large server.
      code:
        name: codemode
        argument: code
        calls:
          tool: for (const c of (await tools.{name}({args})).content) text(c.text);
          toolWithImage: "for (const c of (await tools.{name}({args})).content) c.text ? text(c.text) : image(c);"
        lookUps:
          needed: "text(await Promise.all({names}.map(async (name) => ({ name, description: await describeTool(name) }))));"
          names: text((await describeNamespace({server})).tools);
