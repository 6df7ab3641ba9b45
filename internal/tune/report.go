package tune

import (
	"fmt"
	"strings"

	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/verdict"
)

// A Report is what tuning found.
type Report struct {
	strategy, workload string
	standard           *variant
	variants           []*variant
	hotLines           human.Table
	candidate          *variant // the winner of the screening, if it gained enough to be tried again
	duel               *gate.Duel
	commands           []string
}

func (r *Report) confirmed() bool {
	return r.duel != nil && gate.Judge(r.duel.Ratio, leastGain) == gate.Faster && 1/r.duel.Ratio.Value > 1+leastGain
}

func (r *Report) String() string {
	screening := human.Table{Header: []string{"variant", "speed-up", "95% interval"}, Align: "lrl"}
	for _, v := range r.variants {
		if v.failure != nil {
			screening.Add(v.name, "FAILED: "+strings.TrimPrefix(v.failure.Error(), ErrWrong.Error()+": "))
		} else {
			screening.Add(v.name, human.Times(v.speedup.Value), human.Figure(v.speedup.Low)+" to "+human.Figure(v.speedup.High))
		}
	}
	text := fmt.Sprintf("%s on %s takes %s by default. Each variant was verified, then screened in %d interleaved rounds:\n%s\n",
		r.strategy, r.workload, human.Seconds(verdict.Median(r.standard.seconds, verdict.Alpha).Value), screeningRounds, screening.Text("  "))
	text += "The hottest lines, and what the compiler left on them:\n" + r.hotLines.Text("  ") + "\n"
	if r.duel == nil {
		return text + "Nothing beat the default.\n"
	}
	ratio := r.duel.Ratio
	outcome := fmt.Sprintf("%s (%s to %s) in %d fresh rounds", human.Times(1/ratio.Value), human.Figure(1/ratio.High), human.Figure(1/ratio.Low), len(r.duel.Samples[0]))
	if !r.confirmed() {
		return text + fmt.Sprintf("Nothing beat the default: %s led the screening, but gave %s.\n", r.candidate.name, outcome)
	}
	return text + fmt.Sprintf("The winner is %s: %s. From the root of the checkout:\n  %s\n", r.candidate.name, outcome, strings.Join(r.commands, "\n  "))
}
