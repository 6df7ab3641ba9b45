package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// RunDrift is how far a whole run can lie from the median of many. All its rounds share that, so they cannot show it.
// BENCHMARKS.md has the evidence.
const RunDrift = 0.01

// Figures are what a run's samples say. They are worked out once, here, and every table and file prints them.
type Figures struct {
	*record.Run
	Tables []*Table
	// Hertz is the one clock that turns quiet cycles into times, so that the two always agree.
	Hertz float64
}

// A Table is the figures of one workload.
type Table struct {
	*record.Workload
	// Rows are the timed contenders, in the order of the run.
	Rows     []*Row
	Baseline *Row
	// Quiet says that times are for an undisturbed core.
	Quiet bool
	// NeverQuiet says that they would have been, had there been one.
	NeverQuiet bool
}

// A Row is the figures of one contender on one workload.
type Row struct {
	*record.Entry
	// Times has the time of a call in each round, or 0 for a round that does not count.
	Times []float64
	// Time is their median, as benchstat would give it.
	Time Estimate
	// Hertz is the cycles that a second of Time stands for, over all threads.
	Hertz float64
	// Cycles are for each unit of work. They are 0 if the work is not known.
	Cycles Estimate
	// Typical is the median wall time, disturbances included.
	Typical float64
	Allocs  float64
	// Speedup is over the baseline.
	Speedup Gain
}

// A Gain is how many times faster one contender is than another.
type Gain struct {
	Estimate
	// Fewer and Cheaper multiply to it, if both count their work.
	Fewer, Cheaper float64
	// Real says that it can be told from 1.
	Real bool
}

// FiguresOf works out the figures of a run.
func FiguresOf(r *record.Run) *Figures {
	var clocks []float64
	for _, w := range r.Workloads {
		for _, e := range w.Entries {
			clocks = append(clocks, NonZero(e.Samples.Column(func(s record.Sample) float64 { return s.QuietGHz }))...)
		}
	}
	f := &Figures{Run: r, Hertz: 1e9 * Median(clocks)}
	for _, w := range r.Workloads {
		f.Tables = append(f.Tables, newTable(w, f.Hertz))
	}
	return f
}

// NonZero returns the values that are not 0.
func NonZero(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value == 0 })
}

func newTable(w *record.Workload, hertz float64) *Table {
	t := &Table{Workload: w}
	for _, e := range w.Timed() {
		t.Rows = append(t.Rows, &Row{Entry: e})
		if e.Probed {
			const enough = 3
			quiet := NonZero(e.Samples.Column(func(s record.Sample) float64 { return s.QuietCycles }))
			t.Quiet = true
			t.NeverQuiet = t.NeverQuiet || hertz == 0 || len(quiet) < min(enough, len(e.Samples))
		}
	}
	if len(t.Rows) == 0 {
		return t
	}
	t.Quiet = t.Quiet && !t.NeverQuiet
	for _, row := range t.Rows {
		row.fill(t.Quiet, hertz)
	}
	for _, row := range t.Rows {
		if anchor := t.anchorOf(row); anchor != nil {
			row.scaleFrom(anchor)
		}
		row.Time = MedianInterval(NonZero(row.Times), Alpha).Joined(RunDrift)
		if per, _ := w.Per(row.Entry); per > 0 && !row.IsMostlyStartup() {
			row.Cycles = row.Time.Scaled(row.Hertz / per)
		}
	}
	t.setSpeedups()
	return t
}

// Median is that of one figure of the samples.
func (r *Row) Median(figure func(record.Sample) float64) float64 {
	return Median(r.Samples.Column(figure))
}

// Spread is the larger distance from the time to an end of its interval, as a fraction of the time.
func (r *Row) Spread() float64 {
	return max(r.Time.High-r.Time.Value, r.Time.Value-r.Time.Low) / r.Time.Value
}

// IsMostlyStartup is true of a program whose time says too little of its work to be divided by it.
func (r *Row) IsMostlyStartup() bool {
	const tolerable = 0.1
	return r.Startup > tolerable*r.Time.Value
}

func (r *Row) fill(isQuiet bool, hertz float64) {
	r.Times = r.Samples.Values(record.TimeMetric)
	r.Typical = Median(r.Times)
	r.Allocs = Median(r.Samples.Values(record.AllocsMetric))
	r.Hertz = r.Median(func(s record.Sample) float64 { return s.Cycles }) / r.Typical
	if r.Probed && isQuiet {
		r.Times, r.Hertz = r.Samples.Column(func(s record.Sample) float64 { return s.QuietCycles / hertz }), hertz
	}
}

func (r *Row) ratios() []float64 {
	return r.Samples.Column(func(s record.Sample) float64 { return s.Ratio })
}

