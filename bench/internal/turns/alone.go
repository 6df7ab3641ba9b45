package turns

import (
	"context"
	"time"
)

// alone runs one side to its end before it starts the other. Each benchmark has one long turn.
type alone struct{}

func (alone) describe(*Match) string { return "one side at a time" }

func (alone) round(ctx context.Context, t *table, matches []*Match) {
	rounds, costs := map[*Match][]Reading{}, map[*Match]time.Duration{}
	order := t.order()
	for played, side := range order {
		p := t.player(side)
		for _, m := range matches {
			isDue := played == 0 && t.hasTimeFor(ctx, m) || played == 1 && len(rounds[m]) == 1
			if !isDue {
				continue
			}
			turn, err := longTurn(ctx, p, m, side)
			switch {
			case ctx.Err() != nil:
			case err != nil:
				m.Faults[side] = asFault(err)
				p.close()
			default:
				rounds[m] = append(rounds[m], sum([]Turn{turn}, t.layout))
				costs[m] += turn.Total
			}
		}
		p.close()
	}
	for m, readings := range rounds {
		if len(readings) == len(order) {
			m.Rounds = append(m.Rounds, [2]Reading{readings[order[Old]], readings[order[New]]})
			m.cost = costs[m]
		}
	}
}

func longTurn(ctx context.Context, p *player, m *Match, side int) (Turn, error) {
	const shortest = 0.05
	calls := m.calls(max(m.length, shortest))[side]
	turn, err := p.arrive(ctx, m, side)
	if err == nil && !m.pace(side).FirstCounts {
		turn, err = p.take(Order{Calls: calls, Collect: true, Core: AnyCore})
	}
	if err != nil {
		return turn, err
	}
	return turn, p.leave()
}
