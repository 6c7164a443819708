# As github-actions.yml, but the findings become code scanning alerts.
name: dimcheck
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
  security-events: write

jobs:
  dimcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Of every file, because GitHub closes the alerts that an upload lacks.
      - uses: OWNER/dimcheck@COMMIT
        with:
          sarif: dimcheck.sarif
          min-decided: 50 # A little under the share that your project has today.
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() }}
        with:
          sarif_file: dimcheck.sarif
