package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/history"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// curves are small charts, side by side.
type curves struct {
	figure
	Curves []curve
}

func (curves) template() string { return "curves" }

// A curve is a value after each commit.
type curve struct {
	Name, Unit, Caption string
	Events              []event

	values []float64
	// drift is what the end is over the last of the values.
	drift float64
	// added and removed are the commits at which the line begins and ends, or 0 if it reaches the edge.
	added, removed int
}

// An event is a step of a curve, or a mark on it.
type event struct {
	At                    int
	IsStep                bool
	Commit, Subject, What string
	Lines                 table
}

func curveOf(h *history.History, row *history.Row) curve {
	c := curve{Name: row.Name, Unit: row.Unit, values: h.Values(row), drift: h.Drift(row)}
	c.Caption = "The two ends could not be compared, so this shows only its steps."
	if ratio := stats.Stored(row.Change); row.HasEnds() {
		before, after := formatValue(row.Old, row.Unit), formatValue(row.New, row.Unit)
		c.Caption = fmt.Sprintf("%s → %s: %s (%s)", before, after, Change(ratio.Value), changeInterval(ratio))
	}
	if c.drift != 1 {
		c.Caption += ", of which " + Change(c.drift) + " is drift"
	}
	for _, step := range row.Steps {
		lines := human.Table{Header: []string{step.Counted + " before", "after", "line", "source"}, Align: "rrll"}
		for _, line := range step.Lines {
			lines.Add(formatCount(line.Old), formatCount(line.New), line.Place, line.Source)
		}
		what := fmt.Sprintf("%s (%s)", stepChange(step.Step), changeInterval(stats.Stored(step.Change)))
		c.Events = append(c.Events, event{step.At, true, step.Commit, step.Subject, what, table{Table: lines}})
	}
	for i, mark := range row.Marks {
		what := "The benchmark was " + string(mark.Kind)
		switch {
		case mark.Kind == record.Failed:
			what = "The benchmark failed"
		case mark.Kind == record.Added && i == 0:
			c.added = mark.At
		case mark.Kind == record.Removed && i == len(row.Marks)-1:
			c.removed = mark.At
		}
		c.Events = append(c.Events, event{At: mark.At, Commit: mark.Commit, Subject: h.Commits[mark.At].Subject, What: what})
	}
	return c
}

func (c curve) end() float64 { return c.values[len(c.values)-1] * c.drift }

// top is the value at the top of the chart. Its bottom is 0, so that heights are in proportion.
func (c curve) top() float64 { return max(slices.Max(c.values), c.end()) }

// TopLabel writes it.
func (c curve) TopLabel() string { return formatValue(c.top(), c.Unit) }

// X is a commit's place from the left, in percent.
func (c curve) X(at int) float64 {
	return math.Round(1000*(float64(at)+0.5)/float64(len(c.values)+1)) / 10
}

// Y is a commit's place from the top, in percent.
func (c curve) Y(at int) float64 { return c.height(c.values[at]) }

func (c curve) height(value float64) float64 {
	if c.top() == 0 {
		return 100
	}
	return math.Round(1000*(1-value/c.top())) / 10
}

// Points are the corners of the line, which is level between steps.
func (c curve) Points() string {
	left, right := 0.0, 100.0
	if c.added > 0 {
		left = c.X(c.added)
	}
	if c.removed > 0 {
		right = c.X(c.removed)
	}
	var points strings.Builder
	fmt.Fprintf(&points, "%g,%g", left, c.Y(0))
	for at := 1; at < len(c.values); at++ {
		if c.Y(at) != c.Y(at-1) {
			fmt.Fprintf(&points, " %g,%g %[1]g,%[3]g", c.X(at), c.Y(at-1), c.Y(at))
		}
	}
	fmt.Fprintf(&points, " %g,%g", right, c.Y(len(c.values)-1))
	return points.String()
}

// DriftPoints join the two measured ends, if the steps do not account for them.
func (c curve) DriftPoints() string {
	if c.drift == 1 {
		return ""
	}
	return fmt.Sprintf("0,%g 100,%g", c.Y(0), c.height(c.end()))
}
