name: dimcheck
description: Finds CUDA launches whose shape does not fit their kernel or their data.

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  args:
    description: Further arguments for dimcheck, one on each line.
    default: ""
  changed-since:
    description: Check only what changed since this revision, and what depends on it.
    default: ""
  min-decided:
    description: Fail if less than this percentage of the launches is decided.
    default: "0"
  sarif:
    description: Write SARIF to this file, in place of annotations.
    default: ""
  wheel:
    description: The path or URL of a wheel to install. By default one is built once, and cached.
    default: ""

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" identify >> "$GITHUB_OUTPUT"'
    - id: wheel
      if: inputs.wheel == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/dimcheck/wheel
        key: dimcheck-wheel-${{ steps.source.outputs.hash }}
    - shell: bash
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" install'
    # At once, because a job that ends in findings saves nothing afterwards.
    - if: inputs.wheel == '' && steps.wheel.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/dimcheck/wheel
        key: dimcheck-wheel-${{ steps.source.outputs.hash }}
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/dimcheck/cache
        key: dimcheck-results-${{ steps.source.outputs.hash }}-${{ github.sha }}
        restore-keys: dimcheck-results-${{ steps.source.outputs.hash }}-
    - shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_MIN_DECIDED: ${{ inputs.min-decided }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" check'
