package sampler

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
)

// WholeLength is how long go test runs a benchmark by default.
const WholeLength = time.Second

// A Comparison takes the rounds of some pairs.
type Comparison struct {
	Pairs  []*Pair
	Budget time.Duration
	// HasOvertime lets the pairs that would fail or stall a gate go on for half the budget again, or for Grace if that is more.
	HasOvertime bool
	// Rounds, if it is set, is the number that every pair gets, whatever the budget.
	Rounds int
	// Whole is the length of a side's whole round, if the budget allows. By default it is WholeLength.
	Whole time.Duration
	// WholeCalls, if it is set, is its number of calls instead.
	WholeCalls int
	// Timeout is for one call.
	Timeout time.Duration
	// OnlyDifferences dismisses a pair that shows no sign of one. That can lose a real one, but never claims a false one.
	OnlyDifferences bool
	// StopsAtRegression spends no more on the other pairs than their first rounds, once one is certain.
	StopsAtRegression bool
	// Repeats, if it is set, is the number of comparisons like this one that share its chance of a false claim.
	Repeats int
	// OneLayout saves the linking, where the luck of a layout does no harm.
	OneLayout bool
	// FirstLayout makes a second comparison of the same sides independent of the first.
	FirstLayout int
	Now         Clock
	Progress    func(done float64)

	began       time.Duration
	wholeLength time.Duration
	open        []*Pair
	layouts     map[[2]*Suite]*layouts
	linking     time.Duration // in all
	overhead    time.Duration // of the last round, outside its pairs
	done        float64       // as last told to Progress
}

// layouts counts those of two suites, and their rounds.
type layouts struct{ linked, rounds int }

// Run adds rounds until every pair is settled or the time is up. If ctx ends, the pairs keep what they have.
func (c *Comparison) Run(ctx context.Context) error {
	c.began, c.open, c.layouts = c.Now(), slices.Clone(c.Pairs), map[[2]*Suite]*layouts{}
	c.wholeLength = c.affordableWhole()
	for _, p := range c.Pairs {
		p.Turns = p.bestTurns()
		p.replan = func() plan { return p.makePlan(c.wholeLength.Seconds(), c.WholeCalls) }
		p.plan = p.replan()
		p.Finding = c.look(p)
	}
	var err error
	for err == nil {
		chosen := c.choose(ctx)
		if len(chosen) == 0 {
			break
		}
		err = c.takeRounds(ctx, chosen)
	}
	for _, p := range c.Pairs {
		p.Finding = c.look(p)
	}
	return cmp.Or(ctx.Err(), err)
}

// IsShortened reports whether the budget cut the whole rounds short.
func (c *Comparison) IsShortened() bool { return c.wholeLength < cmp.Or(c.Whole, WholeLength)*9/10 }

// timed counts the pairs that could be called different.
func (c *Comparison) timed() (pairs int) {
	for _, p := range c.Pairs {
		if p.Expected != Unchanged {
			pairs++
		}
	}
	return pairs
}

func (c *Comparison) look(p *Pair) stats.Finding {
	rows := c.timed() * max(1, c.Repeats)
	return stats.Question{Threshold: p.Threshold, Rows: rows, SizeError: stats.TimeSizeError}.Look(p.Time)
}

func (p *Pair) suites() [2]*Suite {
	return [2]*Suite{p.Sides[record.Old].Suite, p.Sides[record.New].Suite}
}

// takeRounds gives each of some pairs one more round.
func (c *Comparison) takeRounds(ctx context.Context, chosen []*Pair) error {
	began := c.Now()
	var rounds []*round
	bySuites := map[[2]*Suite][]*Pair{}
	for _, p := range chosen {
		if bySuites[p.suites()] == nil {
			rounds = append(rounds, &round{Comparison: c, suites: p.suites()})
		}
		bySuites[p.suites()] = append(bySuites[p.suites()], p)
	}
	if err := c.link(ctx, rounds); err != nil {
		return err
	}
	for _, r := range rounds {
		r.take(ctx, bySuites[r.suites])
	}
	c.overhead = c.Now() - began
	for _, p := range chosen {
		c.overhead = max(0, c.overhead-p.lastCost[kindOf(p.isNextWhole)])
		c.review(p)
	}
	c.open = slices.DeleteFunc(c.open, func(p *Pair) bool { return p.isDone })
	return ctx.Err()
}

