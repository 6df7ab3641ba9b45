package view

import (
	"fmt"
	"math"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A depth is how far a difference is explained.
type depth struct {
	// along and against are the most lines that moved with the change, and the other way.
	along, against int
	// isSampled shows the sampled lines even where the counts explain it.
	isSampled bool
}

var (
	brief    = depth{along: 5}
	thorough = depth{along: 8, against: 4, isSampled: true}
)

// differences explains the regressions, or else the improvements.
func differences(c *gate.Comparison, areWorse bool, d depth) (all []block) {
	rises, falls := d.along, d.against
	if !areWorse {
		rises, falls = falls, rises
	}
	for _, e := range c.Explanations {
		if e.IsWorse != areWorse {
			continue
		}
		add := func(title, heading string, changes []record.LineChange, format func(float64) string) {
			all = append(all, table{Title: title, Table: changeTable(heading, changes, format, rises, falls)})
		}
		if before, after := e.Statements[record.Old], e.Statements[record.New]; before > 0 && after > 0 {
			const negligible = 0.005
			fewer := before / after
			if math.Abs(fewer-1) < negligible {
				fewer = 1
			}
			why := Why(stats.Gain{Fewer: fewer, Cheaper: 1 / e.Time / fewer})
			title := fmt.Sprintf("%s runs %s → %s statements a call: %s", e.Name, formatCount(before), formatCount(after), why)
			if add(title, "line", e.Counted, formatCount); len(changeTable("", e.Counted, formatCount, rises, falls).Rows) == 0 {
				all = append(all, paragraph{title})
			}
		}
		add("The lines on which the allocations of "+e.Name+" changed", "line", e.Allocating, formatCount)
		if d.isSampled || !e.IsMostlyWork {
			add("Where the time of "+e.Name+" changed, by sampling", "line", e.Lines, formatNanoseconds)
		}
		if d.isSampled {
			add(e.Name+", by sampled function", "function", e.Functions, formatNanoseconds)
		}
	}
	return all
}

// changeTable shows the largest rises, and then the largest falls.
func changeTable(heading string, changes []record.LineChange, format func(float64) string, rises, falls int) human.Table {
	t := human.Table{Header: []string{"change a call", "old", "new", heading, ""}, Align: "rrrll"}
	figure := func(value float64) string {
		if value == 0 {
			return "-"
		}
		return format(value)
	}
	add := func(sign string, c record.LineChange) {
		t.Add(sign+figure(math.Abs(c.New-c.Old)), figure(c.Old), figure(c.New), c.Place, fmt.Sprintf("%.80s", c.Source))
	}
	for _, c := range changes[:min(rises, len(changes))] {
		if c.New > c.Old {
			add("+", c)
		}
	}
	for i := range min(falls, len(changes)) {
		if c := changes[len(changes)-1-i]; c.New < c.Old {
			add("-", c)
		}
	}
	return t
}

func formatNanoseconds(nanoseconds float64) string { return human.Seconds(nanoseconds / 1e9) }

func differenceFlames(c *gate.Comparison) flames {
	all := flames{figure: figure{"Flame graphs", "Each side's measured time for one call is shared out by its profile."}}
	for _, e := range c.Explanations {
		if e.Profiles[record.New].Root != nil {
			after := newFlame(e.Profiles[record.New], nil, "")
			after.Base = len(all.Profiles) + 1
			all.Profiles = append(all.Profiles, after, newFlame(e.Profiles[record.Old], nil, ""))
		}
	}
	return all
}

// intervals plots ratios, with no change in the middle.
type intervals struct {
	figure
	Bars        []bar
	Least, Most string
}

func (intervals) template() string { return "intervals" }

// A bar has its places in percent: To from the right, and the others from the left.
type bar struct {
	Label, Figure      string
	At, From, To, Band float64
	IsAlarming         bool
	// GoesOnLeft and GoesOnRight say that the plot cuts the interval off.
	GoesOnLeft, GoesOnRight bool
}

func intervalsOf(rows []*gate.Row) intervals {
	plot := intervals{figure: figure{"Changes", "A dot is new over old, and its bar is the interval, on a logarithmic scale. " +
		"The band is the threshold. A hollow dot is a regression, and an arrow marks an interval that goes on."}}
	const margin, narrowest, widest = 1.25, 0.02, 8
	var plotted []*gate.Row
	reach := narrowest
	for _, r := range rows {
		if r.Gated && !r.Failed() && !r.IsUnchanged && !r.IsHollow && r.Ratio != stats.Exactly(1) {
			plotted, reach = append(plotted, r), max(reach, 2*math.Log1p(r.Threshold), margin*r.Size())
		}
	}
	reach = min(reach, math.Log(widest))
	place := func(ratio float64) float64 { return math.Round(500+500*min(max(math.Log(ratio)/reach, -1), 1)) / 10 }
	plot.Least, plot.Most = Change(math.Exp(-reach)), Change(math.Exp(reach))
	for _, r := range plotted {
		plot.Bars = append(plot.Bars, bar{
			Label: r.Name + " " + r.Unit, Figure: Change(r.Ratio.Value), IsAlarming: r.Regression,
			At: place(r.Ratio.Value), From: place(r.Ratio.Low), To: place(1 / r.Ratio.High), Band: place(1 / (1 + r.Threshold)),
			GoesOnLeft: math.Log(r.Ratio.Low) < -reach, GoesOnRight: math.Log(r.Ratio.High) > reach,
		})
	}
	return plot
}
