package compare

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/textfile"
)

const maxFile = 256 << 20

// A side is the old or the new results.
type side struct {
	*benchtext.Results
	noise map[string]float64 // by benchmark, for a run that measured it
}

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
	for i, path := range c.Sides {
		s, err := c.load(cmp.Or(storedIn(path), path))
		if err != nil {
			return fmt.Errorf("%s: %w", path, atomicfile.Cause(err))
		}
		c.sides[i] = s
	}
	return c.judgeStored()
}

func (c *Comparison) judgeStored() error {
	if err := c.match(); err != nil {
		return err
	}
	c.addRows(func(p *pair, unit string, alpha float64) verdict.Estimate {
		// Between two runs the machine drifts at least as far as within one.
		noise := max(c.sides[0].noise[p.old.Name], c.sides[1].noise[p.new.Name])
		return verdict.Unpaired(p.new.Values[unit], p.old.Values[unit], alpha).Widened(noise)
	})
	undecidable := c.count(func(r *Row) bool { return r.Gated && !r.Ratio.Bounded() && r.Fault == "" })
	if undecidable > 0 {
		first := c.Rows[slices.IndexFunc(c.Rows, func(r *Row) bool { return r.Gated && r.Fault == "" })]
		needed := verdict.SamplesNeeded(c.alpha(first.Unit))
		if undecidable == c.count(func(r *Row) bool { return r.Gated }) {
			c.needed = needed
		} else {
			c.warn("%s had fewer than the %d samples a side that a verdict takes", human.Plural(undecidable, "row"), needed)
		}
	}
	c.warn("stored results were not interleaved, so a change in the machine's load reads as a change in the code; " +
		"compare revisions to rule that out")
	return nil
}

var runHeader = regexp.MustCompile(`^\s*\{\s*"format"`)

func (c *Comparison) load(path string) (*side, error) {
	input, name, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	text, err := textfile.Read(input, maxFile)
	if err != nil {
		return nil, err
	}
	s := &side{noise: map[string]float64{}}
	if strings.HasSuffix(path, runfile.JSONName) || runHeader.MatchString(text) {
		err = s.fromRun(text)
	} else {
		s.Results = benchtext.Read(text)
	}
	if err != nil {
		return nil, err
	}
	if len(s.Series) == 0 && s.Crash == "" {
		return nil, errors.New("it holds no benchmark results")
	}
	for _, line := range s.Unread {
		c.warn("%s: cannot read the result line %q", name, line)
	}
	if slices.ContainsFunc(s.Series, func(series *benchtext.Series) bool { return series.Config["partial"] == "true" }) {
		c.warn("%s: the run is partial", name)
	}
	return s, nil
}

// fromRun reads a run as its own bench.txt would be read, with the messages and the long answers that only run.json has.
func (s *side) fromRun(text string) error {
	run, err := runfile.Parse(text)
	if err != nil {
		return err
	}
	var benchmarks strings.Builder
	if err := run.WriteBenchmarks(&benchmarks); err != nil {
		return err
	}
	s.Results = benchtext.Read(benchmarks.String())
	for _, w := range run.Workloads {
		for _, e := range w.Entries {
			name := w.BenchmarkName(e)
			counted := fmt.Sprint(name, "-", e.Threads)
			s.noise[counted] = w.Noise()
			for _, series := range s.Series {
				switch {
				case series.Name == name && e.Error != "":
					series.Failure = e.Error
				case series.Name == counted:
					series.Config[answerKey] = w.Answer
				}
			}
		}
	}
	return nil
}
