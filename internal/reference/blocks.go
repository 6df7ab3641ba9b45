package reference

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/internal/gate"
	"github.com/tourbench/tourbench/internal/human"
	"github.com/tourbench/tourbench/internal/memory"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/verdict"
)

// blocks returns the Markdown for each generated block of the docs.
func (m measurements) blocks() map[string]string {
	section := func(workload string) report.Section { return report.WorkloadSection(m.run, m.run.Workload(workload)) }
	common := section("6x6")
	return map[string]string{
		"table":     "```text\n" + common.Title + "\n" + common.Table.Text("  ") + "```\n",
		"headlines": m.headlines(),
		"machine":   m.machine(),
		"thread":    section("10x4").Table.Markdown(),
		"historic":  report.ThreadSection(m.historic).Table.Markdown(),
		"ladder":    m.ladder(),
		"profiles":  m.profiles(),
		"c":         m.gains([][3]string{{"7x7", "c", "pruned"}, {"7x7", "c", "batch-go"}, {"7x7", "c", "batch"}, {"7x7", "c", "lookahead"}}),
		"threads": m.gains([][3]string{
			{"7x7", "pruned", "pruned:threads=2"}, {"7x7", "batch", "batch:threads=2"},
			{"8x8", "lookahead", "lookahead:threads=2"}, {"16x16", "frontier", "frontier:threads=2"},
		}),
		"peers":   m.peersTable(),
		"walks":   m.walks(),
		"records": m.recordsTable(),
		"gate":    m.gateTable(),
		"clock":   m.clock(),
	}
}

func (m measurements) gain(workload, from, to string) report.Gain {
	w := m.run.Workload(workload)
	return report.Compare(w, w.Entry(from), w.Entry(to))
}

func (m measurements) machine() string {
	t := m.run.Machine.Table()
	t.Header = []string{"", "the reference run"}
	t.Rows = slices.DeleteFunc(t.Rows, func(row []string) bool { return row[0] == "clock" || row[0] == "free memory" })
	t.Add("date", m.run.Started.Format("2 January 2006"))
	t.Add("rounds", fmt.Sprintf("%d, and %d in the historic suite", m.run.Rounds, m.historic.Rounds))
	var floors []float64
	for _, w := range m.run.Workloads {
		if w.Noise() > 0 {
			floors = append(floors, 100*w.Noise())
		}
	}
	t.Add("noise floor", fmt.Sprintf("%.0f%% to %.0f%% by workload, with a median of %.0f%%", slices.Min(floors), slices.Max(floors), verdict.Median(floors, verdict.Alpha).Value))
	return t.Markdown()
}

func (m measurements) ladder() string {
	t := human.Table{Header: []string{"strategy", "board", "time", "work", meter.Label(m.run.Machine.CycleSource) + " each", "over", "gain", "fewer × cheaper"}, Align: "llrrrlrl"}
	for _, step := range [][3]string{
		{"6x6", "", "naive"}, {"6x6", "naive", "womack"}, {"6x6", "naive", "bytegrid"}, {"6x6", "bytegrid", "iterative"}, {"6x6", "bytegrid", "bitboard"},
		{"6x6", "bytegrid", "pruned"}, {"7x7", "pruned", "batch-go"}, {"7x7", "batch-go", "batch"}, {"7x7", "batch", "lookahead"},
		{"8x8", "lookahead", "frontier-map"}, {"12x12", "frontier-map", "frontier"},
	} {
		w, gain, split := m.run.Workload(step[0]), "", ""
		if step[1] != "" {
			g := m.gain(step[0], step[1], step[2])
			gain, split = g.String(), g.Split()
		}
		e := w.Entry(step[2])
		t.Add(e.Strategy, w.Name, human.Seconds(report.Time(e).Value), report.Work(e), human.Figure(report.Cycles(w, e)), step[1], gain, split)
	}
	return t.Markdown()
}

var closureSuffix = regexp.MustCompile(`\.func[\d.]+$`)

