package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// FormatValue writes a value in a unit.
func FormatValue(value float64, unit string) string {
	switch {
	case unit == record.TimeUnit:
		return human.Seconds(value)
	case value == math.Trunc(value) && value >= 0 && value < 1e15:
		return human.Int(int64(value))
	}
	return human.Figure(value)
}

// FormatChange writes a ratio as a change, as in +12.5%.
func FormatChange(ratio float64) string {
	if math.IsInf(ratio, 1) {
		return "+∞"
	}
	return strings.Replace(fmt.Sprintf("%+.1f%%", 100*(ratio-1)), "-0.0", "+0.0", 1)
}

// FormatInterval writes the ends of a ratio's interval.
func FormatInterval(ratio stats.Estimate) string {
	switch {
	case !ratio.Bounded():
		return "too few samples"
	case ratio.Low == ratio.High:
		return "exact"
	}
	return FormatChange(ratio.Low) + " to " + FormatChange(ratio.High)
}

var timeWords = map[stats.Verdict]string{stats.Better: "faster", stats.Worse: "slower"}

func (r *Row) words() string {
	words := string(r.Verdict)
	switch {
	case r.Unchanged != "":
		words = "no difference: unchanged"
	case r.Verdict == stats.Same:
		words = "no difference"
	case r.Verdict == stats.Undecided:
		words = "too noisy to tell"
	case r.Role == record.Time:
		words = timeWords[r.Verdict]
	}
	if r.Regression {
		words += ": REGRESSION"
	}
	return words
}

// isDull is true of a row that cannot fail and tells nothing, which only JSON lists.
func (r *Row) isDull() bool {
	isSameCount := r.Role == record.Count && r.Verdict == stats.Same
	return !r.Gated && (isSameCount || r.Ratio == stats.Exactly(1) || r.Unchanged != "" && r.Role != record.Time)
}

// rank is least for the rows that a reader should see first.
func (r *Row) rank() int {
	return slices.Index([]bool{
		r.failed(), r.Regression, r.Verdict == stats.Worse, r.Verdict == stats.Better, r.Verdict == stats.Undecided && r.Gated,
		r.Unchanged == "", true,
	}, true)
}

func (r *Row) isQuiet() bool {
	return r.Verdict == stats.Same || r.Verdict == stats.Undecided && !r.Gated
}

// ordered returns the rows with the failures and the regressions first, and those by their size.
func (c *Comparison) ordered() []*Row {
	size := func(r *Row) float64 {
		if !r.Regression {
			return 0
		}
		return r.asCost(r.Ratio).Value
	}
	return slices.SortedStableFunc(slices.Values(c.Rows), func(a, b *Row) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(size(b), size(a)))
	})
}

// shown returns the rows for a table. If they are to be folded and many are quiet, it returns those apart.
func (c *Comparison) shown(fold bool) (rows, folded []*Row) {
	const mostQuiet = 40
	all := slices.DeleteFunc(c.ordered(), (*Row).isDull)
	for _, row := range all {
		if row.isQuiet() {
			folded = append(folded, row)
		} else {
			rows = append(rows, row)
		}
	}
	if !fold || len(folded) <= mostQuiet {
		return all, nil
	}
	return rows, folded
}

func table(rows []*Row) human.Table {
	t := human.Table{
		Header: []string{"benchmark", "unit", "old", "new", "change", "interval", "n", "measured by", "verdict", "work"},
		Align:  "llrrrrrlll",
	}
	for _, r := range rows {
		change, interval := FormatChange(r.Ratio.Value), FormatInterval(r.Ratio)
		if r.Unchanged != "" {
			change, interval = "-", "-"
		}
		if r.failed() {
			t.Add(r.Name, r.Fault)
		} else {
			t.Add(r.Name, r.Unit, FormatValue(r.Old, r.Unit), FormatValue(r.New, r.Unit),
				change, interval, human.Int(r.Samples), r.Method, r.words(), r.Work)
		}
	}
	return t.WithoutBlankEnd()
}

// Table lays out every row that tells anything.
func (c *Comparison) Table() human.Table {
	rows, _ := c.shown(false)
	return table(rows)
}

// asides are the sentences under the table: what was folded, and why the unchanged benchmarks are.
func (c *Comparison) asides(folded []*Row) (sentences []string) {
	if len(folded) > 0 {
		sentences = append(sentences, human.Plural(len(folded), "row")+" with no difference to show are left out; --format json and --out list them.")
	}
	var reasons []string
	benchmarks := map[string]int{}
	for _, p := range c.pairs {
		if p.unchanged != "" && p.fault() == "" {
			if benchmarks[p.unchanged]++; benchmarks[p.unchanged] == 1 {
				reasons = append(reasons, p.unchanged)
			}
		}
	}
	for _, reason := range reasons {
		sentences = append(sentences, fmt.Sprintf("Unchanged, and so only run briefly: %s, as %s. --all times everything.",
			human.Plural(benchmarks[reason], "benchmark"), reason))
	}
	return sentences
}

// Summary counts the verdicts of each gated unit, and says so if too few were decided for that to be a pass.
func (c *Comparison) Summary() string {
	var parts []string
	var gated, undecided int
	for _, unit := range c.gatedUnits() {
		verdicts, unchanged := map[stats.Verdict]int{}, 0
		for _, row := range c.Rows {
			if row.failed() || !sameUnit(row.Unit, unit) {
				continue
			}
			verdicts[row.Verdict]++
			if row.Unchanged != "" {
				unchanged++
			} else if !row.Exact {
				gated++
			}
			if row.Verdict == stats.Undecided && !row.Exact {
				undecided++
			}
		}
		same := fmt.Sprint(verdicts[stats.Same], " same")
		if unchanged > 0 {
			same += fmt.Sprintf(" (%d unchanged)", unchanged)
		}
		parts = append(parts, fmt.Sprintf("%s: %d worse, %d better, %s, %d undecided",
			unit, verdicts[stats.Worse], verdicts[stats.Better], same, verdicts[stats.Undecided]))
	}
	regressions := human.Plural(c.count(func(r *Row) bool { return r.Regression }), "regression")
	summary := fmt.Sprintf("%s; %d failed; %s.", strings.Join(parts, "; "), c.count((*Row).failed), regressions)
	if tooMany := 4*undecided > gated; tooMany {
		summary += fmt.Sprintf(" This is no pass: it decided only %d of %s.", gated-undecided, human.Plural(gated, "timing"))
	}
	return summary
}
