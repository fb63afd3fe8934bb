name: git shepherd reap
description: Delete the branches whose content is proved to have landed, with an undo. Run it after actions/checkout.

inputs:
  remote:
    description: The remote whose branches are judged.
    default: origin
  history:
    description: Also delete landed branches whose files have changed since. On a busy main, most have within a day.
    default: "true"
  grace:
    description: Leave a branch for this long after it landed, such as 90m or 2d.
    default: 24h
  protect:
    description: More patterns of branches to keep, separated by spaces or lines.
    default: ""
  dry-run:
    description: Report, and delete nothing.
    default: "false"
  flags:
    description: More flags for reap, separated by spaces and without quotes, such as --max 20 --only feature/*.
    default: ""
  forge:
    description: Set it to gh, so that no open pull request's head or base is deleted. The job must be allowed to read them.
    default: ""
  doctor:
    description: First check the source of requests and the right to write, and stop at a problem.
    default: "false"

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../../go.mod
        cache: false
    - shell: bash
      run: go build -C "$GITHUB_ACTION_PATH/../../.." -buildvcs=false -o "$RUNNER_TEMP/git-shepherd" .
    # Inputs travel as variables, so that none is read as shell code.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/reap.sh"
      env:
        REMOTE: ${{ inputs.remote }}
        HISTORY: ${{ inputs.history }}
        GRACE: ${{ inputs.grace }}
        PROTECT: ${{ inputs.protect }}
        DRY_RUN: ${{ inputs.dry-run }}
        FLAGS: ${{ inputs.flags }}
        FORGE: ${{ inputs.forge }}
        DOCTOR: ${{ inputs.doctor }}
        GH_TOKEN: ${{ github.token }}
        GH_ENTERPRISE_TOKEN: ${{ github.token }}
