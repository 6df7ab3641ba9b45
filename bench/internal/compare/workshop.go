package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/perf/benchfmt"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/gobuild"
	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/bench/internal/verdict"
	"github.com/tourbench/tourbench/internal/human"
)

// A build is one side's test binaries.
type build struct {
	target gobuild.Target
	tests  map[string]*gobuild.Tests // by import path
}

// errOldSide marks an old revision that does not build, which is no fault of the new one.
var errOldSide = errors.New("cannot build the old side")

// A workshop is where revisions are built.
type workshop struct {
	*gobuild.Scratch
	repository *gobuild.Repository
}

func openWorkshop(ctx context.Context, purpose string) (*workshop, error) {
	scratch, err := gobuild.NewScratch(ctx, purpose)
	if err != nil {
		return nil, err
	}
	w := &workshop{Scratch: scratch}
	root, err := scratch.ModuleRoot(ctx, purpose)
	if err == nil {
		w.repository, err = gobuild.OpenRepository(ctx, root)
	}
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return w, nil
}

// MergeBase reads BASE...HEAD as the two revisions that a pull request sets against each other.
func MergeBase(ctx context.Context, revisions string) (before, after string, err error) {
	base, head, ok := strings.Cut(revisions, "...")
	if !ok {
		return "", "", errors.New("compare takes OLD and NEW, or BASE...HEAD; see bench compare --help")
	}
	repository, err := gobuild.OpenRepository(ctx, "")
	if err != nil {
		return "", "", err
	}
	after = cmp.Or(head, "HEAD")
	if after == "." {
		head = ""
	}
	baseCommit, baseErr := repository.Commit(ctx, cmp.Or(base, "HEAD"))
	headCommit, headErr := repository.Commit(ctx, cmp.Or(head, "HEAD"))
	if err := cmp.Or(baseErr, headErr); err != nil {
		return "", "", err
	}
	if before, err = repository.Git(ctx, "merge-base", baseCommit, headCommit); err != nil {
		return "", "", fmt.Errorf("%s has no merge base; a shallow clone must fetch more history", revisions)
	}
	return before, after, nil
}

func (c *Comparison) revisions(ctx context.Context) error {
	if err := gobuild.CheckPattern(c.Bench); err != nil {
		return err
	}
	w, err := openWorkshop(ctx, fmt.Sprintf("%s and %s are not stored results, and comparing revisions", c.Sides[0], c.Sides[1]))
	if err != nil {
		return err
	}
	defer w.Remove()

	var builds [2]*build
	for i, revision := range c.Sides {
		if builds[i], err = c.checkOut(ctx, w, revision); err != nil {
			return err
		}
	}
	unchanged := func() error { return nil }
	if at := slices.Index(c.Sides[:], "."); at >= 0 {
		unchanged = w.Watch(ctx, builds[at].target)
	}
	if err := c.findBenchmarks(ctx, w, builds); err != nil {
		return err
	}
	if err := c.match(); err != nil {
		return err
	}
	if err := c.interleave(ctx, builds); err != nil {
		return err
	}
	c.profileRegressions(ctx, builds)
	return unchanged()
}

func (c *Comparison) checkOut(ctx context.Context, w *workshop, revision string) (*build, error) {
	target, err := w.repository.Checkout(ctx, w.Scratch, revision)
	if err != nil {
		return nil, err
	}
	target.Flags, target.RunEnv, target.Package = c.Flags, c.RunEnv, cmp.Or(c.Package, "./bench")
	folder := strings.TrimSuffix(target.Package, "/...")
	_, err = os.Stat(filepath.Join(target.Dir, folder))
	switch {
	case err == nil:
		target.Package = "./" + filepath.ToSlash(filepath.Clean(target.Package))
	case c.Package == "":
		target.Package = "./..."
	}
	return &build{target, map[string]*gobuild.Tests{}}, nil
}

// findBenchmarks builds each package of each side, and runs its benchmarks for a moment.
func (c *Comparison) findBenchmarks(ctx context.Context, w *workshop, builds [2]*build) error {
	progress := c.Progress("building")
	var built []*gobuild.Tests
	for i, b := range builds {
		results := new(benchtext.Results)
		c.sides[i] = &side{Results: results}
		packages, err := w.List(ctx, b.target)
		if err != nil {
			results.Crash = human.Line(err.Error())
		}
		for n, p := range packages {
			progress((float64(i) + float64(n)/float64(len(packages))) / 2)
			if !p.HasTests() && p.Error == nil {
				// A package without tests must still compile.
				compile := slices.Concat([]string{"list", "-export", "-buildvcs=false"}, c.Flags, []string{p.ImportPath})
				if _, err := w.Go(ctx, b.target.Dir, b.target.Env, compile...); err != nil {
					results.Crash = human.Line(fmt.Sprintf("cannot build %s: %v", p.ImportPath, err))
				}
				continue
			}
			tests := w.Tests(b.target, p)
			if err := tests.Link(ctx, 1); err != nil {
				results.Crash = human.Line(fmt.Sprintf("cannot build %s: %v", p.ImportPath, err))
				continue
			}
			b.tests[p.ImportPath], built = tests, append(built, tests)
			results.Series = append(results.Series, tests.Find(ctx, c.Bench)...)
			maps.Copy(c.unitsOf(i), tests.Units)
		}
	}
	old, current := c.sides[0], c.sides[1]
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(old.Series) == 0 && old.Crash != "":
		return fmt.Errorf("%w, %s: %s", errOldSide, c.Sides[0], old.Crash)
	case len(old.Series)+len(current.Series) == 0 && current.Crash == "":
		return gobuild.NoMatch(ctx, c.Bench, built[len(builds[0].tests):]...)
	}
	return nil
}

