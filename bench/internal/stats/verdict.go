package stats

// A Verdict is what the interval of a ratio says.
type Verdict string

// The verdicts.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Same      Verdict = "same"
	Undecided Verdict = "undecided"
)

// Judge is the one rule for whether a difference is real. The ratio is of costs, new over old,
// and the threshold is the least change that matters, such as 0.05. With that threshold:
//
//	+8% (+6% to +10%)   worse      the interval leaves out no change
//	+1% (+0.5% to +2%)  same       it lies within the threshold, and the estimate within half of it
//	+3% (-1% to +7%)    undecided  it holds no change, and a change that matters too
func Judge(ratio Estimate, threshold float64) Verdict {
	withinThreshold := ratio.Spread(1) <= threshold
	negligible := max(ratio.Value, 1/ratio.Value) <= 1+threshold/2
	switch {
	case withinThreshold && negligible:
		return Same
	case ratio.Low > 1:
		return Worse
	case ratio.High < 1:
		return Better
	case withinThreshold:
		return Same
	}
	return Undecided
}

// Regressed reports a change for the worse that is both real and past the threshold.
func Regressed(ratio Estimate, threshold float64) bool {
	return Judge(ratio, threshold) == Worse && ratio.Value > 1+threshold
}

// Settled reports whether more samples would hardly change the verdict, or whether it is a regression.
func Settled(ratio Estimate, threshold float64) bool {
	return ratio.High < 1/(1+threshold) || ratio.Low > 1+threshold || ratio.Spread(1) <= threshold
}
