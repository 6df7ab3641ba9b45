package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/build/reach"
	"github.com/tourbench/tourbench/bench/internal/settings"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// MergeBase reads BASE...HEAD as the two revisions that a pull request sets against each other.
func MergeBase(ctx context.Context, revisions string) (before, after string, err error) {
	base, head, ok := strings.Cut(revisions, "...")
	if !ok {
		return "", "", errors.New("compare takes OLD and NEW, or BASE...HEAD; see bench compare --help")
	}
	repository, err := build.OpenRepository(ctx, "")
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
	w, err := OpenWorkshop(ctx, fmt.Sprintf("%s and %s are not stored results, and comparing revisions", c.Sides[0], c.Sides[1]), c.Options)
	if err != nil {
		return err
	}
	defer w.Remove()
	var builds [2]*Build
	for side, revision := range c.Sides {
		if builds[side], err = w.CheckOut(ctx, revision, side); err != nil {
			return err
		}
	}
	if c.BenchmarksFromNew {
		if err := builds[0].BorrowTests(ctx, builds[1]); err != nil {
			return err
		}
	}
	unchanged := func() error { return nil }
	if at := slices.Index(c.Sides[:], "."); at >= 0 {
		unchanged = w.Watch(ctx, builds[at].Target)
	}
	if err := c.compareBuilds(ctx, builds); err != nil || c.Interrupted {
		return err
	}
	return unchanged()
}

// Builds compares two revisions that have been checked out.
func Builds(ctx context.Context, builds [2]*Build, o Options) (*Comparison, error) {
	c := &Comparison{Options: o, Sides: [2]string{builds[0].Revision, builds[1].Revision}}
	return c, c.compareBuilds(ctx, builds)
}

// ErrOldSide marks an old revision that does not build, which is no fault of the new one.
var ErrOldSide = errors.New("cannot build the old side")

func (c *Comparison) compareBuilds(ctx context.Context, builds [2]*Build) error {
	change := reach.Between(builds[0].Top, builds[1].Top)
	scopes := c.scopes(ctx, builds, change)
	if c.OnlyReached && builds[1].Failure() == "" && !slices.ContainsFunc(slices.Collect(maps.Values(scopes)), (*reach.Reach).ReachesAny) {
		return ctx.Err()
	}
	if err := Link(ctx, c.Progress("building"), builds[:]...); err != nil {
		return err
	}
	if failure := builds[0].Failure(); failure != "" && len(builds[0].Tests()) == 0 {
		return fmt.Errorf("%w, %s: %s", ErrOldSide, c.Sides[0], failure)
	}
	if slices.Contains(change.Files, builds[1].settingsFile()) {
		c.warn("the change edits %s, and the settings in force are those of the working tree", settings.FileName)
	}
	contenders := c.contenders(builds, scopes)
	if err := c.measure(ctx, contenders, turns.WallClock); err != nil {
		return err
	}
	if !c.OnlyReached && len(c.sides[0].Series)+len(c.sides[1].Series) == 0 {
		return build.NoMatch(ctx, cmp.Or(c.Bench, "."), builds[1].Tests()...)
	}
	if !c.Interrupted {
		c.explain(ctx)
		c.Interrupted = ctx.Err() != nil
	}
	return nil
}

// folders lists those of the packages of either side. Packages are matched by them, since a module may be renamed.
func folders(builds [2]*Build) []string {
	all := slices.Clone(builds[1].folders)
	for _, folder := range builds[0].folders {
		if builds[1].packages[folder] == nil {
			all = append(all, folder)
		}
	}
	return all
}

// scopes finds what the change reaches in each package.
func (c *Comparison) scopes(ctx context.Context, builds [2]*Build, change *reach.Change) map[string]*reach.Reach {
	var lists sync.WaitGroup
	for _, b := range builds {
		lists.Go(func() { b.List(ctx) })
	}
	lists.Wait()
	found, progress := map[string]*reach.Reach{}, c.Progress("reading the change")
	all := folders(builds)
	for done, folder := range all {
		progress(float64(done) / float64(len(all)))
		found[folder] = c.reachInto(ctx, change, [2]*builtPackage{builds[0].packages[folder], builds[1].packages[folder]})
	}
	return found
}

func (c *Comparison) contenders(builds [2]*Build, scopes map[string]*reach.Reach) (all []contender) {
	for _, folder := range folders(builds) {
		packages, scope := [2]*builtPackage{builds[0].packages[folder], builds[1].packages[folder]}, scopes[folder]
		if c.OnlyReached && !scope.ReachesAny() {
			continue
		}
		for _, procs := range c.Processors() {
			next := contender{importPath: cmp.Or(packages[1], packages[0]).importPath, procs: procs, scope: scope}
			for side, p := range packages {
				switch {
				case p == nil:
				case p.failure != "":
					next.failures[side] = p.failure
				case p.tests != nil:
					tests := p.tests.On(procs)
					if c.OnlyReached {
						tests.Run.Skip = build.AlsoSkipping(tests.Run.Skip, scope.Unreached())
					}
					next.sides[side] = tests
					c.notePlain(p.tests)
				}
			}
			all = append(all, next)
		}
	}
	return all
}

func (c *Comparison) notePlain(tests *build.Tests) {
	if reason := tests.WhyPlain(); reason != "" {
		c.warn("measured by plain runs, which are noisier than turns: %s", reason)
	}
}

func (c *Comparison) reachInto(ctx context.Context, change *reach.Change, packages [2]*builtPackage) *reach.Reach {
	switch {
	case c.All:
		return reach.Doubt("--all is set")
	case !c.Variants[0].equals(c.Variants[1]):
		return reach.Doubt("the sides are built or run differently")
	case !packages[0].isLinked() || !packages[1].isLinked():
		return reach.Doubt("one side lacks the package")
	}
	return change.Into(ctx, [2]*build.Tests{packages[0].tests, packages[1].tests})
}
