format: 1
# Each step is a line for the shell, and the gate guards what it prints. Steps run in an empty folder.
# Add the commands that agents use most, as in: run: { command: LINE, shows: TEXT }
steps:
