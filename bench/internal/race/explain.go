package race

import (
	"context"
	"errors"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/internal/human"
)

// A branch predictor learns a small search by heart when it is repeated. So a contender's cost on a small case, less
// its set-up, is its cost with next to no mispredictions, and what a large case costs beyond that estimates them.

// mostLearned is the work of the largest tree that Zen 3 and Zen 5 were seen to learn.
const mostLearned = 15_000

// addSmallCases has each contender that walks a tree sampled on two small cases too: that of the set-up, and the
// largest that can be learned. In a smaller one the set-up's garbage would outweigh the mispredictions.
func (p *plan) addSmallCases(ctx context.Context) error {
	for _, c := range p.variants {
		if c.failure != "" || !c.WalksTree() || c.Settings.Threads > 1 {
			continue
		}
		for _, name := range c.Problem.Small {
			k, err := c.Problem.Find(name)
			if err != nil {
				return err
			}
			if c.Supports(k) != nil {
				break
			}
			b, _ := p.Sides.Survey(ctx, Call{Contender: c.Contender, Case: k, FirstLimit: verifyLimit})
			if b.Fault != nil || !b.CanBeProbed() || b.Solved.Work > mostLearned {
				break
			}
			c.small = append(c.small[:min(1, len(c.small))], &sampler.Solo{Benchmark: b, Probed: true})
		}
		p.rotation.Solos = append(p.rotation.Solos, c.small...)
	}
	return ctx.Err()
}

// learnedCycles is the cost of a unit of work on the small case. It reports false if that says too little.
func (p *plan) learnedCycles(c *variant) (perUnit float64, isKnown bool) {
	if len(c.small) != 2 {
		return 0, false
	}
	var cycles, work [2]float64
	for i, s := range c.small {
		quiet := stats.NonZero(p.rotation.Samples(s).Column(func(s record.Sample) float64 { return s.QuietCycles }))
		cycles[i], work[i] = stats.Median(quiet), float64(s.Solved.Work)
	}
	return cyclesBeyondSetUp(cycles, work)
}

// cyclesBeyondSetUp takes the costs of a tiny case and a small one.
func cyclesBeyondSetUp(cycles, work [2]float64) (perUnit float64, isKnown bool) {
	const setUp, learned = 0, 1
	isMostlySetUp := cycles[setUp] > cycles[learned]/2
	if cycles[setUp] == 0 || isMostlySetUp || work[learned] <= work[setUp] {
		return 0, false
	}
	return (cycles[learned] - cycles[setUp]) / (work[learned] - work[setUp]), true
}

// explainAll divides the cycles of each contender, on the workload of its profile.
func (p *plan) explainAll(ctx context.Context) {
	figures := stats.FiguresOf(p.run)
	for _, own := range p.run.Profiles {
		c, table := p.find(own.Strategy), figures.Of(own.Workload)
		row := table.Row(own.Strategy)
		if own.Kind != record.CPU || row == nil || row.Threads > 1 {
			continue
		}
		units, unit := table.Per(row.Entry)
		if units == 0 {
			units, unit = 1, "call"
		}
		cycles := row.Time.Scaled(row.Hertz / units)
		e := record.Explanation{
			Kind: table.Kind, Workload: table.Name, Contender: c.Label, Unit: unit, Work: uint64(units),
			Cycles: cycles.Value, Doubt: min(cycles.Value, max(cycles.High-cycles.Value, cycles.Value-cycles.Low)),
			Allocating: cycles.Value * float64(own.Root.Allocating()) / float64(max(1, own.Root.Value)),
		}
		isFrugal := e.Allocating < e.Cycles/10 // otherwise a small case differs by its collections too
		if learned, isKnown := p.learnedCycles(c); isKnown && table.Quiet && isFrugal && learned < e.Cycles+e.Doubt {
			e.Mispredicted = new(min(max(0, e.Cycles-learned), e.Cycles-e.Allocating))
		}
		p.addExecuted(ctx, &e, c, row)
		p.run.Explanations = append(p.run.Explanations, e)
	}
}

// addExecuted takes the instructions from the counters, or else simulates them if that was asked for.
func (p *plan) addExecuted(ctx context.Context, e *record.Explanation, c *variant, row *stats.Row) {
	executed := profile.Executed{
		Instructions:   row.Median(func(s record.Sample) float64 { return s.Instructions }),
		Mispredictions: row.Median(func(s record.Sample) float64 { return s.BranchMisses }),
	}
	source := record.Counted
	if executed.Instructions == 0 {
		const simulatedSeconds, longestCall = 0.02, 2.0 // a simulation takes fifty times as long
		if !p.Simulates || row.Time.Value > longestCall {
			return
		}
		each := p.pairings[slices.IndexFunc(p.pairings, func(each *pairing) bool { return each.problem == c.Problem && each.input.Name == e.Workload })]
		var err error
		executed, err = p.Sides.Simulate(ctx, p.call(c, each), max(1, int(simulatedSeconds/row.Time.Value)))
		switch {
		case errors.Is(err, profile.ErrNoValgrind):
			p.note("Instructions are not shown: there are no hardware counters, and valgrind, which would simulate them, is not installed.")
			return
		case err != nil:
			p.note("The instructions of " + c.Label + " could not be simulated: " + human.Line(err.Error()))
			return
		}
		source = record.Simulated
	}
	e.Instructions, e.Mispredictions, e.Source = executed.Instructions/float64(e.Work), executed.Mispredictions/float64(e.Work), source
}
