package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// conclusions say, in a few sentences, whether the contenders were right and which was fastest.
func (f *Figures) conclusions() []string {
	var sentences []string
	if f.Partial {
		sentences = append(sentences, fmt.Sprintf("This run is partial: it was stopped after %s.", human.Plural(f.Rounds, "round")))
	}
	for _, failure := range f.Failures() {
		sentences = append(sentences, "FAILED, and has no time: "+failure+".")
	}
	timed, unverified := 0, false
	for _, p := range f.problems() {
		if s := f.headline(p); s != nil {
			sentences = append(sentences, s.winner())
		}
		for _, crossing := range f.Crossings(p) {
			sentences = append(sentences, crossing.String())
		}
		timed += len(f.contenders(p))
		unverified = unverified || p.Unverified
	}
	contenders, rounds := human.Plural(timed, "contender"), human.Plural(f.Rounds, "interleaved round")
	switch {
	case timed > 0 && unverified:
		return append(sentences, fmt.Sprintf("These answers were not verified: %s ran as ordinary benchmarks, for %s.", contenders, rounds))
	case timed > 0:
		return append(sentences, fmt.Sprintf("Every timed answer was right: %s passed verification and ran for %s.", contenders, rounds))
	case len(sentences) == 0:
		return []string{"Nothing was timed: this run holds profiles only."}
	}
	return sentences
}

func (s *Standings) winner() string {
	ranked := slices.SortedStableFunc(slices.Values(s.Rows), func(a, b *Row) int { return cmp.Compare(a.Time.Value, b.Time.Value) })
	best, base := ranked[0], s.Baseline
	took := human.Seconds(best.Time.Value)
	if len(ranked) == 1 {
		return fmt.Sprintf("On %s, %s takes %s.", s.Name, best.Strategy, took)
	}
	second := ranked[1]
	sentence := fmt.Sprintf("On %s the fastest is %s, at %s", s.Name, best.Strategy, took)
	if !s.Gain(second, best).Real {
		sentence = fmt.Sprintf("On %s this run cannot tell %s from %s, which takes %s", s.Name, second.Strategy, best.Strategy, took)
	}
	if base == best {
		base = second
	}
	if gain := s.Gain(base, best); gain.Real {
		sentence += fmt.Sprintf(": that is %s times as fast as %s (%s)", human.Figure(gain.Value), base.Strategy, gain.Interval())
	}
	return sentence + "."
}

// caveats say what a reader must know to read some standings rightly.
func (f *Figures) caveats(shown []*Standings) []string {
	var notes []string
	add := func(format string, args ...any) {
		if note := fmt.Sprintf(format, args...); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, s := range shown {
		if s.Quiet {
			add("A time is the cost of one call on an undisturbed core. The typical times are in the report and in bench.txt.")
		}
	}
	add("± is the 95%% interval of the median over rounds, and %s marks a ratio that cannot be told from 1.", insideNoise)
	if f.Machine.CycleSource == host.Estimate {
		add("Cycles are estimated as time × the measured clock, because %s.", f.Machine.CycleReason)
	} else {
		add("Cycles are %s; est-cycles are time × the measured clock.", f.Machine.CycleNote())
	}
	for _, s := range shown {
		if records := s.records(); len(records) > 0 {
			add("%s", s.Problem.History.About)
		}
		if s.Noise() > 0 {
			add("The noise floor is one contender against itself.")
		}
		for _, row := range s.Rows {
			s.explainMethod(row, add)
		}
	}
	return append(notes, f.Notes...)
}

func (s *Standings) explainMethod(row *Row, add func(format string, args ...any)) {
	mark := "Times are typical ones, and drift with the machine. Ratios hold better: each contender "
	if s.Quiet {
		mark = notSliced + " marks a time that is scaled from another's, as it could not be sliced: it "
	}
	switch row.Method {
	case runfile.SharedCore:
		add("%sshared one core with another, by CPU time.", mark)
	case runfile.Alternated:
		add("%sran in turn with another, by the wall clock.", mark)
	case runfile.Turns:
		add("%stook turns with another, on its own timer, less any wait for a core.", mark)
	case runfile.Wall:
		if s.Quiet {
			add("%s marks a plain wall time too, of a contender that spends much of it waiting.", notSliced)
		}
	case runfile.Sliced:
	}
	if row.External {
		add("%s is a program; its times include about %s of process start-up.", row.Strategy, human.Seconds(row.Startup))
	}
	if unit := s.Unit(row.Entry); unit != s.Problem.Unit {
		add("Where work is in %ss, the cycles are for each %[1]s.", unit)
	}
	if row.Threads > 1 {
		add("Where threads are used, cycles are summed over the threads.")
	}
}
