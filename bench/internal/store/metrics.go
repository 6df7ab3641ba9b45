package store

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/lazy"
)

// Declarations are the Unit lines of a text, such as "Unit tours/op assume=exact role=answer".
type Declarations struct{ units benchfmt.UnitMetadataMap }

// DeclarationsIn reads those of what a test binary printed.
func DeclarationsIn(output string) Declarations {
	reader := benchfmt.NewReader(strings.NewReader(output), "")
	for reader.Scan() { // the reader collects them as it goes
	}
	return Declarations{reader.Units()}
}

// UnitLine declares a metric that go test does not measure by itself. It is empty if there is nothing to say.
func UnitLine(m record.Metric) string {
	if m.Role == record.Time || m.Role.IsCount() || m == (record.Metric{Unit: m.Unit}) {
		return ""
	}
	line := "Unit " + m.Unit
	if m.Exact {
		line += " assume=exact"
	}
	if m.HigherIsBetter {
		line += " better=higher"
	}
	if m.Role != record.Other {
		line += " role=" + string(m.Role)
	}
	return line + "\n"
}

// Reported returns the metrics that a benchmark's samples report by themselves.
func (d Declarations) Reported(name string, samples record.Samples) (metrics []record.Metric) {
	units := map[string]bool{}
	for _, s := range samples {
		for unit := range s.Reported {
			units[unit] = true
		}
	}
	for _, unit := range slices.Sorted(maps.Keys(units)) {
		m := record.Metric{Unit: unit, Exact: d.units.GetAssumption(unit) == benchmath.AssumeExact}
		m.Role = roleBySpelling(m, name, units)
		if declared := d.units.Get(unit, "role"); declared != nil && slices.Contains(reportedRoles, record.Role(declared.Value)) {
			m.Role = record.Role(declared.Value)
		}
		m.HigherIsBetter = m.Role == record.Rate
		if better := d.units.GetBetter(unit); better != 0 {
			m.HigherIsBetter = better > 0
		}
		metrics = append(metrics, m)
	}
	return metrics
}

var (
	reportedRoles = []record.Role{record.Rate, record.Work, record.Answer, record.Cycles}
	rateUnit      = lazy.Regexp(`(/|-per-|_per_)(s|sec|second|ms|us|µs|ns|min)$|^[qrt]ps$`)
	cyclesUnit    = lazy.Regexp(`^(?:est-)?cycles/(.+)`)
)

// roleBySpelling is for a text that declares no roles: that of other people's benchmarks, and ours up to release 51e68e6.
// In a benchmark that reports no work, tours/op is a metric like any other.
func roleBySpelling(m record.Metric, name string, units map[string]bool) record.Role {
	work := []string{"recursions/op", "updates/op", "squares/op"}
	answers := []string{"tours/op", "paths/op", "answer/op"}
	if units["squares/op"] || strings.HasPrefix(name, "Walk/walk=") {
		answers = append(answers, "steps/op")
	}
	isOurs := strings.HasPrefix(name, "Tour/board=") || strings.HasPrefix(name, "Path/path=")
	for unit := range units {
		if match := cyclesUnit().FindStringSubmatch(unit); match != nil && match[1] != "op" {
			work, isOurs = append(work, match[1]+"s/op"), true
		}
	}
	isOurs = isOurs || slices.ContainsFunc(work, func(unit string) bool { return units[unit] })
	switch {
	case isOurs && slices.Contains(answers, m.Unit):
		return record.Answer
	case slices.Contains(work, m.Unit):
		return record.Work
	case isOurs && cyclesUnit().MatchString(m.Unit):
		return record.Cycles
	case rateUnit().MatchString(m.Unit):
		return record.Rate
	}
	return record.Other
}

// Measured returns the metrics of samples that the sampler took, the time first.
func (d Declarations) Measured(name string, samples record.Samples) (metrics []record.Metric) {
	if !slices.Contains(samples.Values(record.TimeMetric), 0) {
		metrics = append(metrics, record.TimeMetric)
	}
	return append(append(metrics, record.BytesMetric, record.AllocsMetric), d.Reported(name, samples)...)
}
