// Package store reads and writes what is kept on disk: run.json, history.json and the text that go test -bench prints.
// Every old format ends here, and so does any meaning that has to be read into the spelling of a name or a unit.
package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
)

// ReadText takes what go test -bench prints, with -json or without, as it is or from a CI log.
func ReadText(text string) *record.Set {
	set := read(text)
	suffixes := processorSuffixes(set.Series)
	for _, s := range set.Series {
		if suffix := numberSuffix().FindString(s.Name); suffixes[suffix] {
			splitSuffix(s, suffix)
		}
	}
	return set
}

// ReadOwn takes the output of go test -v on a known number of processors.
func ReadOwn(text string, procs int) *record.Set {
	set, suffix := read(text), fmt.Sprint("-", procs)
	for _, s := range set.Series {
		if s.Procs = procs; procs > 1 && s.Skip == "" {
			s.Name = strings.TrimSuffix(s.Name, suffix)
		}
	}
	return set
}

func read(text string) *record.Set {
	log := unwrap(text)
	r := textReader{set: &record.Set{Crash: log.crash, CrashedIn: log.crashedIn}, byKey: map[string]*record.Series{}, lines: map[seriesRole]int{}}
	for _, line := range log.unread {
		r.set.Warnings.Add(record.UnreadLine, strconv.Quote(line))
	}
	reader := benchfmt.NewReader(strings.NewReader(strings.Join(log.lines, "\n")), "")
	for reader.Scan() {
		switch found := reader.Result().(type) {
		case *benchfmt.Result:
			r.add(found)
		case *benchfmt.SyntaxError:
			r.set.Warnings.Add(record.UnreadLine, strconv.Quote(human.Line(log.lines[found.Line-1])))
		}
	}
	for _, s := range r.set.Series {
		r.describe(s, Declarations{reader.Units()})
	}
	for _, failed := range log.failures {
		isParent := slices.ContainsFunc(log.failures, func(other *record.Series) bool { return strings.HasPrefix(other.Name, failed.Name+"/") })
		if !isParent {
			failed.Failure = human.Line(cmp.Or(failed.Failure, "the benchmark reported a failure"))
			r.set.Series = append(r.set.Series, failed)
		}
	}
	r.set.Series = append(r.set.Series, log.skips...)
	return r.set
}

// The other times that a line of ours may have.
const (
	// typicalUnit is the wall time, where ns/op is the time on an undisturbed core.
	typicalUnit = "typical-ns/op"
	// steadyUnit is the time on an undisturbed core up to release 51e68e6, where ns/op is the wall time.
	steadyUnit = "steady-ns/op"
)

type textReader struct {
	set   *record.Set
	byKey map[string]*record.Series
	// lines counts those that have each of go test's own metrics.
	lines map[seriesRole]int
}

type seriesRole struct {
	series *record.Series
	role   record.Role
}

func (r textReader) seriesOf(result *benchfmt.Result) *record.Series {
	config := map[string]string{}
	for _, setting := range result.Config {
		config[setting.Key] = strings.TrimSpace(string(setting.Value))
	}
	key := fmt.Sprintf("%q %q", result.Name, config)
	if r.byKey[key] == nil {
		r.byKey[key] = &record.Series{ID: record.ID{Package: config["pkg"], Name: result.Name.String()}, Config: config}
		delete(config, "pkg")
		r.set.Series = append(r.set.Series, r.byKey[key])
	}
	return r.byKey[key]
}

func (r textReader) add(result *benchfmt.Result) {
	s, sample := r.seriesOf(result), record.Sample{Calls: result.Iters, Reported: map[string]float64{}}
	for _, v := range result.Values {
		unit, value := cmp.Or(v.OrigUnit, v.Unit), v.Value // a benchmark's own unit keeps its spelling
		if v.OrigUnit != "" {
			value = v.OrigValue
		}
		switch {
		case math.IsNaN(value) || math.IsInf(value, 0):
			r.set.Warnings.Add(record.UnreadMetric, "", unit)
		case unit == record.TimeUnit || unit == "ns/op":
			sample.Seconds = v.Value
			r.lines[seriesRole{s, record.Time}]++
		case unit == record.AllocsUnit:
			sample.Allocs = value
			r.lines[seriesRole{s, record.Allocs}]++
		case unit == record.BytesUnit:
			sample.Bytes = value
			r.lines[seriesRole{s, record.Bytes}]++
		default:
			sample.Reported[unit] = value
		}
	}
	sample.Steady = sample.Reported[steadyUnit] / 1e9
	if typical, isSteady := sample.Reported[typicalUnit]; isSteady {
		sample.Steady, sample.Seconds = sample.Seconds, typical/1e9
	}
	delete(sample.Reported, steadyUnit)
	delete(sample.Reported, typicalUnit)
	s.Samples = append(s.Samples, sample)
}

func (r textReader) describe(s *record.Series, declared Declarations) {
	for _, m := range []record.Metric{record.TimeMetric, record.BytesMetric, record.AllocsMetric} {
		switch r.lines[seriesRole{s, m.Role}] {
		case 0:
		case len(s.Samples):
			s.Metrics = append(s.Metrics, m)
		default:
			r.keepLinesWith(s, m)
		}
	}
	s.Metrics = append(s.Metrics, declared.Reported(s.Name, s.Samples)...)
	if s.Config["partial"] == "true" {
		r.set.Warnings.Add(record.PartialRun, "")
	}
}

// keepLinesWith deals with a metric that only some lines have. The time is what a gate is for, so the lines without one go.
func (r textReader) keepLinesWith(s *record.Series, m record.Metric) {
	r.set.Warnings.Add(record.UnreadMetric, "", m.Unit)
	if m.Role == record.Time {
		s.Samples = slices.DeleteFunc(s.Samples, func(each record.Sample) bool { return each.Seconds == 0 })
		s.Metrics = append(s.Metrics, m)
	}
}
