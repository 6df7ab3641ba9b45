package turns

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/stat"
)

// together keeps both sides alive, and has them take turns.
type together struct{}

func (together) describe(m *Match) string { return "turns of " + m.turnLength() }

func (together) round(ctx context.Context, t *table, matches []*Match) {
	players := [2]*player{t.player(Old), t.player(New)}
	for _, p := range players {
		// A side that waits for the other's lock would wait for ever. Alone, it gets the whole timeout.
		const slack = 10
		p.timeout = min(p.timeout, 2*time.Second+slack*p.suite.reaching)
		defer p.close()
	}
	for _, m := range matches {
		if !t.hasTimeFor(ctx, m) {
			continue
		}
		const hopeless = 3 // then it is the package that cannot run twice at once
		if t.troubles >= hopeless {
			m.descend("its package cannot run twice at once")
			continue
		}
		v := visit{Match: m, table: t, players: players, core: AnyCore}
		if err := v.play(ctx); err != nil && ctx.Err() == nil {
			t.troubles++
			m.descend("it cannot run beside the other side")
			players[Old].close()
			players[New].close()
		}
	}
}

// A visit is one round of one match.
type visit struct {
	*Match
	table   *table
	players [2]*player
	core    int // on which every turn starts, since cores differ from moment to moment

	waited, busy [2]time.Duration // between turns
}

func (v *visit) play(ctx context.Context) error {
	var firsts [2]Reading
	began := v.table.Now()
	for _, side := range v.table.order() {
		first, err := v.players[side].arrive(ctx, v.Match, side)
		if err != nil {
			return err
		}
		firsts[side] = sum([]Turn{first}, v.table.layout)
	}
	round, err := firsts, error(nil)
	if !v.Sides[Old].Pace.FirstCounts || !v.Sides[New].Pace.FirstCounts {
		round, err = v.refereedRound()
	}
	for _, p := range v.players {
		if err == nil {
			err = p.leave()
		}
	}
	if err != nil {
		return err
	}
	v.cost = v.table.Now() - began
	if v.worksBetweenTurns() {
		v.descend("it keeps working between its turns")
	}
	if v.method == (together{}) {
		v.Rounds = append(v.Rounds, round)
	}
	return nil
}

func (v *visit) worksBetweenTurns() bool {
	const telling = 10 * time.Millisecond
	for side, waited := range v.waited {
		if waited > telling && v.busy[side] > waited*3/4 {
			return true
		}
	}
	return false
}

// shortTurns fills a sample with turns of the match's length: a few, and more while their ratios scatter.
func (v *visit) shortTurns() ([2]Reading, error) {
	least, most := v.table.sampleLengths(v.Match)
	for _, b := range v.Sides {
		least = max(least, min(b.Pace.collectionPeriod(), longestTurn))
	}
	// The same calls in every round would always catch the same number of collections.
	_, scatter := math.Modf(math.Phi * float64(v.table.rounds+1))
	calls := v.calls(v.length * (0.8 + 0.4*scatter))
	whole := max(v.Sides[Old].Pace.Seconds(calls[Old]), v.Sides[New].Pace.Seconds(calls[New]))
	var taken [2][]Turn
	for {
		if err := v.exchange(calls, &taken); err != nil {
			return [2]Reading{}, err
		}
		const short = 0.004
		spent, isUneven := whole*float64(len(taken[Old])), len(taken[Old])%2 == 1 && whole < short
		if spent >= least && !isUneven && (spent+whole > most || v.isPrecise(taken)) {
			return v.readings(taken), nil
		}
	}
}

// isPrecise reports whether the ratio of some turns is known well enough that a few rounds will settle the match.
func (v *visit) isPrecise(taken [2][]Turn) bool {
	const fewest, share, finest = 3, 0.3, 0.002
	logs := make([]float64, len(taken[Old]))
	for i := range logs {
		logs[i] = math.Log(max(1e-9, taken[New][i].seconds()) / max(1e-9, taken[Old][i].seconds()))
	}
	return len(logs) >= fewest && stat.StdDev(logs, nil)/math.Sqrt(float64(len(logs))) <= max(share*v.Threshold, finest)
}

// exchange gives each side one more turn. They go in the order ABBA, which cancels a steady drift.
func (v *visit) exchange(calls [2]int, taken *[2][]Turn) error {
	first := (v.table.rounds + len(taken[Old])) % 2
	for _, side := range [2]int{first, 1 - first} {
		turn, err := v.players[side].take(v.order(side, calls[side], v.core))
		if err != nil {
			return err
		}
		if v.core == AnyCore {
			v.core = turn.Core
		}
		v.waited[side] += turn.Waited
		v.busy[side] += turn.Busy
		taken[side] = append(taken[side], turn)
	}
	return nil
}

func (v *visit) readings(taken [2][]Turn) [2]Reading {
	return [2]Reading{sum(taken[Old], v.table.layout), sum(taken[New], v.table.layout)}
}
