package turns

import (
	"context"
	"slices"
	"time"
)

// This file shares a contest's time out among its matches.

func (c *Contest) elapsed() time.Duration { return c.Now() - c.began }

// left is the time that a match may still use.
func (c *Contest) left(m *Match) time.Duration {
	return c.Budget + m.grace() - c.elapsed()
}

// hasTimeFor is asked before each visit, and so also reports the progress.
func (c *Contest) hasTimeFor(ctx context.Context, m *Match) bool {
	c.Progress(c.fractionDone())
	return ctx.Err() == nil && (c.Rounds > 0 || m.cost < c.left(m))
}

// choose returns the matches of the next round, in their order: those nearest a verdict, as far as the time goes.
func (c *Contest) choose(ctx context.Context) []*Match {
	if c.Rounds > 0 {
		return slices.Clone(c.open)
	}
	chosen := map[*Match]bool{}
	var needed, visits time.Duration
	for _, m := range slices.SortedStableFunc(slices.Values(c.open), byNeed) {
		needed += m.need()
		visits += m.cost
		isWithinReach := needed <= c.left(m)
		ridesAlong := visits <= 2*c.overhead || len(chosen) == 0
		if (isWithinReach || ridesAlong) && c.hasTimeFor(ctx, m) && c.overhead+m.cost < c.left(m) {
			chosen[m] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.open), func(m *Match) bool { return !chosen[m] })
}

func (c *Contest) fractionDone() float64 {
	var needed, limit time.Duration
	var rounds, visited int
	for _, m := range c.open {
		needed += m.need()
		limit = max(limit, c.left(m))
		rounds += len(m.Rounds)
		if m.cost > 0 {
			visited++
		}
	}
	if c.Rounds > 0 {
		return float64(rounds) / float64(max(1, c.Rounds*len(c.open)))
	}
	// The grace counts only as far as it is needed.
	limit = min(limit, max(c.Budget-c.elapsed(), needed))
	if visited == len(c.open) {
		const withOverhead = 2
		limit = min(limit, withOverhead*needed)
	}
	return min(0.99, c.elapsed().Seconds()/max(c.elapsed()+limit, time.Nanosecond).Seconds())
}

// sampleLengths bound the seconds that a side gets in a round. Luck comes with each process, so many short rounds beat a few long ones.
func (c *Contest) sampleLengths(m *Match) (least, most float64) {
	const shortest, longest, wantedSamples = 0.0035, 0.15, 2 * 40
	if m.Brief {
		return shortestTurn, shortestTurn
	}
	most = min(max(c.Budget.Seconds()/wantedSamples/float64(len(c.open)), shortest), longest)
	return shortest, most
}

// refereeLength is the seconds of a long turn.
func (c *Contest) refereeLength() float64 {
	const shortest, longest, longTurns = 0.016, 0.25, 6
	allowed := min(c.Budget/5, 4*time.Second)
	return min(max(allowed.Seconds()/longTurns/float64(max(1, c.Rows())), shortest), longest)
}
