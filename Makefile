GO ?= go
CC = gcc
SUITE ?= default
OUT ?= results/run-$(shell date +%Y%m%d-%H%M%S)
OUT := $(OUT)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
TARGETS ?= linux/amd64 linux/arm64 darwin/arm64 windows/amd64
LINT_VERSION = v2.15.0
LINT = bin/golangci-lint-$(LINT_VERSION)
C_BASELINE = --exec 'c=bin/baseline {rows} {cols}'

.PHONY: help build baseline bench test lint generate dist reference historic gate docs clean

help: ## list the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1|\2/p' Makefile | while IFS='|' read -r name text; do printf '  make %-10s %s\n' "$$name" "$$text"; done

build: ## build bin/bench
	@$(GO) build -trimpath -o bin/bench ./cmd/bench

baseline: ## build the C baseline as bin/baseline; needs gcc
	@mkdir -p bin
	$(CC) -O3 -march=native -o bin/baseline examples/c/baseline.c

bench: build ## verify, time and profile every strategy; SUITE=quick takes seconds, and ARGS adds flags
	@$(GO) build -o bin/benchstat golang.org/x/perf/cmd/benchstat
	@rm -f bin/baseline; $(MAKE) -s baseline 2>/dev/null || echo 'The C baseline is left out: it needs gcc.' >&2
	@test ! -e '$(OUT)/run.json' || { echo '$(OUT) already holds a run.' >&2; exit 2; }
	@if test -e bin/baseline; then set -- $(C_BASELINE); fi; \
	bin/bench run --suite '$(SUITE)' --out '$(OUT)' "$$@" $(ARGS); status=$$?; \
	if test -e '$(OUT)/bench.txt'; then \
		printf '\nThe same samples through benchstat:\n'; \
		bin/benchstat -filter .unit:sec/op -table /board,/walk -row /strategy -col .file 'run=$(OUT)/bench.txt'; \
		printf '\nThe files are in %s:\n' '$(OUT)'; \
		printf '  %-12s %s\n' report.html 'the verdict, charts and flame graphs' profiles/ 'a flame graph and a pprof profile for each strategy' \
			bench.txt 'the samples, for benchstat' run.json 'the whole run; report.md and report.csv are exports'; \
	fi; exit $$status

test: ## run the tests
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null || \
		echo 'Chromium is not installed, so the test of report.html in a browser is skipped.'
	$(GO) test ./...
	cd examples/mystrategy && $(GO) test ./...

$(LINT):
	GOBIN='$(CURDIR)/bin' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

lint: $(LINT) ## run gofmt and golangci-lint on every module
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	for module in . enumerators/internal/asmgen examples/mystrategy; do (cd $$module && '$(CURDIR)/$(LINT)' run ./...) || exit 1; done

generate: ## write the assembly kernels again
	cd enumerators/internal/asmgen && for kernels in batch sweep; do \
		$(GO) run . -kernels $$kernels -pkg $$kernels -out ../$$kernels/kernels_amd64.s -stubs ../$$kernels/kernels_amd64.go || exit 1; done

dist: ## pack a binary and the manual for each of TARGETS into dist/
	GO='$(GO)' scripts/dist.sh '$(VERSION)' $(TARGETS)

reference: build baseline ## measure the reference run again and rewrite the docs; PEERS=DIR measures the peers too
	scripts/replace-run.sh results/reference --suite full $(C_BASELINE)
	$(if $(PEERS),$(GO) run ./internal/cmd/reference peers bin/bench '$(PEERS)')
	@$(MAKE) -s docs

historic: build ## measure the thread's comparisons again and rewrite the docs
	scripts/replace-run.sh results/historic --suite historic
	@$(MAKE) -s docs

gate: build ## measure the false alarms and misses of bench compare, and rewrite the docs
	$(GO) run ./internal/cmd/reference gate bin/bench
	@$(MAKE) -s docs

docs: ## rewrite the tables and charts in the docs from the data under results/
	$(GO) run ./internal/cmd/reference docs

clean: ## remove what was built; runs stay
	rm -rf bin dist
