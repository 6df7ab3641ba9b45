package view

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/record"
)

// writeBenchmarks writes the Go benchmark format, in the order in which the rounds ran.
// Its numbers never have an exponent, since scripts read them too.
func (f *Figures) writeBenchmarks(out io.Writer) error {
	all := f.Record().Series
	var text strings.Builder
	pkg := cmp.Or(f.Package, "github.com/tourbench/tourbench/bench")
	fmt.Fprintf(&text, "goos: %s\ngoarch: %s\npkg: %s\ncpu: %s\n", f.Machine.OS, f.Machine.Arch, pkg, f.Machine.CPU)
	if f.Partial {
		text.WriteString("partial: true\n")
	}
	for _, unit := range exactUnits(all) {
		text.WriteString("Unit " + unit + " assume=exact\n")
	}
	for round := range max(1, f.Rounds) {
		for _, s := range all {
			if s.Package != pkg {
				pkg = s.Package
				text.WriteString("pkg: " + pkg + "\n")
			}
			switch {
			case s.Failure != "" && round == 0:
				text.WriteString("--- FAIL: Benchmark" + s.Name + "\n")
			case round < len(s.Samples):
				text.WriteString(resultLine(s, s.Samples[round]))
			}
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// resultLine ends the name with the threads, like go test, so that a name such as v-2 stays whole.
func resultLine(s *record.Series, each record.Sample) string {
	line := fmt.Sprintf("Benchmark%s-%d\t%d", s.Name, s.Procs, each.Calls)
	// The steady time comes last, so that the other columns stay where scripts expect them.
	metrics := slices.SortedStableFunc(slices.Values(s.Metrics), func(a, b record.Metric) int {
		last := map[record.Role]int{record.Steady: 1}
		return last[a.Role] - last[b.Role]
	})
	for _, m := range metrics {
		value, ok := each.Values[m.Unit]
		if m.Role == record.Time {
			value, m.Unit = value*1e9, "ns/op"
		}
		if ok {
			line += fmt.Sprintf("\t%s %s", strconv.FormatFloat(math.Round(value*1000)/1000, 'f', -1, 64), m.Unit)
		}
	}
	return line + "\n"
}

func exactUnits(all []*record.Series) (units []string) {
	for _, s := range all {
		for _, m := range s.Metrics {
			if (m.Role == record.Work || m.Role == record.Answer) && !slices.Contains(units, m.Unit) {
				units = append(units, m.Unit)
			}
		}
	}
	return units
}
