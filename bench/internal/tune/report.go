package tune

import (
	"fmt"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A Report is what tuning found.
type Report struct {
	name, workload string
	seconds        float64
	trials         []*trial
	hotLines       human.Table

	leader   *trial         // of the screening, if it gained enough to be tried again
	ratio    stats.Estimate // of its time to the default's, in fresh rounds
	rounds   int
	commands []string

	interrupted bool
}

func (r *Report) confirmed() bool {
	return r.leader != nil && stats.Judge(r.ratio, leastGain) == stats.Better && 1/r.ratio.Value > 1+leastGain
}

func (r *Report) String() string {
	screening := human.Table{Header: []string{"trial", "speed-up", "95% interval"}, Align: "lrl"}
	for _, t := range r.trials {
		switch {
		case t.failure != nil:
			screening.Add(t.name, "FAILED: "+human.Line(t.failure.Error()))
		case t.speedup.Value == 0:
			screening.Add(t.name, "not timed")
		default:
			screening.Add(t.name, human.Times(t.speedup.Value), human.Figure(t.speedup.Low)+" to "+human.Figure(t.speedup.High))
		}
	}
	text := fmt.Sprintf("%s on %s takes about %s by default. Each trial took turns with that for %d rounds:\n%s\n",
		human.Printable(r.name), r.workload, human.Seconds(r.seconds), screeningRounds, screening.Text("  "))
	text += "The hottest lines, and what the compiler left on them:\n" + r.hotLines.Text("  ") + "\n"
	if r.interrupted && !r.confirmed() {
		return text + "Interrupted: these are the rounds so far, and no winner is confirmed.\n"
	}
	if r.leader == nil {
		return text + "Nothing beat the default.\n"
	}
	gain := r.ratio.Inverse()
	outcome := fmt.Sprintf(
		"%s (%s to %s) in %d fresh rounds",
		human.Times(gain.Value),
		human.Figure(gain.Low),
		human.Figure(gain.High),
		r.rounds,
	)
	if !r.confirmed() {
		return text + fmt.Sprintf("Nothing beat the default: %s led the screening, but gave %s.\n", r.leader.name, outcome)
	}
	return text + fmt.Sprintf("The winner is %s: %s. To use it:\n  %s\n", r.leader.name, outcome, strings.Join(r.commands, "\n  "))
}
