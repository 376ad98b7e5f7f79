# Save as .github/workflows/whocan.yml.
name: whocan
on: pull_request
permissions:
  contents: read
  pull-requests: write # For the comment.
  security-events: write # For code scanning.
jobs:
  access:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: whocan-dev/whocan@main
        with:
          fail-on: weakened
          comment: true
      # The action leaves whocan on the PATH. These two steps send the findings to code scanning.
      - if: ${{ !cancelled() }}
        run: whocan scan --format sarif -o whocan.sarif
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: whocan.sarif
