name: RAVE-Code
description: Check C, Python and JavaScript for weaknesses, and show them on the pull request and in code scanning.
inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  diff:
    description: Check only what the changes since this commit can affect. Needs `fetch-depth 0`.
    default: ""
  fail-on:
    description: >-
      What fails the job, like `proved,high`, or `unproved` for any program that is not `safe`.
      By default, as [tool.rave] says.
    default: ""
  arguments:
    description: Further words for `rave check`, one on each line.
    default: ""
  upload:
    description: >-
      Whether to upload the report of a whole check to code scanning. Needs write permission for
      `security-events`. An upload that fails does not fail the job.
    default: "true"
  category:
    description: Keeps these alerts apart from those of other analyses.
    default: rave
  python-version:
    description: The Python that runs the checker.
    default: "3.13"
outputs:
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif }}
  exit-code:
    description: 0 if the check passed, 1 if it failed, 2 if something could not be analysed.
    value: ${{ steps.check.outputs.exit-code }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # With -I, no module of the checked project can stand in for venv or pip.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/rave"
        "$RUNNER_TEMP/rave/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - id: check
      name: Check
      shell: bash
      # Inputs go through the environment, so that the shell never reads them as code.
      env:
        PATHS: ${{ inputs.paths }}
        DIFF: ${{ inputs.diff }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        paths=() arguments=()
        while read -r line; do [ -z "$line" ] || paths+=("$line"); done <<< "$PATHS"
        while read -r line; do [ -z "$line" ] || arguments+=("$line"); done <<< "$ARGUMENTS"
        sarif="$(mktemp -d "$RUNNER_TEMP/report.XXXXXX")/rave.sarif"
        status=0
        "$RUNNER_TEMP/rave/bin/rave" check ${DIFF:+"--diff=$DIFF"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} \
          "${arguments[@]}" --annotate --format sarif --output "$sarif" -- "${paths[@]}" || status=$?
        echo "exit-code=$status" >> "$GITHUB_OUTPUT"
        if [ -s "$sarif" ]; then echo "sarif=$sarif" >> "$GITHUB_OUTPUT"; fi
    - name: Upload
      # Code scanning would take every alert that a partial report lacks as fixed.
      if: inputs.upload == 'true' && inputs.diff == '' && steps.check.outputs.sarif != ''
      # A fork's pull request, or a repository without code scanning, may not upload.
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        category: ${{ inputs.category }}
    - name: Pass or fail
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.exit-code }}
      run: exit "$STATUS"
