package compare

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/report"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/human"
)

func formatValue(value float64, unit string) string {
	switch {
	case unit == benchtext.TimeUnit:
		return human.Seconds(value)
	case value == math.Trunc(value) && value >= 0 && value < 1e15:
		return human.Int(int64(value))
	}
	return human.Figure(value)
}

func formatChange(ratio float64) string {
	if math.IsInf(ratio, 1) {
		return "+∞"
	}
	return fmt.Sprintf("%+.1f%%", 100*(ratio-1))
}

var timeWords = map[verdict.Verdict]string{verdict.Better: "faster", verdict.Worse: "slower"}

func (r *Row) words() string {
	words := string(r.Verdict)
	switch {
	case r.Verdict == verdict.Same:
		words = "no difference"
	case r.Verdict == verdict.Undecided:
		words = "too noisy to tell"
	case r.Unit == benchtext.TimeUnit:
		words = timeWords[r.Verdict]
	}
	if r.Regression {
		words += ": REGRESSION"
	}
	return words
}

// isDull is true of a count that has not changed and cannot fail, which only JSON lists.
func (r *Row) isDull() bool { return !r.Gated && r.Ratio == verdict.Exactly(1) }

// Table lays out the rows.
func (c *Comparison) Table() human.Table {
	t := human.Table{Header: []string{"benchmark", "unit", "old", "new", "change", "interval", "n", "verdict", "work"}, Align: "llrrrrrll"}

	for _, r := range c.Rows {
		interval := formatChange(r.Ratio.Low) + " to " + formatChange(r.Ratio.High)
		switch {
		case r.Fault != "":
			t.Add(r.Name, r.Fault)
			continue
		case r.isDull():
			continue
		case !r.Ratio.Bounded():
			interval = "too few samples"
		case r.Ratio.Low == r.Ratio.High:
			interval = "exact"
		}
		t.Add(r.Name, r.Unit, formatValue(r.Old, r.Unit), formatValue(r.New, r.Unit),
			formatChange(r.Ratio.Value), interval, human.Int(r.Samples), r.words(), r.Work)
	}
	return t.WithoutBlankEnd()
}

// Summary counts the verdicts.
func (c *Comparison) Summary() string {
	var counts []string
	for _, v := range []verdict.Verdict{verdict.Worse, verdict.Better, verdict.Same, verdict.Undecided} {
		counts = append(counts, fmt.Sprint(c.count(func(r *Row) bool { return r.Verdict == v }), " ", v))
	}
	return fmt.Sprintf("%s: %s, %d failed; %s.", human.Plural(len(c.Rows), "row"), strings.Join(counts, ", "),
		c.count(func(r *Row) bool { return r.Fault != "" }), human.Plural(c.count(func(r *Row) bool { return r.Regression }), "regression"))
}

// Notes are the warnings, and which benchmarks could not be measured in the best way.
func (c *Comparison) Notes() []string {
	if len(c.alternated) == 0 {
		return c.Warnings
	}
	const why = "timed in turn, which is noisier than on one core, as they use threads, wait, or spend much outside their timers: "
	return append(slices.Clone(c.Warnings), why+human.Line(strings.Join(c.alternated, ", ")))
}

// changeTable shows the largest rises, and then the largest falls.
func changeTable(heading string, changes []flame.Change, rises, falls int) human.Table {
	t := human.Table{Header: []string{"change a call", "old", "new", heading, ""}, Align: "rrrll"}
	for i, change := range changes {
		rise := change.New - change.Old
		if rise > 0 && i < rises || rise < 0 && i >= len(changes)-falls {
			sign := map[bool]string{true: "+", false: "-"}[rise > 0]
			time := func(nanos float64) string {
				if nanos == 0 {
					return "-"
				}
				return human.Seconds(nanos / 1e9)
			}
			t.Add(sign+time(math.Abs(rise)), time(change.Old), time(change.New), change.Place, fmt.Sprintf("%.80s", change.Source))
		}
	}
	return t
}

const topLines = 3

// Text is for a terminal, and ends with the summary.
func (c *Comparison) Text() string {
	text := c.Table().Text("")
	for _, d := range c.Differences {
		text += "\nWhere " + human.Printable(d.Name) + " lost its time:\n" + changeTable("line", d.Lines, topLines, 0).Text("  ")
	}
	return text + "\n" + c.Summary() + "\n"
}

// Markdown is for a pull request.
func (c *Comparison) Markdown() string {
	text := c.Table().Markdown() + "\n"
	for _, d := range c.Differences {
		text += "Where " + human.Markdown(d.Name) + " lost its time:\n\n" + changeTable("line", d.Lines, topLines, 0).Markdown() + "\n"
	}
	for _, warning := range c.Notes() {
		text += "- Warning: " + human.Markdown(warning) + "\n"
	}
	return strings.TrimRight(text, "\n") + "\n\n" + c.Summary() + "\n"
}

// A jsonRow has null for a figure that is missing or infinite.
type jsonRow struct {
	Name       string          `json:"name"`
	Unit       string          `json:"unit"`
	Old        *float64        `json:"old"`
	New        *float64        `json:"new"`
	Ratio      *float64        `json:"ratio"`
	Low        *float64        `json:"low"`
	High       *float64        `json:"high"`
	Samples    int             `json:"samples"`
	Regression bool            `json:"regression"`
	Verdict    verdict.Verdict `json:"verdict"`
	Error      string          `json:"error,omitempty"`
}

