package history_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/bench/internal/gate/gatetest"
	"github.com/tourbench/tourbench/bench/internal/history"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
)

type repository struct {
	*gatetest.Repository
	commits  []record.Commit
	measured record.Measurements
}

// newRepository has a commit for each cost of its one benchmark, in milliseconds. One of 0 does not build.
func newRepository(luck float64, costs ...float64) *repository {
	r := &repository{Repository: gatetest.New(1, nil, nil)}
	for i, cost := range costs {
		r.commits = append(r.commits, record.Commit{Hash: fmt.Sprint("c", i)})
		if cost > 0 {
			r.Revisions[r.commits[i].Hash] = []samplertest.Benchmark{{Name: "Work", Call: cost * 1e-3, Luck: luck}}
		}
	}
	return r
}

func (r *repository) walk(t *testing.T) (h *history.History, times *history.Row) {
	t.Helper()
	w := history.Walk{Options: r.Options(), Steps: r, Ends: r, Measured: &r.measured, Save: func() error { return nil }}
	h, err := w.Run(t.Context(), r.commits)
	if err != nil {
		t.Fatal(err)
	}
	return h, h.Rows[slices.IndexFunc(h.Rows, func(row *history.Row) bool { return row.Unit == record.TimeUnit })]
}

func TestAStepIsPlacedAndWhatIsLeftIsDrift(t *testing.T) {
	h, row := newRepository(0, 1, 1.04, 1.08, 0, 1.242, 1.288).walk(t)
	if len(row.Steps) != 1 || row.Steps[0].Commit != "c4" || h.Commits[4].Base != "c2" {
		t.Fatalf("the steps are %+v", row.Steps)
	}
	if drift := h.Drift(row); math.Abs(drift-1.12) > 0.001 {
		t.Errorf("the drift is %v, want 1.288 / 1.15", drift)
	}
	values := h.Values(row)
	if values[0] != values[3] || math.Abs(values[4]/values[3]-1.15) > 0.001 || values[4] != values[5] {
		t.Errorf("the values are %v, and should move at the step alone", values)
	}
}

func TestTheDoubtInALargeStepsSizeIsNoDrift(t *testing.T) {
	if h, row := newRepository(0, 1, 1.04, 1.08, 3.24).walk(t); len(row.Steps) != 1 || h.Drift(row) != 1 {
		t.Errorf("the steps are %+v, and the drift is %v", row.Steps, h.Drift(row))
	}
}

func TestAnUndecidedRowIsNoStep(t *testing.T) {
	if _, row := newRepository(0.8, 1, 1, 1, 1, 1, 1).walk(t); len(row.Steps) > 0 || row.Verdict != record.Undecided {
		t.Errorf("%+v", row)
	}
}

func TestItResumesAndTriesAFailureAgain(t *testing.T) {
	r := newRepository(0, 1, 0, 1.5)
	r.walk(t)
	r.Revisions["c1"] = r.Revisions["c2"] // the disk has room again
	if _, row := r.walk(t); len(row.Steps) != 1 || row.Steps[0].Commit != "c1" {
		t.Fatalf("the steps are %+v", row.Steps)
	}
	before := r.Now()
	if r.walk(t); r.Now() != before {
		t.Error("it measured again what it knew")
	}
}
