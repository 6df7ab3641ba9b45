package race

import "testing"

func TestASlowProgramIsLeftOffInEverySuite(t *testing.T) {
	for suite, allowed := range allowances {
		r := race{allowance: allowed}
		if limit, onTrial := r.firstCallLimit(false, true); !onTrial || limit != allowed.slowCall {
			t.Errorf("%s: a program gets %v, and is on trial: %v", suite, limit, onTrial)
		}
		if limit, onTrial := r.firstCallLimit(true, true); onTrial || limit != programLimit {
			t.Errorf("%s: a program that must run gets %v, and is on trial: %v", suite, limit, onTrial)
		}
	}
}
