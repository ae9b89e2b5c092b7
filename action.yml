name: greenrot
description: Finds rotten green tests, which pass although an assertion in them never ran
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: The test command, split into words as a shell would. Default, the configured or the usual one.
    default: ""
  directory:
    description: The project's folder. The paths below are relative to it.
    default: "."
  baseline:
    description: Report only the findings that this baseline does not hold.
    default: ""
  fail-on:
    description: The lowest level that fails the step, of error, warning, note and never. Default, the configured one, or error.
    default: ""
  since:
    description: Check only the tests that a change touches. Give true for the base of a pull request, or a git revision.
    default: ""
  save:
    description: For a job of a matrix. Write the run to this file, and leave the findings to a later job.
    default: ""
  runs:
    description: Run no tests, and judge the saved runs that match these patterns, one a line.
    default: ""
  html:
    description: Also write the report as a page to this file.
    default: ""
  sarif:
    description: Also write the report as SARIF to this file.
    default: ""

runs:
  using: composite
  steps:
    - id: locate
      name: Look for greenrot
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" locate
    - id: restore
      name: Restore an earlier build
      if: steps.locate.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/greenrot-install
        key: greenrot-${{ runner.os }}-${{ runner.arch }}-${{ steps.locate.outputs.key }}
    - name: Install greenrot
      if: steps.locate.outputs.key != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" install
    # `actions/cache` saves at the end of a job that succeeded, and a finding fails the job.
    - name: Save the build
      if: steps.locate.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/greenrot-install
        key: ${{ steps.restore.outputs.cache-primary-key }}
    - name: Run greenrot
      shell: bash
      working-directory: ${{ inputs.directory }}
      # Inputs reach the script as variables, so none is ever read as shell code.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_SAVE: ${{ inputs.save }}
        INPUT_RUNS: ${{ inputs.runs }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_SARIF: ${{ inputs.sarif }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" run
