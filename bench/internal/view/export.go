package view

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// known is stats.Finite for a figure that is 0 when it is missing.
func known(value float64) *float64 {
	if value == 0 {
		return nil
	}
	return stats.Finite(value)
}

// An exportRow is a row of a table, for JSON and CSV.
type exportRow struct {
	Problem     string   `json:"problem"`
	Workload    string   `json:"workload"`
	Answer      string   `json:"answer"`
	Contender   string   `json:"contender"`
	Threads     int      `json:"threads"`
	Work        uint64   `json:"work"`
	Unit        string   `json:"unit"`
	Rounds      int      `json:"rounds"`
	Method      string   `json:"method,omitempty"`
	Quiet       bool     `json:"quiet"`
	Seconds     *float64 `json:"seconds"`
	SecondsLow  *float64 `json:"seconds_low"`
	SecondsHigh *float64 `json:"seconds_high"`
	Typical     *float64 `json:"typical_seconds"`
	Cycles      *float64 `json:"cycles_per_unit"`
	Low         *float64 `json:"low"`
	High        *float64 `json:"high"`
	CycleSource string   `json:"cycle_source,omitempty"`
	Allocs      *float64 `json:"allocs"`
	Baseline    string   `json:"baseline,omitempty"`
	Speedup     *float64 `json:"speedup"`
	SpeedupLow  *float64 `json:"speedup_low"`
	SpeedupHigh *float64 `json:"speedup_high"`
	Fewer       *float64 `json:"fewer"`
	Cheaper     *float64 `json:"cheaper"`
	Error       string   `json:"error,omitempty"`
}

func exportRows(f *stats.Figures) []exportRow {
	records := []exportRow{}
	for _, s := range f.Tables {
		for _, e := range s.Entries {
			r := exportRow{
				Problem: s.Kind, Workload: s.Name, Answer: s.Answer, Contender: e.Strategy, Threads: e.Threads,
				Work: e.Work, Unit: s.Unit(e), Rounds: len(e.Samples), Error: e.Error,
			}
			if row := s.Row(e.Strategy); row != nil {
				r.fill(s, row)
			}
			records = append(records, r)
		}
	}
	return records
}

func (r *exportRow) fill(s *stats.Table, row *stats.Row) {
	r.Method, r.Quiet = cmp.Or(row.Turns, "wall"), s.Quiet && row.Probed
	if row.Probed {
		r.Method = "sliced"
	}
	r.Seconds, r.SecondsLow, r.SecondsHigh, r.Typical = known(row.Time.Value), known(row.Time.Low), known(row.Time.High), known(row.Typical)
	r.Cycles, r.Low, r.High, r.CycleSource = known(row.Cycles.Value), known(row.Cycles.Low), known(row.Cycles.High), string(s.CycleSource())
	if !row.External {
		r.Allocs = &row.Allocs
	}
	gain := row.Speedup
	r.Baseline, r.Speedup, r.SpeedupLow, r.SpeedupHigh = s.Baseline.Strategy, known(gain.Value), known(gain.Low), known(gain.High)
	r.Fewer, r.Cheaper = known(gain.Fewer), known(gain.Cheaper)
}

// A RunJSON is the JSON form of the figures.
type RunJSON struct {
	Dir     string      `json:"dir"`
	Rounds  int         `json:"rounds"`
	Partial bool        `json:"partial"`
	Rows    []exportRow `json:"rows"`
	Verdict []string    `json:"verdict"`
	Notes   []string    `json:"notes"`
}

// RunData returns the tables' figures, for a run in dir.
func RunData(f *stats.Figures, dir string) RunJSON {
	return RunJSON{dir, f.Rounds, f.Partial, exportRows(f), conclusions(f), caveats(f, f.Tables)}
}

func writeCSV(out io.Writer, f *stats.Figures) error {
	lines := [][]string{{
		"workload", "answer", "strategy", "threads", "work", "unit", "rounds", "seconds", "seconds_low", "seconds_high",
		"cycles_per_unit", "cycle_source", "allocs", "baseline", "speedup", "speedup_low", "speedup_high", "fewer", "cheaper", "error",
		"method", "typical_seconds",
	}}
	number := func(value *float64) string {
		if value == nil {
			return ""
		}
		return strconv.FormatFloat(*value, 'g', 6, 64)
	}
	for _, r := range exportRows(f) {
		line := []string{
			r.Workload, r.Answer, r.Contender, strconv.Itoa(r.Threads), strconv.FormatUint(r.Work, 10), r.Unit, strconv.Itoa(r.Rounds),
			number(r.Seconds), number(r.SecondsLow), number(r.SecondsHigh), number(r.Cycles), r.CycleSource, number(r.Allocs),
			r.Baseline, number(r.Speedup), number(r.SpeedupLow), number(r.SpeedupHigh), number(r.Fewer), number(r.Cheaper), r.Error,
			r.Method, number(r.Typical),
		}
		for i, field := range line {
			line[i] = human.CSV(field)
		}
		lines = append(lines, line)
	}
	return csv.NewWriter(out).WriteAll(lines)
}
