// Package history measures how a project's speed moved along a range of commits.
//
// Each commit is set against the last one before it that builds. One that reaches no benchmark costs
// no timing. For the others, up to three rounds pick out the rows that may have moved, and fresh rounds
// under fresh layouts must confirm each as a step. Small changes pass that test and can add up, so
// the two ends are also measured against each other.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/internal/human"
)

// A walk is a history under way.
type walk struct {
	gate.Options
	workshop *gate.Workshop
	store    *store
	base     *gate.Build // the commit that the next is measured against, if it is checked out
}

// Run measures A..B, and keeps the measurements in a folder unless that is empty. If ctx ends, it returns the commits so far.
func Run(ctx context.Context, revisions, dir string, o gate.Options) (*History, error) {
	workshop, err := gate.OpenWorkshop(ctx, "history", o)
	if err != nil {
		return nil, err
	}
	defer workshop.Remove()
	w := &walk{Options: o, workshop: workshop}
	commits, err := w.list(ctx, revisions)
	if err != nil {
		return nil, err
	}
	if w.store, err = openStore(dir, settingsOf(o)); err != nil {
		return nil, err
	}
	progress := o.Progress("measuring the commits")
	w.Progress = func(string) func(float64) { return func(float64) {} }

	h := &History{threshold: o.Threshold}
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
		w.Progress = o.Progress
		err = w.measureEnds(ctx, h)
	}
	if h.Interrupted = ctx.Err() != nil; err != nil && !h.Interrupted {
		return nil, err
	}
	h.gatherRows()
	return h, w.store.writePage(h)
}

// list returns A, and then the first parents up to B.
func (w *walk) list(ctx context.Context, revisions string) (commits []Commit, err error) {
	first, last, ok := strings.Cut(revisions, "..")
	if !ok || first == "" || strings.HasPrefix(last, ".") {
		return nil, errors.New("history takes A..B, such as v1.0.0..HEAD")
	}
	repository := w.workshop.Repository
	first, firstErr := repository.Commit(ctx, first)
	last, lastErr := repository.Commit(ctx, cmp.Or(last, "HEAD"))
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return nil, err
	}
	if _, err := repository.Git(ctx, "merge-base", "--is-ancestor", first, last); err != nil || first == last {
		return nil, errors.New("in A..B, A must be an earlier commit on the way to B")
	}
	for _, selection := range [][]string{{"--max-count=1", first}, {"--first-parent", "--reverse", first + ".." + last}} {
		listed, err := repository.Git(ctx, slices.Concat([]string{"rev-list", "--no-commit-header", "--format=%H %cs %s"}, selection)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(listed) {
			hash, rest, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
			date, subject, _ := strings.Cut(rest, " ")
			commits = append(commits, Commit{Hash: hash, Date: date, Subject: strings.ToValidUTF8(subject, "\uFFFD")})
		}
	}
	return commits, nil
}

// measured returns a commit with its measurements, from the store if they are there.
func (w *walk) measured(ctx context.Context, commit Commit) (Commit, error) {
	if stored, ok := w.store.find(commit); ok {
		return stored, nil
	}
	if err := w.useBase(ctx, commit.Base); err != nil {
		return commit, err
	}
	build, err := w.workshop.CheckOut(ctx, commit.Hash, 1)
	if err != nil {
		return commit, err
	}
	if commit.Base == "" {
		err = gate.Link(ctx, func(float64) {}, build)
		if len(build.Tests()) == 0 {
			commit.Failure = build.Failure()
		}
	} else {
		err = w.measureChange(ctx, &commit, build)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return commit, err
	}
	if commit.Failure == "" {
		build, w.base = w.base, build
	}
	if build != nil {
		build.Remove()
	}
	return commit, w.store.add(commit)
}

func (w *walk) useBase(ctx context.Context, hash string) (err error) {
	if hash == "" || w.base != nil && w.base.Revision == hash {
		return nil
	}
	if w.base != nil {
		w.base.Remove()
	}
	w.base, err = w.workshop.CheckOut(ctx, hash, 0)
	return err
}

// measureEnds sets the last commit that builds against the first.
func (w *walk) measureEnds(ctx context.Context, h *History) error {
	good := slices.DeleteFunc(slices.Clone(h.Commits), func(c Commit) bool { return c.Failure != "" })
	if len(good) == 0 {
		return fmt.Errorf("no commit of the range builds: %s", h.Commits[0].Failure)
	}
	h.ends = Ends{From: good[0].Hash, To: good[len(good)-1].Hash}
	if stored := w.store.Ends; stored.From == h.ends.From && stored.To == h.ends.To {
		h.ends = stored
		return nil
	}
	if err := w.useBase(ctx, h.ends.To); err != nil {
		return err
	}
	first, err := w.workshop.CheckOut(ctx, h.ends.From, 0)
	if err != nil {
		return err
	}
	sides, err := w.likeForLike(ctx, first, w.base)
	if err != nil {
		return err
	}
	o := w.Options
	o.Budget *= endsBudget
	o.Only = sides.isAlike
	c, err := gate.Builds(ctx, sides.builds, o)
	if errors.Is(err, gate.ErrNothingInCommon) {
		c.Warnings, err = []string{"the two ends have no benchmark in common that is unedited"}, nil
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	for _, row := range c.Rows {
		if row.Fault == "" && isFollowed(row) {
			h.ends.Totals = append(h.ends.Totals, Total{keyOf(row), ratioOf(row), row.Old, row.New, row.Verdict})
		}
	}
	for _, warning := range c.Warnings {
		h.ends.Warnings = append(h.ends.Warnings, human.Printable(warning))
	}
	w.store.Ends = h.ends
	return w.store.save()
}

// endsBudget is how many commits' budgets the two ends get, since every benchmark may differ between them.
const endsBudget = 4