// MarshalJSON writes the rows and the warnings.
func (c *Comparison) MarshalJSON() ([]byte, error) {
	rows := []jsonRow{}
	for _, r := range c.Rows {
		row := jsonRow{
			Name:       r.Name,
			Unit:       r.Unit,
			Samples:    r.Samples,
			Regression: r.Regression,
			Verdict:    cmp.Or(r.Verdict, "failed"),
			Error:      r.Fault,
		}
		if r.Fault == "" {
			row.Old, row.New = report.Finite(r.Old), report.Finite(r.New)
			row.Ratio, row.Low, row.High = report.Finite(r.Ratio.Value), report.Finite(r.Ratio.Low), report.Finite(r.Ratio.High)
		}
		rows = append(rows, row)
	}
	return json.Marshal(struct {
		Rows     []jsonRow `json:"rows"`
		Warnings []string  `json:"warnings"`
		Summary  string    `json:"summary"`
	}{rows, append([]string{}, c.Notes()...), c.Summary()})
}

// The files of --out.
const (
	PageName = "compare.html"
	oldName  = "old.txt"
	newName  = "new.txt"
)

// CheckFolder makes the folder for Write, and refuses one in which Write would replace something.
func CheckFolder(dir string) error {
	for _, name := range []string{PageName, oldName, newName} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already holds %s, which is never overwritten", dir, name)
		}
	}
	return os.MkdirAll(dir, 0o777)
}

// Write stores each side's samples in Go's format, and one page.
func (c *Comparison) Write(dir string) error {
	page := report.Comparison{
		Title:    sideName(c.Sides[1]) + " against " + sideName(c.Sides[0]),
		Summary:  c.Summary(),
		Failed:   c.Err(false) != nil,
		Sections: []report.Section{{Title: "Benchmarks", Table: c.Table()}},
		Warnings: c.Notes(),
	}
	for _, d := range c.Differences {
		page.Sections = append(page.Sections,
			report.Section{Title: d.Name + ", by function", Table: changeTable("function", d.Functions, 8, 4)},
			report.Section{Title: d.Name + ", by line", Table: changeTable("line", d.Lines, 8, 4)})
		page.Profiles = append(page.Profiles, d.Profiles[1], d.Profiles[0])
	}
	writeOld := func(w io.Writer) error { return c.writeSamples(w, func(p *pair) *benchtext.Series { return p.old }) }
	writeNew := func(w io.Writer) error { return c.writeSamples(w, func(p *pair) *benchtext.Series { return p.new }) }
	return errors.Join(
		atomicfile.Write(filepath.Join(dir, oldName), writeOld),
		atomicfile.Write(filepath.Join(dir, newName), writeNew),
		atomicfile.Write(filepath.Join(dir, PageName), page.Write),
	)
}

var fullHash = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// sideName names a side on a page, which is passed on and so needs no folders.
func sideName(argument string) string {
	const shortHash = 12
	switch {
	case argument == ".":
		return "the working tree"
	case argument == "-":
		return "standard input"
	case isStored(argument):
		return filepath.Base(argument)
	case fullHash.MatchString(argument):
		return argument[:shortHash]
	}
	return argument
}

func (c *Comparison) writeSamples(out io.Writer, side func(*pair) *benchtext.Series) error {
	writer := benchfmt.NewWriter(out)
	var err error
	for _, p := range c.pairs {
		s := side(p)
		if s == nil {
			continue
		}
		if s.Failure != "" {
			_, failErr := fmt.Fprintf(out, "--- FAIL: Benchmark%s\n    %s\n", strings.ReplaceAll(cmp.Or(s.Name, p.label), " ", "_"), s.Failure)
			err = cmp.Or(err, failErr)
			continue
		}
		result := &benchfmt.Result{Name: benchfmt.Name(s.Name), Iters: s.Iterations}
		settings := maps.Clone(s.Config)
		delete(settings, answerKey)
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			result.Config = append(result.Config, benchfmt.Config{Key: key, Value: []byte(settings[key]), File: true})
		}
		if s.Package != "" {
			result.Config = append(result.Config, benchfmt.Config{Key: "pkg", Value: []byte(s.Package), File: true})
		}
		for sample := 0; ; sample++ {
			result.Values = sampleValues(s, sample)
			if len(result.Values) == 0 {
				break
			}
			err = cmp.Or(err, writer.Write(result))
		}
	}
	return err
}

func sampleValues(s *benchtext.Series, sample int) (values []benchfmt.Value) {
	for _, unit := range slices.Sorted(maps.Keys(s.Values)) {
		switch {
		case sample >= len(s.Values[unit]):
		case unit == benchtext.TimeUnit:
			values = slices.Insert(values, 0, benchfmt.Value{Value: s.Values[unit][sample] * 1e9, Unit: "ns/op"})
		default:
			values = append(values, benchfmt.Value{Value: s.Values[unit][sample], Unit: unit})
		}
	}
	return values
}
