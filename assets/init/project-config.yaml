# `toolmeter gate --project` fails when the project's instructions, skills or servers grow.
gate:
  # PREPARE
  # project:
  #   budgets: { total: 8000, tools: { AGENTS.md: 3000 } }
  #   skip: [a-server-that-needs-a-sign-in]
