package stats

import (
	"math"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/record"
)

func TestIndependentErrorsAddAsSquares(t *testing.T) {
	got := Estimate{2, 2 * math.Exp(-0.03), 2}.Joined(math.Expm1(0.04))
	if math.Abs(got.Low-2*math.Exp(-0.05)) > 1e-9 || math.Abs(got.High-2*math.Exp(0.04)) > 1e-9 || got.Value != 2 {
		t.Errorf("got %+v", got)
	}
	if Unbounded(2).Joined(0.01).Bounded() {
		t.Error("an estimate gained an interval")
	}
}

func TestRoundsThatAgreeStillAllowForDriftBetweenRuns(t *testing.T) {
	w := &record.Workload{Problem: new(record.Problem)}
	for i, seconds := range []float64{1, 1.012, 1.03} {
		e := &record.Entry{Strategy: string(rune('a' + i))}
		for range 12 {
			e.Samples = append(e.Samples, record.Sample{Seconds: seconds})
		}
		w.Entries = append(w.Entries, e)
	}
	rows := FiguresOf(&record.Run{Workloads: []*record.Workload{w}}).Tables[0].Rows
	if spread := rows[0].Spread(); math.Abs(spread-0.01) > 1e-9 {
		t.Errorf("the spread is %v", spread)
	}
	if rows[1].Speedup.Real || !rows[2].Speedup.Real {
		t.Errorf("1.2%% is %+v, and 3%% is %+v", rows[1].Speedup, rows[2].Speedup)
	}
}
