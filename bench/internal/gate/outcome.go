package gate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A Comparison is the rows, and what to bear in mind about them.
type Comparison struct {
	Options
	Rows         []*Row
	Warnings     record.Warnings
	Explanations []Explanation
	// Alone has the benchmarks that only one side has.
	Alone [2][]record.ID
	// IsMeasured says that the sides ran here and now. Otherwise they were stored.
	IsMeasured bool
	// Took is the time that measuring took.
	Took        time.Duration
	Interrupted bool
	// SamplesNeeded is for each side, if they were stored and had too few to decide a gated unit.
	SamplesNeeded int

	sides [2]*record.Set
	pairs []*pair
}

// An Explanation says why a benchmark changed.
type Explanation struct {
	Name string
	// Time is new over old.
	Time float64
	// IsWorse says that it explains a regression, and not an improvement.
	IsWorse bool
	profile.Difference
}

// Series returns the compared benchmarks of one side.
func (c *Comparison) Series(side int) *record.Set {
	set := new(record.Set)
	for _, p := range c.pairs {
		if s := p.sides[side]; s.Name != "" {
			set.Series = append(set.Series, s)
		}
	}
	return set
}

// Select returns the rows that match.
func (c *Comparison) Select(matches func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r *Row) bool { return !matches(r) })
}

// checkGate refuses to pass on a unit that nothing was compared in.
func (c *Comparison) checkGate() error {
	if len(c.Rows) == 0 || len(c.Select((*Row).Failed)) > 0 {
		return nil
	}
	var units []string
	for _, row := range c.Rows {
		if !slices.Contains(units, row.Unit) {
			units = append(units, row.Unit)
		}
	}
	for _, gated := range c.Gate {
		if !slices.ContainsFunc(units, func(unit string) bool { return sameUnit(unit, gated) }) {
			return fmt.Errorf("--gate names %s, but the two sides share only %s", gated, human.List(units))
		}
	}
	return nil
}

// A Status is what a comparison comes to.
type Status int

// The statuses. Their numbers are those with which the command exits.
const (
	Passed Status = iota
	Failed
	BadInput
	CouldNotTell
)

// An Outcome sums a comparison up.
type Outcome struct {
	Status Status
	// Reason is nil only if it passed.
	Reason error
	// Open has the gated rows that keep it from passing, for being undecided.
	Open []*Row
	// Geomean is that of the ratios of the times, in which an unchanged row is 1.
	Geomean float64
	// WorstBound is the highest end of any gated time's interval.
	WorstBound float64
	// Tallies has one for each gated unit.
	Tallies []Tally
}

// A Tally counts the verdicts of one unit.
type Tally struct {
	Unit     string
	Verdicts map[record.Verdict]int
	// Unchanged are among those that are the same.
	Unchanged int
}

// Outcome is the one place where a comparison passes or fails.
func (c *Comparison) Outcome() Outcome {
	o := c.totals()
	o.Open = c.Select(func(r *Row) bool { return r.Gated && !r.Failed() && !r.passes(c.Strict) })
	failed, regressed := c.Select((*Row).Failed), c.Select(func(r *Row) bool { return r.Regression })
	switch {
	case len(failed) > 0:
		o.Status, o.Reason = Failed, fmt.Errorf("%s: %s", failed[0].Name, failed[0].Fault)
	case len(regressed) > 0:
		o.Status, o.Reason = Failed, fmt.Errorf("%s past the threshold of %.3g%%", human.Plural(len(regressed), "regression"), 100*regressed[0].Threshold)
	case c.SamplesNeeded > 0:
		const tooFew = "too few samples to decide any row: it takes %d samples a side, as from go test -count=%[1]d"
		o.Status, o.Reason = BadInput, fmt.Errorf(tooFew, c.SamplesNeeded)
	case len(o.Open) > 0:
		o.Status, o.Reason = CouldNotTell, fmt.Errorf("%s could not be decided", human.Plural(len(o.Open), "row"))
	case len(c.Select(func(r *Row) bool { return r.Gated })) == 0 && (len(c.Rows) > 0 || c.Strict):
		o.Status, o.Reason = CouldNotTell, errors.New("no row can fail, since no benchmark reports a time: choose other units with --gate")
	}
	return o
}

// passes reports whether a row that is no regression lets the gate pass.
func (r *Row) passes(isStrict bool) bool {
	if r.Verdict == record.Undecided {
		return r.Bounded && !isStrict
	}
	return r.Regression || r.IsUnchanged || r.Cost().High <= 1+stats.Question{Threshold: r.Threshold}.Bound()
}

func (c *Comparison) totals() (o Outcome) {
	var ratios []float64
	for _, row := range c.Select(func(r *Row) bool { return r.Role == record.Time && !r.Failed() }) {
		ratio := row.Ratio
		if row.IsUnchanged {
			ratio = stats.Exactly(1)
		}
		ratios = append(ratios, ratio.Value)
		o.WorstBound = max(o.WorstBound, ratio.High)
	}
	o.Geomean = stats.GeometricMean(ratios)
	for _, unit := range c.GatedUnits() {
		tally := Tally{Unit: unit, Verdicts: map[record.Verdict]int{}}
		for _, row := range c.Select(func(r *Row) bool { return sameUnit(r.Unit, unit) && !r.Failed() }) {
			tally.Verdicts[row.Verdict]++
			if row.IsUnchanged {
				tally.Unchanged++
			}
		}
		o.Tallies = append(o.Tallies, tally)
	}
	return o
}
