package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
)

// Sides are two revisions, ready to be measured.
type Sides struct {
	Packages []*Package
	Warnings record.Warnings
	// Marks are what happened to the benchmarks themselves.
	Marks []record.Mark
	// AreAlike says that both were given the same test files, so that an edited benchmark is the same on both.
	AreAlike bool
	// IsOnlyEdited says that they differ in nothing but test files.
	IsOnlyEdited bool
	// NewFailure says why a package that built on the old side does not on the new.
	NewFailure string
	// LeftOut has what git ignores, and the sides have no copy of.
	LeftOut []string
}

// A Package is one package on both sides. A side may have failed to build it, or may not have it.
type Package struct {
	ImportPath string
	Procs      int
	Sides      [2]sampler.Side
	Failures   [2]string
	Reach      Reach
	// Explain says why one of its benchmarks differs. It may be nil.
	Explain func(context.Context, profile.Question) (profile.Difference, error)
}

// A Reach knows which benchmarks a change can touch, once it has watched both sides run.
type Reach interface {
	Watching(side int, run func())
	Reaches(benchmark string) (expected sampler.Expectation, reason string)
}

// Revisions give the sides for any two.
type Revisions interface {
	// Pair's sides can be measured until it is called again.
	Pair(ctx context.Context, before, after string) (*Sides, error)
}

// Has reports whether a benchmark, or a parent of it, has a mark.
func (s *Sides) Has(id record.ID, kind record.MarkKind) bool {
	return slices.ContainsFunc(s.Marks, func(m record.Mark) bool { return m.Kind == kind && m.Covers(id.Package, id.Name) })
}

// An origin is where a series is measured.
type origin struct {
	*sampler.Benchmark
	in *Package
}

// Measure surveys both sides, takes rounds of their benchmarks, and judges them. If ctx ends it judges what it has.
// With ErrNothingInCommon it still returns the comparison, for its warnings.
func Measure(ctx context.Context, sides *Sides, o Options) (*Comparison, error) {
	c := &Comparison{Options: o, IsMeasured: true, Warnings: slices.Clone(sides.Warnings)}
	began := o.Sampling.Now()
	origins := c.survey(ctx, sides.Packages)
	if err := cmp.Or(ctx.Err(), c.checkLeftOut(sides.LeftOut)); err != nil {
		return nil, err
	}
	c.match()
	if len(c.sides[record.Old].Series) == 0 && len(c.pairs) == 0 {
		c.Warnings.Add(record.NothingYet, "")
		return c, nil
	}
	if err := c.checkPairs(); err != nil {
		return c, err
	}

	rounds := c.planRounds(sides, origins, o.Sampling.Now()-began)
	err := rounds.Run(ctx)
	if c.Interrupted = ctx.Err() != nil; c.Interrupted {
		c.Warnings.Add(record.Interrupted, "")
	} else if err != nil {
		return nil, err
	}
	c.Took = o.Sampling.Now() - began
	c.pairs = slices.DeleteFunc(c.pairs, func(p *pair) bool { return p.measured != nil && !c.takeRounds(p) })
	if err := c.checkPairs(); err != nil {
		return c, err
	}
	c.addRows(measuredInterval)
	for _, row := range c.Rows {
		row.noteRounds(rounds.IsShortened())
	}
	c.explain(ctx, sides.IsOnlyEdited)
	c.Interrupted = ctx.Err() != nil
	return c, c.checkGate()
}

// survey fills both sides with what each benchmark shows in a moment.
func (c *Comparison) survey(ctx context.Context, packages []*Package) map[*record.Series]origin {
	origins := map[*record.Series]origin{}
	c.sides = [2]*record.Set{{}, {}}
	progress := c.Progress("surveying")
	for done, pkg := range packages {
		for side, set := range c.sides {
			progress((float64(done) + float64(side)/2) / float64(len(packages)))
			suite := &sampler.Suite{Crash: pkg.Failures[side]}
			if pkg.Sides[side] != nil {
				pkg.Reach.Watching(side, func() { suite = sampler.Survey(ctx, pkg.Sides[side], c.Sampling.Now, c.Sampling.Timeout) })
			}
			declared := store.DeclarationsIn(suite.Output)
			for _, b := range suite.Benchmarks {
				s := &record.Series{ID: record.ID{Package: pkg.ImportPath, Name: b.Name, Procs: pkg.Procs}}
				if setFault(s, b.Fault); b.Fault == nil {
					s.Samples = record.Samples{b.First}
					s.Metrics = declared.Measured(b.Name, s.Samples)
				}
				set.Series, origins[s] = append(set.Series, s), origin{b, pkg}
			}
			if suite.Crash != "" {
				id := record.ID{Package: pkg.ImportPath, Name: "(the package)"}
				set.Series = append(set.Series, &record.Series{ID: id, Failure: suite.Crash, FailsPackage: true})
			}
		}
	}
	return origins
}

func setFault(s *record.Series, fault *sampler.Fault) {
	switch {
	case fault == nil:
	case fault.Kind == sampler.Skipped:
		s.Skip = fault.Message
	default:
		s.Failure = fault.Message
	}
}

// checkLeftOut refuses to go on without a benchmark that only lacks a file which the working tree has.
func (c *Comparison) checkLeftOut(leftOut []string) error {
	for _, s := range c.sides[record.New].Series {
		words := strings.FieldsFunc(s.Failure+s.Skip, func(r rune) bool { return strings.ContainsRune(` /\:"'`, r) })
		for _, name := range leftOut {
			if slices.Contains(words, path.Base(name)) {
				return fmt.Errorf("%s may need %s, which git ignores: pass --copy with it (%s)", s.Name, name, s.Failure+s.Skip)
			}
		}
	}
	return nil
}

