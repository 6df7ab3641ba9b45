package view

import (
	"cmp"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/history"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// A ComparisonJSON is a comparison for scripts. It has null for a figure that is missing or infinite.
type ComparisonJSON struct {
	Rows         []RowJSON         `json:"rows"`
	Warnings     []string          `json:"warnings"`
	Summary      SummaryJSON       `json:"summary"`
	Explanations []ExplanationJSON `json:"explanations"`
	Interrupted  bool              `json:"interrupted,omitempty"`
}

// A RowJSON is one benchmark in one unit.
type RowJSON struct {
	Name       string         `json:"name"`
	Unit       string         `json:"unit"`
	Old        *float64       `json:"old"`
	New        *float64       `json:"new"`
	Ratio      *float64       `json:"ratio"`
	Low        *float64       `json:"low"`
	High       *float64       `json:"high"`
	Samples    int            `json:"samples"`
	Regression bool           `json:"regression"`
	Verdict    record.Verdict `json:"verdict"`
	Bounded    bool           `json:"bounded,omitempty"`
	Leans      bool           `json:"leans,omitempty"`
	Error      string         `json:"error,omitempty"`
	Method     string         `json:"method,omitempty"`
	Unchanged  bool           `json:"unchanged,omitempty"`
	Edited     bool           `json:"edited,omitempty"`
	Hollow     bool           `json:"hollow,omitempty"`
	Covered    int            `json:"covered_calls,omitempty"`
	Reason     string         `json:"reason"`
}

// A SummaryJSON has ratios of time.
type SummaryJSON struct {
	Text       string      `json:"text"`
	Status     gate.Status `json:"status"`
	Geomean    *float64    `json:"geomean"`
	WorstBound *float64    `json:"worst_bound"`
}

// An ExplanationJSON has each line's statements, allocations or sampled nanoseconds in one call.
type ExplanationJSON struct {
	Name       string              `json:"name"`
	Statements [2]float64          `json:"statements"`
	Counted    []record.LineChange `json:"counted,omitempty"`
	Allocating []record.LineChange `json:"allocating,omitempty"`
	Sampled    []record.LineChange `json:"sampled,omitempty"`
}

// ComparisonData returns the JSON form of a comparison.
func ComparisonData(c *gate.Comparison) ComparisonJSON {
	o := c.Outcome()
	data := ComparisonJSON{
		Rows: []RowJSON{}, Warnings: c.Warnings.Strings(), Explanations: []ExplanationJSON{}, Interrupted: c.Interrupted,
		Summary: SummaryJSON{strings.Join(summary(c), " "), o.Status, known(o.Geomean), known(o.WorstBound)},
	}
	for _, r := range c.Rows {
		row := RowJSON{
			Name: r.Name, Unit: r.Unit, Samples: r.Samples, Regression: r.Regression, Verdict: cmp.Or(r.Verdict, "failed"),
			Bounded: r.Bounded, Leans: r.Leans, Error: r.Fault, Method: r.Method, Unchanged: r.IsUnchanged,
			Edited: r.IsEdited, Hollow: r.IsHollow, Covered: r.Covered, Reason: cmp.Or(r.Reason, r.Fault, "both sides have it"),
		}
		if !r.Failed() {
			row.Old, row.New = stats.Finite(r.Old), stats.Finite(r.New)
			row.Ratio, row.Low, row.High = stats.Finite(r.Ratio.Value), stats.Finite(r.Ratio.Low), stats.Finite(r.Ratio.High)
		}
		data.Rows = append(data.Rows, row)
	}
	for _, e := range c.Explanations {
		data.Explanations = append(data.Explanations, ExplanationJSON{e.Name, e.Statements, e.Counted, e.Allocating, e.Lines})
	}
	return data
}

// A HistoryJSON has the steps in the rows, and not in the commits too.
type HistoryJSON struct {
	Commits     []record.Commit `json:"commits"`
	Rows        []*history.Row  `json:"rows"`
	Warnings    []string        `json:"warnings"`
	Summary     string          `json:"summary"`
	Interrupted bool            `json:"interrupted,omitempty"`
}

// HistoryData returns the JSON form of a history.
func HistoryData(h *history.History) HistoryJSON {
	commits := append([]record.Commit{}, h.Commits...)
	for i := range commits {
		commits[i].Steps = nil
	}
	return HistoryJSON{commits, h.Rows, append([]string{}, h.Ends.Warnings...), historySummary(h), h.Interrupted}
}
