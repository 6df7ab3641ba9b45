// Package view presents a run: as tables in a terminal, as JSON, Markdown and CSV, and as one offline page.
// The figures are worked out once, here, and every view prints them.
package view

import (
	"cmp"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// LeastQuietRounds is how many rounds with a quiet core a run tries to get for each sliced contender.
const LeastQuietRounds = 6

// leastGain is the smallest difference between contenders that is called one.
const leastGain = 0.01

// Figures are what a run's samples say.
type Figures struct {
	*runfile.Run
	Standings []*Standings

	hertz float64 // the clock that turns quiet cycles into times
}

// Standings are the figures of one workload.
type Standings struct {
	*runfile.Workload
	Rows     []*Row // the timed contenders, in the order of the run
	Baseline *Row
	// Quiet says that times are for an undisturbed core. NeverQuiet says that they would have been, had there been one.
	Quiet, NeverQuiet bool
}

// A Row is the figures of one contender on one workload.
type Row struct {
	*runfile.Entry
	Time    stats.Estimate // of a call, in seconds
	Cycles  stats.Estimate // for each unit of work; zero if the work is not known
	Typical float64        // the median wall time, disturbances included
	Allocs  float64
	Speedup Gain // over the baseline

	byRound   []float64 // the time; 0 in a round that has none
	perSecond float64   // cycles
}

// A Gain is how many times faster one contender is than another.
type Gain struct {
	stats.Estimate
	Fewer, Cheaper float64 // whose product it is, if both count their work
	Real           bool
}

// Work works out the figures of a run.
func Work(r *runfile.Run) *Figures {
	// Quiet slices are counted in cycles. One clock for the whole run turns them into times, so that the two always agree.
	var clocks []float64
	for _, w := range r.Workloads {
		for _, e := range w.Timed() {
			clocks = append(clocks, nonZero(e.Column(func(s runfile.Sample) float64 { return s.QuietGHz }))...)
		}
	}
	f := &Figures{Run: r, hertz: 1e9 * stats.Middle(clocks)}
	for _, w := range r.Workloads {
		f.Standings = append(f.Standings, newStandings(w, f.hertz))
	}
	return f
}

func nonZero(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(value float64) bool { return value == 0 })
}

func quietCycles(s runfile.Sample) float64 { return s.QuietCycles }

func newStandings(w *runfile.Workload, hertz float64) *Standings {
	s := &Standings{Workload: w}
	for _, e := range w.Timed() {
		s.Rows = append(s.Rows, &Row{Entry: e})
		if e.Method == runfile.Sliced {
			const enough = 3
			lacksQuiet := hertz == 0 || len(nonZero(e.Column(quietCycles))) < min(enough, len(e.Samples))
			s.Quiet, s.NeverQuiet = true, s.NeverQuiet || lacksQuiet
		}
	}
	s.Quiet = s.Quiet && !s.NeverQuiet
	for _, row := range s.Rows {
		s.fillAlone(row, hertz)
	}
	for _, row := range s.Rows {
		if anchor := s.Row(row.Anchor); anchor != nil && anchor.Anchor == "" {
			row.scaleFrom(anchor)
		}
		if per, _ := w.Per(row.Entry); per > 0 {
			row.Cycles = row.Time.Scaled(row.perSecond / per)
		}
	}
	if len(s.Rows) > 0 {
		s.Baseline = cmp.Or(s.Row(w.Baseline), s.Rows[0])
	}
	for _, row := range s.Rows {
		row.Speedup = s.Gain(s.Baseline, row)
	}
	return s
}

func (r *Row) middle(figure func(runfile.Sample) float64) float64 {
	return stats.Middle(r.Column(figure))
}

func (s *Standings) fillAlone(r *Row, hertz float64) {
	r.byRound, r.Typical = r.Seconds(), stats.Middle(r.Seconds())
	r.Allocs = r.middle(func(s runfile.Sample) float64 { return s.Allocs })
	r.perSecond = r.middle(func(s runfile.Sample) float64 { return s.Cycles }) / r.Typical
	switch cpuTimes := r.Column(func(s runfile.Sample) float64 { return s.CPUSeconds }); {
	case r.Method != runfile.Sliced:
	case s.Quiet:
		r.byRound, r.perSecond = r.Column(func(s runfile.Sample) float64 { return s.QuietCycles / hertz }), hertz
	case !slices.Contains(cpuTimes, 0): // the next best, since it leaves out the spells without a core
		r.byRound, r.perSecond = cpuTimes, r.perSecond*r.Typical/stats.Middle(cpuTimes)
	}
	// Processes often fall into two groups a few percent apart, between which a median would jump.
	r.Time = stats.Median(nonZero(r.byRound), stats.Alpha)
	if s.Quiet {
		r.Time = r.Time.Around(stats.MiddleHalf(nonZero(r.byRound)))
	}
}

