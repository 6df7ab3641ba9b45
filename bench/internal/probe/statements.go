package probe

import (
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// StatementCaveat says what a count of statements leaves out.
const StatementCaveat = "Statements are counted in the module's own Go code, while the timer runs. " +
	"They leave out the runtime, the standard library, downloaded modules, assembly and C."

// mostCounters is the size of the agent's table.
const mostCounters = 1 << 20

// A Counter is a test binary that counts its statements.
type Counter struct {
	tests *build.Tests
	lines []Line
	visit *visit
}

// NewCounter builds the tests again, with a counter on each statement.
func NewCounter(ctx context.Context, tests *build.Tests) (*Counter, error) {
	if reason := tests.WhyPlain(); reason != "" {
		return nil, errors.New(reason)
	}
	packages, err := tests.Dependencies(ctx)
	if err != nil {
		return nil, err
	}
	c := &Counter{tests: tests.Tests(tests.Target, tests.Package)}
	c.tests.Run, c.tests.Overlay = tests.Run, map[string]string{}
	for _, p := range packages {
		for _, name := range p.GoFiles {
			if p.IsLocal() {
				err = errors.Join(err, c.add(p, name))
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if len(c.lines) > mostCounters {
		return nil, errors.New("it has more than a million statements")
	}
	return c, c.tests.Link(ctx, 1)
}

func (c *Counter) add(p build.Dependency, name string) error {
	file := filepath.Join(p.Dir, name)
	if c.tests.Overlay[file] != "" {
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
	text, lines, err := instrument(shown, source, len(c.lines))
	if err != nil {
		return err
	}
	c.lines = append(c.lines, lines...)
	c.tests.Overlay[file] = c.tests.NewFile("counted", ".go")
	return os.WriteFile(c.tests.Overlay[file], []byte(text), 0o666)
}

// Counts are the statements that one call runs on each line.
type Counts map[Line]float64

// Total is the statements of a call.
func (c Counts) Total() (total float64) {
	for _, count := range c {
		total += count
	}
	return total
}

// Count counts over so many calls of a benchmark. Twice the calls less once leaves any set-up out.
func (c *Counter) Count(ctx context.Context, f build.Found, calls int) (_ Counts, err error) {
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	if c.visit == nil {
		c.visit, err = open(ctx, f, c.tests.On(f.Tests.Run.Procs))
	} else {
		err = c.visit.seek(f)
	}
	if err != nil {
		return nil, err
	}
	totals := make([]int64, len(c.lines))
	for i, sign := range []int64{-1, 1} {
		data, _, err := c.visit.record(turns.StatementProbe, (i+1)*calls)
		if err != nil {
			return nil, err
		}
		for counter := range min(len(data)/8, len(totals)) {
			totals[counter] += sign * int64(binary.LittleEndian.Uint64(data[8*counter:]))
		}
	}
	counts := Counts{}
	for counter, total := range totals {
		if total > 0 {
			counts[c.lines[counter]] += float64(total) / float64(calls)
		}
	}
	_, err = c.visit.Leave(f.Tests.Run.Limit())
	return counts, err
}

// Close ends the process that Count keeps for the next benchmark.
func (c *Counter) Close() {
	if c.visit != nil {
		c.visit.Close()
		c.visit = nil
	}
}
