- id: skillzip-git
  name: skillzip-git
  description: Blocks a commit that loses a skill's requirement, and absorbs what a commit restates.
  entry: skillzip-git hook
  language: python
  files: (^|/)(SKILL|skill|AGENTS|CLAUDE)\.md$
  # pre-commit passes no deleted file, and a deleted sidecar matters.
  always_run: true
  require_serial: true
  # Otherwise a passing commit would not show a new conflict, a crossed budget or a repack that is due.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
