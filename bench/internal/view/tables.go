package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A column is a heading, and how to write a row under it.
type column struct {
	heading string
	align   string
	cell    func(*stats.Row) string
}

// A detail is how much a table of a workload shows.
type detail int

const (
	withIdeas   detail = iota // for a reader who meets the contenders here
	withReasons               // for a terminal
	withTypical               // for a page, which has room for all
)

func cyclesHeading(t *stats.Table) string {
	_, per := t.Per(&record.Entry{})
	return t.CycleSource().Label() + "/" + strings.Replace(per, "recursion", "rec", 1)
}

func columnsOf(t *stats.Table, d detail) (columns []column) {
	add := func(isShown bool, heading, align string, cell func(*stats.Row) string) {
		if isShown {
			columns = append(columns, column{heading, align, cell})
		}
	}
	idea := func(r *stats.Row) string { return t.Problem.Variant(r.Strategy).Idea }
	hasIdeas := d == withIdeas && slices.ContainsFunc(t.Rows, func(r *stats.Row) bool { return idea(r) != "" })
	hasWork := slices.ContainsFunc(t.Rows, func(r *stats.Row) bool { return r.Work > 0 })

	add(true, "strategy", "l", func(r *stats.Row) string { return r.Strategy })
	add(hasIdeas, "idea", "l", idea)
	add(hasWork, t.Problem.Unit+"s", "r", func(r *stats.Row) string { return workOf(t, r) })
	add(t.Least > 0 && !hasIdeas, "of least", "r", func(r *stats.Row) string { return overLeast(t, r) })
	add(true, "time", "r", func(r *stats.Row) string { return human.Seconds(r.Time.Value) })
	add(true, "±", "r", func(r *stats.Row) string { return spreadOf(t, r) })
	add(d == withTypical && t.Quiet, "typical", "r", func(r *stats.Row) string { return human.Seconds(r.Typical) })
	add(hasWork || t.Problem.InSteps, cyclesHeading(t), "r", func(r *stats.Row) string { return figureOrDash(r.Cycles.Value) })
	add(!hasIdeas, "allocs", "r", allocsOf)
	add(true, "speed-up", "r", func(r *stats.Row) string { return speedupOf(t, r) })
	add(hasWork && !t.Problem.InSteps && !hasIdeas, "why", "l", func(r *stats.Row) string {
		if r == t.Baseline || r.IsMostlyStartup() {
			return ""
		}
		return Why(r.Speedup)
	})
	return columns
}

// workOf writes that of a row, and names the unit if it is not the problem's.
func workOf(t *stats.Table, r *stats.Row) string {
	switch unit := t.Unit(r.Entry); {
	case r.Work == 0:
		return "-"
	case unit != t.Problem.Unit:
		return human.Int(r.Work) + " " + unit + "s"
	}
	return human.Int(r.Work)
}

func overLeast(t *stats.Table, r *stats.Row) string {
	if r.Work < t.Least || t.Unit(r.Entry) != t.Problem.Unit {
		return "-"
	}
	return human.Times(float64(r.Work) / float64(t.Least))
}

func spreadOf(t *stats.Table, r *stats.Row) string {
	spread := percent(r.Spread())
	switch {
	case !r.Time.Bounded():
		spread = "-"
	case r.Spread() < 0.0995:
		spread = fmt.Sprintf("%.1f%%", 100*r.Spread())
	}
	if t.Quiet && !r.Probed {
		return notProbed + spread
	}
	return spread
}

func allocsOf(r *stats.Row) string {
	if r.External {
		return "-"
	}
	return human.Int(uint64(math.Round(r.Allocs)))
}

func speedupOf(t *stats.Table, r *stats.Row) string {
	if r == t.Baseline {
		return "baseline"
	}
	return Gain(r.Speedup)
}

func titleOf(t *stats.Table) (title string) {
	answer := t.Answer
	if strings.Trim(answer, "0123456789") == "" {
		answer = human.Commas(answer)
	}
	switch {
	case answer == "":
		title = strings.TrimSuffix(t.Name+": "+t.Check, ": ")
	case t.Problem.Counts == "":
		title = fmt.Sprintf("%s: the answer is %s, %s", t.Name, answer, t.Check)
	default:
		title = fmt.Sprintf("%s: %s %s, %s", t.Name, answer, t.Problem.Counts, t.Check)
	}
	if t.NeverQuiet {
		title += "; typical times, as the core was never quiet enough"
	}
	return title
}