// profiles names the functions that take the most time themselves. The runtime counts as one.
func (m measurements) profiles() string {
	t := human.Table{Header: []string{"strategy", "on", "where the time goes"}}
	for _, p := range m.run.Profiles {
		if p.Kind != runfile.CPU || strings.Contains(p.Strategy, ":") {
			continue
		}
		own := map[string]int64{}
		var visit func(f *runfile.Frame, name string)
		visit = func(f *runfile.Frame, name string) {
			if strings.HasPrefix(f.Name, "runtime.") || strings.HasPrefix(f.Name, "maps.") {
				name = "the Go runtime"
			} else if name != "the Go runtime" {
				function := closureSuffix.ReplaceAllString(f.Name, "")
				name = function[strings.LastIndex(function, ".")+1:]
			}
			own[name] += f.Value
			for _, child := range f.Children {
				own[name] -= child.Value
				visit(child, name)
			}
		}
		visit(p.Root, "")
		var parts []string
		for _, name := range slices.SortedFunc(maps.Keys(own), func(a, b string) int { return cmp.Or(cmp.Compare(own[b], own[a]), cmp.Compare(a, b)) }) {
			if share := 100 * float64(own[name]) / float64(p.Root.Value); share >= 5 && len(parts) < 4 {
				parts = append(parts, fmt.Sprintf("%s %.0f%%", name, share))
			}
		}
		t.Add(p.Strategy, p.Workload, strings.Join(parts, ", "))
	}
	return t.Markdown()
}

// gains has a row for each workload, baseline and strategy.
func (m measurements) gains(rows [][3]string) string {
	t := human.Table{Header: []string{"strategy", "board", "over", "which takes", "gain", "interval"}, Align: "lllrrl"}
	for _, row := range rows {
		g := m.gain(row[0], row[1], row[2])
		t.Add(row[2], row[0], row[1], human.Seconds(report.Time(m.run.Workload(row[0]).Entry(row[1])).Value), g.String(), g.Interval())
	}
	return t.Markdown()
}

// gain compares a player with the peer at its fastest.
func (match *Match) gain(p *Player) verdict.Estimate {
	return verdict.Paired(match.bestPeer().Seconds, p.Seconds, verdict.Alpha)
}

func (match *Match) bestPeer() *Player {
	peers := slices.DeleteFunc(slices.Clone(match.Players), func(p *Player) bool { return !p.Peer })
	return slices.MinFunc(peers, func(a, b *Player) int { return cmp.Compare(a.median(), b.median()) })
}

func (p *Player) median() float64 { return verdict.Median(p.Seconds, verdict.Alpha).Value }

func (m measurements) peersTable() string {
	t := human.Table{Header: []string{"job", "program", "time", "memory", "gain", "range"}, Align: "llrrrl"}
	for _, match := range m.peers.Matches {
		for i, p := range match.Players {
			job, gain, spread := "", "", ""
			if i == 0 {
				job = match.Job
			}
			if g := match.gain(p); !p.Peer {
				gain, spread = human.Times(g.Value), report.Gain{Estimate: g}.Interval()
			}
			t.Add(job, p.Name, human.Seconds(p.median()), memory.Format(p.Memory), gain, spread)
		}
	}
	return t.Markdown() + fmt.Sprintf("\nMeasured on %s, in %d rounds, on: %s.\n", m.peers.Date, len(m.peers.Matches[0].Players[0].Seconds), m.peers.Machine.CPU)
}

func (m measurements) walks() string {
	t := human.Table{Header: []string{"walk", "strategy", "time", meter.Label(m.run.Machine.CycleSource) + " a step", "gain", "interval"}, Align: "llrrrl"}
	for _, w := range m.run.Workloads {
		for i, e := range w.Timed() {
			walk, gain, interval := strings.Split(w.Name, "-")[0]+", "+human.Commas(w.Answer)+" terms", "", ""
			if g := report.Compare(w, w.Timed()[0], e); i > 0 {
				walk, gain, interval = "", g.String(), g.Interval()
			}
			if w.Kind == runfile.Walk {
				t.Add(walk, e.Strategy, human.Seconds(report.Time(e).Value), human.Figure(report.Cycles(w, e)), gain, interval)
			}
		}
	}
	short, long := m.run.Workload("A330979-1000000").Entry("queen-bitboard"), m.run.Workload("A330979-10000000").Entry("queen-bitboard")
	scaling := report.Gain{Estimate: verdict.Paired(long.Seconds(), short.Seconds(), verdict.Alpha)}
	return t.Markdown() + fmt.Sprintf("\nTen times the terms take %s times as long (%s), and allocate %s in all.\n",
		human.Figure(scaling.Value), scaling.Interval(), memory.Format(uint64(long.Samples[0].Bytes)))
}

