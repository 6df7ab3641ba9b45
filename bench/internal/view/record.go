package view

import (
	"cmp"
	"math"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// steadyDrift is how closely the steady times of two runs of one binary agree. BENCHMARKS.md has the evidence.
const steadyDrift = 0.01

// Record returns the run as series, each with a sample a round.
func (f *Figures) Record() *record.Set {
	set := &record.Set{Partial: f.Partial}
	for _, s := range f.Standings {
		for _, e := range s.Entries {
			if e.Error != "" && !e.Control {
				failed := f.newSeries(s, e)
				failed.Failure = e.Error
				failed.Refuted = cmp.Or(s.Package, f.Package) == ""
				set.Series = append(set.Series, failed)
			}
		}
		for _, row := range s.Rows {
			set.Series = append(set.Series, f.series(s, row))
		}
	}
	return set
}

func (f *Figures) newSeries(s *Standings, e *runfile.Entry) *record.Series {
	pkg := cmp.Or(s.Package, f.Package, "github.com/tourbench/tourbench/bench")
	return &record.Series{
		ID:     record.ID{Package: pkg, Name: s.BenchmarkName(e), Procs: e.Threads},
		Config: map[string]string{"goos": f.Machine.OS, "goarch": f.Machine.Arch, "cpu": f.Machine.CPU},
		Answer: s.Answer,
	}
}

func (f *Figures) series(s *Standings, row *Row) *record.Series {
	series := f.newSeries(s, row.Entry)
	series.Hertz, series.SteadyDrift = f.hertz, steadyDrift
	series.Drift = max(s.Noise(), typicalDrift(row))
	for round, stored := range row.Samples {
		figures := []runfile.Figure{{Value: stored.Seconds, Metric: record.Metric{Unit: record.TimeUnit, Role: record.Time}}}
		if steady := row.byRound[round]; s.Quiet && steady > 0 && row.Method != runfile.Wall {
			figures = append(figures, runfile.Figure{Value: steady * 1e9, Metric: record.Metric{Unit: record.SteadyUnit, Role: record.Steady}})
		}
		figures = append(figures, s.Figures(row.Entry, stored)...)
		if !row.External {
			figures = append(figures,
				runfile.Figure{Value: stored.Bytes, Metric: record.Metric{Unit: record.BytesUnit, Role: record.Count, Exact: true}},
				runfile.Figure{Value: stored.Allocs, Metric: record.Metric{Unit: record.AllocsUnit, Role: record.Count, Exact: true}})
		}
		values := map[string]float64{}
		for _, figure := range figures {
			values[figure.Unit] = figure.Value
			if !slices.Contains(series.Metrics, figure.Metric) {
				series.Metrics = append(series.Metrics, figure.Metric)
			}
		}
		series.Samples = append(series.Samples, record.Sample{Calls: stored.Calls, Values: values})
		if per, _ := s.Per(row.Entry); per > 0 {
			series.CycleSource = stored.CycleSource()
		}
	}
	return series
}

// typicalDrift is how far typical times moved within the run, or lay from the steady one. Between two runs they move at least so far.
func typicalDrift(row *Row) float64 {
	seconds := row.Seconds()
	apart := func(a, b float64) float64 { return math.Max(a/b, b/a) - 1 }
	drift := apart(row.Typical, row.Time.Value)
	if half := len(seconds) / 2; half > 0 {
		drift = max(drift, apart(stats.Middle(seconds[:half]), stats.Middle(seconds[half:])))
	}
	return drift
}
