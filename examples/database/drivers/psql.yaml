# yaml-language-server: $schema=../../../schemas/driver.json
format: 1
name: psql
# A model knows psql already, so it has no skill.
transport: cli
command: psql
notSecret: [DATABASE_PORT]
env: { PGHOST: 127.0.0.1, PGPORT: "${DATABASE_PORT}", PGUSER: shop, PGDATABASE: postgres }
verbs:
  query: { argv: [-c, "{{sql}}"], plumbing: [--no-psqlrc] }
