name: files
transport: mcp
command: "{{node}}"
args: ["{{driverDir}}/../../perf/server.js"]
verbs:
  read: { tool: read, args: { path: "{{driverDir}}/{{name}}" } }
