name: skillzip-git
description: Shows what a pull request does to each agent skill, fails when a requirement is lost, and repacks skills.
branding:
  icon: minimize-2
  color: green

inputs:
  mode:
    description: "`check` gates a pull request, push or merge group. `repack` opens a pull request that shortens skills."
    default: check
  paths:
    description: Skills or folders, one on each line, from the repository's root. By default, every skill.
    default: ""
  token:
    description: For the comment, the repack's pull request, and commits that a shallow checkout lacks.
    default: ${{ github.token }}
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  fail:
    description: Whether a loss that was not accepted, or a skill that cannot be read, fails the job.
    default: "true"
  model:
    description: For `repack`, a language model that proposes further merges. By default, only proved merges are made.
    default: ""
  api-key:
    description: The key for the model.
    default: ""
  endpoint:
    description: The base URL of the model's OpenAI-compatible API.
    default: ""

outputs:
  tokens-before:
    description: Tokens in the changed skills before the change.
    value: ${{ steps.run.outputs.tokens-before }}
  tokens-after:
    description: Tokens in the changed skills after the change.
    value: ${{ steps.run.outputs.tokens-after }}
  losses:
    description: The number of losses that block and were not accepted.
    value: ${{ steps.run.outputs.losses }}
  report:
    description: The path of the whole report, in Markdown.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false

    # With -I, no file in the checkout can stand in for a module of ours or of pip's.
    - id: install
      name: Install skillzip-git
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/skillzip-git-venv"
        "$PYTHON" -I -m venv "$venv"
        python="$venv/bin/python"
        [ -e "$python" ] || python="$venv/Scripts/python.exe"
        "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: run
      name: Run skillzip-git action
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        GITHUB_TOKEN: ${{ inputs.token }}
        SKILLZIP_MODE: ${{ inputs.mode }}
        SKILLZIP_PATHS: ${{ inputs.paths }}
        SKILLZIP_COMMENT: ${{ inputs.comment }}
        SKILLZIP_FAIL: ${{ inputs.fail }}
        SKILLZIP_MODEL: ${{ inputs.model }}
        SKILLZIP_API_KEY: ${{ inputs.api-key }}
        SKILLZIP_ENDPOINT: ${{ inputs.endpoint }}
      run: |
        "$PYTHON" -I -m skillzip_git action
