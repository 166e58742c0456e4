# yaml-language-server: $schema=../../../schemas/driver.json
format: 1
name: dbhub
# It needs Node 22.5 or later.
package: { name: "@bytebase/dbhub", version: 1.4.0 }
transport: mcp
command: "{{node}}"
args: ["{{package}}/dist/index.js", --transport, stdio]
notSecret: [DATABASE_PORT]
env: { DSN: "postgres://shop@127.0.0.1:${DATABASE_PORT}/postgres?sslmode=disable" }
verbs:
  query: { tool: execute_sql, args: { sql: "{{sql}}" } }
