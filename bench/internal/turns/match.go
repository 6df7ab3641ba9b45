package turns

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// The two sides of a match.
const (
	Old = iota
	New
)

// A Match sets one benchmark against another.
type Match struct {
	Sides     [2]*Benchmark
	Threshold float64
	// Brief says that no difference is expected. One round without a gross one is then enough.
	// If every round up to the first look has one, Brief is cleared.
	Brief bool

	Rounds    [][2]Reading
	Finding   stats.Finding // of the time
	Faults    [2]*Fault     // either ends the match
	Dismissed bool          // by a sieve

	method  method
	reason  string  // for leaving the first method
	length  float64 // of a turn, in seconds
	apart   bool    // the sides make different numbers of calls
	hearing hearing
	cost    time.Duration // of the last visit
	done    bool
}

// A method is a way to take samples.
type method interface {
	// round adds a round to each match that there is time for, or gives it a fault or another method.
	round(ctx context.Context, t *table, matches []*Match)
	describe(m *Match) string
}

func (m *Match) begin() {
	m.method = together{}
	if m.Sides[Old].Suite.plain || m.Sides[New].Suite.plain {
		m.method = plain{}
	}
	m.length = max(m.Sides[Old].Pace.leastTurn(), m.Sides[New].Pace.leastTurn())
	// A call that is a turn by itself leaves no doubt about the paces.
	calls := [2]int{m.Sides[Old].Pace.CallsIn(m.length), m.Sides[New].Pace.CallsIn(m.length)}
	m.apart = min(calls[Old], calls[New]) == 1 && m.longestCall() > farApart*min(m.Sides[Old].Pace.perCall(), m.Sides[New].Pace.perCall())
	m.Finding = stats.Finding{Ratio: stats.Unbounded(1), Verdict: stats.Undecided}
}

// Method says how the match was measured.
func (m *Match) Method() string { return m.method.describe(m) }

// Reason says why the sides could not take turns, if they were tried.
func (m *Match) Reason() string { return m.reason }

// descend starts again with one side at a time.
func (m *Match) descend(reason string) {
	m.method, m.reason, m.Rounds = alone{}, reason, nil
}

func (m *Match) longestCall() float64 {
	return max(m.Sides[Old].Pace.perCall(), m.Sides[New].Pace.perCall())
}

func (m *Match) turnLength() string {
	return trailingZeros.ReplaceAllString(human.Seconds(roundToOneDigit(max(m.length, m.longestCall()))), " ")
}

var trailingZeros = regexp.MustCompile(`\.0+ `)

func roundToOneDigit(value float64) float64 {
	scale := math.Pow(10, math.Floor(math.Log10(value)))
	return scale * math.Round(value/scale)
}

// Samples returns one side's samples.
func (m *Match) Samples(side int) []record.Sample {
	samples := make([]record.Sample, len(m.Rounds))
	for i, round := range m.Rounds {
		samples[i] = round[side].Sample
	}
	return samples
}

func (m *Match) observe(cost func(Reading) float64) (observed []stats.Observation) {
	for _, round := range m.Rounds {
		if before, after := cost(round[Old]), cost(round[New]); before > 0 && after > 0 {
			observed = append(observed, stats.Observation{Ratio: after / before, Layout: round[New].Layout})
		}
	}
	return observed
}

// Crowded reports whether the benchmark's threads mostly had to share their cores with other programs.
func (m *Match) Crowded() bool {
	rounds := 0
	for _, round := range m.Rounds {
		if round[Old].crowded || round[New].crowded {
			rounds++
		}
	}
	return 2*rounds > len(m.Rounds)
}

// Look judges the time, as one of so many rows.
func (m *Match) Look(rows int) stats.Finding {
	accounts := [][]stats.Observation{m.observe(Reading.Seconds)}
	if m.Crowded() {
		accounts = append(accounts, m.observe(func(r Reading) float64 { return r.rawSeconds }))
	}
	found := stats.Question{Threshold: m.Threshold, Rows: rows}.Look(accounts...)
	hasNoTime := len(accounts[0]) == 0
	found.Settled = found.Settled || hasNoTime
	return found
}

// review is called after each round that the match had.
func (m *Match) review(rows int) {
	const mostRounds = 96
	m.checkPaces()
	m.checkApart()
	rounds := len(m.Rounds)
	switch {
	case m.Faults != [2]*Fault{}:
		m.done = true
	case m.Brief && slices.ContainsFunc(m.Rounds, isUnremarkable):
		m.done = true
	case stats.Due(rounds):
		m.Brief = false
		m.Finding = m.Look(rows)
		m.done = m.Finding.Settled || rounds >= mostRounds
	}
}

func isUnremarkable(round [2]Reading) bool {
	const gross = 1.2
	isNear := func(unit string, slack float64) bool {
		before, after := round[Old].Values[unit], round[New].Values[unit]
		return max(before, after) <= gross*min(before, after)+slack
	}
	const strayBytes = 8
	allocsChange := math.Abs(round[New].Values[record.AllocsUnit] - round[Old].Values[record.AllocsUnit])
	sameAllocs := allocsChange <= round[Old].Values[record.AllocsUnit]/100
	return sameAllocs && isNear(record.TimeUnit, 0) && isNear(record.BytesUnit, strayBytes)
}

// need estimates the time that the match still takes to settle.
func (m *Match) need() time.Duration {
	rounds := float64(len(m.Rounds))
	more := stats.LeastRounds - rounds
	switch {
	case m.Brief:
		more = 1
	case more <= 0:
		const hopeless = 1000
		more = max(1, min(rounds*(m.Finding.Shortfall-1), hopeless))
		if math.IsNaN(more) {
			more = hopeless
		}
	}
	return time.Duration(more * float64(m.cost))
}

func byNeed(a, b *Match) int {
	return cmp.Or(cmp.Compare(b.grace(), a.grace()), cmp.Compare(a.need(), b.need()))
}

// grace is the time past the budget that the match may use.
func (m *Match) grace() time.Duration {
	if len(m.Rounds) < stats.LeastRounds {
		return Grace
	}
	return 0
}
