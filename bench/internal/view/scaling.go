package view

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A crossing is the size from which one contender is faster than another.
type crossing struct {
	Problem string
	Faster  string
	Slower  string
	Size    float64 // interpolated
	Between [2]int  // the measured sizes on either side
}

// scalingSeries is empty unless the problem scales.
func (p part) scalingSeries() (all []Series) {
	if !p.Scales {
		return nil
	}
	for _, g := range p.growths() {
		all = append(all, g.Series)
	}
	return all
}

func (p part) scalingChart() Chart {
	const note = "Both axes are logarithmic, so a line's slope is its exponent, and a contender overtakes another where their lines cross."
	return Chart{figure: figure{"Scaling", note}, XLabel: "size", YLabel: "time of a call", YFormat: roundSeconds, LogX: true, Series: p.scalingSeries()}
}

// crossings finds where two contenders change places. The difference must be real on both sides of it.
func (p part) crossings() (all []crossing) {
	if !p.Scales {
		return nil
	}
	names := p.contenders()
	for i, a := range names {
		for _, b := range names[i+1:] {
			var lastSize, lastLead float64
			for _, s := range p.bySize() {
				if s.Row(a) == nil || s.Row(b) == nil {
					continue
				}
				gain := s.Gain(s.Row(a), s.Row(b))
				if !gain.Real {
					continue
				}
				size, lead := float64(s.Size), math.Log(gain.Value)
				if lead*lastLead < 0 {
					c := crossing{p.Name, b, a, lastSize * math.Pow(size/lastSize, lastLead/(lastLead-lead)), [2]int{int(lastSize), s.Size}}
					if lead < 0 {
						c.Faster, c.Slower = a, b
					}
					all = append(all, c)
				}
				lastSize, lastLead = size, lead
			}
		}
	}
	return all
}

func (c crossing) String() string {
	return fmt.Sprintf("In %s, %s overtakes %s at a size of about %s (interpolated between %s and %s).",
		c.Problem, c.Faster, c.Slower, human.Int(int64(math.Round(c.Size))), human.Int(c.Between[0]), human.Int(c.Between[1]))
}

// scalingTable fits a line to the logarithms of each contender's sizes and times. Fixed costs matter least between the two largest.
func (p part) scalingTable() table {
	t := human.Table{Header: []string{"strategy", "sizes", "fitted exponent", "at the largest sizes"}, Align: "llrr"}
	for _, s := range p.scalingSeries() {
		var x, y []float64
		for i := range s.X {
			x, y = append(x, math.Log(s.X[i])), append(y, math.Log(s.Y[i]))
		}
		last := len(x) - 1
		_, fitted := stat.LinearRegression(x, y, nil, false)
		atLargest := (y[last] - y[last-1]) / (x[last] - x[last-1])
		sizes := human.Int(int(s.X[0])) + " to " + human.Int(int(s.X[last]))
		t.Add(s.Name, sizes, fmt.Sprintf("%.2f", fitted), fmt.Sprintf("%.2f", atLargest))
	}
	return table{Title: "How " + p.Name + " scales: time grows as the size to this power", Table: t}
}

// processorTable sets each benchmark on more processors against itself on the fewest.
func (p part) processorTable() table {
	t := human.Table{Header: []string{"benchmark", "processors", "gain", "interval"}, Align: "llrl"}
	for _, s := range p.tables {
		fewest := map[string]*stats.Row{}
		for _, row := range slices.SortedStableFunc(slices.Values(s.Rows), func(a, b *stats.Row) int { return a.Threads - b.Threads }) {
			base := fewest[row.Benchmark]
			switch {
			case row.Benchmark == "":
			case base == nil:
				fewest[row.Benchmark] = row
			default:
				gain := s.Gain(base, row)
				t.Add(row.Benchmark, fmt.Sprintf("%d over %d", row.Threads, base.Threads), Gain(gain), ratioInterval(gain.Estimate))
			}
		}
	}
	return table{Title: "The gain from more processors", Table: t}
}