func (c *Comparison) unitsOf(side int) benchfmt.UnitMetadataMap {
	if c.sides[side].Units == nil {
		c.sides[side].Units = benchfmt.UnitMetadataMap{}
	}
	return c.sides[side].Units
}

// affordableLayouts leaves most of the budget for samples, which a noisy benchmark needs more than layouts.
func affordableLayouts(budget, linkTime time.Duration, packages int) int {
	const (
		linkingShare = 0.4
		mostLayouts  = 24
		mostBinaries = 60 // bounds the space that a side takes
	)
	byTime := int(linkingShare * float64(budget) / float64(max(linkTime, time.Millisecond)))
	bySpace := mostBinaries / max(1, packages)
	return max(verdict.LeastRounds, min(byTime, bySpace, mostLayouts))
}

// interleave replaces the single samples of the pairs with rounds, and judges them.
func (c *Comparison) interleave(ctx context.Context, builds [2]*build) error {
	began := time.Now()
	subjects, linkers := map[*pair]*measure.Subject{}, map[*measure.Subject][2]*gobuild.Linker{}
	d := measure.Decision{Threshold: c.Threshold, Alpha: c.alpha(benchtext.TimeUnit), Progress: c.Progress("comparing")}
	progress := c.Progress("pacing")
	for i, p := range c.pairs {
		progress(float64(i) / float64(len(c.pairs)))
		if p.fault() != "" {
			continue
		}
		old, current := builds[0].tests[p.old.Package], builds[1].tests[p.new.Package]
		s := current.Subject(p.new.Name, "")
		s.Anchor = old.Subject(p.old.Name, "")
		s.Anchor.FindPace(ctx, 0)
		s.FindPace(ctx, 0)
		subjects[p], linkers[s], d.Subjects = s, [2]*gobuild.Linker{&old.Linker, &current.Linker}, append(d.Subjects, s)
	}

	link := func(ctx context.Context, layouts int, open []*measure.Subject) error {
		needed := map[*gobuild.Linker]bool{}
		for _, s := range open {
			needed[linkers[s][0]], needed[linkers[s][1]] = true, true
		}
		return gobuild.LinkAll(ctx, slices.Collect(maps.Keys(needed)), layouts)
	}
	// The first layout was linked as it was compiled, so the second shows what one more costs.
	linkBegan := time.Now()
	if err := link(ctx, 2, d.Subjects); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	linkTime := time.Since(linkBegan)

	d.Budget = c.Budget - time.Since(began)
	d.Layouts = affordableLayouts(d.Budget, linkTime, len(builds[1].tests))
	d.Prepare = func(ctx context.Context, round int, open []*measure.Subject) error {
		return link(ctx, min(round+1, d.Layouts), open)
	}
	least := d.LeastSeconds() + linkTime.Seconds()*(verdict.LeastRounds-2)
	if least > d.Budget.Seconds() && least > 10 {
		c.Notify(fmt.Sprintf("the fewest rounds that can decide %s take about %s, which is past the budget; --bench chooses fewer",
			human.Plural(len(d.Subjects), "benchmark"), human.Roughly(least)))
	}
	times, err := d.Decide(ctx)
	if err != nil {
		return err
	}

	c.pairs = slices.DeleteFunc(c.pairs, func(p *pair) bool { return subjects[p] != nil && !c.takeSamples(p, subjects[p]) })
	if len(c.pairs) == 0 {
		return errors.New("nothing was compared: " + human.Line(strings.Join(c.Warnings, "; ")))
	}
	c.addRows(func(p *pair, unit string, alpha float64) verdict.Estimate {
		before, after := p.old.Values[unit], p.new.Values[unit]
		switch {
		case unit == benchtext.TimeUnit:
			return times[subjects[p]]
		case slices.Contains(before, 0) || slices.Contains(after, 0):
			return verdict.Unpaired(after, before, alpha)
		}
		return verdict.Paired(after, before, alpha)
	})
	return nil
}

// takeSamples moves a subject's rounds into its pair, and reports whether the pair is still to be judged.
func (c *Comparison) takeSamples(p *pair, s *measure.Subject) bool {
	switch {
	case s.Err != nil:
		p.new.Failure = human.Line(s.Err.Error())
		return true
	case s.Anchor.Err != nil:
		c.warn("%s failed on the old side, so it is left out: %s", p.label, human.Line(s.Anchor.Err.Error()))
		return false
	case !s.SharesCore() && process.CanPin:
		c.alternated = append(c.alternated, p.label)
	}
	for series, readings := range map[*benchtext.Series][]measure.Reading{p.old: s.Anchors, p.new: s.Rounds} {
		series.Values = map[string][]float64{}
		for _, r := range readings {
			for unit, value := range r.Metrics {
				series.Values[unit] = append(series.Values[unit], value)
			}
			series.Iterations = r.Calls
		}
	}
	return true
}
