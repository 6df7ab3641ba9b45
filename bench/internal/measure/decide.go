package measure

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/verdict"
)

// A Decision is the rounds that settle whether new code is slower than old.
type Decision struct {
	Subjects  []*Subject // the new sides, paced, each with the old side as its Anchor
	Threshold float64
	Alpha     float64       // the chance of a wrong interval, for each subject
	Budget    time.Duration // each subject gets verdict.LeastRounds even past it
	Layouts   int           // round r is taken under link layout r % Layouts
	// Prepare is called before each round with the subjects that are still open, to link what they need.
	Prepare  func(ctx context.Context, round int, open []*Subject) error
	Progress func(done float64)
}

// The samples are as long as the budget allows for wantedRounds, within these bounds.
const (
	shortestSample = 25 * time.Millisecond
	longestSample  = 120 * time.Millisecond
	wantedRounds   = 12
)

// LeastSeconds estimates the time of the fewest rounds that can decide anything, linking aside.
func (d Decision) LeastSeconds() (seconds float64) {
	for _, s := range d.Subjects {
		seconds += verdict.LeastRounds * s.RoundSeconds(shortestSample)
	}
	return seconds
}

// Decide adds rounds until every subject is settled or the time is up, and returns the ratio of new to old for each.
// A subject that fails, or whose anchor does, keeps its Err and has no ratio.
func (d Decision) Decide(ctx context.Context) (map[*Subject]verdict.Estimate, error) {
	ratios, sequences := map[*Subject]verdict.Estimate{}, map[*Subject]*verdict.Sequence{}
	for _, s := range d.Subjects {
		sequences[s] = &verdict.Sequence{Alpha: d.Alpha, Layouts: d.Layouts}
	}
	began := time.Now()
	least := max(d.Budget.Seconds(), d.LeastSeconds())
	loop := Loop{Stepped: func() { d.Progress(min(0.99, time.Since(began).Seconds()/least)) }}

	for open := slices.Clone(d.Subjects); len(open) > 0; {
		roundBegan := time.Now()
		if err := d.Prepare(ctx, loop.Rounds, open); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		roundsLeft := max(2, wantedRounds-loop.Rounds)
		share := (d.Budget - time.Since(began)) / time.Duration(2*roundsLeft*len(open))
		loop.SampleTime = min(max(share, shortestSample), longestSample)
		if err := loop.Round(ctx, open); err != nil {
			return nil, err
		}

		timeUp := loop.Rounds >= verdict.LeastRounds && time.Since(began)+time.Since(roundBegan) > d.Budget
		open = slices.DeleteFunc(open, func(s *Subject) bool {
			if s.Err != nil || s.Anchor.Err != nil {
				return true
			}
			if !timeUp && !sequences[s].Due(loop.Rounds) {
				return false
			}
			ratios[s] = sequences[s].Look(s.Ratios(), timeUp)
			return timeUp || verdict.Settled(ratios[s], d.Threshold)
		})
	}
	return ratios, nil
}
