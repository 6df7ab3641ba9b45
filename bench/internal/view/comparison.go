package view

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// Verdict words that of a row.
func Verdict(r *gate.Row) string {
	words := string(r.Verdict)
	switch {
	case r.IsHollow:
		words = "measures nothing"
	case r.IsUnchanged:
		words = "no difference: unchanged"
	case r.Verdict == record.Same:
		words = "no difference"
	case r.Leans:
		words = "undecided, and leans to a regression"
	case r.Role == record.Time && r.Verdict == record.Better:
		words = "faster"
	case r.Role == record.Time && r.Verdict == record.Worse:
		words = "slower"
	}
	if r.Regression {
		words += ": REGRESSION"
	}
	return words
}

// isDull is true of a row that cannot fail and tells nothing, which only JSON lists.
func isDull(r *gate.Row) bool {
	isQuietCount := r.Role.IsCount() && !r.Verdict.IsDifference()
	return !r.Gated && (isQuietCount || r.Ratio == stats.Exactly(1) || r.IsUnchanged && r.Role != record.Time)
}

// groups has the rows in the order in which a reviewer needs them.
type groups struct{ failing, open, differing, same, undecided []*gate.Row }

func groupsOf(c *gate.Comparison) (g groups) {
	open := c.Outcome().Open
	for _, r := range c.Rows {
		switch {
		case r.Failed() || r.Regression:
			g.failing = append(g.failing, r)
		case slices.Contains(open, r):
			g.open = append(g.open, r)
		case isDull(r):
		case r.Verdict.IsDifference():
			g.differing = append(g.differing, r)
		case r.Verdict == record.Undecided:
			g.undecided = append(g.undecided, r)
		default:
			g.same = append(g.same, r)
		}
	}
	cost := func(r *gate.Row) float64 {
		if r.Failed() {
			return math.Inf(1)
		}
		return r.Cost().Value
	}
	for _, rows := range [][]*gate.Row{g.failing, g.open, g.differing} {
		slices.SortStableFunc(rows, func(a, b *gate.Row) int { return cmp.Compare(cost(b), cost(a)) })
	}
	return g
}

func rowTable(c *gate.Comparison, rows []*gate.Row, hasReasons bool) table {
	level := "95% interval"
	if c.IsMeasured {
		level = percent(stats.OwnLevel) + " interval"
	}
	t := human.Table{Header: []string{"benchmark", "unit", "old", "new", "change", level, "n", "verdict", "notes"}, Align: "llrrrrrll"}
	for _, r := range rows {
		change, interval := Change(r.Ratio.Value), changeInterval(r.Ratio)
		if r.IsUnchanged || r.IsHollow {
			change, interval = "-", "-"
		}
		before, after := formatValue(r.Old, r.Unit), formatValue(r.New, r.Unit)
		if r.IsHollow && !r.Ratio.Bounded() {
			before, after = "-", "-"
		}
		if r.Failed() {
			t.Add(r.Name, r.Fault)
			continue
		}
		notes := rowNotes(r)
		if hasReasons {
			notes = append(notes, r.Method, r.Reason)
		}
		notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
		t.Add(r.Name, r.Unit, before, after, change, interval, human.Int(r.Samples), Verdict(r), strings.Join(notes, "; "))
	}
	return table{Table: t.WithoutBlankEnd()}
}

func rowNotes(r *gate.Row) (notes []string) {
	switch w := r.Work; {
	case w.Unit == "":
	case w.Old == w.New:
		notes = append(notes, "same work")
	default:
		notes = append(notes, fmt.Sprintf("%s → %s %s (%+d)", human.Int(w.Old), human.Int(w.New), strings.TrimSuffix(w.Unit, "/op"), w.New-w.Old))
	}
	if r.IsEdited {
		notes = append(notes, "benchmark edited")
	}
	if r.Covered > 0 && r.Role == record.Time {
		notes = append(notes, "covers "+human.Plural(r.Covered, "call"))
	}
	return notes
}

// Comparison is for a terminal or a pull request: the regressions and their lines first, and the status last.
func Comparison(c *gate.Comparison, hasWarnings bool) (d Document) {
	const mostSame = 40
	g := groupsOf(c)
	d.add(rowTable(c, slices.Concat(g.failing, g.open), false))
	d.add(differences(c, true, brief)...)
	if len(g.same) <= mostSame {
		g.differing, g.same = append(g.differing, g.same...), nil
	}
	d.add(rowTable(c, g.differing, false))
	d.add(differences(c, false, brief)...)
	d.add(folds(c, g, false)...)
	notes := asides(c)
	if hasWarnings {
		for _, warning := range c.Warnings {
			notes = append(notes, "Warning: "+warning.String())
		}
	}
	d.add(notes, verdict{Lines: summary(c)})
	return d
}

// ComparisonPage has the verdict first, every row with the reason why it was timed, and the profiles.
func ComparisonPage(c *gate.Comparison, title string, machine human.Table) Document {
	d, g := Document{Title: title}, groupsOf(c)
	d.add(verdict{summary(c), c.Outcome().Status != gate.Passed}, rowTable(c, slices.Concat(g.failing, g.open), true))
	d.add(differences(c, true, thorough)...)
	d.add(rowTable(c, g.differing, true))
	d.add(differences(c, false, thorough)...)
	d.add(intervalsOf(slices.Concat(g.failing, g.open, g.differing, g.same, g.undecided)))
	d.add(folds(c, g, true)...)
	d.add(asides(c), differenceFlames(c))
	if len(c.Warnings) > 0 {
		d.add(heading("Warnings"), list(c.Warnings.Strings()))
	}
	d.add(heading("Machine"), table{Table: machine})
	return d
}

