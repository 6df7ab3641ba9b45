package gobuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/internal/human"
)

// Tests is a package's test binary, under one layout or more.
type Tests struct {
	Linker
	ImportPath, Module string
	Units              benchfmt.UnitMetadataMap // that Find saw declared

	folder string
	calls  map[string]int // that fill glance, by benchmark
}

// glance is for how long each benchmark runs when they are listed.
const glance = 5 * time.Millisecond

// Tests prepares to link the tests of a package that List returned.
func (s *Scratch) Tests(t Target, p Package) *Tests {
	t.Package = p.ImportPath
	return &Tests{
		Linker:     Linker{Scratch: s, Target: t, Test: true},
		ImportPath: p.ImportPath,
		Module:     p.Module.Path,
		folder:     p.Dir,
		calls:      map[string]int{},
	}
}

// Rebuilt returns the same tests under another target. It shares the binaries if the build is the same.
func (t *Tests) Rebuilt(target Target) *Tests {
	other := *t
	other.Target, other.binaries = target, slices.Clone(t.binaries)
	if !slices.Equal(target.Flags, t.Flags) || !slices.Equal(target.Env, t.Env) {
		other.binaries = nil
	}
	return &other
}

// Benchmarks builds the one package that a target names, and lists the benchmarks that match a pattern.
func (s *Scratch) Benchmarks(ctx context.Context, t Target, pattern string) (*Tests, []*benchtext.Series, error) {
	if err := CheckPattern(pattern); err != nil {
		return nil, nil, err
	}
	if _, err := os.Stat(t.Package); err == nil && !filepath.IsAbs(t.Package) {
		t.Package = "./" + t.Package
	}
	packages, err := s.List(ctx, t)
	if err == nil && len(packages) == 1 && packages[0].Error != nil {
		err = errors.New(human.Line(packages[0].Error.Err))
	}
	if err != nil {
		return nil, nil, err
	}
	packages = slices.DeleteFunc(packages, func(p Package) bool { return !p.HasTests() })
	if len(packages) != 1 {
		return nil, nil, fmt.Errorf("--package must name one package with tests, and %s names %d", t.Package, len(packages))
	}
	tests := s.Tests(t, packages[0])
	if err := tests.Link(ctx, 1); err != nil {
		return nil, nil, err
	}
	found := tests.Find(ctx, pattern)
	if len(found) == 0 {
		return nil, nil, cmp.Or(ctx.Err(), NoMatch(ctx, pattern, tests))
	}
	return tests, found, ctx.Err()
}

// CheckPattern refuses what go test -bench would.
func CheckPattern(pattern string) error {
	if _, err := regexp.Compile(pattern); err != nil {
		return fmt.Errorf("--bench: %w", err)
	}
	return nil
}

// NoMatch returns the error for a pattern that matches nothing, with the benchmarks that there are.
func NoMatch(ctx context.Context, pattern string, all ...*Tests) error {
	var names []string
	for _, t := range all {
		listed, _ := process.Output(ctx, t.folder, t.RunEnv, t.Binary(0), "-test.list=^Benchmark") // with none listed, the message says so
		names = append(names, regexp.MustCompile(`(?m)^Benchmark\S*$`).FindAllString(listed, -1)...)
	}
	if len(names) == 0 {
		return fmt.Errorf("no benchmark matches %q: there are none", pattern)
	}
	return fmt.Errorf("no benchmark matches %q; there are %s", pattern, someOf(names))
}

func someOf(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(names[:most:most], fmt.Sprint(len(names)-most, " more"))
	}
	return human.List(names)
}

