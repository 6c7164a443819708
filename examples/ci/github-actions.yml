# Copy this to .github/workflows/dimcheck.yml, and put the repository and commit from which you take
# dimcheck in place of OWNER/dimcheck@COMMIT. It needs neither a GPU nor a CUDA toolkit.
name: dimcheck
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  dimcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # A pull request is checked out as a merge, whose first parent is its base.
      - name: Check what the pull request changes
        if: github.event_name == 'pull_request'
        uses: OWNER/dimcheck@COMMIT
        with:
          changed-since: HEAD^1
      - name: Check everything
        if: github.event_name == 'push'
        uses: OWNER/dimcheck@COMMIT
        with:
          min-decided: 50 # A little under the share that your project has today.
