// Package report presents a run: as a table in a terminal, as Markdown and CSV, and as one offline page.
package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/verdict"
)

// Time estimates the seconds of one call.
func Time(e *runfile.Entry) verdict.Estimate { return verdict.Median(e.Seconds(), verdict.Alpha) }

func median(e *runfile.Entry, figure func(runfile.Sample) float64) float64 {
	return verdict.Median(e.Column(figure), verdict.Alpha).Value
}

// Cycles returns the cycles for each recursion, update or step, or 0 if the work is not known.
func Cycles(w *runfile.Workload, e *runfile.Entry) float64 {
	per, _ := w.Per(e)
	if per == 0 {
		return 0
	}
	return median(e, func(s runfile.Sample) float64 { return s.Cycles }) / per
}

// A Gain compares two contenders on one workload. The ratio is Fewer × Cheaper, where both count their work.
type Gain struct {
	verdict.Estimate
	Fewer, Cheaper float64
	Real           bool // the interval leaves out 1, and the ratio is beyond the noise
}

// Compare returns the gain from one entry to another. The interval is widened for the comparisons on the workload.
func Compare(w *runfile.Workload, from, to *runfile.Entry) Gain {
	g := Gain{Estimate: verdict.Paired(from.Seconds(), to.Seconds(), verdict.Alpha/float64(max(1, len(w.Timed())-1)))}
	// Two or three rounds give hardly any interval, so only a ratio beyond the machine's moods counts.
	floor := 1 + w.Noise()
	if g.Confidence < 0.9 {
		floor = max(floor, 2)
	}
	g.Real = (g.Low > 1 || g.High < 1) && math.Abs(math.Log(g.Value)) > math.Log(floor)
	if w.Kind == runfile.Tour && from.Work > 0 && to.Work > 0 {
		g.Fewer = float64(from.Work) / float64(to.Work)
		g.Cheaper = g.Value / g.Fewer
	}
	return g
}

// baseline returns the entry asked for if it was timed, and otherwise the plainest. It is nil if none was timed.
func baseline(w *runfile.Workload) *runfile.Entry {
	if timed := w.Timed(); len(timed) > 0 {
		return cmp.Or(w.Entry(w.Baseline), timed[0])
	}
	return nil
}

// slowestFirst orders the timed entries as rungs of a ladder.
func slowestFirst(w *runfile.Workload) []*runfile.Entry {
	return slices.SortedStableFunc(slices.Values(w.Timed()), func(a, b *runfile.Entry) int { return cmp.Compare(Time(b).Value, Time(a).Value) })
}

// headline returns the workload of a kind that the most contenders share, the longest of those, or nil.
func headline(r *runfile.Run, kind string) *runfile.Workload {
	var best *runfile.Workload
	breadth := func(w *runfile.Workload) int { return len(w.Timed()) }
	for _, w := range r.Workloads {
		if w.Kind != kind || breadth(w) == 0 {
			continue
		}
		if best == nil || cmp.Or(breadth(w)-breadth(best), cmp.Compare(Time(w.Timed()[0]).Value, Time(best.Timed()[0]).Value)) > 0 {
			best = w
		}
	}
	return best
}

// strategies lists the timed contenders of a kind, in the order of the run.
func strategies(r *runfile.Run, kind string) []string {
	var names []string
	for _, w := range r.Workloads {
		for _, e := range w.Timed() {
			if w.Kind == kind && !slices.Contains(names, e.Strategy) {
				names = append(names, e.Strategy)
			}
		}
	}
	return names
}

// largest returns the board on which a contender did the most work, where set-up matters least.
func largest(r *runfile.Run, strategy string) (board *runfile.Workload, entry *runfile.Entry) {
	for _, w := range r.Workloads {
		if e := w.Entry(strategy); e != nil && w.Kind == runfile.Tour && (entry == nil || e.Work > entry.Work) {
			board, entry = w, e
		}
	}
	return board, entry
}
