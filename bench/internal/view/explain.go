package view

import (
	"fmt"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

const simulationCaveat = "Simulated figures are from valgrind. Its branch predictor is far simpler than a real one, " +
	"and it cannot run AVX-512, so AVX2 stands in."

func (p part) explanations() []record.Explanation {
	return slices.DeleteFunc(slices.Clone(p.run.Explanations), func(e record.Explanation) bool { return e.Kind != p.Name })
}

func mispredicted(e record.Explanation) float64 {
	if e.Mispredicted == nil {
		return 0
	}
	return *e.Mispredicted
}

// cyclesTable divides each contender's cycles among their causes.
func cyclesTable(all []record.Explanation) table {
	t := table{Title: "Where the cycles go"}
	t.Header, t.Align = []string{"strategy", "on", "each", "cycles", "allocation", "mispredictions", "the rest"}, "lllrrrrrr"
	t.Note = "Allocation, with collection, is its share of the profile. Mispredictions are an estimate: what the search costs " +
		"beyond a tree small enough for the branch predictor to learn. A dash means that the small tree could not tell."
	if slices.ContainsFunc(all, func(e record.Explanation) bool { return e.Source != "" }) {
		t.Header = append(t.Header, "instructions", "source")
	}
	if slices.ContainsFunc(all, func(e record.Explanation) bool { return e.Source == record.Simulated }) {
		t.Note += " " + simulationCaveat
	}
	cycles := func(value float64) string { return fmt.Sprintf("%.1f", value) }
	for _, e := range all {
		lost := "-"
		if e.Mispredicted != nil {
			lost = cycles(*e.Mispredicted)
		}
		cells := []string{e.Contender, e.Workload, e.Unit, cycles(e.Cycles), cycles(e.Allocating), lost, cycles(e.Cycles - e.Allocating - mispredicted(e))}
		if e.Cycles == 0 { // a run of the first format
			copy(cells[3:], []string{"-", "-", "-", "-"})
		}
		t.Add(append(cells, figureOrDash(e.Instructions), e.Source)[:len(t.Header)]...)
	}
	return t
}

// reasons says why each step of the ladder gains or loses.
func (p part) reasons(ladder []step) (sentences list) {
	all := p.explanations()
	for _, s := range ladder {
		from := slices.IndexFunc(all, func(e record.Explanation) bool { return e.Contender == s.from && e.Cycles > 0 })
		to := slices.IndexFunc(all, func(e record.Explanation) bool { return e.Contender == s.to && e.Cycles > 0 })
		if from >= 0 && to >= 0 {
			sentences = append(sentences, reason(s, all[from], all[to]))
		}
	}
	return sentences
}

// reason is derived from the figures alone, and says so where they cannot tell.
func reason(s step, from, to record.Explanation) (sentence string) {
	if from.Unit != to.Unit {
		const other = "%s counts in %ss and %s in %ss, so only their times compare: %s on %s."
		return fmt.Sprintf(other, s.to, to.Unit, s.from, from.Unit, Gain(s.gain()), s.Name)
	}
	switch fewer := s.gain().Fewer; {
	case fewer > 1:
		sentence = fmt.Sprintf("%s makes %s fewer %ss than %s on %s. ", s.to, human.Times(fewer), to.Unit, s.from, s.Name)
	case fewer > 0 && fewer < 1:
		sentence = fmt.Sprintf("%s makes %s more %ss than %s on %s. ", s.to, human.Times(1/fewer), to.Unit, s.from, s.Name)
	}
	dear, cheap := from, to
	if to.Cycles > from.Cycles {
		dear, cheap = to, from
	}
	more := dear.Cycles - cheap.Cycles
	if more <= dear.Doubt+cheap.Doubt {
		return sentence + fmt.Sprintf("These figures cannot tell the cost of one %s in %s from that in %s.", to.Unit, s.to, s.from)
	}
	const costs = "Each %s of %s costs %s one of %s, or %s more cycles. "
	sentence += fmt.Sprintf(costs, to.Unit, dear.Contender, human.Times(dear.Cycles/cheap.Cycles), cheap.Contender, human.Figure(more))
	return sentence + cause(dear, cheap)
}

// cause names the part of a unit's cycles that accounts for most of a difference.
func cause(dear, cheap record.Explanation) string {
	const most, much = 0.5, 0.25
	more := dear.Cycles - cheap.Cycles
	allocating, lost := dear.Allocating-cheap.Allocating, mispredicted(dear)-mispredicted(cheap)
	switch {
	case allocating > (1-much)*more:
		return fmt.Sprintf("Allocation and collection take %s of those.", percent(min(1, allocating/more)))
	case allocating > much*more:
		return fmt.Sprintf("Allocation and collection take %s of those, and its own code the rest.", percent(allocating/more)) + instructions(dear, cheap)
	case dear.Mispredicted == nil || cheap.Mispredicted == nil:
		return "Allocation is not the main cause, and these figures cannot tell mispredictions from the rest." + instructions(dear, cheap)
	case lost > most*more:
		return fmt.Sprintf("Mispredicted branches take an estimated %s of those.", percent(min(1, lost/more)))
	case lost < 0:
		const gains = "Its mispredictions cost an estimated %s cycles less, so the cause is its ordinary work."
		return fmt.Sprintf(gains, human.Figure(math.Abs(lost))) + instructions(dear, cheap)
	}
	return "Allocation and mispredictions take little of that, so the cause is its ordinary work." + instructions(dear, cheap)
}

func instructions(dear, cheap record.Explanation) string {
	if dear.Instructions == 0 || cheap.Instructions == 0 {
		return ""
	}
	counts := fmt.Sprintf(" It executes %s instructions against %s", human.Figure(dear.Instructions), human.Figure(cheap.Instructions))
	if dear.Instructions <= cheap.Instructions {
		return counts + ", so they must wait longer for each other."
	}
	return counts + "."
}

// Explanation sets the contenders of a run side by side, and says why each differs from the one before it.
func Explanation(f *stats.Figures, order []string) Document {
	d := Document{Title: "Why " + human.List(order) + " cost what they do"}
	var sentences paragraph
	for _, p := range partsOf(f) {
		var steps []step
		for i := 1; i < len(order); i++ {
			if t := p.longest(order[i-1], order[i]); t != nil {
				steps = append(steps, step{order[i-1], order[i], t})
			}
		}
		for _, t := range p.tables {
			d.add(workloadTable(t, withReasons))
		}
		d.add(cyclesTable(p.explanations()))
		sentences = append(sentences, p.reasons(steps)...)
	}
	d.add(runFlames(f, nil), list(f.Notes), verdict{Lines: append(alarms(f), sentences...)})
	return d
}

// Anatomy shows what one call of an ordinary benchmark does.
func Anatomy(a *profile.Anatomy) Document {
	d := Document{Title: "One call of " + a.Benchmark}
	lines := func(heading string, counted []profile.CountedLine) table {
		const most = 12
		t := table{Table: human.Table{Header: []string{heading, "line", "source"}, Align: "rll"}}
		for _, line := range counted[:min(most, len(counted))] {
			t.Add(formatCount(line.Count), line.Place, fmt.Sprintf("%.80s", line.Source))
		}
		return t
	}
	const whole = "One call of %s runs %s statements, and makes %s allocations, in about %s."
	d.add(paragraph{fmt.Sprintf(whole, a.Benchmark, formatCount(a.Statements), formatCount(a.Allocs), human.Seconds(a.Seconds))})
	d.add(lines("statements", a.Lines), lines("allocations", a.Allocating), paragraph{profile.StatementCaveat})
	if a.Instructions > 0 {
		const simulated = "Simulated, with untimed code included: %s instructions and %s mispredicted branches a call. "
		d.add(paragraph{fmt.Sprintf(simulated, human.Figure(a.Instructions), human.Figure(a.Mispredictions)) + simulationCaveat})
	}
	return d
}
