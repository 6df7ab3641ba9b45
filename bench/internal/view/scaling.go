package view

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tourbench/tourbench/bench/internal/chart"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/human"
)

// A Scaling is how one contender's time grows with the size of its input: about as size^Exponent.
type Scaling struct {
	Problem   string  `json:"problem"`
	Contender string  `json:"contender"`
	Sizes     [2]int  `json:"sizes"`
	Exponent  float64 `json:"exponent"`      // fitted to all the sizes
	Last      float64 `json:"last_exponent"` // between the two largest, where fixed costs matter least
}

// A Crossing is the size from which one contender is faster than another.
type Crossing struct {
	Problem string  `json:"problem"`
	Faster  string  `json:"faster"`
	Slower  string  `json:"slower"`
	Size    float64 `json:"size"`    // interpolated
	Between [2]int  `json:"between"` // the measured sizes on either side
}

// bySize returns the standings of a problem that scales, from the smallest size up.
func (f *Figures) bySize(p *runfile.Problem) []*Standings {
	sized := slices.DeleteFunc(f.of(p), func(s *Standings) bool { return !p.Scales || s.Size == 0 })
	slices.SortStableFunc(sized, func(a, b *Standings) int { return a.Size - b.Size })
	return slices.CompactFunc(sized, func(a, b *Standings) bool { return a.Size == b.Size })
}

func (f *Figures) scalingSeries(p *runfile.Problem) (all []chart.Series) {
	for _, name := range f.contenders(p) {
		series := chart.Series{Name: name}
		for _, s := range f.bySize(p) {
			if row := s.Row(name); row != nil {
				series.X, series.Y = append(series.X, float64(s.Size)), append(series.Y, row.Time.Value)
			}
		}
		if len(series.X) > 1 {
			all = append(all, series)
		}
	}
	return all
}

func (f *Figures) scalingChart(p *runfile.Problem) chart.Chart {
	return chart.Chart{XLabel: "size", YLabel: "time of a call", YFormat: human.Seconds, LogX: true, Series: f.scalingSeries(p)}
}

// Scalings fits a line to the logarithms of each contender's sizes and times.
func (f *Figures) Scalings(p *runfile.Problem) (all []Scaling) {
	for _, series := range f.scalingSeries(p) {
		var x, y []float64
		for i := range series.X {
			x, y = append(x, math.Log(series.X[i])), append(y, math.Log(series.Y[i]))
		}
		last := len(x) - 1
		_, slope := stat.LinearRegression(x, y, nil, false)
		sizes := [2]int{int(series.X[0]), int(series.X[last])}
		all = append(all, Scaling{p.Name, series.Name, sizes, slope, (y[last] - y[last-1]) / (x[last] - x[last-1])})
	}
	return all
}

// Crossings finds where two contenders change places. The difference must be real on both sides of it.
func (f *Figures) Crossings(p *runfile.Problem) (all []Crossing) {
	names := f.contenders(p)
	for i, a := range names {
		for _, b := range names[i+1:] {
			var lastSize, lastLead float64
			for _, s := range f.bySize(p) {
				if s.Row(a) == nil || s.Row(b) == nil {
					continue
				}
				gain := s.Gain(s.Row(a), s.Row(b))
				if !gain.Real {
					continue
				}
				size, lead := float64(s.Size), math.Log(gain.Value)
				if lead*lastLead < 0 {
					c := Crossing{p.Name, b, a, lastSize * math.Pow(size/lastSize, lastLead/(lastLead-lead)), [2]int{int(lastSize), s.Size}}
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

func (c Crossing) String() string {
	return fmt.Sprintf("In %s, %s overtakes %s at a size of about %s (interpolated between %s and %s).",
		c.Problem, c.Faster, c.Slower, human.Int(int64(math.Round(c.Size))), human.Int(c.Between[0]), human.Int(c.Between[1]))
}

func (f *Figures) scalingSection(p *runfile.Problem) Section {
	t := human.Table{Header: []string{"strategy", "sizes", "fitted exponent", "at the largest sizes"}, Align: "llrr"}
	for _, s := range f.Scalings(p) {
		t.Add(s.Contender, human.Int(s.Sizes[0])+" to "+human.Int(s.Sizes[1]), fmt.Sprintf("%.2f", s.Exponent), fmt.Sprintf("%.2f", s.Last))
	}
	return Section{"How " + p.Name + " scales: time grows as the size to this power", t}
}

// processorSection sets each benchmark on more processors against itself on the fewest.
func (f *Figures) processorSection(p *runfile.Problem) Section {
	t := human.Table{Header: []string{"benchmark", "processors", "gain", "interval"}, Align: "llrl"}
	for _, s := range f.of(p) {
		fewest := map[string]*Row{}
		for _, row := range slices.SortedStableFunc(slices.Values(s.Rows), func(a, b *Row) int { return a.Threads - b.Threads }) {
			base := fewest[row.Benchmark]
			switch {
			case row.Benchmark == "":
			case base == nil:
				fewest[row.Benchmark] = row
			default:
				gain := s.Gain(base, row)
				t.Add(row.Benchmark, fmt.Sprintf("%d over %d", row.Threads, base.Threads), gain.String(), gain.Interval())
			}
		}
	}
	return Section{"The gain from more processors", t}
}
