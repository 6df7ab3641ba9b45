package store

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// Write writes series so that Read and benchstat can take them.
func Write(out io.Writer, all []*record.Series) error {
	writer := benchfmt.NewWriter(out)
	for _, s := range all {
		name := strings.ReplaceAll(s.Name, " ", "_") + Suffix(s.Procs)
		if s.Failure != "" {
			if _, err := fmt.Fprintf(out, "--- FAIL: Benchmark%s\n    %s\n", name, s.Failure); err != nil {
				return err
			}
			continue
		}
		result := &benchfmt.Result{Name: benchfmt.Name(name)}
		for _, key := range slices.Sorted(maps.Keys(s.Config)) {
			result.Config = append(result.Config, benchfmt.Config{Key: key, Value: []byte(s.Config[key]), File: true})
		}
		if s.Package != "" {
			result.Config = append(result.Config, benchfmt.Config{Key: "pkg", Value: []byte(s.Package), File: true})
		}
		for _, each := range s.Samples {
			result.Iters, result.Values = each.Calls, values(s, each)
			if err := writer.Write(result); err != nil {
				return err
			}
		}
	}
	return nil
}

func values(s *record.Series, each record.Sample) (all []benchfmt.Value) {
	for _, m := range s.Metrics {
		value, ok := each.Values[m.Unit]
		switch {
		case !ok:
		case m.Role == record.Time:
			all = append(all, benchfmt.Value{Value: value * 1e9, Unit: "ns/op"})
		default:
			all = append(all, benchfmt.Value{Value: value, Unit: m.Unit})
		}
	}
	return all
}
