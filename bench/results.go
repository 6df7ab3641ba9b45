package bench

import (
	"errors"
	"io"
	"strings"

	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/verdict"
)

// Results are a finished or partial run.
type Results struct {
	dir string
	run *runfile.Run
}

// Open reads a run folder.
func Open(dir string) (*Results, error) {
	run, err := runfile.Load(dir)
	if err != nil {
		return nil, err
	}
	return &Results{dir, run}, nil
}

// Dir returns the run folder.
func (r *Results) Dir() string { return r.dir }

// Err returns nil if every contender was right, and otherwise says which were not.
func (r *Results) Err() error {
	if failures := r.run.Failures(); len(failures) > 0 {
		return errors.New(strings.Join(failures, "; "))
	}
	return nil
}

// WriteTable prints the comparison for a terminal.
func (r *Results) WriteTable(w io.Writer) error {
	_, err := io.WriteString(w, report.Text(r.run))
	return err
}

// A Ratio is the median of paired ratios, with its 95% interval. With under six rounds the interval is their range.
type Ratio struct{ Median, Low, High float64 }

// Speedup returns how many times faster strategy is than baseline on a workload, such as "7x7".
// It reports false unless both were timed there.
func (r *Results) Speedup(workload, strategy, baseline string) (Ratio, bool) {
	w := r.run.Workload(workload)
	fast, slow := w.Entry(strategy), w.Entry(baseline)
	if fast == nil || slow == nil {
		return Ratio{}, false
	}
	e := verdict.Paired(slow.Seconds(), fast.Seconds(), verdict.Alpha)
	return Ratio{e.Value, e.Low, e.High}, true
}
