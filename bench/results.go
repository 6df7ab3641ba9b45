package bench

import (
	"io"

	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
)

// Results are a finished or partial run.
type Results struct {
	dir     string
	figures *stats.Figures
}

// Open reads a run folder.
func Open(dir string) (*Results, error) {
	run, err := store.Load(dir)
	if err != nil {
		return nil, err
	}
	return &Results{dir, stats.FiguresOf(run)}, nil
}

// Dir returns the run folder.
func (r *Results) Dir() string { return r.dir }

// Err returns nil if every contender was right, and otherwise says which were not.
func (r *Results) Err() error { return r.figures.Err() }

// WriteTable prints the comparison for a terminal.
func (r *Results) WriteTable(w io.Writer) error {
	_, err := io.WriteString(w, view.Run(r.figures).Text())
	return err
}

// A Ratio is a speed-up, with its 95% interval. After a single round both ends are the ratio itself.
type Ratio struct{ Median, Low, High float64 }

// Speedup returns how many times faster strategy is than baseline on a workload, such as "7x7".
// It reports false unless both were timed there.
func (r *Results) Speedup(workload, strategy, baseline string) (Ratio, bool) {
	s := r.figures.Of(workload)
	fast, slow := s.Row(strategy), s.Row(baseline)
	if fast == nil || slow == nil {
		return Ratio{}, false
	}
	gain := s.Gain(slow, fast)
	if !gain.Bounded() {
		return Ratio{gain.Value, gain.Value, gain.Value}, true
	}
	return Ratio{gain.Value, gain.Low, gain.High}, true
}
