package stats

import (
	"cmp"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// SteadyDrift is how closely the steady times of two runs of one binary agree. BENCHMARKS.md has the evidence.
const SteadyDrift = 0.02

// Series returns the run as benchmarks, as go test would name them. Their figures are those of the tables.
func (f *Figures) Series() *record.Set {
	set := new(record.Set)
	if f.Partial {
		set.Warnings.Add(record.PartialRun, "")
	}
	for _, t := range f.Tables {
		for _, e := range t.Entries {
			s := &record.Series{
				ID:     record.ID{Package: cmp.Or(t.Package, f.Package, "github.com/tourbench/tourbench/bench"), Name: t.BenchmarkName(e), Procs: e.Threads},
				Config: map[string]string{"goos": f.Machine.OS, "goarch": f.Machine.Arch, "cpu": f.Machine.CPU},
				Answer: t.Answer, Hertz: f.Hertz, Failure: e.Error, IsRefuted: e.Error != "" && f.Package == "",
			}
			if row := t.Row(e.Strategy); row != nil && row.Entry == e {
				t.addSamples(s, row)
			}
			if s.Failure != "" || len(s.Samples) > 0 {
				set.Series = append(set.Series, s)
			}
		}
	}
	return set
}

func (t *Table) addSamples(s *record.Series, row *Row) {
	s.Metrics, s.Drift = []record.Metric{record.TimeMetric}, max(row.Doubt, typicalDrift(row))
	isSteady := t.Quiet && (row.Probed || row.Anchor != "")
	for round, seconds := range row.Times {
		if seconds == 0 {
			continue
		}
		sample := row.Samples[round]
		if isSteady {
			sample.Steady = seconds
		} else {
			sample.Seconds = seconds
		}
		cycles := seconds * row.Hertz
		if row.Cycles.Value == 0 {
			cycles = 0
		}
		sample.Reported = map[string]float64{}
		for _, figure := range t.Figures(row.Entry, sample, cycles, t.CycleSource()) {
			sample.Reported[figure.Unit] = figure.Value
			if !slices.Contains(s.Metrics, figure.Metric) {
				s.Metrics = append(s.Metrics, figure.Metric)
			}
		}
		s.Samples = append(s.Samples, sample)
	}
	if !row.External {
		s.Metrics = append(s.Metrics, record.BytesMetric, record.AllocsMetric)
	}
}

// typicalDrift is how far typical times moved within the run, or lay from the steady one. Between two runs they move at least so far.
func typicalDrift(row *Row) float64 {
	seconds := row.Samples.Values(record.TimeMetric)
	apart := func(a, b float64) float64 { return max(a/b, b/a) - 1 }
	drift := apart(row.Typical, row.Time.Value)
	if half := len(seconds) / 2; half > 0 {
		drift = max(drift, apart(Median(seconds[:half]), Median(seconds[half:])))
	}
	return drift
}
