package gate

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/textfile"
)

const maxFile = 256 << 20

// storedIn returns the file with the results of a folder, if it has one.
func storedIn(dir string) string {
	for _, name := range []string{runfile.JSONName, runfile.BenchName} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

func (c *Comparison) stored() error {
	for side, path := range c.Sides {
		set, err := c.load(cmp.Or(storedIn(path), path))
		if err != nil {
			return fmt.Errorf("%s: %w", path, atomicfile.Cause(err))
		}
		c.sides[side] = set
	}
	return c.judgeStored()
}

func (c *Comparison) judgeStored() error {
	c.match()
	if err := c.checkPairs(); err != nil {
		return err
	}
	for _, p := range c.pairs {
		p.method = "stored"
	}
	families := c.families()
	alpha := func(row *Row) float64 { return stats.Alpha / float64(families[row.Unit]) }
	c.addRows(func(row *Row, before, after []float64) {
		p := row.pair
		drift := max(p.old.Drift, p.new.Drift)
		if row.Role == record.Count {
			drift = 0
		}
		if steadyBefore, steadyAfter := p.steadyTimes(); row.Role == record.Time && min(len(steadyBefore), len(steadyAfter)) >= stats.SamplesNeeded(alpha(row)) {
			before, after, drift = steadyBefore, steadyAfter, max(p.old.SteadyDrift, p.new.SteadyDrift)
			row.Old, row.New, row.Samples = stats.Middle(before), stats.Middle(after), min(len(before), len(after))
			row.Method = "stored, steady"
		}
		row.judge(stats.Unpaired(after, before, alpha(row)).Allowing(drift))
	})
	c.checkSamples(alpha)
	c.warn("stored results were not interleaved, so a change in the machine's load reads as a change in the code; " +
		"compare revisions to rule that out")
	return nil
}

// steadyTimes returns each side's, in seconds. They were counted in cycles, so on one machine one clock serves for both.
func (p *pair) steadyTimes() (before, after []float64) {
	before, after = p.old.Values(record.SteadyUnit), p.new.Values(record.SteadyUnit)
	clocks := 1.0
	if p.old.Hertz > 0 && p.new.Hertz > 0 && machineOf(p.old) == machineOf(p.new) {
		clocks = p.new.Hertz / p.old.Hertz
	}
	for i := range before {
		before[i] /= 1e9
	}
	for i := range after {
		after[i] *= clocks / 1e9
	}
	return before, after
}

// checkSamples refuses to pass on a gated unit that has too few samples for any verdict.
func (c *Comparison) checkSamples(alpha func(*Row) float64) {
	for _, unit := range c.gatedUnits() {
		var rows, undecidable, needed int
		for _, row := range c.Rows {
			if row.failed() || !sameUnit(row.Unit, unit) {
				continue
			}
			rows++
			if !row.Ratio.Bounded() {
				undecidable++
				needed = stats.SamplesNeeded(alpha(row))
			}
		}
		switch undecidable {
		case 0:
		case rows:
			c.needed = needed
		default:
			c.warn("%s had fewer than the %d samples a side that a verdict takes", human.Plural(undecidable, "row"), needed)
		}
	}
}

var runHeader = regexp.MustCompile(`^\s*\{\s*"format"`)

func (c *Comparison) load(path string) (*record.Set, error) {
	input, name, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	text, err := textfile.Read(input, maxFile)
	if err != nil {
		return nil, err
	}
	set, err := read(path, text)
	if err != nil {
		return nil, err
	}
	if len(set.Series) == 0 && set.Crash == "" {
		return nil, errors.New("it holds no benchmark results")
	}
	for _, line := range set.Unread {
		c.warn("%s: cannot read the result line %q", name, line)
	}
	if set.Partial {
		c.warn("%s: the run is partial", name)
	}
	return set, nil
}

func read(path, text string) (*record.Set, error) {
	if !strings.HasSuffix(path, runfile.JSONName) && !runHeader.MatchString(text) {
		return store.Read(text), nil
	}
	run, err := runfile.Parse(text)
	if err != nil {
		return nil, err
	}
	return view.Work(run).Record(), nil
}