// link gives each round its layout: a new one while they are affordable.
func (c *Comparison) link(ctx context.Context, rounds []*round) error {
	const mostLayouts, mostBinaries = 24, 60 // the second bounds the space that a side takes
	began := c.Now()
	wanted := map[Side]int{}
	for _, r := range rounds {
		own := cmp.Or(c.layouts[r.suites], new(layouts))
		c.layouts[r.suites] = own
		isAffordable := c.linking < c.Budget/4 && own.linked < min(mostLayouts, mostBinaries/len(rounds))
		r.layout = c.FirstLayout + own.rounds%max(1, own.linked)
		if own.linked == 0 || !c.OneLayout && (own.linked < stats.LeastRounds || isAffordable) {
			r.layout = c.FirstLayout + own.linked
			own.linked++
		}
		own.rounds++
		for _, s := range r.suites {
			wanted[s.Side] = max(wanted[s.Side], c.FirstLayout+own.linked)
		}
	}
	var links errgroup.Group
	links.SetLimit(runtime.GOMAXPROCS(0))
	for side, layouts := range wanted {
		links.Go(func() error { return side.Link(ctx, layouts) })
	}
	err := links.Wait()
	c.linking += c.Now() - began
	return err
}

// review decides, after each of a pair's rounds, whether it needs more.
func (c *Comparison) review(p *Pair) {
	const mostRounds = 150
	rounds, hasWhole := len(p.Rounds), len(p.WholeRounds()) > 0
	if c.OneLayout && rounds > 0 {
		p.Rounds[rounds-1].Layout = rounds // its only luck is that of its processes
	}
	switch {
	case p.HasFault():
		p.isDone = true
	case rounds == 0:
	case c.Rounds > 0:
		p.isDone = rounds >= c.Rounds && hasWhole
	case p.Expected == Unchanged:
		p.reviewUnchanged()
	case c.OnlyDifferences && hasWhole && p.showsNoDifference():
		p.IsDismissed, p.isDone = true, true
	case rounds < stats.LeastRounds:
		p.Finding = c.look(p)
	case hasWhole && (stats.Due(rounds) || p.Rounds[rounds-1].IsWhole):
		p.Finding = c.look(p)
		p.isDone = p.Finding.Settled || rounds >= mostRounds
	}
}

// reviewUnchanged lets a pair go once its short rounds lie nearer to no change than to the threshold.
// If they never do, or if its allocations differ, it is timed after all.
func (p *Pair) reviewUnchanged() {
	switch {
	case p.showsNoDifference():
		p.isDone = true
	case len(p.Rounds) >= stats.LeastRounds:
		ratio := p.Time(stats.Alpha)
		isScatter := ratio.Low < 1 && ratio.High > 1
		if isScatter && !p.countsDiffer() {
			p.isDone = true
		} else {
			p.Expected = Unknown
		}
	}
}

func (p *Pair) showsNoDifference() bool {
	const fewestRounds = 2 // one process may be lucky enough to hide a change
	if len(p.Rounds) < fewestRounds || p.countsDiffer() {
		return false
	}
	var heads, wholes []float64
	for _, o := range p.observations() {
		heads = append(heads, cmp.Or(o.Head, o.Ratio))
		if o.IsWhole {
			wholes = append(wholes, o.Ratio)
		}
	}
	isSmall := func(ratios []float64) bool {
		return math.Abs(math.Log(stats.GeometricMean(ratios))) <= math.Log1p(p.Threshold)/2
	}
	return !p.hasTime() || isSmall(heads) && isSmall(wholes)
}

// countsDiffer reports whether the sides allocate or report differently, and the same way round in every round.
func (p *Pair) countsDiffer() bool {
	metrics := []record.Metric{record.AllocsMetric, record.BytesMetric}
	for unit := range p.Sides[record.New].First.Reported {
		if unit != record.SpeedUnit {
			metrics = append(metrics, record.Metric{Unit: unit})
		}
	}
	return slices.ContainsFunc(metrics, func(m record.Metric) bool {
		const negligible = 0.002
		rises, falls := 0, 0
		for _, r := range p.Rounds {
			switch ratio := stats.RatioIn(m, r.Sides); {
			case ratio > 1+negligible:
				rises++
			case ratio < 1-negligible:
				falls++
			}
		}
		return max(rises, falls) == len(p.Rounds)
	})
}
