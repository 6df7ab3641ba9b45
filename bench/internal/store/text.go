// Package store reads and writes the text that go test -bench prints. It is the edge at which
// a name or a unit is given its meaning.
package store

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
)

// Read takes what go test -bench prints, with -json or without, as it is or from a CI log.
func Read(text string) *record.Set {
	set := read(text)
	suffixes := processorSuffixes(set.Series)
	for _, s := range set.Series {
		if suffix := numberSuffix.FindString(s.Name); suffixes[suffix] {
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
	set := &record.Set{Unread: log.unread, Crash: log.crash, CrashedIn: log.crashedIn}
	byKey := map[string]*record.Series{}
	reader := benchfmt.NewReader(strings.NewReader(strings.Join(log.lines, "\n")), "")
	for reader.Scan() {
		switch record := reader.Result().(type) {
		case *benchfmt.Result:
			if !add(set, record, byKey) {
				_, line := record.Pos()
				set.Unread = append(set.Unread, human.Line(log.lines[line-1]))
			}
		case *benchfmt.SyntaxError:
			set.Unread = append(set.Unread, human.Line(log.lines[record.Line-1]))
		}
	}
	for _, s := range set.Series {
		Describe(s, reader.Units())
		set.Partial = set.Partial || s.Config["partial"] == "true"
	}
	for _, failed := range log.failures {
		// The parent of a failed benchmark fails too.
		if !slices.ContainsFunc(log.failures, func(other *record.Series) bool { return strings.HasPrefix(other.Name, failed.Name+"/") }) {
			failed.Failure = human.Line(cmp.Or(failed.Failure, "the benchmark reported a failure"))
			set.Series = append(set.Series, failed)
		}
	}
	set.Series = append(set.Series, log.skips...)
	return set
}

func add(set *record.Set, result *benchfmt.Result, byKey map[string]*record.Series) (readable bool) {
	readable = true
	config := map[string]string{}
	for _, setting := range result.Config {
		config[setting.Key] = strings.TrimSpace(string(setting.Value))
	}
	key := fmt.Sprintf("%q %q", result.Name, config)
	s := byKey[key]
	if s == nil {
		s = &record.Series{ID: record.ID{Package: config["pkg"], Name: result.Name.String()}, Config: config}
		delete(config, "pkg")
		byKey[key], set.Series = s, append(set.Series, s)
	}
	values := map[string]float64{}
	for _, v := range result.Values {
		switch {
		case math.IsNaN(v.Value) || math.IsInf(v.Value, 0):
			readable = false
		case v.Unit == record.TimeUnit || v.Unit == "ns/op": // benchfmt leaves 0 ns/op as it is
			values[record.TimeUnit] = v.Value
		case v.OrigUnit != "": // a benchmark's own unit keeps its spelling
			values[v.OrigUnit] = v.OrigValue
		default:
			values[v.Unit] = v.Value
		}
	}
	s.Samples = append(s.Samples, record.Sample{Calls: result.Iters, Values: values})
	return readable
}
