format: 1
# A CLI's global options are turned off in `toolmeter live`. These stay on, because they change nothing about what the
# CLI starts or reaches.
harmlessOptions: [-h, --help, --version, --json, --session]
