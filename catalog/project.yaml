# What each host puts in every request from a project's files. src/spec/project-files/rules.ts explains the fields.
# `npm run projects` checks them against the real hosts.
format: 1
# The configs of clients that are not hosts below. Their servers are measured, and are in no known host's total.
otherConfigs: [.vscode/mcp.json, .vscode/settings.json, "*.code-workspace", .cursor/mcp.json, .zed/settings.json]
otherFiles: [.cursor/rules/**, .cursorrules, .windsurf/rules/**, .windsurfrules, .clinerules, .clinerules/**, .rules]
hosts:
  claude-code:
    marks: [CLAUDE.md, .claude, .mcp.json]
    # Each stands for the latest model of its family.
    modelNames: { opus: claude-opus-5-6, sonnet: claude-sonnet-5-6, haiku: claude-haiku-5-5 }
    configs: [.mcp.json]
    settings: [.claude/settings.json, .claude/settings.local.json]
    uncountedSettings:
      - hooks.SessionStart
      - hooks.UserPromptSubmit
      - enabledPlugins
      - outputStyle
      - agent
      - skillListingBudgetFraction
      - skillListingMaxDescChars
    instructions:
      first: [[CLAUDE.md, .claude/CLAUDE.md, CLAUDE.local.md], [AGENTS.md, .claude/AGENTS.md]]
      rules: [.claude/rules/**/*.md]
      except: [$claudeMdExcludes]
      strips: true
      form: "Contents of {path} (project instructions, checked into the codebase):\n\n{text}\n\n"
      wrapperTokens: 52
      imports:
        hops: 4
        endings: >-
          md mdx markdown txt text rst adoc org tex json jsonc yaml yml toml xml csv ini cfg conf properties env lock log diff
          patch html htm css scss less js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi rb go rs java kt kts scala c cc
          cpp h hpp cs swift sh bash zsh fish ps1 sql graphql gql proto php pl lua r dart ex exs erl clj hs ml gradle cmake
    lists:
      skill:
        files: [.claude/skills/*/SKILL.md]
        namedByPath: ":"
        form: "- {name}{alias}: {description}\n"
        bareForm: "- {name}\n"
        describedBy: [description, when_to_use]
        longest: 1536
        oneLine: true
        escapes: <>
        hiddenBy: disable-model-invocation
        waitsForPaths: true
        bareWhen: { file: .claude/settings.json, data: { skillOverrides: { "{name}": name-only } } }
      command:
        files: [.claude/commands/**/*.md]
        namedByPath: ":"
        form: "- {name}: {description}\n"
        bareForm: "- {name}\n"
        describedBy: [description, when_to_use]
        longest: 1536
        oneLine: true
        escapes: <>
        hiddenBy: disable-model-invocation
      subagent:
        files: [.claude/agents/**/*.md]
        needs: [name, description]
        form: "- {name}: {description} (Tools: {tools})\n"
        defaults: { tools: All tools }
    listLimit:
      windowShare: 0.01
      charactersPerToken: { claude-from-4.7: 3 }
      taken: 6314
      givesWay: { characters: 132, tokens: 27 }
    off:
      server: { file: .claude/settings.json, data: { disabledMcpjsonServers: ["{name}"] } }
      tool: { file: .claude/settings.json, data: { permissions: { deny: ["mcp__{server}__{name}"] } } }
      skill: { file: .claude/settings.json, data: { skillOverrides: { "{name}": "off" } } }
      command: { file: .claude/settings.json, data: { skillOverrides: { "{name}": "off" } } }
      subagent: { file: .claude/settings.json, data: { permissions: { deny: ["Agent({name})"] } } }

  codex:
    marks: [AGENTS.md, .codex]
    configs: [.codex/config.toml]
    settings: [.codex/config.toml]
    uncountedSettings: [model_instructions_file, developer_instructions, features.omit_skill_descriptions, skills]
    instructions:
      first: [[AGENTS.override.md], [AGENTS.md], [$project_doc_fallback_filenames]]
      form: "{text}\n\n"
      wrapperTokens: 26
      limit: { bytes: 32768, setting: project_doc_max_bytes }
    lists:
      skill:
        files: [.codex/skills/**/SKILL.md, .agents/skills/**/SKILL.md]
        needs: [description]
        form: "- {name}: (file: r1/{within})\n"
        folderForm: "- `r1` = `{folder}`\n"
        refusesMark: true
        repeatsNames: true
    listLimit: { windowShare: 0.02, roundsUp: true, taken: 200 }
    off:
      server: { file: "{config}", data: { mcp_servers: { "{name}": { enabled: false } } } }
      tool: { file: "{config}", data: { mcp_servers: { "{server}": { disabled_tools: ["{name}"] } } } }
      skill: { file: "{folder}/agents/openai.yaml", data: { policy: { allow_implicit_invocation: false } } }

  gemini-cli:
    marks: [GEMINI.md, .gemini]
    configs: [.gemini/settings.json]
    settings: [.gemini/settings.json]
    uncountedSettings:
      [contextFileName, context.importFormat, context.includeDirectories, hooks, tools.discoveryCommand]
    # It lists a project's subagents only after its user has agreed to each.
    uncountedFiles: [.gemini/agents/*.md]
    instructions:
      first: [[$context.fileName, GEMINI.md]]
      form: "--- Context from: {path} ---\n{text}\n--- End of Context from: {path} ---\n"
      wrapperTokens: 19
      imports:
        hops: 5
        inPlace:
          form: "<!-- Imported from: {name} -->\n{text}\n<!-- End of import from: {name} -->"
          missing: "<!-- Import failed: {name} - ENOENT: no such file or directory, access '{path}' -->"
          circular: "<!-- File already processed: {name} -->"
    lists:
      skill:
        files: [.agents/skills/*/SKILL.md, .gemini/skills/*/SKILL.md]
        needs: [name, description]
        # The tool that loads a skill names each one twice more.
        form: "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    <location>{path}</location>\n  </skill>\n, '{name}',\"{name}\""
    fileTree: { items: 200, closed: [node_modules, .git, dist, __pycache__], ignoreFiles: [.gitignore, .geminiignore] }
    off:
      server: { file: "{config}", data: { mcp: { excluded: ["{name}"] } } }
      tool: { file: "{config}", data: { mcpServers: { "{server}": { excludeTools: ["{name}"] } } } }
      skill: { file: .gemini/settings.json, data: { skills: { disabled: ["{name}"] } } }

  opencode:
    marks: [opencode.json, opencode.jsonc, .opencode]
    configs: &opencode [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
    settings: *opencode
    uncountedSettings: [agent, plugin, skills]
    uncountedFiles: [".opencode/{tool,tools,plugin,plugins}/*"]
    instructions:
      first: [[AGENTS.md], [CLAUDE.md], [CONTEXT.md]]
      also: [$instructions]
      form: "Instructions from: {path}\n{text}\n"
    lists:
      skill:
        files:
          [
            .opencode/skills/**/SKILL.md,
            .opencode/skill/**/SKILL.md,
            .claude/skills/**/SKILL.md,
            .agents/skills/**/SKILL.md,
          ]
        needs: [name, description]
        form: &xml "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    <location>{path}</location>\n  </skill>\n"
      subagent:
        files: [.opencode/agents/**/*.md, .opencode/agent/**/*.md]
        namedByPath: /
        needs: [description]
        form: "- {name}: {description}\n"
        hiddenBy: disable
        hiddenWhen: { mode: primary }
    off:
      server: { file: "{config}", data: { mcp: { "{name}": { enabled: false } } } }
      tool: { file: "{config}", data: { permission: { "{server}_{name}": deny } } }
      skill: { file: opencode.json, data: { permission: { skill: { "{name}": deny } } } }
      subagent: { file: opencode.json, data: { permission: { task: { "{name}": deny } } } }

  pi:
    marks: [.pi]
    configs: [.pi/mcp.json]
    settings: [.pi/settings.json]
    uncountedSettings: [skills, packages, extensions]
    uncountedFiles: [.pi/SYSTEM.md, .pi/extensions/*]
    instructions:
      first: [[AGENTS.override.md], [AGENTS.md], [AGENTS.MD], [CLAUDE.md], [CLAUDE.MD]]
      also: [.pi/APPEND_SYSTEM.md]
      form: "<project_instructions path=\"{path}\">\n{text}\n</project_instructions>\n"
      wrapperTokens: 16
    lists:
      skill:
        files: [.pi/skills/*.md, .pi/skills/**/SKILL.md, .agents/skills/*/**/*.md]
        stopsAtSkill: true
        needs: [description]
        needsYaml: true
        form: *xml
        escapes: <>&"'
        hiddenBy: disable-model-invocation
        wrapperTokens: 66
    off:
      server: { file: "{config}", data: { mcpServers: { "{name}": { enabled: false } } } }
      skill: { file: "{path}", data: { disable-model-invocation: true } }

  copilot:
    isRough: true
    marks: [.github/copilot-instructions.md, .github/mcp.json, .github/skills]
    configs: [.mcp.json, .github/mcp.json]
    uncountedFiles: [.github/instructions/**/*.md, .github/agents/*.md]
    instructions:
      first: [[.github/copilot-instructions.md, AGENTS.md, CLAUDE.md, .claude/CLAUDE.md, GEMINI.md]]
      rules: [.claude/rules/**/*.md]
      form: "<custom_instruction>\n{text}\n</custom_instruction>\n\n"
      imports: { hops: 8 }
    lists:
      skill:
        files: [.github/skills/**/SKILL.md, .agents/skills/**/SKILL.md, .claude/skills/**/SKILL.md]
        stopsAtSkill: true
        needsYaml: true
        form: "<skill>\n  <name>{name}</name>\n  <description>{description}</description>\n  <location>project</location>\n</skill>\n"
        escapes: <>&"'
        hiddenBy: disable-model-invocation
    off:
      skill: { file: "{path}", data: { disable-model-invocation: true } }
