package bench_test

import (
	"strings"
	"testing"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/internal/problem"
)

func TestAPictureMustFitItsGrid(t *testing.T) {
	walks := bench.Walks()
	if _, err := problem.Open(bench.Tours(), walks, bench.Graphs(), bench.Paths()); err != nil {
		t.Fatal(err)
	}
	walks.Picture.Rows /= 2
	if _, err := problem.Open(walks); err == nil || !strings.Contains(err.Error(), "leaves its grid") {
		t.Errorf("half the rows gave %v", err)
	}
}
