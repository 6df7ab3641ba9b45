package compare

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A Difference says where a regression's time went.
type Difference struct {
	Name             string
	Profiles         [2]runfile.Profile // with PerCall set to the measured time
	Functions, Lines []flame.Change
}

const profileTime = 1500 * time.Millisecond

func (c *Comparison) profileRegressions(ctx context.Context, builds [2]*build) {
	var profiled []*pair
	progress := c.Progress("profiling")
	regressions := c.count(func(r *Row) bool { return r.Regression })
	for _, row := range c.Rows {
		if !row.Regression || len(profiled) == c.Profiled || slices.Contains(profiled, row.pair) {
			continue
		}
		progress(float64(len(profiled)) / float64(min(regressions, c.Profiled)))
		profiled = append(profiled, row.pair)
		timed := slices.IndexFunc(c.Rows, func(r *Row) bool { return r.pair == row.pair && r.Unit == benchtext.TimeUnit })
		if timed < 0 {
			continue
		}
		d, err := differ(ctx, c.Rows[timed], builds)
		if err != nil {
			c.warn("%s has no profiles: %v", row.Name, err)
			continue
		}
		c.Differences = append(c.Differences, d)
	}
}

// differ shares each side's measured time out by its profile.
func differ(ctx context.Context, row *Row, builds [2]*build) (Difference, error) {
	d := Difference{Name: row.Name}
	var both errgroup.Group
	for i, series := range []*benchtext.Series{row.pair.old, row.pair.new} {
		both.Go(func() error {
			seconds := [2]float64{row.Old, row.New}[i]
			cpu, _, err := builds[i].tests[series.Package].Profile(ctx, series.Name, seconds, profileTime)
			if err == nil {
				const allLines = 500
				d.Profiles[i] = runfile.Profile{
					Strategy: row.Name, Workload: [2]string{"the old side", "the new side"}[i], Kind: runfile.CPU,
					Root: cpu.Graph(), Lines: cpu.HotLines(allLines), PerCall: seconds * 1e9,
				}
			}
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return d, err
	}
	d.Functions, d.Lines = flame.Changes(d.Profiles[0], d.Profiles[1])
	return d, nil
}
