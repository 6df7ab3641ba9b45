package agent

import "time"

const (
	// MostCalls is the largest b.N, as in go test.
	MostCalls = 1_000_000_000
	// longCall is one that a survey makes only once, since a cold start hardly changes it.
	longCall = 500 * time.Millisecond
)

// Extend is Next for a loop that has no number of calls in advance, as with b.Loop. It returns done when the loop is to end.
func (s *Slicer) Extend(done int) (stop int) {
	if s.order.Action != Survey {
		return s.Next(done, max(1, s.order.Calls))
	}
	stop = s.Next(done, MostCalls)
	if done == 0 {
		return stop
	}
	trial := Trial{done, s.Elapsed(), now() - s.began}
	if done == 1 {
		s.result.Trials = append(s.trials[:0], trial)
		if trial.Wall >= longCall {
			return done
		}
		return stop
	}
	if trial.Wall-s.result.Trials[0].Wall < s.order.Length && stop > done {
		return stop
	}
	s.result.Trials = append(s.result.Trials, trial)
	return done
}

// Grow surveys a function that takes its number of calls, and has just made one. run reports whether it went well.
//
// It runs the function with ever more calls, until they and not a set-up decide its time. That is so once the
// time grows with the calls. The first run cannot show it, since a cold start may have lengthened it.
func (s *Slicer) Grow(run func(calls int) bool) {
	last := Trial{1, s.Elapsed(), now() - s.began}
	s.result.Trials = append(s.trials[:0], last)
	growth, flatRuns := 2.0, 0
	for isDone := last.Timed >= 2*longCall; !isDone && last.Calls < MostCalls; {
		calls := int(min(growth*float64(last.Calls), MostCalls))
		if !run(calls) {
			return
		}
		next := Trial{calls, s.Elapsed(), now() - s.began}
		s.result.Trials = append(s.result.Trials, next)

		hasGrown := func(before, after time.Duration) bool { return after > before*3/2 }
		const untimedPatience = 5 // for a benchmark that stops its timer in every call
		isDone = hasGrown(last.Timed, next.Timed) && next.Timed >= s.order.Length ||
			hasGrown(last.Wall, next.Wall) && next.Wall >= untimedPatience*s.order.Length
		growth = min(max(2, 1.2*float64(s.order.Length)/float64(max(1, next.Wall))), 100)
		if flatRuns++; hasGrown(last.Wall, next.Wall) {
			flatRuns = 0
		}
		if flatRuns > 1 { // a set-up hides the calls so far, so many more are safe
			growth = max(growth, float64(min(10*(flatRuns-1), 100)))
		}
		last = next
	}
}
