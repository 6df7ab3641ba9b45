// Package benchtext reads and writes the text that go test -bench prints.
package benchtext

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"

	"github.com/tourbench/tourbench/internal/human"
)

// TimeUnit is what ns/op is called once it is read.
const TimeUnit = "sec/op"

// A Series is the samples of one benchmark under one configuration.
type Series struct {
	Package    string
	Name       string            // less the word Benchmark
	Config     map[string]string // the "key: value" lines above it
	Values     map[string][]float64
	Iterations int
	Failure    string
}

// Results are what a text in Go's benchmark format holds.
type Results struct {
	Series    []*Series
	Units     benchfmt.UnitMetadataMap
	Unread    []string // result lines that could not be read
	Crash     string   // a failure that go test did not put down to a benchmark
	CrashedIn string   // the benchmark that was running then, if that is known
}

// Failed reports whether anything went wrong in the run.
func (r *Results) Failed() bool {
	return r.Crash != "" || slices.ContainsFunc(r.Series, func(s *Series) bool { return s.Failure != "" })
}

// HigherIsBetter goes by a Unit line if there is one, and otherwise takes a rate for a gain.
func (r *Results) HigherIsBetter(unit string) bool {
	if better := r.Units.GetBetter(unit); better != 0 {
		return better > 0
	}
	return IsRate(unit)
}

// IsExact reports whether a Unit line says that the unit has no noise.
func (r *Results) IsExact(unit string) bool {
	return r.Units.GetAssumption(unit) == benchmath.AssumeExact
}

var (
	rateUnit = regexp.MustCompile(`(/|-per-|_per_)(s|sec|second|ms|us|µs|ns|min)$|^[qrt]ps$`)
	timeUnit = regexp.MustCompile(`(^|[-_])(sec|s|ms|us|µs|ns)(/|$)`)
)

func IsRate(unit string) bool { return rateUnit.MatchString(unit) }
func IsTime(unit string) bool { return timeUnit.MatchString(unit) }

// Read takes what go test -bench prints, with -json or without, as it is or from a CI log.
func Read(text string) *Results {
	log := unwrap(text)
	r := &Results{Unread: log.unread, Crash: log.crash, CrashedIn: log.crashedIn}
	byKey := map[string]*Series{}
	reader := benchfmt.NewReader(strings.NewReader(strings.Join(log.lines, "\n")), "")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.Result:
			if !r.add(record, byKey) {
				_, line := record.Pos()
				r.Unread = append(r.Unread, human.Line(log.lines[line-1]))
			}
		case *benchfmt.SyntaxError:
			r.Unread = append(r.Unread, human.Line(log.lines[record.Line-1]))
		}
	}
	r.Units = reader.Units()
	for _, failed := range log.failures {
		// The parent of a failed benchmark fails too.
		if !slices.ContainsFunc(log.failures, func(other *Series) bool { return strings.HasPrefix(other.Name, failed.Name+"/") }) {
			failed.Failure = human.Line(cmp.Or(failed.Failure, "the benchmark reported a failure"))
			r.Series = append(r.Series, failed)
		}
	}
	return r
}

func (r *Results) add(result *benchfmt.Result, byKey map[string]*Series) (readable bool) {
	readable = true
	config := map[string]string{}
	for _, setting := range result.Config {
		config[setting.Key] = strings.TrimSpace(string(setting.Value))
	}
	key := fmt.Sprintf("%q %q", result.Name, config)
	s := byKey[key]
	if s == nil {
		s = &Series{Package: config["pkg"], Name: result.Name.String(), Config: config, Values: map[string][]float64{}}
		delete(config, "pkg")
		byKey[key], r.Series = s, append(r.Series, s)
	}
	s.Iterations = result.Iters
	for _, v := range result.Values {
		switch {
		case math.IsNaN(v.Value) || math.IsInf(v.Value, 0):
			readable = false
		case v.Unit == TimeUnit || v.Unit == "ns/op": // benchfmt leaves 0 ns/op as it is
			s.Values[TimeUnit] = append(s.Values[TimeUnit], v.Value)
		case v.OrigUnit != "": // a benchmark's own unit keeps its spelling
			s.Values[v.OrigUnit] = append(s.Values[v.OrigUnit], v.OrigValue)
		default:
			s.Values[v.Unit] = append(s.Values[v.Unit], v.Value)
		}
	}
	return readable
}
