name: Skills

on:
  pull_request:
  merge_group:
  push:
    branches: ["main"]

permissions: {}

# A slow run must not overwrite the comment of a newer one. Every push keeps its own run.
concurrency:
  group: skillzip-git-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: ./
