package measure

import "math"

// A ProcessTime is the CPU seconds of a whole process, and the least of them yet seen outside its benchmark's timer.
type ProcessTime struct{ CPU, Untimed float64 }

// ratio is the cost of a subject's call over that of its anchor's.
//
// A benchmark's timer jitters on a shared core, and its process's CPU time does not. So the CPU times
// are used if both sides spend little outside their timers, and about the same. Both then lose the
// same amount: an estimate for each would err the same way in every round, unseen by the interval.
func ratio(subject, anchor Reading) float64 {
	const little, alike = 0.08, 0.015 // of the CPU time
	s, a := subject.Process, anchor.Process
	cpu, untimed := min(s.CPU, a.CPU), min(s.Untimed, a.Untimed)
	if untimed < little*cpu && math.Abs(s.Untimed-a.Untimed) < alike*cpu {
		return (s.CPU - untimed) / float64(subject.Calls) / ((a.CPU - untimed) / float64(anchor.Calls))
	}
	return subject.Seconds / anchor.Seconds
}
