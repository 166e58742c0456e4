# A bridge is a CLI driver with the verbs "list" and "call". It reaches the server {{server}} at {{relay}}, with the
# cookie {{key}}. docs/internals/calls.md says why.
format: 1
name: mcporter
description: Calls an MCP server's tools from a shell.
# The last release that runs on Node 20.
package: { name: mcporter, version: 0.9.0 }
transport: cli
command: "{{node}}"
args: ["{{package}}/dist/cli.js"]
typed: mcporter
env:
  # With a home and a config of its own, and no imports, it reads no other client's config.
  HOME: "{{private}}/bridge"
  XDG_CONFIG_HOME: "{{private}}/bridge"
  MCPORTER_CONFIG: "{{private}}/bridge/mcporter.json"
  MCPORTER_NO_SPINNER: "1"
  # The trial's own time limit is the one that counts.
  MCPORTER_CALL_TIMEOUT: "86400000"
instructions: "{{private}}/bridge/SKILL.md"
files:
  bridge/mcporter.json: '{"imports":[],"mcpServers":{"{{server?}}":{"baseUrl":"{{relay?}}","headers":{"Cookie":"{{key?}}"}}}}'
  # mcporter ships no skill. This is about the least that an agent must be told.
  bridge/SKILL.md: |
    ---
    name: {{server?}}
    description: Use the tools of {{server?}} from the shell.
    ---
    List the tools: `mcporter list {{server?}} --all-parameters`
    Call one: `mcporter call {{server?}}.TOOL --args '{"name":"value"}'`
verbs:
  list: { argv: [list, "{{server}}", --all-parameters] }
  call:
    - { when: { args: false }, argv: [call, "{{server}}.{{tool}}"] }
    - { argv: [call, "{{server}}.{{tool}}", --args, "{{args}}"] }
