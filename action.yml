name: rfckit
description: Check the RFCs that a pull request touches, and report only what it brings.
branding:
  icon: check-square
  color: blue

inputs:
  base:
    description: What to compare with. By default the pull request's base branch, or the commit before a push.
    default: ""
  doctest:
    description: With "true", install Paddle and run the touched RFCs' examples. That runs the contributor's code.
    default: "false"
  verify:
    description: With "true", install Paddle and hold the touched APIs to the laws. That runs the contributor's code.
    default: "false"
  devices:
    description: The devices to run examples and laws on, separated by spaces, such as "cpu sim".
    default: ""
  baseline:
    description: Reports saved on the base, separated by spaces, for a package that has to be built.
    default: ""
  fail-on:
    description: The least severity that fails the step, "error" or "warning". By default the setting lint.fail-on.
    default: ""
  lang:
    description: The language of the findings, "en" or "zh". By default the setting language.
    default: ""
  working-directory:
    description: The folder to run in. The settings are looked for there and above it.
    default: .
  paddle:
    description: With "false", leave Paddle out even when examples are run, as for another package or your own build.
    default: "true"
  install:
    description: More requirements for pip, separated by spaces, such as what the examples import.
    default: ""
  python-version:
    description: The Python to run on.
    default: "3.11"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # -I keeps a `venv.py` or `pip.py` in the pull request from being run.
    - name: Install rfckit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        DOCTEST: ${{ inputs.doctest }}
        VERIFY: ${{ inputs.verify }}
        PADDLE: ${{ inputs.paddle }}
        INSTALL: ${{ inputs.install }}
      run: |
        if [[ ! "$DOCTEST $VERIFY $PADDLE " =~ ^((true|false) ){3}$ ]]; then
          echo '::error title=rfckit::the inputs doctest, verify and paddle are either true or false'
          exit 2
        fi
        extra=''
        if [[ "$PADDLE" == true && "$DOCTEST $VERIFY" == *true* ]]; then extra='[paddle]'; fi
        # In a container, this Python finds its own library only so.
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -I -m venv "$RUNNER_TEMP/rfckit"
        install=("$RUNNER_TEMP/rfckit/bin/python" -I -m pip install --quiet --disable-pip-version-check)
        "${install[@]}" --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH$extra"
        read -ra others <<< "${INSTALL//$'\n'/ }"
        if ((${#others[@]})); then "${install[@]}" "${others[@]}"; fi

    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BASE: ${{ inputs.base }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DOCTEST: ${{ inputs.doctest }}
        VERIFY: ${{ inputs.verify }}
        DEVICES: ${{ inputs.devices }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        LANGUAGE_OF_FINDINGS: ${{ inputs.lang }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        if [[ -n "$PULL_REQUEST_HEAD" && "$(git rev-parse HEAD)" != "$PULL_REQUEST_HEAD" ]]; then
          cure='give actions/checkout the ref github.event.pull_request.head.sha'
          if [[ "$GITHUB_EVENT_NAME" == pull_request_target && "$(git cat-file -p HEAD)" != *"parent $PULL_REQUEST_HEAD"* ]]; then
            echo "::error title=rfckit::the pull request is not checked out; $cure"
            exit 2
          fi
          echo "::notice title=rfckit::line numbers are those of the merge commit; $cure"
        fi
        base="${BASE:-${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}}"
        if [[ -z "$base" && -n "$BEFORE" ]]; then
          base="$BEFORE"
          if ! git cat-file -e "$BEFORE^{commit}" 2> /dev/null; then # a force push, or a new branch
            base="origin/$DEFAULT_BRANCH"
            if [[ "$GITHUB_REF_NAME" == "$DEFAULT_BRANCH" ]]; then base='HEAD^'; fi
            echo "::notice title=rfckit::the commit before this push is not here, so the base is $base"
          fi
        fi
        if [[ -z "$base" ]]; then
          echo '::error title=rfckit::this event has nothing to compare with; set the input base'
          exit 2
        fi
        arguments=(--base="$base" --format=github --no-untracked)
        if [[ -n "$LANGUAGE_OF_FINDINGS" ]]; then arguments+=(--lang="$LANGUAGE_OF_FINDINGS"); fi
        if [[ -n "$BASELINE" ]]; then
          read -ra reports <<< "$BASELINE"
          arguments+=("${reports[@]/#/--baseline=}")
        fi
        if [[ "$DOCTEST" == true ]]; then arguments+=(--doctest); fi
        if [[ "$VERIFY" == true ]]; then arguments+=(--verify); fi
        if [[ -n "$FAIL_ON" ]]; then arguments+=(--fail-on="$FAIL_ON"); fi
        read -ra devices <<< "$DEVICES"
        "$RUNNER_TEMP/rfckit/bin/rfckit" check "${arguments[@]}" "${devices[@]/#/--device=}"
