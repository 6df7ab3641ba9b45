package store

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
)

var rateUnit = regexp.MustCompile(`(/|-per-|_per_)(s|sec|second|ms|us|µs|ns|min)$|^[qrt]ps$`)

// Describe gives a series its metrics, the time first, from the spelling of its units and any Unit lines.
//
// It also knows what package bench reports: the work, cycles for each unit of it, and an answer.
// In a benchmark that reports no work, tours/op is a metric like any other.
func Describe(s *record.Series, declared benchfmt.UnitMetadataMap) {
	units := map[string]bool{}
	for _, each := range s.Samples {
		for unit := range each.Values {
			units[unit] = true
		}
	}
	work := []string{"recursions/op", "updates/op", "squares/op"}
	answers := []string{"tours/op", "answer/op"}
	isWalk := units["squares/op"] || strings.HasPrefix(s.Name, "Walk/walk=")
	if isWalk {
		answers = append(answers, "steps/op")
	}
	for unit := range units {
		for _, source := range []string{host.Counters, host.Estimate} {
			if per, ok := strings.CutPrefix(unit, host.Label(source)+"/"); ok && per != "op" {
				s.CycleSource, work = source, append(work, per+"s/op")
			}
		}
	}
	reportsWork := slices.ContainsFunc(work, func(unit string) bool { return units[unit] })
	hasAnswers := reportsWork || s.CycleSource != "" || strings.HasPrefix(s.Name, "Tour/board=")

	s.Metrics = nil
	for _, unit := range slices.Sorted(maps.Keys(units)) {
		m := record.Metric{Unit: unit, Exact: declared.GetAssumption(unit) == benchmath.AssumeExact}
		switch {
		case unit == record.TimeUnit:
			m.Role = record.Time
		case unit == record.SteadyUnit:
			m.Role = record.Steady
		case unit == record.AllocsUnit || unit == record.BytesUnit:
			m.Role, m.Exact = record.Count, true
		case hasAnswers && slices.Contains(answers, unit):
			m.Role = record.Answer
		case slices.Contains(work, unit):
			m.Role = record.Work
		case rateUnit.MatchString(unit):
			m.Role, m.HigherIsBetter = record.Rate, true
		}
		if better := declared.GetBetter(unit); better != 0 {
			m.HigherIsBetter = better > 0
		}
		if m.Role == record.Time {
			s.Metrics = slices.Insert(s.Metrics, 0, m)
		} else {
			s.Metrics = append(s.Metrics, m)
		}
	}
}
