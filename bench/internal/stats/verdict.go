package stats

import "github.com/tourbench/tourbench/bench/internal/record"

// Judge is the one rule for whether a difference is real. The ratio is of costs, new over old,
// and the threshold is the least change that matters, such as 0.05. With that threshold:
//
//	+8% (+6% to +10%)   worse      the interval leaves out no change
//	+1% (+0.5% to +2%)  same       it lies within the threshold, and the estimate within half of it
//	+3% (-1% to +7%)    undecided  it holds no change, and a change that matters too
func Judge(ratio Estimate, threshold float64) record.Verdict {
	withinThreshold := ratio.Spread(1) <= threshold
	negligible := max(ratio.Value, 1/ratio.Value) <= 1+threshold/2
	switch {
	case withinThreshold && negligible:
		return record.Same
	case ratio.Low > 1:
		return record.Worse
	case ratio.High < 1:
		return record.Better
	case withinThreshold:
		return record.Same
	}
	return record.Undecided
}
