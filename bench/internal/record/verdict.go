package record

// A Verdict is what the interval of a ratio says.
type Verdict string

// The verdicts.
const (
	Better    Verdict = "better"
	Worse     Verdict = "worse"
	Same      Verdict = "same"
	Undecided Verdict = "undecided"
)

// IsDifference reports whether the verdict is better or worse.
func (v Verdict) IsDifference() bool { return v == Better || v == Worse }
