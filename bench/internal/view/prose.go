package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// conclusions say, in a few sentences, whether the contenders were right and which was fastest.
func conclusions(f *stats.Figures) paragraph { return append(alarms(f), findings(f)...) }

func alarms(f *stats.Figures) (sentences paragraph) {
	if f.Partial {
		sentences = append(sentences, fmt.Sprintf("This run is partial: it was stopped after %s.", human.Plural(f.Rounds, "round")))
	}
	for _, failure := range f.Failures() {
		sentences = append(sentences, "FAILED, and has no time: "+failure+".")
	}
	return sentences
}

func findings(f *stats.Figures) (sentences paragraph) {
	timed, isUnverified := 0, false
	for _, p := range partsOf(f) {
		first, rest := p.headlines()
		if first != nil {
			sentences = append(sentences, winner(first))
		}
		if rest != nil {
			sentences = append(sentences, winner(rest))
		}
		for _, c := range p.crossings() {
			sentences = append(sentences, c.String())
		}
		timed += len(p.contenders())
		isUnverified = isUnverified || p.Unverified
	}
	contenders, rounds := human.Plural(timed, "contender"), "at least "+human.Plural(f.Rounds, "interleaved round")
	switch {
	case timed > 0 && isUnverified:
		return append(sentences, fmt.Sprintf("These answers were not verified: %s ran as ordinary benchmarks, for %s.", contenders, rounds))
	case timed > 0:
		return append(sentences, fmt.Sprintf("Every timed answer was right: %s passed verification and ran for %s.", contenders, rounds))
	case len(alarms(f)) == 0:
		return paragraph{"Nothing was timed: this run holds profiles only."}
	}
	return sentences
}

func winner(t *stats.Table) string {
	ranked := slices.SortedStableFunc(slices.Values(t.Rows), func(a, b *stats.Row) int { return cmp.Compare(a.Time.Value, b.Time.Value) })
	best, base := ranked[0], t.Baseline
	took := human.Seconds(best.Time.Value)
	if len(ranked) == 1 {
		return fmt.Sprintf("On %s, %s takes %s.", t.Name, best.Strategy, took)
	}
	second := ranked[1]
	sentence := fmt.Sprintf("On %s the fastest of %d is %s, at %s", t.Name, len(ranked), best.Strategy, took)
	if !t.Gain(second, best).Real {
		sentence = fmt.Sprintf("On %s this run cannot tell %s from %s, which takes %s", t.Name, second.Strategy, best.Strategy, took)
	}
	if base == best {
		base = second
	}
	if gain := t.Gain(base, best); gain.Real {
		sentence += fmt.Sprintf(": that is %s times as fast as %s (%s)", human.Figure(gain.Value), base.Strategy, ratioInterval(gain.Estimate))
	}
	return sentence + "."
}

// caveats say what a reader must know to read some tables rightly.
func caveats(f *stats.Figures, shown []*stats.Table) (notes []string) {
	add := func(note string) {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	if slices.ContainsFunc(shown, func(t *stats.Table) bool { return t.Quiet }) {
		add("A time is the cost of one call on an undisturbed core. The typical times are in the report and in bench.txt.")
	}
	const legend = "± is the 95%% interval of the median over rounds, with %g%% for the drift between runs, " +
		"and %s marks a ratio that cannot be told from 1."
	add(fmt.Sprintf(legend, 100*stats.RunDrift, insideNoise))
	if f.Machine.CycleSource == record.Estimate {
		add("Cycles are estimated as time × the measured clock, because " + f.Machine.CycleReason + ".")
	} else {
		add("Cycles are " + cycleNote(f.Machine) + "; est-cycles are time × the measured clock.")
	}
	for _, p := range partsOf(f) {
		if len(p.thenAndNow().Rows) > 0 {
			add(p.History.About)
		}
	}
	for _, t := range shown {
		if t.Least > 0 && len(shown) == len(f.Tables) {
			add(`"of least" is the work over the least that any pruning rule could leave: the nodes that lie on some answer.`)
		}
		for _, row := range t.Rows {
			for _, note := range rowCaveats(t, row) {
				add(note)
			}
		}
	}
	return append(notes, f.Notes...)
}

func rowCaveats(t *stats.Table, row *stats.Row) (notes []string) {
	switch {
	case t.Quiet && !row.Probed:
		notes = append(notes, notProbed+" marks a contender that could not be probed. Its time is scaled from that of one with which it took turns, "+
			"or is the wall time if it mostly waits.")
	case row.Anchor != "":
		notes = append(notes, "Times are typical ones, and drift with the machine. Ratios hold better, as each contender took turns with another.")
	}
	if row.External {
		const note = "%s is a program. Its times include about %s of start-up, so it has no cycles where that is over a tenth."
		notes = append(notes, fmt.Sprintf(note, row.Strategy, human.Seconds(row.Startup)))
	}
	if unit := t.Unit(row.Entry); unit != t.Problem.Unit {
		notes = append(notes, fmt.Sprintf("Where work is in %ss, the cycles are for each %[1]s.", unit))
	}
	if row.Threads > 1 {
		notes = append(notes, "Where threads are used, cycles are summed over the threads.")
	}
	return notes
}
