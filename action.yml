name: toolmeter gate
description: Fails when a tool's token cost grows past its baseline, and says why.
inputs:
  baseline:
    description: A baseline file, or the folder of another run. The default is that of toolmeter.yaml, or reports/baseline.json.
    default: ""
  against:
    description: A git ref to measure and compare with, in place of a baseline. On a pull request, its base branch means the commit that it was merged into. What a shallow checkout lacks is fetched.
    default: ""
  project:
    description: Whether to gate the project's instructions, skills and servers, in place of scenarios.
    default: "false"
  accept:
    description: With "against", whether growth and removed tools pass. By default they do when the pull request has the label tokens-accepted.
    default: ${{ contains(github.event.pull_request.labels.*.name, 'tokens-accepted') }}
  comment:
    description: Whether to keep one comment on the pull request. The job needs the permission to write pull requests.
    default: "true"
  token:
    description: The token for that comment.
    default: ${{ github.token }}
  runs:
    description: Folders of a stored run or of its shards, one to a line. Without any, the gate runs the bench first.
    default: ""
  working-directory:
    description: The folder that holds toolmeter.yaml.
    default: "."
outputs:
  verdict:
    description: pass, regression, cannot-compare or error.
    value: ${{ steps.gate.outputs.verdict }}
  markdown:
    description: The path of a pull-request comment.
    value: ${{ steps.gate.outputs.markdown }}
  junit:
    description: The path of the JUnit XML.
    value: ${{ steps.gate.outputs.junit }}
  benchmark-json:
    description: The path of the JSON for github-action-benchmark's customSmallerIsBetter.
    value: ${{ steps.gate.outputs.benchmark-json }}
  badge:
    description: The path of the JSON for a shields.io endpoint badge.
    value: ${{ steps.gate.outputs.badge }}
runs:
  using: composite
  steps:
    - id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASELINE: ${{ inputs.baseline }}
        AGAINST: ${{ inputs.against }}
        PROJECT: ${{ inputs.project }}
        ACCEPT: ${{ inputs.accept }}
        TOOLMETER_MATRIX: ${{ toJSON(matrix) }}
        COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.token }}
        RUNS: ${{ inputs.runs }}
      run: |
        node "$GITHUB_ACTION_PATH/scripts/setup.js"
        # Ubuntu lets its Chrome have a sandbox, and forbids that to the Chromium that a runner also has.
        if [ -z "$TOOLMETER_BROWSER" ] && command -v google-chrome >/dev/null; then
          export TOOLMETER_BROWSER=google-chrome
        fi
        out="$(mktemp -d "$RUNNER_TEMP/toolmeter.XXXXXX")"
        args=(gate --markdown "$out/gate.md" --junit "$out/junit.xml" --benchmark-json "$out/benchmark.json" --badge "$out/badge.json")
        if [ "$COMMENT" = true ]; then args+=(--comment); fi
        if [ "$PROJECT" = true ]; then args+=(--project); fi
        if [ -n "$AGAINST" ]; then
          if [ "$ACCEPT" = true ]; then args+=(--accept); fi
          args+=(--against "$AGAINST")
        fi
        if [ -n "$BASELINE" ]; then args+=(--baseline "$BASELINE"); fi
        while IFS= read -r folder; do
          if [ -n "$folder" ]; then args+=("$folder"); fi
        done <<< "$RUNS"
        # The verdict quotes pages and tools, and no line of theirs may be read as a workflow command.
        resume="$(node -p 'crypto.randomUUID()')"
        echo "::stop-commands::$resume"
        code=0
        node "$GITHUB_ACTION_PATH/dist/cli/bin.js" "${args[@]}" || code=$?
        echo "::$resume::"
        verdicts=(pass regression error cannot-compare)
        {
          echo "verdict=${verdicts[code]:-error}"
          echo "markdown=$out/gate.md"
          echo "junit=$out/junit.xml"
          echo "benchmark-json=$out/benchmark.json"
          echo "badge=$out/badge.json"
        } >> "$GITHUB_OUTPUT"
        exit "$code"
