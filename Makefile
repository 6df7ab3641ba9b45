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
MODULES = . enumerators/internal/asmgen examples/mystrategy examples/mywalk examples/queens
REFERENCE = $(GO) run ./bench/reference

.PHONY: help build baseline bench test lint generate dist reference historic paths peers gate cases agree icgca repeat records hash docs clean

help: ## list the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/\1|\2/p' Makefile | while IFS='|' read -r name text; do printf '  make %-10s %s\n' "$$name" "$$text"; done

build: ## build bin/bench
	@$(GO) build -trimpath -ldflags=-funcalign=64 -o bin/bench ./cmd/bench

baseline: ## build the C baseline as bin/baseline; needs gcc
	@mkdir -p bin
	$(CC) -O3 -march=native -o bin/baseline examples/c/baseline.c

bench: build ## verify, time and profile every strategy; SUITE=quick takes seconds, and ARGS adds flags
	@$(GO) build -o bin/benchstat golang.org/x/perf/cmd/benchstat
	@rm -f bin/baseline; $(MAKE) -s baseline 2>/dev/null || echo 'The C baseline is left out: it needs gcc.' >&2
	@test ! -e '$(OUT)/run.json' || { echo '$(OUT) already holds a run.' >&2; exit 2; }
	@if test -e bin/baseline; then set -- $(C_BASELINE); fi; \
	scripts/bench.sh '$(OUT)' --suite '$(SUITE)' "$$@" $(ARGS)

test: ## run the tests
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null || \
		echo 'Chromium is not installed, so the test of report.html in a browser is skipped.'
	$(GO) test ./...
	cd examples/mystrategy && $(GO) test ./...
	cd examples/mywalk && $(GO) test ./...
	cd examples/queens && $(GO) test ./...

$(LINT):
	GOBIN='$(CURDIR)/bin' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

lint: $(LINT) ## run gofmt and golangci-lint on every module
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	for module in $(MODULES); do (cd $$module && '$(CURDIR)/$(LINT)' run ./...) || exit 1; done

generate: ## write the assembly kernels again
	cd enumerators/internal/asmgen && $(GO) run . -pkg sweep -out ../sweep/kernels_amd64.s -stubs ../sweep/kernels_amd64.go
	cd enumerators/internal/asmgen && $(GO) run ./batchgen ../batch
	cd enumerators/internal/asmgen && $(GO) run ./neongen ../sweep

dist: ## pack a binary and the manual for each of TARGETS into dist/
	GO='$(GO)' scripts/dist.sh '$(VERSION)' $(TARGETS)

reference: build baseline ## measure the reference run again, and rewrite the docs; PEERS=DIR measures the peers too
	scripts/replace-run.sh results/default $(C_BASELINE)
	scripts/replace-run.sh results/reference --suite full --explain $(C_BASELINE)
	@$(MAKE) -s $(if $(PEERS),peers,docs)

historic: build ## measure the thread's comparisons again, and rewrite the docs
	scripts/replace-run.sh results/historic --suite historic
	@$(MAKE) -s docs

paths: build ## measure self-avoiding paths and strips beside the programs in PEERS=DIR
	$(REFERENCE) paths bin/bench '$(PEERS)'
	@$(MAKE) -s docs

peers: build ## measure beside the programs in PEERS=DIR, and rewrite the docs
	$(REFERENCE) peers bin/bench '$(PEERS)'
	@$(MAKE) -s docs

gate: build ## measure the false alarms and misses of bench compare, and rewrite the docs
	$(REFERENCE) gate bin/bench
	@$(MAKE) -s docs

cases: build ## gate the benchmarks that are easy to measure wrongly, and rewrite the docs
	$(REFERENCE) cases bin/bench
	@$(MAKE) -s docs

agree: build ## set our figures against go test's on the clones in LIBRARIES=DIR, and rewrite the docs
	$(REFERENCE) agree bin/bench '$(LIBRARIES)'
	$(REFERENCE) planted bin/bench '$(LIBRARIES)'
	@$(MAKE) -s docs

icgca: build ## count the instances of the ICGCA, in a checkout of TLDC in TLDC=DIR, and rewrite the docs
	$(REFERENCE) icgca bin/bench '$(TLDC)'
	@$(MAKE) -s docs

repeat: build ## measure how well the figures of bench run repeat, and rewrite the docs
	$(REFERENCE) repeat bin/bench
	@$(MAKE) -s docs

records: build ## compute the records that results/records/records.json lacks, and rewrite the docs
	$(REFERENCE) records bin/bench
	@$(MAKE) -s docs

hash: build ## check A000532 up to 21x21 against its published hash; run it after any change to the sweep
	$(REFERENCE) hash bin/bench

docs: ## rewrite the tables and charts in the docs from the data under results/
	$(REFERENCE) docs

clean: ## remove what was built; runs stay
	rm -rf bin dist
