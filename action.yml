name: whocan
description: Fail a pull request that opens an endpoint to more callers, and say which.
branding: {icon: lock, color: blue}

inputs:
  directory:
    description: The application's folder, from the root of the repository.
    default: .
  base:
    description: The revision to compare with. By default, the base of the pull request or the commit before the push.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fail-on:
    description: The changes that fail the job (weakened, any or none).
    default: weakened
  accept:
    description: A file that lists the changes which are meant, from the root of the repository. It need not exist.
    default: whocan-accept.yaml
  comment:
    description: Keep one comment on the pull request up to date (true or false). It needs permission to write to pull requests.
    default: "false"
  token:
    description: The token for the comment.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the report, in Markdown.
    value: ${{ steps.diff.outputs.report }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - name: Build whocan
      shell: bash
      run: |
        GOBIN="$RUNNER_TEMP/whocan" go install -C "$GITHUB_ACTION_PATH" ./cmd/whocan
        echo "$RUNNER_TEMP/whocan" >>"$GITHUB_PATH"
    - name: Compare access
      id: diff
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/diff.sh"
      env:
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        ACCEPT: ${{ inputs.accept }}
        COMMENT: ${{ inputs.comment }}
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
