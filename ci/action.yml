name: critgate
description: Fail a pull request when a Criterion benchmark is surely slower than its limit.
branding:
  icon: activity
  color: green

inputs:
  command:
    description: "`run` builds and measures base and head. `check` judges what `cargo bench` left. `report` renders records."
    default: run
  args:
    description: More arguments. Quotes group words, and nothing is expanded.
    default: ""
  working-directory:
    description: Where the Cargo workspace is.
    default: .
  cache:
    description: Keep the builds of outside dependencies from one job to the next.
    default: "true"
  comment:
    description: Keep one pull request comment up to date. Needs `pull-requests` write permission.
    default: "false"
  comment-id:
    description: Tells apart the comments of several jobs.
    default: critgate
  token:
    description: The token that comments, and that downloads a release of a private copy of critgate.
    default: ${{ github.token }}

outputs:
  result:
    description: pass, fail or error.
    value: ${{ steps.gate.outputs.result }}
  reports:
    description: The folder with report.md, report.html, report.json and junit.xml.
    value: ${{ steps.gate.outputs.reports }}

# Paths come from the environment: in a container, the contexts give the host's.
runs:
  using: composite
  steps:
    # Read first, because a nested action replaces github.action_repository with its own.
    - id: source
      shell: sh
      env:
        REPOSITORY: ${{ github.action_repository }}
      run: |
        {
          "$GITHUB_ACTION_PATH/setup" key
          echo "bin=$RUNNER_TEMP/critgate/bin"
          echo "url=${REPOSITORY:+$GITHUB_SERVER_URL/$REPOSITORY}"
        } >>"$GITHUB_OUTPUT"

    - id: program
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.source.outputs.bin }}
        key: ${{ steps.source.outputs.key }}

    - shell: sh
      env:
        CRITGATE_URL: ${{ steps.source.outputs.url }}
        GH_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/setup" install "$RUNNER_TEMP/critgate/bin" >>"$GITHUB_PATH"'

    # Both caches are saved by steps, because actions/cache saves nothing after a job fails.
    - if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.source.outputs.bin }}
        key: ${{ steps.source.outputs.key }}

    - id: wanted
      if: inputs.command == 'run' && inputs.cache == 'true'
      shell: sh
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/deps-key" wanted >>"$GITHUB_OUTPUT"'

    - id: deps
      if: steps.wanted.outputs.key
      uses: actions/cache/restore@v6
      with:
        path: |
          ${{ steps.wanted.outputs.folder }}/CACHEDIR.TAG
          ${{ steps.wanted.outputs.folder }}/deps-*
        key: ${{ steps.wanted.outputs.key }}
        restore-keys: |
          ${{ steps.wanted.outputs.key }}
          ${{ steps.wanted.outputs.fallback }}

    - id: gate
      shell: sh
      working-directory: ${{ inputs.working-directory }}
      env:
        CRITGATE_COMMAND: ${{ inputs.command }}
        CRITGATE_ARGS: ${{ inputs.args }}
      run: '"$GITHUB_ACTION_PATH/gate" "$(mktemp -d "$RUNNER_TEMP/critgate/reports.XXXXXX")"'

    - id: built
      if: ${{ !cancelled() && steps.wanted.outputs.key }}
      shell: sh
      env:
        FOLDER: ${{ steps.wanted.outputs.folder }}
        KEY: ${{ steps.wanted.outputs.key }}
      run: '"$GITHUB_ACTION_PATH/deps-key" built "$FOLDER" "$KEY" >>"$GITHUB_OUTPUT"'

    - if: ${{ !cancelled() && steps.built.outputs.key && steps.built.outputs.key != steps.deps.outputs.cache-matched-key }}
      uses: actions/cache/save@v6
      with:
        path: |
          ${{ steps.wanted.outputs.folder }}/CACHEDIR.TAG
          ${{ steps.wanted.outputs.folder }}/deps-*
        key: ${{ steps.built.outputs.key }}

    - if: ${{ !cancelled() && inputs.comment == 'true' && (github.event.pull_request.number || github.event.workflow_run.event == 'pull_request') }}
      shell: sh
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
        HEAD_REPOSITORY: ${{ github.event.workflow_run.head_repository.full_name }}
        COMMENT_ID: ${{ inputs.comment-id }}
        REPORTS: ${{ steps.gate.outputs.reports }}
      # Few images have gh. If it cannot be installed, the script says so and the job goes on.
      run: |
        "$GITHUB_ACTION_PATH/install-deps" github || true
        "$GITHUB_ACTION_PATH/comment" "$REPORTS/report.md"
