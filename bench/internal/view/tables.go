package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// A Section is a table under a title.
type Section struct {
	Title string
	Table human.Table
}

func percent(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) }

// The marks in a table.
const (
	insideNoise = "~" // before a ratio that must not be called a difference
	notSliced   = "*" // after the interval of a time that was not measured on a quiet core
)

func (g Gain) String() string {
	if !g.Real {
		return insideNoise + human.Times(g.Value)
	}
	return human.Times(g.Value)
}

// Interval writes the ends of the interval.
func (g Gain) Interval() string {
	if !g.Bounded() {
		return "no interval"
	}
	return human.Figure(g.Low) + " to " + human.Figure(g.High)
}

// Why splits the gain into the amount of work and the cost of each unit, as in "38.9x fewer, 1.49x dearer".
func (g Gain) Why() string {
	either := func(ratio float64, above, below string) string {
		if ratio < 1 {
			return human.Times(1/ratio) + " " + below
		}
		return human.Times(ratio) + " " + above
	}
	switch g.Fewer {
	case 0:
		return ""
	case 1:
		return "as many, " + either(g.Cheaper, "cheaper", "dearer")
	}
	return either(g.Fewer, "fewer", "more") + ", " + either(g.Cheaper, "cheaper", "dearer")
}

func figureOrDash(value float64) string {
	if value == 0 {
		return "-"
	}
	return human.Figure(value)
}

// WorkOf writes a row's work, and names the unit if it is not the problem's.
func (s *Standings) WorkOf(r *Row) string {
	switch unit := s.Unit(r.Entry); {
	case r.Work == 0:
		return "-"
	case unit != s.Problem.Unit:
		return human.Int(r.Work) + " " + unit + "s"
	}
	return human.Int(r.Work)
}

// Spread is the larger distance from a row's time to an end of its interval, as a fraction of the time.
func (r *Row) Spread() float64 {
	return max(r.Time.High-r.Time.Value, r.Time.Value-r.Time.Low) / r.Time.Value
}

func (s *Standings) title() string {
	answer := s.Answer
	if strings.Trim(answer, "0123456789") == "" {
		answer = human.Commas(answer)
	}
	switch {
	case answer == "":
		return strings.TrimSuffix(s.Name+": "+s.Check, ": ")
	case s.Problem.Counts == "":
		return fmt.Sprintf("%s: the answer is %s, %s", s.Name, answer, s.Check)
	}
	return fmt.Sprintf("%s: %s %s, %s", s.Name, answer, s.Problem.Counts, s.Check)
}

// A column is a heading, and how to write a row under it.
type column struct {
	heading string
	align   string
	cell    func(*Row) string
}

func (s *Standings) columns(typical bool) []column {
	_, per := s.Per(&runfile.Entry{})
	counted := slices.ContainsFunc(s.Rows, func(r *Row) bool { return r.Work > 0 })
	columns := []column{{"strategy", "l", func(r *Row) string { return r.Strategy }}}
	if counted {
		columns = append(columns, column{s.Problem.Unit + "s", "r", s.WorkOf})
	}
	columns = append(columns, column{"time", "r", func(r *Row) string { return human.Seconds(r.Time.Value) }}, column{"±", "r", s.spreadOf})
	if typical && (s.Quiet || s.NeverQuiet) {
		columns = append(columns, column{"typical", "r", func(r *Row) string { return human.Seconds(r.Typical) }})
	}
	if counted || s.Problem.InSteps {
		heading := host.Label(s.CycleSource()) + "/" + strings.Replace(per, "recursion", "rec", 1)
		columns = append(columns, column{heading, "r", func(r *Row) string { return figureOrDash(r.Cycles.Value) }})
	}
	columns = append(columns, column{"allocs", "r", allocsOf}, column{"speed-up", "r", s.speedupOf})
	if counted && !s.Problem.InSteps {
		columns = append(columns, column{"why", "l", func(r *Row) string {
			if r == s.Baseline {
				return ""
			}
			return r.Speedup.Why()
		}})
	}
	return columns
}

func (s *Standings) spreadOf(r *Row) string {
	spread := percent(r.Spread())
	switch {
	case !r.Time.Bounded():
		spread = "-"
	case r.Spread() < 0.0995:
		spread = fmt.Sprintf("%.1f%%", 100*r.Spread())
	}
	if s.Quiet && r.Method != runfile.Sliced {
		return notSliced + spread
	}
	return spread
}

func allocsOf(r *Row) string {
	if r.External {
		return "-"
	}
	return human.Int(uint64(math.Round(r.Allocs)))
}

func (s *Standings) speedupOf(r *Row) string {
	if r == s.Baseline {
		return "baseline"
	}
	return r.Speedup.String()
}