// anchorOf returns the row whose time another's is a measured multiple of, or nil.
func (t *Table) anchorOf(r *Row) *Row {
	anchor := t.Row(r.Anchor)
	if anchor == nil || anchor.Anchor != "" || slices.Contains(r.ratios(), 0) {
		return nil
	}
	return anchor
}

// scaleFrom gives a row its anchor's times, each multiplied by a ratio that was measured between them.
func (r *Row) scaleFrom(anchor *Row) {
	anchors, ratios := NonZero(anchor.Times), r.ratios()
	for round, ratio := range ratios {
		r.Times[round] = anchors[round%len(anchors)] * ratio
	}
	// The scatter is that of both, but the median must be the product of the two medians.
	centring := Median(anchors) * Median(ratios) / Median(r.Times)
	for round := range r.Times {
		r.Times[round] *= centring
	}
	cores := func(row *Row) float64 {
		return row.Median(func(s record.Sample) float64 { return s.CPUSeconds / s.Seconds })
	}
	if cores(anchor) > 0 {
		r.Hertz = anchor.Hertz * cores(r) / cores(anchor)
	}
}

// Of returns the table of a workload, or nil.
func (f *Figures) Of(workload string) *Table {
	if at := slices.IndexFunc(f.Tables, func(t *Table) bool { return t.Name == workload }); at >= 0 {
		return f.Tables[at]
	}
	return nil
}

// Row returns a timed contender, or nil. The table may be nil too.
func (t *Table) Row(contender string) *Row {
	if t == nil {
		return nil
	}
	if at := slices.IndexFunc(t.Rows, func(r *Row) bool { return r.Strategy == contender }); at >= 0 {
		return t.Rows[at]
	}
	return nil
}

// Only returns the table of some of the contenders, with the first for its baseline unless the run names one.
func (t *Table) Only(keeps func(contender string) bool) *Table {
	some := *t
	some.Rows = nil
	for _, row := range t.Rows {
		if keeps(row.Strategy) {
			some.Rows = append(some.Rows, new(*row))
		}
	}
	some.setSpeedups()
	return &some
}

func (t *Table) setSpeedups() {
	for _, row := range t.Rows {
		t.Baseline = cmp.Or(t.Row(t.Workload.Baseline), t.Rows[0])
		row.Speedup = t.Gain(t.Baseline, row)
	}
}

// Gain is the ratio of two rows' times. It is called real only after Bonferroni's correction for the number of rows.
func (t *Table) Gain(from, to *Row) Gain {
	const leastGain = 0.01 // that is called a difference
	value := from.Time.Value / to.Time.Value
	g := Gain{Estimate: Exactly(1)}
	if from != to {
		interval := func(alpha float64) Estimate {
			return t.ratio(from, to, alpha).Around(value).Joined(math.Sqrt2 * RunDrift).Allowing(max(from.Doubt, to.Doubt))
		}
		found := Question{Threshold: leastGain, Rows: len(t.Rows) - 1}.LookOnce(interval)
		g.Estimate, g.Real = found.Ratio, found.Verdict.IsDifference()
	}
	if !t.Problem.InSteps && from.Work > 0 && to.Work > 0 {
		g.Fewer = float64(from.Work) / float64(to.Work)
		g.Cheaper = value / g.Fewer
	}
	return g
}

// ratio uses the ratios to an anchor where it can, since the machine's moods cancel in those.
func (t *Table) ratio(from, to *Row, alpha float64) Estimate {
	fromAnchor, toAnchor := t.anchorOf(from), t.anchorOf(to)
	switch {
	case fromAnchor == to:
		return MedianInterval(from.ratios(), alpha)
	case toAnchor == from:
		return MedianInterval(to.ratios(), alpha).Inverse()
	case fromAnchor != nil && fromAnchor == toAnchor:
		return fewOrUnpaired(from.ratios(), to.ratios(), alpha)
	}
	return fewOrUnpaired(NonZero(from.Times), NonZero(to.Times), alpha)
}

// fewOrUnpaired sets the ends of two intervals against each other, where there are too few samples for ranks to say anything.
func fewOrUnpaired(a, b []float64, alpha float64) Estimate {
	if ratio := Unpaired(a, b, alpha); ratio.Bounded() {
		return ratio
	}
	return MedianInterval(a, alpha).Over(MedianInterval(b, alpha))
}

// CycleSource is counters only if every cycle in the figures was counted.
func (t *Table) CycleSource() record.CycleSource {
	isEstimated := func(s record.Sample) bool { return s.CycleSource() == record.Estimate }
	for _, row := range t.Rows {
		if t.Quiet || slices.ContainsFunc(row.Samples, isEstimated) {
			return record.Estimate
		}
	}
	return record.Counters
}
