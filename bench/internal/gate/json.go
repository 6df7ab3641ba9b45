package gate

import (
	"cmp"
	"encoding/json"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/view"
)

// A jsonRow has null for a figure that is missing or infinite.
type jsonRow struct {
	Name       string        `json:"name"`
	Unit       string        `json:"unit"`
	Old        *float64      `json:"old"`
	New        *float64      `json:"new"`
	Ratio      *float64      `json:"ratio"`
	Low        *float64      `json:"low"`
	High       *float64      `json:"high"`
	Samples    int           `json:"samples"`
	Regression bool          `json:"regression"`
	Verdict    stats.Verdict `json:"verdict"`
	Error      string        `json:"error,omitempty"`
	Method     string        `json:"method,omitempty"`
	Unchanged  bool          `json:"unchanged,omitempty"`
	Reason     string        `json:"reason,omitempty"` // why it is unchanged
}

// A jsonExplanation has each line's statements, allocations or sampled nanoseconds in one call.
type jsonExplanation struct {
	Name       string           `json:"name"`
	Statements [2]float64       `json:"statements"`
	Counted    []profile.Change `json:"counted,omitempty"`
	Allocating []profile.Change `json:"allocating,omitempty"`
	Sampled    []profile.Change `json:"sampled,omitempty"`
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
			Method:     r.Method,
			Unchanged:  r.Unchanged != "",
			Reason:     r.Unchanged,
		}
		if r.Fault == "" {
			row.Old, row.New = view.Finite(r.Old), view.Finite(r.New)
			row.Ratio, row.Low, row.High = view.Finite(r.Ratio.Value), view.Finite(r.Ratio.Low), view.Finite(r.Ratio.High)
		}
		rows = append(rows, row)
	}
	explanations := []jsonExplanation{}
	for _, e := range c.Explanations {
		explanations = append(explanations, jsonExplanation{e.Name, e.Statements, e.Counted, e.Allocating, e.Lines})
	}
	return json.Marshal(struct {
		Rows         []jsonRow         `json:"rows"`
		Warnings     []string          `json:"warnings"`
		Summary      string            `json:"summary"`
		Explanations []jsonExplanation `json:"explanations"`
		Interrupted  bool              `json:"interrupted,omitempty"`
	}{rows, append([]string{}, c.Warnings...), c.Summary(), explanations, c.Interrupted})
}
