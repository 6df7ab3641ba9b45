package store

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// WriteText writes series in Go's format, so that ReadText and benchstat can take them.
func WriteText(out io.Writer, set *record.Set) error {
	var text strings.Builder
	if slices.ContainsFunc(set.Warnings, func(w record.Warning) bool { return w.Kind == record.PartialRun }) {
		text.WriteString("partial: true\n")
	}
	inForce, declared := map[string]string{}, map[string]bool{}
	for _, s := range set.Series {
		text.WriteString(configLines(s, inForce))
		for _, m := range s.Metrics {
			if !declared[m.Unit] {
				declared[m.Unit] = true
				text.WriteString(UnitLine(m))
			}
		}
		// Like go test it ends the name with the processors, so that a name such as v-2 stays whole.
		name := "Benchmark" + strings.ReplaceAll(s.Name, " ", "_")
		if s.Failure != "" {
			fmt.Fprintf(&text, "--- FAIL: %s\n    %s\n", name+Suffix(s.Procs), s.Failure)
			continue
		}
		for _, sample := range s.Samples {
			fmt.Fprintf(&text, "%s\t%d%s\n", name+Suffix(s.Procs), sample.Calls, values(s.Metrics, sample))
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// configLines returns the "key: value" lines that change from one series to the next.
func configLines(s *record.Series, inForce map[string]string) (lines string) {
	wanted := map[string]string{}
	for key := range inForce {
		wanted[key] = "" // which ends a setting that this series lacks
	}
	maps.Copy(wanted, s.Config)
	wanted["pkg"] = s.Package
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[key] != inForce[key] {
			inForce[key] = wanted[key]
			lines += strings.TrimSpace(key+": "+wanted[key]) + "\n"
		}
	}
	return lines
}

// values has no exponents, since scripts read the numbers too.
func values(metrics []record.Metric, s record.Sample) (text string) {
	add := func(value float64, unit string) {
		const digits = 8
		if value != float64(int64(value)) {
			value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // it has just been written
		}
		text += "\t" + strconv.FormatFloat(value, 'f', -1, 64) + " " + unit
	}
	for _, m := range metrics {
		switch value, ok := s.Value(m); {
		case m.Role == record.Time:
			add(1e9*cmp.Or(s.Steady, s.Seconds), "ns/op")
		case ok:
			add(value, m.Unit)
		}
	}
	if s.Steady > 0 {
		add(1e9*s.Seconds, typicalUnit)
	}
	return text
}