// workloadTable is the comparison on one workload.
func workloadTable(t *stats.Table, d detail) table {
	shown, columns := table{Title: titleOf(t)}, columnsOf(t, d)
	for _, c := range columns {
		shown.Header, shown.Align = append(shown.Header, c.heading), shown.Align+c.align
	}
	for _, e := range t.Entries {
		if row := t.Row(e.Strategy); row != nil && row.Entry == e {
			var cells []string
			for _, c := range columns {
				cells = append(cells, c.cell(row))
			}
			shown.Add(cells...)
		} else if e.Error != "" {
			shown.Add(e.Strategy, "FAILED: "+e.Error)
		}
	}
	return shown
}

// thenAndNow sets each historical posting beside the plainest contender that does the same work today.
func (p part) thenAndNow() table {
	var shown table
	var then, now []record.Posting
	for _, rerun := range p.reruns() {
		posting, t, row := rerun.posting, rerun.table, rerun.row
		shown.Title, shown.Align = "Then and now, on "+t.Name, "llrrrr"
		shown.Header = []string{"program", "machine", p.Unit + "s", "time", "±", cyclesHeading(t)}
		took := fmt.Sprint(posting.Seconds, " s")
		shown.Add(posting.Name+" (historical)", posting.Machine, human.Int(posting.Work), took, "", human.Figure(posting.Cycles))
		shown.Add(row.Strategy, "this one", human.Int(row.Work), human.Seconds(row.Time.Value), spreadOf(t, row), figureOrDash(row.Cycles.Value))
		then, now = append(then, posting), append(now, record.Posting{Name: row.Strategy, Work: row.Work, Cycles: row.Cycles.Value})
	}
	if len(then) == 2 {
		const note = "%s made %s fewer %ss than %s, each %s cheaper in cycles. Each of %s's is now %s cheaper than %s's."
		shown.Note = fmt.Sprintf(note, then[1].Name, human.Times(float64(then[0].Work)/float64(then[1].Work)), p.Unit, then[0].Name,
			human.Times(then[0].Cycles/then[1].Cycles), now[1].Name, human.Times(now[0].Cycles/now[1].Cycles), now[0].Name)
	}
	return shown
}

// claims sets today's gains beside historical ones. It has no rows unless the run measured a gain.
func (p part) claims() table {
	shown := table{Title: "The historical claims", Table: human.Table{Header: []string{"measure", "today", "why", "then (historical)"}, Align: "lrll"}}
	if p.History == nil {
		return shown
	}
	for _, claim := range p.History.Claims {
		t := p.table(claim.Workload)
		from, to := t.Row(claim.From), t.Row(claim.To)
		switch {
		case to == nil:
		case from != nil:
			gain := t.Gain(from, to)
			shown.Add(fmt.Sprintf("the gain on %s from %s to %s", t.Name, claim.From, claim.To), Gain(gain), Why(gain), claim.Then)
		case claim.From == "" && len(shown.Rows) > 0:
			shown.Add(fmt.Sprintf("the time of %s on %s", claim.To, t.Name), human.Seconds(to.Time.Value), "", claim.Then)
		}
	}
	return shown
}

func stepTable(title, relation string, steps []step) table {
	t := human.Table{Header: []string{"strategy", relation, "on", "gain", "95% interval", "why"}, Align: "lllrll"}
	for _, s := range steps {
		t.Add(s.to, s.from, s.Name, Gain(s.gain()), ratioInterval(s.gain().Estimate), Why(s.gain()))
	}
	return table{Title: title, Table: t.WithoutBlankEnd()}
}

// Excerpts are the tables that the manual quotes.
type Excerpts struct{ Story, ThenAndNow, Faster, Claims, Ladder, Cycles human.Table }

// ExcerptsOf returns those of one problem of a run.
func ExcerptsOf(f *stats.Figures, problem string) (e Excerpts) {
	for _, p := range partsOf(f) {
		if p.Name != problem {
			continue
		}
		first, rest := p.headlines()
		if e.Story = workloadTable(first, withIdeas).Table; rest != nil {
			e.Faster = workloadTable(rest, withIdeas).Table
		}
		ladder, _ := p.steps()
		e.ThenAndNow, e.Claims, e.Ladder = p.thenAndNow().Table, p.claims().Table, stepTable("", "improves on", ladder).Table
		e.Cycles = cyclesTable(p.explanations()).Table
	}
	return e
}
