package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/tune"
	"github.com/tourbench/tourbench/internal/human"
)

// Tuning shows the trials, the hottest lines, and the winner if there is one.
func Tuning(r *tune.Report) (d Document) {
	const title = "%s on %s takes about %s by default. Each trial took turns with that for %d rounds:"
	trials := table{Title: fmt.Sprintf(title, r.Name, r.Workload, human.Seconds(r.Seconds), tune.ScreeningRounds)}
	trials.Header, trials.Align = []string{"trial", "speed-up", "95% interval"}, "lrl"
	for _, t := range r.Trials {
		switch {
		case t.Failure != nil:
			trials.Add(t.Name, "FAILED: "+human.Line(t.Failure.Error()))
		case t.Speedup.Value == 0:
			trials.Add(t.Name, "not timed")
		default:
			trials.Add(t.Name, human.Times(t.Speedup.Value), ratioInterval(t.Speedup))
		}
	}
	lines := table{Title: "The hottest lines, and what the compiler left on them:"}
	lines.Header, lines.Align = []string{"share", "line", "left by the compiler", "source"}, "rlll"
	for _, line := range r.Lines {
		var left []string
		if line.BoundsChecks > 0 {
			left = append(left, human.Plural(line.BoundsChecks, "bounds check"))
		}
		if line.Escapes > 0 {
			left = append(left, human.Plural(line.Escapes, "heap escape"))
		}
		place := fmt.Sprintf("%s:%d", line.File, line.Line)
		lines.Add(percent(line.Share), place, cmp.Or(strings.Join(left, ", "), "nothing"), fmt.Sprintf("%.60s", line.Source))
	}
	d.add(trials, lines, verdict{Lines: tuningVerdict(r)})
	return d
}

func tuningVerdict(r *tune.Report) paragraph {
	gain := r.Finding.Ratio.Inverse()
	outcome := fmt.Sprintf("%s (%s) in %s", human.Times(gain.Value), ratioInterval(gain), human.Plural(r.Rounds, "fresh round"))
	switch {
	case r.IsConfirmed():
		lines := paragraph{fmt.Sprintf("The winner is %s: %s. To use it:", r.Leader.Name, outcome)}
		for _, command := range r.Commands {
			lines = append(lines, "  "+command)
		}
		return lines
	case r.Interrupted:
		return paragraph{"Interrupted: these are the rounds so far, and no winner is confirmed."}
	case r.Leader == nil:
		return paragraph{"Nothing beat the default."}
	case r.Finding.Verdict == record.Undecided:
		return paragraph{fmt.Sprintf("It is undecided: %s led the screening, and gave %s. A larger --budget may settle it.", r.Leader.Name, outcome)}
	}
	return paragraph{fmt.Sprintf("Nothing beat the default: %s led the screening, but gave %s.", r.Leader.Name, outcome)}
}