// Section is the comparison on one workload, with the typical wall times if they are asked for.
func (s *Standings) Section(typical bool) Section {
	section, columns := Section{Title: s.title()}, s.columns(typical)
	if noise := s.Noise(); noise > 0 && !math.IsInf(noise, 1) {
		section.Title += "; noise floor " + percent(noise)
	}
	if s.NeverQuiet {
		section.Title += "; typical CPU times, as the core was never quiet enough"
	}
	t := &section.Table
	for _, c := range columns {
		t.Header, t.Align = append(t.Header, c.heading), t.Align+c.align
	}
	for _, e := range s.Entries {
		if row := s.Row(e.Strategy); row != nil && row.Entry == e {
			var cells []string
			for _, c := range columns {
				cells = append(cells, c.cell(row))
			}
			t.Add(cells...)
		} else if e.Error != "" && !e.Control {
			t.Add(e.Strategy, "FAILED: "+e.Error)
		}
	}
	s.addRecords(t)
	return section
}

func (s *Standings) records() []runfile.Record {
	if s.Problem.History == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Problem.History.Records), func(r runfile.Record) bool { return r.Workload != s.Name })
}

// addRecords adds the historical rows, each set against the first of them.
func (s *Standings) addRecords(t *human.Table) {
	records := s.records()
	for i, r := range records {
		cells := make([]string, len(t.Header))
		set := func(heading, text string) {
			if at := slices.IndexFunc(t.Header, func(h string) bool { return strings.Contains(h, heading) }); at >= 0 {
				cells[at] = text
			}
		}
		set("strategy", r.Name+" (historical)")
		set(s.Problem.Unit+"s", human.Int(r.Work))
		set("time", fmt.Sprint(r.Seconds, " s"))
		set("cycles/", human.Figure(r.Cycles))
		if i > 0 {
			faster, fewer := records[0].Seconds/r.Seconds, float64(records[0].Work)/float64(r.Work)
			set("speed-up", human.Times(faster))
			set("why", Gain{Fewer: fewer, Cheaper: faster / fewer}.Why()+" than "+records[0].Name)
		}
		t.Add(cells...)
	}
}

// Claims sets today's figures beside historical ones. It has no rows unless the run measured a gain.
func (f *Figures) Claims(p *runfile.Problem) Section {
	section := Section{"Today and then", human.Table{Header: []string{"measure", "today", "why", "then (historical)"}, Align: "lrll"}}
	if p.History == nil {
		return section
	}
	for _, claim := range p.History.Claims {
		s := f.Of(claim.Workload)
		from, to := s.Row(claim.From), s.Row(claim.To)
		switch {
		case to == nil:
		case from != nil:
			gain := s.Gain(from, to)
			section.Table.Add(fmt.Sprintf("the gain on %s from %s to %s", s.Name, claim.From, claim.To), gain.String(), gain.Why(), claim.Then)
		case claim.From == "" && len(section.Table.Rows) > 0:
			section.Table.Add(fmt.Sprintf("the time of %s on %s", claim.To, s.Name), human.Seconds(to.Time.Value), "", claim.Then)
		}
	}
	return section
}

// Ladder sets each contender against the one that it improves on.
func (f *Figures) Ladder(p *runfile.Problem) human.Table {
	t := human.Table{Header: []string{"strategy", "improves on", "on", "gain", "interval", "why"}, Align: "lllrll"}
	for _, name := range f.contenders(p) {
		variant := p.Variant(name)
		below := variant.Improves
		if variant.Name != name {
			below = variant.Name
		}
		// A rung that did not run is passed over.
		for range p.Variants {
			if below != "" && f.longest(p, below, name) == nil {
				below = p.Variant(below).Improves
			}
		}
		if s := f.longest(p, below, name); s != nil {
			gain := s.Gain(s.Row(below), s.Row(name))
			t.Add(name, below, s.Name, gain.String(), gain.Interval(), gain.Why())
		}
	}
	return t.WithoutBlankEnd()
}

// ExplanationTable lists what each contender executes for a unit of its work.
func ExplanationTable(explanations []runfile.Explanation) human.Table {
	t := human.Table{Header: []string{"strategy", "on", "for each", "instructions", "mispredicted branches", "source"}, Align: "lllrrl"}
	for _, e := range explanations {
		t.Add(e.Contender, e.Workload, e.Unit, human.Figure(e.Instructions), fmt.Sprintf("%.3f", e.Mispredictions), e.Source)
	}
	return t
}

// SimulationCaveat goes with explanations that are simulated.
const SimulationCaveat = "Simulated figures are from valgrind. Its branch predictor is far simpler than a real one, " +
	"and it cannot run AVX-512, so AVX2 stands in."

func (f *Figures) sections(p *runfile.Problem, typical bool) []Section {
	var all []Section
	for _, s := range f.of(p) {
		all = append(all, s.Section(typical))
	}
	return slices.DeleteFunc(append(all, f.Claims(p), f.scalingSection(p), f.processorSection(p)), func(s Section) bool { return len(s.Table.Rows) == 0 })
}

// LinesTable lists the hottest lines of a profile.
func LinesTable(p runfile.Profile) human.Table {
	const most = 10
	t := human.Table{Header: []string{"share", "line", "source"}, Align: "rll"}
	for _, line := range p.Lines[:min(most, len(p.Lines))] {
		t.Add(
			percent(line.Share),
			fmt.Sprintf("%s:%d", line.File, line.Line),
			cmp.Or(line.Source, "in "+line.Function+"; the source is not here"),
		)
	}
	return t
}
