package profile

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// StatementCaveat says what a count of statements leaves out.
const StatementCaveat = "Statements are counted in the module's own Go code, while the timer runs. " +
	"They leave out the runtime, the standard library, downloaded modules, assembly and C."

// A counter is a test binary that counts its statements.
type counter struct {
	tests *build.Tests
	// call is the function of package testing that counts.
	call  string
	lines []Site
}

// Statements returns what one call of a benchmark runs on each line, on average over so many calls. The most come first.
func (in *Inspector) Statements(ctx context.Context, b *sampler.Benchmark, calls int) ([]CountedLine, error) {
	s, err := in.Subject(ctx, b)
	if err != nil {
		return nil, err
	}
	c, err := in.counter(ctx, b.Pace.HasGoroutines)
	if err != nil {
		return nil, fmt.Errorf("its statements cannot be counted: %w", err)
	}
	s.Benchmark = b.In(c.tests.On(in.Tests.Run.Procs))
	files, _, err := s.trace(ctx, agent.Order{Trace: agent.TraceStatements, Calls: calls}, "")
	if err != nil {
		return nil, fmt.Errorf("its statements cannot be counted: %w", err)
	}
	counts := map[Site]float64{}
	for i, line := range c.lines {
		if total := binary.LittleEndian.Uint64(files[0][8*i:]); total > 0 {
			counts[line] += float64(total) / float64(calls)
		}
	}
	var lines []CountedLine
	for site, count := range counts {
		lines = append(lines, CountedLine{site, count})
	}
	slices.SortFunc(lines, func(a, b CountedLine) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Place, b.Place))
	})
	return lines, nil
}

// counter builds the tests again, with a counter on each statement. Atomic ones are ten times as slow, so only goroutines get those.
func (in *Inspector) counter(ctx context.Context, isShared bool) (*counter, error) {
	if reason := in.Tests.WhyPlain(); reason != "" {
		return nil, errors.New(reason)
	}
	if known := in.counters[isShared]; known != nil {
		return known, nil
	}
	c := &counter{tests: in.Tests.With(build.Overlay{}), call: "TourbenchCount"}
	if isShared {
		c.call = "TourbenchCountShared"
	}
	for _, p := range in.packages {
		for _, name := range p.GoFiles {
			if err := c.add(p, name); err != nil {
				return nil, err
			}
		}
	}
	if len(c.lines) > len(agent.Counts) {
		return nil, errors.New("it has more than a million statements")
	}
	if err := c.tests.Link(ctx, 1); err != nil {
		return nil, err
	}
	if in.counters == nil {
		in.counters = map[bool]*counter{}
	}
	in.counters[isShared] = c
	return c, nil
}

func (c *counter) add(p build.Dependency, name string) error {
	file := filepath.Join(p.Dir, name)
	if !p.IsLocal() || c.tests.Overlay[file] != "" {
		return nil
	}
	source, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	shown := path.Join(p.Path(), name)
	if within, err := filepath.Rel(c.tests.Package.Module.Dir, file); err == nil && filepath.IsLocal(within) {
		shown = filepath.ToSlash(within)
	}
	text, lines, err := instrument(shown, source, c.call, len(c.lines))
	if err != nil {
		return err
	}
	c.lines = append(c.lines, lines...)
	return c.tests.Replace(c.tests.Overlay, file, text)
}

// Discard frees the space of the builds that count.
func (in *Inspector) Discard() {
	for _, c := range in.counters {
		c.tests.Discard()
	}
	in.counters = nil
}
