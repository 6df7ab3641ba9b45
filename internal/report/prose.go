package report

import (
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
)

// conclusions say, in a few sentences, whether the contenders were right and which was fastest.
func conclusions(r *runfile.Run) []string {
	var sentences []string
	if r.Partial {
		sentences = append(sentences, fmt.Sprintf("This run is partial: it was stopped after %s.", human.Plural(r.Rounds, "round")))
	}
	for _, failure := range r.Failures() {
		sentences = append(sentences, "FAILED, and has no time: "+failure+".")
	}
	for _, kind := range []string{runfile.Tour, runfile.Walk} {
		if w := headline(r, kind); w != nil {
			sentences = append(sentences, winner(w))
		}
	}
	if timed := len(strategies(r, runfile.Tour)) + len(strategies(r, runfile.Walk)); timed > 0 {
		sentences = append(sentences, fmt.Sprintf("Every timed answer was right: %s passed verification and ran for %s.", human.Plural(timed, "contender"), human.Plural(r.Rounds, "interleaved round")))
	}
	if len(sentences) == 0 {
		return []string{"Nothing was timed: this run holds profiles only."}
	}
	return sentences
}

func winner(w *runfile.Workload) string {
	ladder := slowestFirst(w)
	best, base := ladder[len(ladder)-1], baseline(w)
	took := human.Seconds(Time(best).Value)
	if len(ladder) == 1 {
		return fmt.Sprintf("On %s, %s takes %s.", w.Name, best.Strategy, took)
	}
	second := ladder[len(ladder)-2]
	sentence := fmt.Sprintf("On %s the fastest is %s, at %s", w.Name, best.Strategy, took)
	if !Compare(w, second, best).Real {
		sentence = fmt.Sprintf("On %s this run cannot tell %s from %s, which takes %s", w.Name, second.Strategy, best.Strategy, took)
	}
	if base == best {
		base = second
	}
	if gain := Compare(w, base, best); gain.Real {
		sentence += fmt.Sprintf(": that is %s times as fast as %s (%s)", human.Figure(gain.Value), base.Strategy, gain.Interval())
	}
	return sentence + "."
}

// caveats says what a reader must know to read the figures rightly.
func caveats(r *runfile.Run) []string {
	notes := []string{"Cycles are " + r.Machine.CycleNote() + "."}
	if r.Rounds < 6 {
		notes = append(notes, "Fewer than six rounds give no 95% interval: ± is the range of the samples.")
	} else {
		notes = append(notes, "Times are medians, and ± is their 95% interval. Speed-ups are medians of ratios within rounds.")
	}
	notes = append(notes, "The noise floor is one contender against itself. "+insideNoise+" marks a ratio that cannot be told from 1.")
	add := func(note string) {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, w := range r.Workloads {
		if womack, qscgz := known.Thread(); w.Name == "10x4" {
			add(fmt.Sprintf("Historical rows are from the sci.math thread: Womack on a %s, and QSCGZ on a %s.", womack.Machine, qscgz.Machine))
		}
		for _, e := range w.Timed() {
			if e.External {
				add(fmt.Sprintf("%s is a program; its times include about %s of process start-up.", e.Strategy, human.Seconds(e.Startup)))
			}
			if tour.Tree(e.Tree) == tour.Frontier {
				add("A sweep has no recursions: its work and its cycles are in state updates.")
			}
			if e.Threads > 1 {
				add("Where threads are used, times are by the clock, and cycles are summed over the threads.")
			}
		}
	}
	return append(notes, r.Notes...)
}
