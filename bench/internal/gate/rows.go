package gate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A Row is one benchmark in one unit.
type Row struct {
	// Name tells it from the other benchmarks.
	Name string
	ID   record.ID
	record.Metric
	// Old and New are the values of a call.
	Old, New float64
	// Finding has new over old for its Ratio, whichever way is better.
	stats.Finding
	Threshold float64
	Gated     bool

	// Samples is the rounds, or the stored samples of the side that has fewer.
	Samples int
	// Method says how it was measured.
	Method string
	// Reason says why it was timed, or why not.
	Reason string
	// IsUnchanged says that the change cannot reach it, and that short rounds showed no difference.
	IsUnchanged bool
	// IsEdited says that the benchmark itself differs between the sides.
	IsEdited bool
	// IsHollow says that it measures nothing.
	IsHollow bool
	// Covered is the number of calls in a whole round, if the budget cut that short.
	Covered int
	// Need is about how much longer it would take to settle.
	Need time.Duration
	// Fault is a wrong count or a failure, in place of figures.
	Fault string
	// Work is that of each side, if the benchmark counts any.
	Work Work

	pair *pair
}

// Work is the steps of a call on each side, in some unit. It is zero if they are not counted.
type Work struct {
	Unit     string
	Old, New int64
}

// Failed reports whether it has a Fault.
func (r *Row) Failed() bool { return r.Fault != "" }

// Cost is the ratio with the worse side up.
func (r *Row) Cost() stats.Estimate { return r.asCost(r.Ratio) }

// asCost turns a ratio of values into one of costs, and back.
func (r *Row) asCost(ratio stats.Estimate) stats.Estimate {
	if r.HigherIsBetter {
		return ratio.Inverse()
	}
	return ratio
}

// An interval gives the ratio of a row's values, new over old, for any chance of being wrong.
type interval func(alpha float64) stats.Estimate

func exactly(ratio stats.Estimate) interval { return func(float64) stats.Estimate { return ratio } }

// addRows judges each unit of each pair. intervalOf is for a row whose values vary, and may adjust the row.
func (c *Comparison) addRows(intervalOf func(row *Row, rows int) interval) {
	families := c.families()
	for _, p := range c.pairs {
		if fault := p.fault(); fault != "" {
			c.Rows = append(c.Rows, &Row{Name: p.label, ID: p.sides[record.New].ID, Metric: record.TimeMetric, Fault: fault, Gated: true, pair: p})
			continue
		}
		for _, m := range p.metrics() {
			row := c.newRow(p, m)
			c.judge(row, families[m.Unit], intervalOf)
			c.Rows = append(c.Rows, row)
		}
	}
}

func (c *Comparison) newRow(p *pair, m record.Metric) *Row {
	before, after, id := p.values(record.Old, m), p.values(record.New, m), p.sides[record.New].ID
	row := &Row{
		Name: p.label, ID: id, Metric: m, Old: stats.Median(before), New: stats.Median(after), Samples: min(len(before), len(after)),
		Threshold: c.threshold(id.Name), Gated: c.gates(m.Unit), Method: p.method, Reason: p.reason, pair: p,
		IsUnchanged: p.isUnchanged, IsEdited: p.isEdited,
	}
	if m.Role.IsCount() {
		row.Threshold = cmp.Or(c.CountThreshold, row.Threshold)
		row.Old, row.New = withoutStrays(m, row.Old), withoutStrays(m, row.New)
	}
	if m.Role == record.Time {
		row.Work = p.work()
	}
	return row
}

// withoutStrays rounds a count to what the benchmark's own calls allocate. A set-up or the runtime adds a trace.
func withoutStrays(m record.Metric, count float64) float64 {
	if count < stats.LeastCount(m) {
		return 0
	}
	return math.Round(100*count) / 100
}

func (c *Comparison) judge(row *Row, rows int, intervalOf func(row *Row, rows int) interval) {
	p := row.pair
	before, after := p.values(record.Old, row.Metric), p.values(record.New, row.Metric)
	var values interval
	switch {
	case row.IsUnchanged:
		row.Finding = stats.Finding{Ratio: stats.Unbounded(stats.Ratio(row.New, row.Old)), Verdict: record.Same}
		if row.Old == row.New && row.Role != record.Time {
			row.Ratio = stats.Exactly(1)
		}
		return
	case row.Role.IsCount() && row.Old == 0 && row.New == 0:
		values = exactly(stats.Exactly(1))
	case p.measured == nil && isExact(row.Metric, before, after):
		values = exactly(stats.Exactly(stats.Ratio(row.New, row.Old)))
	case min(slices.Min(before), slices.Min(after)) < 0:
		values = exactly(stats.Unbounded(1))
		c.Warnings.Add(record.NegativeValues, row.Unit, p.label)
	default:
		values = intervalOf(row, rows)
	}
	question := stats.Question{Threshold: row.Threshold, Rows: rows}
	if c.IsMeasured && (row.Role == record.Time || row.Role == record.Rate) {
		question.SizeError = stats.TimeSizeError
	}
	look := question.LookOnce
	if c.IsMeasured {
		look = question.Look
	}
	row.Finding = look(func(alpha float64) stats.Estimate { return row.asCost(values(alpha)) })
	row.Ratio = row.asCost(row.Ratio)
	row.Regression = row.Regression && row.Gated
	if isFromNothing := row.Role.IsCount() && (row.Old == 0) != (row.New == 0); isFromNothing && row.Verdict.IsDifference() {
		row.Ratio = stats.Exactly(stats.Ratio(row.New, row.Old))
	}
	p.allowForHollow(row)
}

// isExact reports whether a metric is a count that came out the same every time.
func isExact(m record.Metric, before, after []float64) bool {
	const repeats = 3
	isConstant := slices.Min(before) == slices.Max(before) && slices.Min(after) == slices.Max(after)
	return isConstant && (m.Exact || m.Role != record.Time && min(len(before), len(after)) >= repeats)
}

// allowForHollow claims no gain for a benchmark that may have lost its work, and nothing at all for one that ignores b.N.
func (p *pair) allowForHollow(row *Row) {
	switch {
	case row.Role != record.Time && row.Role != record.Rate:
	case p.ignoresCalls:
		row.Finding, row.IsHollow = stats.Finding{Ratio: stats.Unbounded(1), Verdict: record.Undecided}, true
	case p.isEmptyLoop[record.Old] && p.isEmptyLoop[record.New]:
		row.Finding, row.IsHollow = stats.Finding{Ratio: stats.Exactly(1), Verdict: record.Same}, true
	case p.isEmptyLoop[record.New] && row.Verdict == record.Better:
		row.Verdict, row.Bounded, row.IsHollow = record.Undecided, true, true
	}
}

// families counts, for each unit, the rows that share the chance of a false alarm with one of its own.
// The gated units are one family.
func (c *Comparison) families() map[string]int {
	rows, gated := map[string]int{}, 0
	for _, p := range c.pairs {
		for _, m := range p.metrics() {
			if p.isUnchanged {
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
		rows[unit] *= max(1, c.Sampling.Repeats)
	}
	return rows
}
