package gate

import (
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A Row is one benchmark in one unit.
type Row struct {
	Name string
	ID   record.ID
	record.Metric
	Old, New  float64        // as measured
	Ratio     stats.Estimate // new over old
	Samples   int            // on the side that has fewer
	Method    string         // how it was measured
	Threshold float64
	Verdict   stats.Verdict

	Regression bool
	Gated      bool
	Unchanged  string // why the change cannot reach it
	Fault      string // a wrong count or a failure, in place of figures
	Work       string // how the benchmark's work changed, if it counts any

	pair *pair
}

func (r *Row) failed() bool { return r.Fault != "" }

// A judge fills in the figures and the verdict of a row whose values vary.
type judge func(row *Row, before, after []float64)

// addRows judges each unit of each pair.
func (c *Comparison) addRows(vary judge) {
	for _, p := range c.pairs {
		if fault := p.fault(); fault != "" {
			timed := record.Metric{Unit: record.TimeUnit, Role: record.Time}
			c.Rows = append(c.Rows, &Row{Name: p.label, ID: p.new.ID, Metric: timed, Fault: fault, Gated: true, pair: p})
			continue
		}
		for _, m := range p.metrics() {
			c.Rows = append(c.Rows, c.newRow(p, m, vary))
		}
	}
}

func (c *Comparison) newRow(p *pair, m record.Metric, vary judge) *Row {
	before, after := p.old.Values(m.Unit), p.new.Values(m.Unit)
	row := &Row{
		Name: p.label, ID: p.new.ID, Metric: m, Old: stats.Middle(before), New: stats.Middle(after),
		Samples: min(len(before), len(after)), Method: p.method, Threshold: c.threshold(p.new.Name),
		Gated: c.gates(m.Unit), Unchanged: p.unchanged, pair: p,
	}
	if m.Role == record.Time {
		row.Work = p.work()
	}
	switch {
	case p.unchanged != "":
		row.Ratio, row.Verdict = stats.Unbounded(stats.Ratio(row.New, row.Old)), stats.Same
		if row.Old == row.New && m.Role != record.Time {
			row.Ratio = stats.Exactly(1)
		}
	case isExact(m, before, after):
		row.judge(stats.Exactly(stats.Ratio(row.New, row.Old)))
	case m.Role == record.Count && math.Floor(row.Old) == 0 && math.Floor(row.New) == 0:
		row.judge(stats.Exactly(1)) // go test would print 0 for both, whatever strays a few rounds had
	case min(slices.Min(before), slices.Min(after)) < 0:
		row.judge(stats.Unbounded(1))
		c.warn("%s has negative values in %s, which have no ratio", p.label, m.Unit)
	default:
		vary(row, before, after)
	}
	row.Regression = row.Regression && row.Gated
	return row
}

// judge takes the verdict from one interval.
func (r *Row) judge(ratio stats.Estimate) {
	r.Ratio = ratio
	r.Verdict = stats.Judge(r.asCost(ratio), r.Threshold)
	r.Regression = stats.Regressed(r.asCost(ratio), r.Threshold)
}

// asCost turns a ratio of values into one of costs, and back.
func (r *Row) asCost(ratio stats.Estimate) stats.Estimate {
	if r.HigherIsBetter {
		return ratio.Inverse()
	}
	return ratio
}

// isExact reports whether a metric is a count that came out the same every time.
func isExact(m record.Metric, before, after []float64) bool {
	const repeats = 3
	constant := slices.Min(before) == slices.Max(before) && slices.Min(after) == slices.Max(after)
	return constant && (m.Exact || m.Role != record.Time && min(len(before), len(after)) >= repeats)
}

// families counts, for each unit, the rows that share the chance of a false alarm with one of its own.
// The gated units are one family.
func (c *Comparison) families() map[string]int {
	rows, gated := map[string]int{}, 0
	for _, p := range c.pairs {
		for _, m := range p.metrics() {
			if p.unchanged != "" {
				continue
			}
			rows[m.Unit]++
			if c.gates(m.Unit) {
				gated++
			}
		}
	}
	for unit := range rows {
		if c.gates(unit) {
			rows[unit] = gated
		}
	}
	return rows
}

// Dismissed reports whether a sieve found no sign of a difference in the row's benchmark.
func (r *Row) Dismissed() bool { return r.pair.match != nil && r.pair.match.Dismissed }
