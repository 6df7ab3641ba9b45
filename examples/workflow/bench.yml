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
          fetch-depth: 2 # the merge and its parents
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - uses: actions/cache@v4 # unlike that of setup-go, this cache is saved again by every run
        with:
          path: |
            ~/.cache/go-build
            ~/go/pkg/mod
          key: bench-${{ runner.os }}-${{ github.sha }}
          restore-keys: bench-${{ runner.os }}-
      - name: Install bench
        env:
          SOURCE: ${{ vars.TOURBENCH_GIT_URL }} # tourbench is not published, so name your clone of it
        run: |
          git clone --depth 1 -- "$SOURCE" "$RUNNER_TEMP/tourbench"
          go -C "$RUNNER_TEMP/tourbench" install ./cmd/bench
      - name: Compare
        env:
          GOTOOLCHAIN: auto # so that each side gets the toolchain that its go.mod names
        # HEAD is the merge, and its first parent is the base branch as it is now. bench.toml holds the settings.
        run: >-
          bench compare HEAD^1 HEAD
          --format markdown --out "$RUNNER_TEMP/compare" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: compare
          path: ${{ runner.temp }}/compare
