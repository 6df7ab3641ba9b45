version: "2"
run:
  tests: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  settings:
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    rules:
      # avo is written to be read as assembly, with its names unqualified.
      - path: asmgen/
        text: dot.imports
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
formatters:
  enable: [gofmt]