func (m measurements) gateTable() string {
	t := human.Table{Header: []string{"other core", "new code", "failed the gate", "slower", "no difference", "too noisy", "faster", "median time"}, Align: "llrrrrrr"}
	for _, c := range m.gate.Conditions {
		row := []string{
			map[bool]string{false: "idle", true: "busy"}[c.Loaded], map[bool]string{false: "identical", true: "10% more work"}[c.Slowed],
			fmt.Sprintf("%d of %d", c.Failed, len(c.Seconds)),
		}
		for _, outcome := range []gate.Verdict{gate.Slower, gate.Same, gate.TooNoisy, gate.Faster} {
			row = append(row, fmt.Sprint(c.Verdicts[outcome]))
		}
		t.Add(append(row, human.Roughly(verdict.Median(c.Seconds, verdict.Alpha).Value))...)
	}
	return t.Markdown() + fmt.Sprintf("\nMeasured on %s, with a budget of %s, on: %s.\n", m.gate.Date, m.gate.Budget, m.gate.Machine.CPU)
}

func (m measurements) clock() string {
	if m.run.Machine.CycleSource == meter.Counters {
		return "The reference run read hardware counters, so none of its cycles is an estimate.\n"
	}
	var clocks []float64
	for _, w := range m.run.Workloads {
		for _, e := range w.Entries {
			clocks = append(clocks, e.Column(func(s runfile.Sample) float64 { return s.GHz })...)
		}
	}
	slices.Sort(clocks)
	w := m.run.Workload("7x7")
	fixed := w.Entry("batch").Column(func(s runfile.Sample) float64 { return s.Cycles / float64(w.Entry("batch").Work) })
	return human.Table{Header: []string{"check", "in the reference run"}, Rows: [][]string{
		{"the clock by two different chains", fmt.Sprintf("%.2f GHz by multiplications, %.2f GHz by additions", m.run.Machine.GHz, m.run.Machine.AdditionGHz)},
		{"the clock beside the samples", fmt.Sprintf("%.2f to %.2f GHz for nine in ten of %s", clocks[len(clocks)/20], clocks[len(clocks)*19/20], human.Int(len(clocks)))},
		{"the same instructions every round (batch on 7x7)", fmt.Sprintf("%s to %s cycles a recursion", human.Figure(slices.Min(fixed)), human.Figure(slices.Max(fixed)))},
	}}.Markdown()
}

func (m measurements) headlines() string {
	w, searching, sweeping := m.run.Workload("7x7"), m.peers.Matches[0], m.peers.Matches[1]
	last := m.records[len(m.records)-1]
	return fmt.Sprintf(`- The thread's search tree costs **%s estimated cycles a recursion**, against its best of 33: %s times as fast as a C program.
- On two cores, every tour of 8x8 is reached **%s times as fast as Knuth's SSHAM**, which uses one, and 14x14 is counted **%s times as fast as TdZdd**.
- Square boards are counted up to **%dx%[5]d**. The published table stops at 15x15; 17x17 and beyond were not found in print.
- The queen's walk A336446 runs %s times as fast as its plain program.
`, human.Figure(report.Cycles(w, w.Entry("batch"))), human.Figure(m.gain("7x7", "c", "batch").Value),
		human.Figure(searching.gain(searching.Players[len(searching.Players)-1]).Value), human.Figure(sweeping.gain(sweeping.Players[len(sweeping.Players)-1]).Value),
		last.Side, human.Figure(m.gain("A336446", "queen-naive", "queen-bitboard").Value))
}
