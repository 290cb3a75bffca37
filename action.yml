name: toolpact
description: Checks a tool contract and its snapshots, and posts what a pull request changes.

inputs:
  contract:
    description: The contract's main file.
    default: tools.yaml
  commit-snapshots:
    description: With `true`, snapshots that are out of date are committed to the pull request's branch.
    default: "false"
  fail-on:
    description: The lowest grade of change that fails the job, or `never`.
    default: breaking
  token:
    description: The token with which the report is posted.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # The command is built from this action's own commit, so it is the version that the workflow names.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.toml Cargo.lock crates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/toolpact
        key: toolpact-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/crates/toolpact-cli" --root "$RUNNER_TEMP/toolpact"
    - shell: bash
      env:
        CONTRACT: ${{ inputs.contract }}
        COMMIT_SNAPSHOTS: ${{ inputs.commit-snapshots }}
        FAIL_ON: ${{ inputs.fail-on }}
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
      run: PATH="$RUNNER_TEMP/toolpact/bin:$PATH" bash "$GITHUB_ACTION_PATH/action/review.sh"
