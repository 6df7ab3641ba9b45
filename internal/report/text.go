package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/runfile"
)

// Text returns the run for a terminal, with the verdict last, where the eye is.
func Text(r *runfile.Run) string {
	var text strings.Builder
	for _, s := range sections(r, runfile.Tour, runfile.Walk) {
		text.WriteString(human.Printable(s.Title) + "\n" + s.Table.Text("  ") + "\n")
	}
	for _, paragraph := range [][]string{caveats(r), conclusions(r)} {
		for _, sentence := range paragraph {
			text.WriteString(human.Printable(sentence) + "\n")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func markdown(r *runfile.Run) string {
	var text strings.Builder
	list := func(title string, items []string) {
		text.WriteString(title + "\n\n")
		for _, item := range items {
			text.WriteString("- " + human.Markdown(item) + "\n")
		}
		text.WriteString("\n")
	}
	list("# tourbench run of "+r.Started.Format("2006-01-02"), conclusions(r))
	facts := r.Machine.Table()
	facts.Header = []string{"", ""}
	for _, s := range append(sections(r, runfile.Tour, runfile.Walk), Section{"Machine", facts}) {
		text.WriteString("## " + human.Markdown(s.Title) + "\n\n" + s.Table.Markdown() + "\n")
	}
	list("## Caveats", caveats(r))
	return text.String()
}

func writeCSV(out io.Writer, r *runfile.Run) error {
	records := [][]string{{
		"workload", "answer", "strategy", "threads", "work", "unit", "rounds", "seconds", "seconds_low", "seconds_high",
		"cycles_per_unit", "cycle_source", "allocs", "baseline", "speedup", "speedup_low", "speedup_high", "fewer", "cheaper", "error",
	}}
	number := func(value float64) string {
		if value == 0 {
			return ""
		}
		return strconv.FormatFloat(value, 'g', 6, 64)
	}
	for _, w := range r.Workloads {
		for _, e := range w.Entries {
			if e.Control {
				continue
			}
			record := []string{w.Name, w.Answer, e.Strategy, strconv.Itoa(e.Threads), strconv.FormatUint(e.Work, 10), w.Unit(e), strconv.Itoa(len(e.Samples))}
			if len(e.Samples) > 0 {
				time, gain, allocs := Time(e), Compare(w, baseline(w), e), median(e, func(s runfile.Sample) float64 { return s.Allocs })
				if e.External {
					allocs = 0
				}
				record = append(record, number(time.Value), number(time.Low), number(time.High), number(Cycles(w, e)), r.Machine.CycleSource, number(allocs),
					baseline(w).Strategy, number(gain.Value), number(gain.Low), number(gain.High), number(gain.Fewer), number(gain.Cheaper))
			}
			record = append(append(record, make([]string, len(records[0])-1-len(record))...), e.Error)
			for i, field := range record {
				record[i] = human.CSV(field)
			}
			records = append(records, record)
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}
