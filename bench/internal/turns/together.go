package turns

import (
	"context"
	"math"
	"math/rand/v2"
	"time"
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
	var firstCalls time.Duration
	for _, side := range v.table.order() {
		first, err := v.players[side].arrive(ctx, v.Sides[side], v.calls(v.length)[side])
		if err != nil {
			return err
		}
		firsts[side] = sum([]Turn{first}, v.table.layout)
		firstCalls += first.Total
	}
	began := v.table.Now()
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
	v.cost = firstCalls + v.table.Now() - began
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

// shortTurns fills a sample with turns of the match's length.
func (v *visit) shortTurns() ([2]Reading, error) {
	wanted := v.table.sampleLength(v.Match)
	for _, b := range v.Sides {
		const periods = 2
		wanted = max(wanted, min(periods*b.Pace.collectionPeriod(), longestTurn))
	}
	// The same calls in every round would always catch the same number of collections.
	length := v.length * (0.8 + 0.4*rand.Float64())
	whole := max(v.Sides[Old].Pace.Seconds(v.calls(length)[Old]), v.Sides[New].Pace.Seconds(v.calls(length)[New]))
	turns := int(math.Ceil(wanted / whole))
	const short = 0.02
	if whole < short {
		turns += turns % 2
	}
	return v.alternate(turns, length)
}

// alternate gives each side so many turns, in the order ABBA, which cancels a steady drift.
func (v *visit) alternate(turns int, length float64) (round [2]Reading, err error) {
	calls, order := v.calls(length), v.table.order()
	var taken [2][]Turn
	for range turns {
		for _, side := range order {
			turn, err := v.players[side].take(orderFor(v.Sides[side], calls[side], v.core))
			if err != nil {
				return round, err
			}
			if v.core == AnyCore {
				v.core = turn.Core
			}
			v.waited[side] += turn.Waited
			v.busy[side] += turn.Busy
			taken[side] = append(taken[side], turn)
		}
		order[0], order[1] = order[1], order[0]
	}
	return [2]Reading{sum(taken[Old], v.table.layout), sum(taken[New], v.table.layout)}, nil
}
