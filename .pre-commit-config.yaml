# The hook runs from this checkout, so activate .venv first: `python3 scripts/test.py` creates it.
repos:
- repo: local
  hooks:
  - id: skillzip-git
    name: skillzip-git
    entry: skillzip-git hook
    language: system
    files: (^|/)(SKILL|skill)\.md$
    always_run: true
    require_serial: true
    stages: [pre-commit, pre-merge-commit, manual]