// planRounds gives each pair that runs on both sides its place among the rounds.
func (c *Comparison) planRounds(sides *Sides, origins map[*record.Series]origin, spent time.Duration) *sampler.Comparison {
	const leastRows, unchangedPerRow = 5, 10 // the first lets a few noisy rows settle; the second is how much cheaper an unchanged one is
	rounds := c.Sampling
	rounds.Progress = c.Progress("comparing")
	rounds.StopsAtRegression = rounds.StopsAtRegression && c.gates(record.TimeUnit)
	var rows float64
	for _, p := range c.pairs {
		if p.fault() != "" {
			continue
		}
		before, after := origins[p.sides[record.Old]], origins[p.sides[record.New]]
		p.in, p.isEdited = after.in, sides.Has(p.sides[record.New].ID, record.Edited) && !sides.AreAlike
		p.measured = &sampler.Pair{Sides: [2]*sampler.Benchmark{before.Benchmark, after.Benchmark}, Threshold: c.threshold(after.Name)}
		p.measured.Expected, p.reason = after.in.Reach.Reaches(after.Name)
		p.isUnchanged = p.measured.Expected == sampler.Unchanged
		if c.noteHollow(p); p.ignoresCalls {
			continue
		}
		rounds.Pairs = append(rounds.Pairs, p.measured)
		if rows++; p.isUnchanged {
			rows -= 1 - 1.0/unchangedPerRow
		}
	}
	if rounds.Budget > 0 {
		rounds.Budget = max(rounds.Budget/2, rounds.Budget-spent)
	} else {
		rounds.Budget = time.Duration(max(rows, leastRows) * float64(c.BudgetPerRow))
		rounds.HasOvertime = true
	}
	return &rounds
}

func (c *Comparison) noteHollow(p *pair) {
	for side, b := range p.measured.Sides {
		p.ignoresCalls = p.ignoresCalls || b.IsHollow()
		p.isEmptyLoop[side] = !b.UsesOwnClock && c.GHz > 0 && b.Pace.IsEmptyLoop(c.GHz)
	}
	switch {
	case p.ignoresCalls:
		c.Warnings.Add(record.IgnoresCalls, "", p.label)
	case p.isEmptyLoop[record.New]:
		c.Warnings.Add(record.EmptyLoop, "", p.label)
	}
}

// takeRounds moves the samples and the faults of its rounds into a pair, and reports whether it is still to be judged.
func (c *Comparison) takeRounds(p *pair) bool {
	m := p.measured
	p.method = m.Turns.String()
	if len(m.Rounds) == 0 {
		p.method = "survey only"
	}
	if p.isUnchanged && m.Expected != sampler.Unchanged {
		p.isUnchanged, p.reason = false, "its short rounds differed, though "+p.reason
	}
	if m.WhyNoTurns != "" {
		p.reason += "; it took no turns, as " + m.WhyNoTurns
	}
	if m.IsCrowded() {
		c.Warnings.Add(record.Crowded, "", p.label)
	}
	samples := m.Samples()
	for side, s := range p.sides {
		s.Samples = samples[side]
		setFault(s, m.Faults[side])
	}
	return !c.leaveOut(p)
}

// measuredInterval judges values that were taken in pairs.
func measuredInterval(row *Row, _ int) interval {
	m := row.pair.measured
	if row.Role == record.Time {
		row.New = row.Old * m.Time(stats.Alpha).Value
		return m.Time
	}
	if row.Unit == record.SpeedUnit {
		return func(alpha float64) stats.Estimate {
			return m.Time(alpha).Inverse().Around(stats.Ratio(row.New, row.Old))
		}
	}
	var rounds []stats.Observation
	for _, r := range m.Rounds {
		ratio := stats.RatioIn(row.Metric, r.Sides)
		if ratio == 0 || math.IsInf(ratio, 0) { // a value of 0 has no logarithm
			return exactly(stats.Unpaired(row.pair.values(record.New, row.Metric), row.pair.values(record.Old, row.Metric), stats.Alpha))
		}
		rounds = append(rounds, stats.Observation{Ratio: ratio, IsWhole: r.IsWhole, Layout: r.Layout})
	}
	isConstant := !slices.ContainsFunc(rounds, func(o stats.Observation) bool { return o.Ratio != rounds[0].Ratio })
	switch {
	case len(rounds) == 0:
		return exactly(stats.Unbounded(stats.Ratio(row.New, row.Old)))
	case row.Role.IsCount() && row.Old == row.New:
		return exactly(stats.Exactly(1))
	case row.Role.IsCount() || row.Exact || isConstant:
		return func(alpha float64) stats.Estimate { return stats.Count(rounds, alpha) }
	}
	return func(alpha float64) stats.Estimate { return stats.Paired(rounds, alpha) }
}

// noteRounds adds what a reader needs to know of how far the measuring got.
func (r *Row) noteRounds(isShortened bool) {
	m := r.pair.measured
	if m == nil || r.Failed() || r.IsHollow {
		return
	}
	r.Need = m.Need()
	if wholes := m.WholeRounds(); isShortened && len(wholes) > 0 {
		r.Covered = wholes[0].Sides[record.New].Calls
	}
	// Short rounds alone can show a change, but cannot rule one out.
	if hasNoWhole := len(m.WholeRounds()) == 0; hasNoWhole && !r.IsUnchanged && !r.Regression {
		r.Verdict, r.Bounded = record.Undecided, false
	}
}