func folds(c *gate.Comparison, g groups, hasReasons bool) (all []block) {
	if len(g.same) > 0 {
		all = append(all, fold{human.Plural(len(g.same), "row") + " with no difference.", []block{rowTable(c, g.same, hasReasons)}})
	}
	if len(g.undecided) > 0 {
		var names []string
		for _, r := range g.undecided {
			names = append(names, r.Name)
		}
		const summary = "Undecided, but no cause to fail: %s."
		all = append(all, fold{fmt.Sprintf(summary, human.Line(human.Some(slices.Compact(names)))), []block{rowTable(c, g.undecided, hasReasons)}})
	}
	return all
}

// asides say why benchmarks were not timed, and what to do about those that are edited or open.
func asides(c *gate.Comparison) (sentences list) {
	var reasons []string
	benchmarks := map[string]int{}
	for _, r := range c.Select(func(r *gate.Row) bool { return r.IsUnchanged && r.Role == record.Time }) {
		if benchmarks[r.Reason]++; benchmarks[r.Reason] == 1 {
			reasons = append(reasons, r.Reason)
		}
	}
	for _, reason := range reasons {
		const unchanged = "Unchanged, and so only run briefly: %s, as %s. --all times everything."
		sentences = append(sentences, fmt.Sprintf(unchanged, human.Plural(benchmarks[reason], "benchmark"), reason))
	}
	if len(c.Select(func(r *gate.Row) bool { return r.IsEdited })) > 0 {
		sentences = append(sentences, "An edited benchmark may measure other work. --benchmarks-from new runs the new one on both sides.")
	}
	if slices.ContainsFunc(c.Explanations, func(e gate.Explanation) bool { return e.Statements[record.New] > 0 }) {
		sentences = append(sentences, profile.StatementCaveat)
	}
	if o := c.Outcome(); o.Status == gate.CouldNotTell && len(o.Open) > 0 && c.IsMeasured {
		sentences = append(sentences, advice(o.Open, c.Took))
	}
	return sentences
}

// advice says how to decide the open rows, or else how to live with them.
func advice(open []*gate.Row, took time.Duration) string {
	var tops []string
	var need time.Duration
	widest := 0.0
	for _, r := range open {
		top, _, _ := strings.Cut(r.ID.Name, "/")
		tops, need, widest = append(tops, regexp.QuoteMeta(top)), need+r.Need, max(widest, r.Cost().High-1)
	}
	pattern := strings.Join(slices.Compact(slices.Sorted(slices.Values(tops))), "|")
	if !slices.ContainsFunc(open, func(r *gate.Row) bool { return !r.IsHollow }) {
		return fmt.Sprintf("A benchmark that ignores b.N cannot be judged. Mend it, or leave it out with --skip '^Benchmark(%s)$'.", pattern)
	}
	const longestWorthTrying = 20 * time.Minute
	if budget := max(2*took, need, time.Minute).Round(time.Minute); budget <= longestWorthTrying {
		return fmt.Sprintf("To decide the rest, run it again with --bench '^Benchmark(%s)$' --budget %.0fm (an estimate).", pattern, budget.Minutes())
	}
	const tooNoisy = `More time would hardly decide the rest. To accept their noise, ` +
		`put in bench.toml: [[benchmark]] with match = '^(%s)' and threshold = "%s".`
	return fmt.Sprintf(tooNoisy, pattern, percent(min(widest, 1)))
}

var statusSentences = map[gate.Status]string{
	gate.Passed: "It passes.", gate.Failed: "It fails.", gate.BadInput: "It cannot be judged.", gate.CouldNotTell: "It could not tell.",
}

// summary has the overall figures, and then a line that agrees with the status.
func summary(c *gate.Comparison) (lines paragraph) {
	o := c.Outcome()
	if o.WorstBound > 0 {
		bound := "Nothing is more than " + percent(math.Ceil(100*(o.WorstBound-1))/100) + " slower."
		switch {
		case math.IsInf(o.WorstBound, 1):
			bound = "Some rows have no bound."
		case o.WorstBound > 10:
			bound = "Nothing is more than " + human.Figure(o.WorstBound) + " times as slow."
		case o.WorstBound <= 1:
			bound = "Nothing is slower."
		}
		lines = append(lines, "The geometric mean of the times is "+Change(o.Geomean)+". "+bound)
	}
	var parts []string
	for _, t := range o.Tallies {
		same := fmt.Sprint(t.Verdicts[record.Same], " same")
		if t.Unchanged > 0 {
			same += fmt.Sprintf(" (%d unchanged)", t.Unchanged)
		}
		parts = append(parts, fmt.Sprintf("%s: %d worse, %d better, %s, %d undecided",
			t.Unit, t.Verdicts[record.Worse], t.Verdicts[record.Better], same, t.Verdicts[record.Undecided]))
	}
	regressions := human.Plural(len(c.Select(func(r *gate.Row) bool { return r.Regression })), "regression")
	status := statusSentences[o.Status]
	if c.Interrupted {
		status = "It was interrupted."
	}
	return append(lines, fmt.Sprintf("%s; %d failed; %s. %s", strings.Join(parts, "; "), len(c.Select((*gate.Row).Failed)), regressions, status))
}
