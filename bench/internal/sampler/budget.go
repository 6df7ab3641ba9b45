package sampler

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// This file shares a comparison's time out among its pairs.

// Grace is how far past its budget a comparison goes, for the pairs that have too few rounds for any verdict.
const Grace = 20 * time.Second

// affordableWhole leaves a fifth of the budget for the short rounds.
func (c *Comparison) affordableWhole() time.Duration {
	whole := cmp.Or(c.Whole, WholeLength)
	if c.Rounds > 0 {
		return whole
	}
	const least = 100 * time.Millisecond // below which a whole round would see little that a short one does not
	share := c.Budget * 4 / 5 / time.Duration(2*max(1, c.timed()))
	return min(whole, max(share, least))
}

// An urgency orders the pairs, the most urgent first.
type urgency int

const (
	lacksRounds urgency = iota
	leansToRegression
	isUnbounded
	isImprecise
)

func (p *Pair) urgency() urgency {
	switch {
	case len(p.Rounds) < stats.LeastRounds || p.Expected != Unchanged && len(p.WholeRounds()) == 0:
		return lacksRounds
	case p.Finding.Leans, p.Finding.Verdict == record.Undecided && p.needsConfirming():
		return leansToRegression
	case p.Finding.Verdict == record.Undecided && !p.Finding.Bounded:
		return isUnbounded
	}
	return isImprecise
}

// needsConfirming is true where too few whole rounds have shown what the short ones do not.
func (p *Pair) needsConfirming() bool {
	isSlower := p.Finding.Ratio.Value > 1+p.Threshold
	return stats.LacksWholeRounds(p.observations()) || isSlower && p.awaitsSecondWhole()
}

func (p *Pair) awaitsSecondWhole() bool { return p.isNextWhole && len(p.WholeRounds()) == 1 }

// wantsWhole chooses the kind of the next round. The first is short, to find locks and failures cheaply.
func (c *Comparison) wantsWhole(p *Pair) bool {
	switch {
	case p.Expected == Unchanged:
		return false
	case p.plan.short == p.plan.whole || c.Rounds == 1:
		return true
	case len(p.Rounds) == 0:
		return false
	case len(p.Rounds) < stats.LeastRounds || !p.hasTime():
		return len(p.WholeRounds()) == 0
	}
	overhead := c.overhead / time.Duration(len(c.open))
	return stats.WantsWhole(p.observations(), float64(p.cost(true)+overhead)/float64(1+p.cost(false)+overhead))
}

// cost is the expected time of a round.
func (p *Pair) cost(isWhole bool) time.Duration {
	return cmp.Or(p.lastCost[kindOf(isWhole)], duration(p.seconds(isWhole)))
}

// Need estimates the time that the pair still takes to settle.
func (p *Pair) Need() time.Duration {
	wholes := len(p.WholeRounds())
	spent := time.Duration(wholes)*p.cost(true) + time.Duration(len(p.Rounds)-wholes)*p.cost(false)
	switch {
	case p.Expected == Unchanged:
		return p.cost(false)
	case p.urgency() == lacksRounds:
		return max(p.cost(false), p.cost(true)+(stats.LeastRounds-1)*p.cost(false)-spent)
	}
	if !p.isNextWhole { // short rounds are all that it lacks
		spent -= time.Duration(wholes) * p.cost(true)
	}
	const hopeless = 1000
	more := min(p.Finding.Shortfall-1, hopeless)
	if math.IsNaN(more) {
		more = hopeless
	}
	if p.awaitsSecondWhole() { // which removes most of its doubt
		const mostMore = 2
		more = min(more, mostMore)
	}
	return max(p.cost(false), duration(more*spent.Seconds()))
}

func (c *Comparison) elapsed() time.Duration { return c.Now() - c.began }

// left is the time that a pair may still use.
func (c *Comparison) left(p *Pair) time.Duration {
	left := c.Budget - c.elapsed()
	switch {
	case p.Finding.Regression:
	case c.HasOvertime && p.urgency() < isImprecise:
		left += max(Grace, c.Budget/2)
	case p.urgency() == lacksRounds:
		left += Grace
	}
	return left
}

// hasTimeFor is asked before each round of a pair, and so also reports the progress.
func (c *Comparison) hasTimeFor(ctx context.Context, p *Pair) bool {
	c.done = max(c.done, c.fractionDone())
	c.Progress(c.done)
	const gross = 2
	mustConfirm := len(p.Rounds) == 0 && p.firstRatio() > gross
	return ctx.Err() == nil && (c.Rounds > 0 || mustConfirm || p.cost(p.isNextWhole) < c.left(p))
}

// choose returns the pairs of the next round, in their order: the most urgent, and of those the nearest to a verdict, as far as the time goes.
func (c *Comparison) choose(ctx context.Context) []*Pair {
	for _, p := range c.open {
		p.isNextWhole = c.wantsWhole(p)
	}
	byUrgency := slices.SortedStableFunc(slices.Values(c.open), func(a, b *Pair) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Need(), b.Need()))
	})
	isLost := c.StopsAtRegression && slices.ContainsFunc(c.Pairs, func(p *Pair) bool { return p.isDone && p.Finding.Regression })
	chosen := map[*Pair]bool{}
	var promised time.Duration
	for _, p := range byUrgency {
		const optimism = 3 // a need is a rough guess
		left := c.left(p) - c.overhead
		isUrgent := c.Rounds > 0 || p.urgency() < isImprecise
		isWithinReach := promised+p.Need() <= left || len(chosen) == 0 && p.Need() <= optimism*left
		isWanted := !isLost || p.urgency() <= leansToRegression
		if (isUrgent || isWithinReach) && isWanted && c.hasTimeFor(ctx, p) {
			chosen[p] = true
			promised += min(p.Need(), left/2)
		}
	}
	return slices.DeleteFunc(slices.Clone(c.open), func(p *Pair) bool { return !chosen[p] })
}

func (c *Comparison) fractionDone() float64 {
	var needed time.Duration
	rounds := 0
	for _, p := range c.open {
		needed += p.Need()
		rounds += len(p.Rounds)
	}
	if c.Rounds > 0 {
		return float64(rounds) / float64(max(1, c.Rounds*len(c.open)))
	}
	// Some pairs will want more than they seem to now, and a bar that is too hopeful would have to stand still.
	const withOverhead = 1.5
	left := min(withOverhead*needed.Seconds(), max(c.Budget-c.elapsed(), Grace/4).Seconds())
	return min(0.99, c.elapsed().Seconds()/max(c.elapsed().Seconds()+left, 1e-9))
}
