// Package history measures how a project's speed moved along a range of commits.
//
// The gate sets each commit against the last one before it that builds. One that reaches no benchmark costs no timing.
// Small changes pass that test and can add up, so the two ends are also measured against each other.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/internal/human"
)

// Revisions are those of a repository.
type Revisions interface {
	gate.Revisions
	// Failure says why none of a revision's benchmarks builds, or is empty.
	Failure(ctx context.Context, revision string) (string, error)
}

// A Walk goes along a range of commits.
type Walk struct {
	gate.Options
	// Steps give the sides for two neighbours, and Ends for the two ends.
	Steps, Ends Revisions
	// Measured is what is known already. Save is called whenever it has grown.
	Measured *record.Measurements
	Save     func() error
}

// Run measures some commits, the oldest first. If ctx ends, it returns those so far.
func (w Walk) Run(ctx context.Context, commits []record.Commit) (*History, error) {
	h := &History{Threshold: w.Threshold}
	progress := w.Progress("measuring the commits")
	var err error
	lastGood := ""
	for done, commit := range commits {
		progress(float64(done) / float64(len(commits)))
		commit.Base = lastGood
		if commit, err = w.measured(ctx, commit); err != nil {
			break
		}
		h.Commits = append(h.Commits, commit)
		if commit.Failure == "" {
			lastGood = commit.Hash
		}
	}
	if err == nil {
		h.Ends, err = w.measureEnds(ctx, h.Commits)
	}
	if h.Interrupted = ctx.Err() != nil; err != nil && !h.Interrupted {
		return nil, err
	}
	h.gatherRows()
	return h, nil
}

// measured returns a commit with its measurements, which may be known already. A failure is never taken as known:
// it may have been the machine's, as when the disk was full.
func (w Walk) measured(ctx context.Context, commit record.Commit) (_ record.Commit, err error) {
	for _, known := range w.Measured.Commits {
		switch {
		case known.Hash != commit.Hash || known.Failure != "" || known.IsIncomplete:
		case known.Base == commit.Base:
			return known, nil
		case commit.Base == "": // the range starts here now, so all that matters is that it builds
			return commit, nil
		}
	}
	if commit.Base == "" {
		commit.Failure, err = w.Steps.Failure(ctx, commit.Hash)
	} else {
		err = w.measureChange(ctx, &commit)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return commit, err
	}
	isSame := func(c record.Commit) bool { return c.Hash == commit.Hash && c.Base == commit.Base }
	w.Measured.Commits = append(slices.DeleteFunc(w.Measured.Commits, isSame), commit)
	return commit, w.Save()
}

// endsBudget is how many commits' budgets the two ends get, since every benchmark may differ between them.
const endsBudget = 4

// measureEnds sets the last commit that builds against the first.
func (w Walk) measureEnds(ctx context.Context, commits []record.Commit) (record.Ends, error) {
	good := slices.DeleteFunc(slices.Clone(commits), func(c record.Commit) bool { return c.Failure != "" })
	if len(good) == 0 {
		return record.Ends{}, fmt.Errorf("no commit of the range builds: %s", commits[0].Failure)
	}
	ends := record.Ends{From: good[0].Hash, To: good[len(good)-1].Hash}
	if known := w.Measured.Ends; known.From == ends.From && known.To == ends.To && !known.IsIncomplete {
		return known, nil
	}
	sides, err := w.Ends.Pair(ctx, ends.From, ends.To)
	if err != nil {
		return ends, err
	}
	o := w.Options
	o.Sampling.Budget *= endsBudget
	o.BudgetPerRow *= endsBudget
	o.Only = func(id record.ID) bool { return sides.AreAlike || !sides.Has(id, record.Edited) }
	c, err := gate.Measure(ctx, sides, o)
	if errors.Is(err, gate.ErrNothingInCommon) {
		c.Warnings.Add(record.NoBenchmarkAlike, "")
		err = nil
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return ends, err
	}
	for _, row := range c.Select(isFollowed) {
		ends.Totals = append(ends.Totals, record.Total{Key: keyOf(row), Change: changeOf(row), Verdict: row.Verdict})
	}
	for _, warning := range c.Warnings {
		ends.Warnings = append(ends.Warnings, human.Printable(warning.String()))
	}
	ends.IsIncomplete = hasFailures(c)
	w.Measured.Ends = ends
	return ends, w.Save()
}
