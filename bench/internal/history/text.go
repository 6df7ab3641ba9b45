package history

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

func short(hash string) string { return fmt.Sprintf("%.7s", hash) }

func (s Step) change() string {
	if s.Unit == record.TimeUnit {
		return gate.FormatChange(s.estimate().Value)
	}
	return fmt.Sprintf("%s → %s %s", gate.FormatValue(s.Old, s.Unit), gate.FormatValue(s.New, s.Unit), s.Unit)
}

// drift is the part of the change from end to end that no step accounts for. It is 1 unless that is past the threshold.
func (h *History) drift(r *Row) float64 {
	rest := r.estimate()
	for _, step := range r.Steps {
		e := step.estimate()
		rest = stats.Estimate{Value: rest.Value / e.Value, Low: rest.Low / e.High, High: rest.High / e.Low}
	}
	isReal := rest.Low > 1 || rest.High < 1
	if !r.hasEnds() || !isReal || !(size(rest.Value) > math.Log1p(h.threshold)) || math.IsInf(rest.Value, 0) {
		return 1
	}
	return rest.Value
}

// story lists a benchmark's steps, with each commit once.
func (h *History) story(b benchmark) string {
	var parts []string
	seen := map[string]bool{}
	for _, row := range append(benchmark{b.in(record.TimeUnit), b.in(record.AllocsUnit)}, b...) {
		for _, step := range row.Steps {
			if !seen[step.Commit] {
				parts = append(parts, short(step.Commit)+" "+step.change())
			}
			seen[step.Commit] = true
		}
	}
	if drift := h.drift(b.in(record.TimeUnit)); drift != 1 {
		parts = append(parts, "drift "+gate.FormatChange(drift))
	}
	return strings.Join(parts, "; ")
}

func (h *History) movedTable() human.Table {
	t := human.Table{Header: []string{"benchmark", "old", "new", "change", "interval", "allocs/op", "steps"}, Align: "lrrrrrl"}
	for _, b := range h.benchmarks() {
		if !b.moved() {
			continue
		}
		cells := []string{b[0].Name, "-", "-", "-", "-", ""}
		if timed := b.in(record.TimeUnit); timed.hasEnds() {
			e := timed.estimate()
			copy(cells[1:], []string{human.Seconds(timed.Old), human.Seconds(timed.New), gate.FormatChange(e.Value), gate.FormatInterval(e)})
		} else if len(timed.Steps) > 0 {
			values := h.values(timed)
			first, last := values[0], values[len(values)-1]
			copy(cells[1:], []string{human.Seconds(first), human.Seconds(last), gate.FormatChange(last / first), "by its steps"})
		}
		if allocs := b.in(record.AllocsUnit); allocs.endsDiffer() {
			cells[5] = gate.FormatCount(allocs.Old) + " → " + gate.FormatCount(allocs.New)
		}
		t.Add(append(cells, h.story(b))...)
	}
	return t
}

// stepTable names each commit that has steps, with the line that its largest step is most due to.
func (h *History) stepTable() human.Table {
	t := human.Table{Header: []string{"commit", "steps", "subject", "first line"}, Align: "lrll"}
	for _, c := range h.Commits {
		if len(c.Steps) == 0 {
			continue
		}
		place := ""
		if at := slices.IndexFunc(c.Steps, func(s Step) bool { return len(s.Lines) > 0 }); at >= 0 {
			place = c.Steps[at].Lines[0].Place
		}
		t.Add(short(c.Hash), human.Int(len(c.Steps)), fmt.Sprintf("%.72s", c.Subject), place)
	}
	return t.WithoutBlankEnd()
}

// notes name the commits that were bridged, and those that touched the benchmarks themselves.
func (h *History) notes() (notes []string) {
	for _, c := range h.Commits {
		if c.Failure != "" {
			notes = append(notes, fmt.Sprintf("%s does not build, and is bridged: %s", short(c.Hash), c.Failure))
		}
		for _, kind := range []MarkKind{Added, Removed, Edited, Failed} {
			var names []string
			for _, mark := range c.Marks {
				if mark.Kind == kind {
					names = append(names, mark.Name)
				}
			}
			if len(names) > 0 {
				notes = append(notes, human.Line(fmt.Sprintf("%s: %s %s", short(c.Hash), kind, human.List(names))))
			}
		}
	}
	return notes
}

// Warnings are those of the comparison of the two ends.
func (h *History) Warnings() []string { return h.ends.Warnings }

// Summary counts the commits and the benchmarks that moved.
func (h *History) Summary() string {
	var timed, stepped, moved, undecided, uncompared int
	for _, c := range h.Commits {
		timed += min(1, len(c.Reached))
		stepped += min(1, len(c.Steps))
	}
	all := h.benchmarks()
	for _, b := range all {
		if !slices.ContainsFunc(b, (*Row).hasEnds) {
			uncompared++
		}
		if b.moved() {
			moved++
		} else if b.in(record.TimeUnit).Verdict == stats.Undecided {
			undecided++
		}
	}
	summary := fmt.Sprintf("%s: %d reached a benchmark, and %d made a step. Of %s, %d moved, and %d were too noisy to tell.",
		human.Plural(max(0, len(h.Commits)-1), "commit"), timed, stepped, human.Plural(len(all), "benchmark"), moved, undecided)
	if h.Interrupted {
		summary += " Interrupted: these are the commits so far, and the ends are not measured."
	} else if uncompared > 0 {
		summary += fmt.Sprintf(" Drift is not known for %d that the two ends do not have alike.", uncompared)
	}
	return summary
}

// Text is for a terminal.
func (h *History) Text() string {
	return h.layOut(func(t human.Table) string { return t.Text("") }, h.notes(), human.Printable)
}

// Markdown is for a job's summary.
func (h *History) Markdown() string {
	return h.layOut(human.Table.Markdown, append(h.notes(), h.Warnings()...), func(note string) string { return "- " + human.Markdown(note) })
}

func (h *History) layOut(table func(human.Table) string, notes []string, note func(string) string) string {
	var text strings.Builder
	for _, t := range []human.Table{h.movedTable(), h.stepTable()} {
		if len(t.Rows) > 0 {
			text.WriteString(table(t) + "\n")
		}
	}
	for _, each := range notes {
		text.WriteString(note(each) + "\n")
	}
	if len(notes) > 0 {
		text.WriteString("\n")
	}
	return text.String() + h.Summary() + "\n"
}

// MarshalJSON has the steps in the rows, and not in the commits too.
func (h *History) MarshalJSON() ([]byte, error) {
	commits := append([]Commit{}, h.Commits...)
	for i := range commits {
		commits[i].Steps = nil
	}
	return json.Marshal(struct {
		Commits     []Commit `json:"commits"`
		Rows        []*Row   `json:"rows"`
		Warnings    []string `json:"warnings"`
		Summary     string   `json:"summary"`
		Interrupted bool     `json:"interrupted,omitempty"`
	}{commits, h.Rows, append([]string{}, h.Warnings()...), h.Summary(), h.Interrupted})
}
