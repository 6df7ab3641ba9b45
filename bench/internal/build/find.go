package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/lazy"
)

// Build links the tests of each package that a target names and that has any.
func (s *Scratch) Build(ctx context.Context, t Target) ([]*Tests, error) {
	if err := t.Check(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(strings.TrimSuffix(t.Package, "/...")); err == nil && !filepath.IsAbs(t.Package) {
		t.Package = "./" + t.Package
	}
	t, err := withHeaders(t, ".")
	if err != nil {
		return nil, err
	}
	packages, err := s.List(ctx, t)
	if err != nil {
		return nil, err
	}
	var all []*Tests
	for _, p := range packages {
		if p.Error != nil {
			return nil, errors.New(human.Line(p.Error.Err))
		}
		if p.HasBenchmarks() {
			all = append(all, s.Tests(t, p))
			if err := all[len(all)-1].Link(ctx, 1); err != nil {
				return nil, err
			}
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("--package must name a package with benchmarks, and %s names none", t.Package)
	}
	return all, nil
}

var listedBenchmark = lazy.Regexp(`(?m)^Benchmark\S*$`)

// NoMatch returns the error for a pattern that matches nothing, with the benchmarks that there are.
func NoMatch(ctx context.Context, pattern string, all ...*Tests) error {
	var names []string
	for _, t := range all {
		listed, _ := host.Output(ctx, t.Package.Dir, t.Run.RunEnv, t.Binary(0), "-test.list=^Benchmark") // with none listed, the message says so
		names = append(names, listedBenchmark().FindAllString(listed, -1)...)
	}
	if len(names) == 0 {
		return fmt.Errorf("no benchmark matches %q: there are none", pattern)
	}
	return fmt.Errorf("no benchmark matches %q; there are %s", pattern, human.Some(names))
}

// A Found is one benchmark, with its binary.
type Found struct {
	*sampler.Benchmark
	Tests *Tests
}

// Skips reports whether the benchmark skips itself.
func (f Found) Skips() bool { return f.Fault != nil && f.Fault.Kind == sampler.Skipped }

// Find builds and surveys the packages of a target, on each number of processors. It is an error if nothing matches.
func (s *Scratch) Find(ctx context.Context, t Target) ([]Found, error) {
	all, err := s.Build(ctx, t)
	if err != nil {
		return nil, err
	}
	var found []Found
	for _, built := range all {
		for _, procs := range t.Processors() {
			tests := built.On(procs)
			suite := sampler.Survey(ctx, tests, sampler.WallClock, t.Limit())
			if suite.Crash != "" {
				crash := &sampler.Fault{Kind: sampler.Crashed, Message: suite.Crash}
				suite.Benchmarks = append(suite.Benchmarks, &sampler.Benchmark{Name: "(the test binary)", Fault: crash, Suite: suite})
			}
			for _, b := range suite.Benchmarks {
				found = append(found, Found{b, tests})
			}
		}
	}
	if len(found) == 0 && ctx.Err() == nil {
		return nil, NoMatch(ctx, t.Bench, all...)
	}
	if ctx.Err() == nil && !slices.ContainsFunc(found, func(f Found) bool { return !f.Skips() }) {
		return nil, fmt.Errorf("every benchmark skips itself; %s says: %s", found[0].Name, found[0].Fault.Message)
	}
	return found, ctx.Err()
}

// one narrows what a pattern found to a single benchmark.
func one(found []Found, pattern string) (Found, error) {
	var names []string
	var named []Found
	for _, f := range found {
		if len(found) == 1 || f.Name == strings.TrimPrefix(pattern, "Benchmark") {
			named = append(named, f)
		}
		names = append(names, f.Name)
	}
	switch {
	case len(named) == 0:
		return Found{}, fmt.Errorf("%q matches several benchmarks; name one of %s", pattern, human.Some(names))
	case len(named) > 1:
		return Found{}, fmt.Errorf("%s is there %d times; give one package, and one number with --cpu", named[0].Name, len(named))
	case named[0].Skips():
		return Found{}, fmt.Errorf("%s skips itself: %s", named[0].Name, named[0].Fault.Message)
	}
	return named[0], nil
}

// FindOne is Find for a pattern that must name a single benchmark, which must run.
func (s *Scratch) FindOne(ctx context.Context, t Target) (Found, error) {
	all, err := s.Find(ctx, t)
	if err != nil {
		return Found{}, err
	}
	found, err := one(all, t.Bench)
	if err == nil && found.Fault != nil {
		err = fmt.Errorf("%s: %w", found.Name, found.Fault)
	}
	return found, err
}
