name: Drydock plan
description: Says what a change does to your Kubernetes clusters, and fails only for new findings
branding: { icon: anchor, color: blue }

inputs:
  paths:
    description: The files and folders to plan, one on each line. By default, the whole repository
    default: ''
  base:
    description: The branch or commit that the change goes onto
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fail-on:
    description: The mildest new finding that fails the job, `error` or `warning`
    default: error
  fetch:
    description: Whether to download the remote charts and bases that the files name
    default: 'true'
  shard:
    description: The part that this job plans, such as `2/8`. By default, all
    default: ''

outputs:
  markdown-file:
    description: The path of a file that holds the plan, for a comment
    value: ${{ steps.plan.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - name: Build Drydock
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund
    - if: inputs.fetch == 'true'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/drydock-cache
        key: drydock-${{ github.sha }}
        restore-keys: drydock-
    - id: plan
      name: Plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        DRYDOCK_CACHE: ${{ runner.temp }}/drydock-cache
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_SHARD: ${{ inputs.shard }}
