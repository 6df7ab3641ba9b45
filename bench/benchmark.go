package bench

import (
	"testing"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/meter"
	"github.com/tourbench/tourbench/internal/workload"
)

// Tour benchmarks s on a board, and reports recursions, cycles per recursion and allocations.
// It fails on a wrong count, and skips a board that s does not support.
func Tour(b *testing.B, s tour.Strategy, board tour.Board) {
	b.Helper()
	if err := board.Validate(); err != nil {
		b.Fatal(err)
	}
	benchmark(b, workload.ForBoard(board), workload.Contenders([]tour.Strategy{s}, nil)[0])
}

// Walk benchmarks s on a published walk, such as A336402 or A330979:1000000, and reports steps,
// squares examined and cycles per step. It fails on a wrong term.
func Walk(b *testing.B, s queen.Strategy, walk string) {
	b.Helper()
	w, err := workload.ForWalk(walk)
	if err != nil {
		b.Fatal(err)
	}
	benchmark(b, w, workload.Contenders(nil, []queen.Strategy{s})[0])
}

func benchmark(b *testing.B, w *workload.Workload, c *workload.Contender) {
	b.Helper()
	if err := c.Supports(w); err != nil {
		b.Skip(err)
	}
	if err := w.Prepare(b.Context(), []string{c.Name}, nil); err != nil {
		b.Fatal(err)
	}
	gauge := meter.Open()
	defer gauge.Close()
	b.ReportAllocs()
	sample, work, err := w.Sample(b.Context(), gauge, c, b.Loop)
	if err != nil {
		b.Fatal(err)
	}
	entry := c.Entry()
	entry.Work = work
	for _, metric := range w.Metrics(entry, sample, gauge.Source) {
		b.ReportMetric(metric.Value, metric.Unit)
	}
}
