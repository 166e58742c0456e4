name: toolmeter

on:
  pull_request:
    # A new label starts the gate again.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: write # for the comment; a fork's pull request gets none

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # GitHub's merge of the pull request, and the commit that it was merged into