// One narrows what a pattern found to a single benchmark.
func One(found []*benchtext.Series, pattern string) ([]*benchtext.Series, error) {
	var names []string
	for i, s := range found {
		if len(found) == 1 || s.Name == strings.TrimPrefix(pattern, "Benchmark") {
			return found[i : i+1], nil
		}
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("%q matches several benchmarks; name one of %s", pattern, someOf(names))
}

// An execution is one run of a test binary.
type execution struct {
	*benchtext.Results
	wall, cpu time.Duration
}

func (t *Tests) execute(ctx context.Context, round int, env []string, args ...string) execution {
	var output tail
	cmd := process.Command(ctx, t.Binary(round), append([]string{"-test.run=^$", "-test.benchmem"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.folder, &output, &output
	cmd.Env = slices.Concat(cmd.Environ(), env, t.RunEnv)
	began := time.Now()
	err := process.Run(ctx, cmd)
	e := execution{benchtext.Read(string(output)), time.Since(began), process.CPU(cmd)}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) && !e.Failed() {
		e.Crash = human.Line(err.Error() + ": " + string(output[max(0, len(output)-150):]))
	}
	return e
}

// A tail keeps the last megabytes of a benchmark that prints at every iteration.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const most = 64 << 20
	*t = append(*t, data...)
	if len(*t) > most { // the start holds the name
		*t = append((*t)[:most/4], (*t)[len(*t)-most/4:]...)
	}
	return len(data), nil
}

// Find runs each benchmark that matches a pattern for a moment. A crash is a Series with a Failure.
func (t *Tests) Find(ctx context.Context, pattern string) []*benchtext.Series {
	// On one processor go test adds nothing to the names.
	e := t.execute(ctx, 0, nil, "-test.bench="+pattern, "-test.cpu=1", "-test.benchtime="+glance.String())
	t.Units = e.Units
	for _, s := range e.Series {
		t.calls[s.Name], s.Package, s.Config = s.Iterations, t.ImportPath, nil
	}
	if e.Crash != "" {
		return append(e.Series, &benchtext.Series{Package: t.ImportPath, Name: cmp.Or(e.CrashedIn, "(the test binary)"), Failure: e.Crash})
	}
	return e.Series
}

// runOne runs a benchmark for so many iterations.
func (t *Tests) runOne(ctx context.Context, name string, o measure.Order, env []string, args ...string) (*benchtext.Series, execution, error) {
	if o.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, o.Limit+time.Second, fmt.Errorf("timed out after %v", o.Limit.Round(time.Second)))
		defer cancel()
	}
	pattern := "^Benchmark" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	e := t.execute(ctx, o.Round, env, append(args, "-test.bench="+pattern, fmt.Sprintf("-test.benchtime=%dx", max(1, o.Calls)))...)
	switch {
	case ctx.Err() != nil:
		return nil, e, context.Cause(ctx)
	case e.Crash != "":
		return nil, e, errors.New(e.Crash)
	case len(e.Series) == 0:
		return nil, e, errors.New("it gave no result")
	case e.Series[0].Failure != "":
		return nil, e, errors.New(e.Series[0].Failure)
	}
	return e.Series[0], e, nil
}

// Profile records a benchmark, one call of which takes so many seconds, for about a length of time.
func (t *Tests) Profile(ctx context.Context, name string, seconds float64, length time.Duration) (cpu, allocs *flame.Recording, err error) {
	stem := filepath.Join(t.Scratch.Dir, fmt.Sprint("profile-", t.Scratch.binaries.Add(1)))
	calls := int(min(max(1, length.Seconds()/seconds), float64(max(1, t.calls[name]))*float64(4*length/glance), 1e9))
	profiles := []string{"-test.cpuprofile=" + stem + ".cpu", "-test.memprofile=" + stem + ".mem"}
	if _, _, err := t.runOne(ctx, name, measure.Order{Calls: calls}, nil, profiles...); err != nil {
		return nil, nil, err
	}
	cpu, cpuErr := flame.Open(stem+".cpu", calls)
	allocs, allocsErr := flame.Open(stem+".mem", calls)
	return cpu, allocs, cmp.Or(cpuErr, allocsErr)
}
