# Copy this to .github/workflows/. It passes actionlint, but has not been run on GitHub.
name: bench
on: pull_request
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the merge base must be there
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Install bench
        env:
          SOURCE: ${{ vars.TOURBENCH_GIT_URL }} # tourbench is not published, so name your clone of it
        run: |
          git clone --depth 1 -- "$SOURCE" "$RUNNER_TEMP/tourbench"
          go -C "$RUNNER_TEMP/tourbench" install ./cmd/bench
      - name: Compare
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: >-
          bench compare "$BASE...HEAD" --package ./... --gate sec/op,allocs/op
          --format markdown --out "$RUNNER_TEMP/compare" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: compare
          path: ${{ runner.temp }}/compare
