package main

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/human"
)

// blocks returns the Markdown for each generated block of the docs.
func (m measurements) blocks() map[string]string {
	tours := view.ExcerptsOf(m.defaultRun, "tour")
	footnote := measuredOn(m.defaultRun.Started.Format(time.DateOnly), m.defaultRun.Machine)
	return map[string]string{
		"table":     tours.Story.Markdown(),
		"faster":    tours.Faster.Markdown(),
		"queen":     view.ExcerptsOf(m.defaultRun, "walk").Story.Markdown(),
		"headlines": m.headlines(),
		"machine":   m.machine(),
		"thread":    tours.ThenAndNow.Markdown() + quietCaveat(m.defaultRun.Of("10x4")) + footnote,
		"historic":  m.claims(),
		"ladder":    m.ladder(),
		"explain":   tours.Cycles.Markdown() + footnote,
		"c":         m.gains([]step{{"7x7", "c", "pruned"}, {"7x7", "c", "batch-go"}, {"7x7", "c", "batch"}, {"7x7", "c", "lookahead"}}),
		"kernels":   m.kernels(),
		"threads": m.gains([]step{
			{"7x7", "pruned", "pruned:threads=2"}, {"7x7", "batch", "batch:threads=2"},
			{"8x8", "lookahead", "lookahead:threads=2"}, {"16x16", "frontier", "frontier:threads=2"},
		}),
		"walks": m.gains([]step{
			{"A336402", "queen-naive", "queen-sieve"}, {"A336402", "queen-naive", "queen-bitboard"},
			{"A336446", "queen-naive", "queen-sieve"}, {"A336446", "queen-naive", "queen-bitboard"},
			{"A330979-1000000", "queen-sieve", "queen-bitboard"},
		}),
		"peers":     peersTable(m.peers),
		"paths":     peersTable(m.pathPeers),
		"records":   recordsTable(m.records),
		"planted":   plantedTable(m.planted),
		"icgca":     competitionSummary(m.competition),
		"gate":      gateTable(m.gate),
		"cases":     casesTable(m.cases),
		"libraries": librariesTable(m.libraries),
		"repeat":    repeatTable(m.repeat),
	}
}

// A step is two contenders on one workload.
type step struct{ workload, from, to string }

func (m measurements) gain(s step) stats.Gain {
	table := m.run.Of(s.workload)
	return table.Gain(table.Row(s.from), table.Row(s.to))
}

// quietCaveat names the workloads whose figures are not for an undisturbed core.
func quietCaveat(workloads ...*stats.Table) string {
	var names []string
	for _, s := range workloads {
		if s.NeverQuiet && !slices.Contains(names, s.Name) {
			names = append(names, s.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "\nOn " + strings.Join(names, " and ") + " these are typical CPU times, as the core was never quiet enough.\n"
}

func (m measurements) machine() string {
	t := view.Machine(m.run.Machine)
	t.Header = []string{"", "the reference run"}
	t.Rows = slices.DeleteFunc(t.Rows, func(row []string) bool { return row[0] == "free memory" })
	t.Add("date", m.run.Started.Format("2 January 2006"))
	t.Add("rounds, at least", strconv.Itoa(m.run.Rounds))
	return t.Markdown()
}

// claims sets the gains that the thread reported beside those of the historic run.
func (m measurements) claims() string {
	run := m.historic
	table := view.ExcerptsOf(run, "tour").Claims.Markdown()
	caveat := quietCaveat(run.Of("5x8"), run.Of("6x7"), run.Of("7x7"))
	return table + caveat + measuredOn(run.Started.Format(time.DateOnly), run.Machine)
}

func (m measurements) ladder() string {
	return m.gains([]step{
		{"6x6", "naive", "womack"}, {"6x6", "naive", "bytegrid"}, {"6x6", "bytegrid", "bitboard"}, {"6x6", "bitboard", "iterative"},
		{"6x6", "bytegrid", "pruned"}, {"7x7", "pruned", "batch-go"}, {"7x7", "batch-go", "batch"}, {"7x7", "batch", "lookahead"},
		{"8x8", "lookahead", "frontier-map"}, {"12x12", "frontier-map", "frontier"},
		{"knight-5x5", "graph-backtrack", "graph-bitboard"}, {"knight-6x6-closed", "graph-bitboard", "graph-forced"},
		{"knight-6x6-closed", "graph-bitboard", "graph-sweep"}, {"across-12x12", "path-hashed", "path-dense"},
	})
}

// kernels sets each kernel of the machine against the portable one.
func (m measurements) kernels() string {
	var steps []step
	for _, strategy := range []string{"batch", "lookahead"} {
		portable := strategy + ":kernel=portable"
		for _, row := range m.run.Of("7x7").Rows {
			if strings.HasPrefix(row.Strategy, strategy+":kernel=") && row.Strategy != portable {
				steps = append(steps, step{"7x7", portable, row.Strategy})
			}
		}
		if m.run.Of("7x7").Row(portable) != nil {
			steps = append(steps, step{"7x7", portable, strategy})
		}
	}
	return m.gains(steps)
}

func (m measurements) gains(steps []step) string {
	t := human.Table{Header: []string{"strategy", "on", "time", "est-cycles each", "over", "gain", "interval"}, Align: "llrrlrl"}
	var workloads []*stats.Table
	for _, s := range steps {
		workloads = append(workloads, m.run.Of(s.workload))
		row, gain := m.run.Of(s.workload).Row(s.to), m.gain(s)
		interval := human.Figure(gain.Low) + " to " + human.Figure(gain.High)
		t.Add(s.to, s.workload, human.Seconds(row.Time.Value), human.Figure(row.Cycles.Value), s.from, view.Gain(gain), interval)
	}
	return t.Markdown() + quietCaveat(workloads...)
}
