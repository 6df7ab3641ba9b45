package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/runfile"
)

// A Section is a table under a title.
type Section struct {
	Title string
	Table human.Table
}

func percent(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) }

// insideNoise marks a ratio that must not be called a difference.
const insideNoise = "~"

func (g Gain) String() string {
	if !g.Real {
		return insideNoise + human.Times(g.Value)
	}
	return human.Times(g.Value)
}

// Interval writes the ends of the interval.
func (g Gain) Interval() string { return human.Figure(g.Low) + " to " + human.Figure(g.High) }

// Split writes the gain as fewer × cheaper.
func (g Gain) Split() string {
	if g.Fewer == 0 {
		return ""
	}
	return human.Figure(g.Fewer) + " × " + human.Figure(g.Cheaper)
}

func figureOrDash(value float64) string {
	if value == 0 {
		return "-"
	}
	return human.Figure(value)
}

// Work writes an entry's work, and names the unit if it is not the usual one.
func Work(e *runfile.Entry) string {
	switch {
	case e.Work == 0:
		return "-"
	case tour.Tree(e.Tree) == tour.Frontier:
		return human.Int(e.Work) + " updates"
	}
	return human.Int(e.Work)
}

// WorkloadSection is the comparison on one board or walk.
func WorkloadSection(r *runfile.Run, w *runfile.Workload) Section {
	label := meter.Label(r.Machine.CycleSource)
	s := Section{
		Title: fmt.Sprintf("%s: %s tours, %s", w.Name, human.Commas(w.Answer), w.Check),
		Table: human.Table{Header: []string{"strategy", "recursions", "time", "±", label + "/rec", "allocs", "speed-up", "fewer × cheaper"}, Align: "lrrrrrrl"},
	}
	if w.Kind == runfile.Walk {
		steps, _ := w.Per(nil)
		s.Title = fmt.Sprintf("%s: %s terms in %s steps, %s", w.Name, human.Commas(w.Answer), human.Int(int64(steps)), w.Check)
		s.Table.Header = []string{"strategy", "squares examined", "time", "±", label + "/step", "allocs", "speed-up"}
	}
	if noise := w.Noise(); noise > 0 && r.Rounds > 1 {
		s.Title += "; noise floor " + percent(noise)
	}
	for _, e := range w.Entries {
		switch {
		case e.Control:
		case e.Error != "":
			s.Table.Add(e.Strategy, "FAILED: "+e.Error)
		case len(e.Samples) > 0:
			s.Table.Add(entryRow(w, e)[:len(s.Table.Header)]...)
		}
	}
	if w.Name == "10x4" {
		womack, qscgz := known.Thread()
		fewer, faster := float64(womack.Recursions)/float64(qscgz.Recursions), womack.Seconds/qscgz.Seconds
		historical := func(p known.Posting, rest ...string) {
			s.Table.Add(append([]string{p.Poster + " (historical)", human.Int(p.Recursions), fmt.Sprint(p.Seconds, " s"), "", human.Int(int(p.CyclesPerRecursion)), ""}, rest...)...)
		}
		historical(womack, "", "")
		historical(qscgz, human.Times(faster), Gain{Fewer: fewer, Cheaper: faster / fewer}.Split()+" over Womack")
	}
	return s
}

func entryRow(w *runfile.Workload, e *runfile.Entry) []string {
	time, spread, allocs := Time(e), "-", "-"
	if len(e.Samples) > 1 {
		spread = percent(max(time.High-time.Value, time.Value-time.Low) / time.Value)
	}
	if !e.External {
		allocs = human.Int(uint64(math.Round(median(e, func(s runfile.Sample) float64 { return s.Allocs }))))
	}
	row := []string{e.Strategy, Work(e), human.Seconds(time.Value), spread, figureOrDash(Cycles(w, e)), allocs}
	if e == baseline(w) {
		return append(row, "baseline", "")
	}
	gain := Compare(w, baseline(w), e)
	return append(row, gain.String(), gain.Split())
}

// ThreadSection sets today's gains from the rule, and the time for 7x7, beside the thread's.
// It has no rows unless the run measured a gain.
func ThreadSection(r *runfile.Run) Section {
	s := Section{"Beside the thread", human.Table{Header: []string{"measure", "today", "fewer × cheaper", "the thread (historical)"}, Align: "lrll"}}
	for _, claim := range []struct{ board, without, with, then string }{
		{"5x8", "bytegrid", "pruned", "41x, QSCGZ"},
		{"6x7", "bytegrid", "pruned", "53x, QSCGZ"},
		{"5x9", "naive", "womack", "13x, Womack"},
	} {
		w := r.Workload(claim.board)
		if from, to := w.Entry(claim.without), w.Entry(claim.with); from != nil && to != nil {
			gain := Compare(w, from, to)
			s.Table.Add(fmt.Sprintf("the rule's gain on %s, %s to %s", claim.board, claim.without, claim.with), gain.String(), gain.Split(), claim.then)
		}
	}
	if e := r.Workload("7x7").Entry("pruned"); e != nil && len(s.Table.Rows) > 0 {
		s.Table.Add("the time of pruned on 7x7", human.Seconds(Time(e).Value), "", "25 s, QSCGZ")
	}
	return s
}

func sections(r *runfile.Run, kinds ...string) []Section {
	var all []Section
	for _, w := range r.Workloads {
		if slices.Contains(kinds, w.Kind) {
			all = append(all, WorkloadSection(r, w))
		}
	}
	if slices.Contains(kinds, runfile.Tour) {
		all = append(all, ThreadSection(r))
	}
	return slices.DeleteFunc(all, func(s Section) bool { return len(s.Table.Rows) == 0 })
}

// LinesTable lists the hottest lines of a profile.
func LinesTable(p runfile.Profile) human.Table {
	t := human.Table{Header: []string{"share", "line", "source"}, Align: "rll"}
	for _, line := range p.Lines {
		t.Add(percent(line.Share), fmt.Sprintf("%s:%d", line.File, line.Line), cmp.Or(line.Source, "in "+line.Function+"; the source is not here"))
	}
	return t
}
