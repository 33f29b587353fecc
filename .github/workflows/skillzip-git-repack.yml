# Needs "Allow GitHub Actions to create and approve pull requests" in the repository's Actions settings.
name: Repack skills

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency:
  group: skillzip-git-repack

jobs:
  repack:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          # The history tells which skills are due.
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          mode: repack