// scaleFrom gives a row its anchor's time, times the ratio that was measured between them.
func (r *Row) scaleFrom(anchor *Row) {
	ratios := r.Column(func(s runfile.Sample) float64 { return s.Ratio })
	if slices.Contains(ratios, 0) {
		return
	}
	for round, ratio := range ratios {
		r.byRound[round] = anchor.byRound[round] * ratio
	}
	r.Time = stats.Median(nonZero(r.byRound), stats.Alpha).Around(anchor.Time.Value * stats.Middle(ratios))
	busy := func(row *Row) float64 {
		return row.middle(func(s runfile.Sample) float64 { return s.CPUSeconds / s.Seconds })
	}
	r.perSecond = anchor.perSecond
	if r.Method != runfile.SharedCore && busy(anchor) > 0 {
		r.perSecond *= busy(r) / busy(anchor)
	}
}

// Of returns the standings of a workload, or nil.
func (f *Figures) Of(workload string) *Standings {
	for _, s := range f.Standings {
		if s.Name == workload {
			return s
		}
	}
	return nil
}

// Row returns a timed contender, or nil.
func (s *Standings) Row(contender string) *Row {
	if s == nil {
		return nil
	}
	for _, row := range s.Rows {
		if row.Strategy == contender {
			return row
		}
	}
	return nil
}

// Gain is the ratio of two rows' times. Its interval is from the ratios within rounds, and allows for the number of rows.
func (s *Standings) Gain(from, to *Row) Gain {
	value := from.Time.Value / to.Time.Value
	g := Gain{Estimate: stats.Paired(from.byRound, to.byRound, stats.Alpha/float64(max(1, len(s.Rows)-1))).Around(value)}
	pairs := 0
	for round, seconds := range from.byRound {
		if seconds > 0 && to.byRound[round] > 0 {
			pairs++
		}
	}
	if pairs < LeastQuietRounds && pairs < len(from.byRound) { // the two were seldom quiet in the same round
		g.Estimate = stats.Estimate{Value: value, Low: from.Time.Low / to.Time.High, High: from.Time.High / to.Time.Low}
	}
	g.Estimate = g.Widened(s.Noise())
	if from == to {
		g.Estimate = stats.Exactly(1)
	}
	judged := stats.Judge(g.Estimate, leastGain)
	g.Real = judged == stats.Better || judged == stats.Worse
	if !s.Problem.InSteps && from.Work > 0 && to.Work > 0 {
		g.Fewer = float64(from.Work) / float64(to.Work)
		g.Cheaper = value / g.Fewer
	}
	return g
}

// CycleSource is counters only if every cycle in the figures was counted.
func (s *Standings) CycleSource() string {
	for _, row := range s.Rows {
		if s.Quiet || slices.ContainsFunc(row.Samples, func(sample runfile.Sample) bool { return sample.CycleSource() == host.Estimate }) {
			return host.Estimate
		}
	}
	return host.Counters
}

// problems lists those of the run's workloads.
func (f *Figures) problems() (all []*runfile.Problem) {
	for _, w := range f.Workloads {
		if !slices.Contains(all, w.Problem) {
			all = append(all, w.Problem)
		}
	}
	return all
}

// of returns the standings of a problem's workloads.
func (f *Figures) of(p *runfile.Problem) []*Standings {
	return slices.DeleteFunc(slices.Clone(f.Standings), func(s *Standings) bool { return s.Problem != p })
}

// headline returns the workload of a problem that the most contenders share, the longest of those, or nil.
func (f *Figures) headline(p *runfile.Problem) (best *Standings) {
	for _, s := range f.of(p) {
		if len(s.Rows) == 0 {
			continue
		}
		if best == nil || cmp.Or(len(s.Rows)-len(best.Rows), cmp.Compare(s.Rows[0].Time.Value, best.Rows[0].Time.Value)) > 0 {
			best = s
		}
	}
	return best
}

// contenders lists the timed contenders of a problem, in the order of the run.
func (f *Figures) contenders(p *runfile.Problem) (names []string) {
	for _, s := range f.of(p) {
		for _, row := range s.Rows {
			if !slices.Contains(names, row.Strategy) {
				names = append(names, row.Strategy)
			}
		}
	}
	return names
}

// longest returns the workload, of those that all the contenders ran, on which the first took longest. Set-up matters least there.
// One on which the core was never quiet comes last, since its figures are of another kind.
func (f *Figures) longest(p *runfile.Problem, contenders ...string) (best *Standings) {
	for _, s := range f.of(p) {
		if slices.ContainsFunc(contenders, func(name string) bool { return s.Row(name) == nil }) {
			continue
		}
		switch {
		case best == nil, best.NeverQuiet && !s.NeverQuiet:
			best = s
		case best.NeverQuiet == s.NeverQuiet && s.Row(contenders[0]).Time.Value > best.Row(contenders[0]).Time.Value:
			best = s
		}
	}
	return best
}
