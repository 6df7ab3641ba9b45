package gate

import (
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// Stored compares results that were taken apart. An error means that there was nothing to compare.
func Stored(sides [2]*record.Set, o Options) (*Comparison, error) {
	c := &Comparison{Options: o, sides: sides}
	for _, w := range slices.Concat(sides[record.Old].Warnings, sides[record.New].Warnings) {
		c.Warnings.Add(w.Kind, w.Detail, w.Names...)
	}
	c.match()
	if err := c.checkPairs(); err != nil {
		return nil, err
	}
	for _, p := range c.pairs {
		p.method = "stored"
	}
	c.addRows(storedInterval)
	c.checkSamples()
	c.Warnings.Add(record.NotInterleaved, "")
	return c, c.checkGate()
}

// storedInterval prefers the steady times, which drift far less between two runs.
func storedInterval(row *Row, rows int) interval {
	p := row.pair
	before, after := p.values(record.Old, row.Metric), p.values(record.New, row.Metric)
	drift := max(p.sides[record.Old].Drift, p.sides[record.New].Drift)
	steadyBefore, steadyAfter := p.steadyTimes()
	hasSteady := min(len(steadyBefore), len(steadyAfter)) >= min(row.Samples, stats.SamplesNeeded(stats.Alpha/float64(rows)))
	switch {
	case row.Role.IsCount():
		drift = 0
	case row.Role == record.Cycles && hasSteady:
		drift = stats.SteadyDrift
	case row.Role == record.Time && hasSteady:
		before, after, drift = steadyBefore, steadyAfter, stats.SteadyDrift
		row.Old, row.New, row.Samples = stats.Median(before), stats.Median(after), min(len(before), len(after))
		row.Method = "stored, steady"
	}
	return func(alpha float64) stats.Estimate {
		ratio := stats.Unpaired(after, before, alpha)
		if gross := stats.FromFewSamples(after, before); !ratio.Bounded() && row.asCost(gross).Low > 1 {
			return gross
		}
		return ratio.Allowing(drift)
	}
}

// steadyTimes returns each side's. They were counted in cycles, so on one machine the old side's clock serves for both.
func (p *pair) steadyTimes() (before, after []float64) {
	old, current := p.sides[record.Old], p.sides[record.New]
	before, after = old.Samples.Steady(), current.Samples.Steady()
	if old.Hertz > 0 && current.Hertz > 0 && MachineOf(old) == MachineOf(current) {
		for i := range after {
			after[i] *= current.Hertz / old.Hertz
		}
	}
	return before, after
}

// checkSamples refuses to pass on a gated unit that has too few samples for any verdict.
func (c *Comparison) checkSamples() {
	families := c.families()
	for _, unit := range c.GatedUnits() {
		rows := c.Select(func(r *Row) bool { return !r.Failed() && sameUnit(r.Unit, unit) })
		if len(rows) == 0 {
			continue
		}
		needed := stats.SamplesNeeded(stats.Alpha / float64(families[rows[0].Unit]))
		canBeJudged := func(r *Row) bool { return r.Samples >= needed || r.Ratio.Low == r.Ratio.High }
		if !slices.ContainsFunc(rows, canBeJudged) {
			c.SamplesNeeded = needed
		}
	}
}
