package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/build/reach"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
)

// Tests says whose test files the two sides get.
type Tests int

// The choices.
const (
	OwnTests Tests = iota
	// NewTests builds the new side's against the old code too.
	NewTests
	// LikeTests gives both the same if a benchmark was edited: the new ones if the old code compiles with them, or else the old.
	LikeTests
)

// Builds are the Revisions of a real repository.
type Builds struct {
	*build.Builder
	Tests Tests
	// All times even what the change cannot reach.
	All bool
	// OnlyReached leaves out a package in which it reaches nothing, without linking it.
	OnlyReached bool
	Progress    func(label string) func(done float64)

	kept       map[keptAs]*build.Checkout
	borrowers  []*build.Checkout
	inspectors []*profile.Inspector
	last       [2]*build.Checkout
}

type keptAs struct {
	revision string
	// side matters only if the sides have conditions of their own, or are one revision.
	side int
}

// ErrOldSide marks an old revision that does not build, which is no fault of the new one.
var ErrOldSide = errors.New("cannot build the old side")

// checkOut keeps the checkouts of the last pair that this one needs too, and frees the rest.
func (b *Builds) checkOut(ctx context.Context, revisions [2]string) (checkouts [2]*build.Checkout, err error) {
	for _, in := range b.inspectors {
		in.Discard()
	}
	for _, borrower := range b.borrowers {
		borrower.Remove()
	}
	earlier := b.kept
	b.kept, b.borrowers, b.inspectors = map[keptAs]*build.Checkout{}, nil, nil
	keys := [2]keptAs{{revision: revisions[record.Old]}, {revision: revisions[record.New]}}
	if revisions[record.Old] == revisions[record.New] || b.hasConditions() {
		keys[record.New].side = record.New
	}
	for key, c := range earlier {
		if slices.Contains(keys[:], key) {
			b.kept[key] = c
		} else {
			c.Remove()
		}
	}
	for side, key := range keys {
		if b.kept[key] == nil {
			c, err := b.CheckOut(ctx, key.revision, side)
			if err != nil {
				return checkouts, err
			}
			b.kept[key] = c
		}
		checkouts[side] = b.kept[key]
	}
	return checkouts, nil
}

func (b *Builds) hasConditions() bool {
	before, after := b.Options.Conditions[record.Old], b.Options.Conditions[record.New]
	return !slices.Equal(before.Env, after.Env) || !slices.Equal(before.Flags, after.Flags)
}

// Failure says why none of a revision's benchmarks builds. It is empty if some do, or if there are none.
func (b *Builds) Failure(ctx context.Context, revision string) (string, error) {
	c, err := b.CheckOut(ctx, revision, record.Old)
	if err != nil {
		return "", err
	}
	defer c.Remove()
	if err := build.Link(ctx, func(float64) {}, c); err != nil || len(c.Tests()) > 0 {
		return "", err
	}
	return c.Failure(), nil
}

// Pair is that of Revisions.
func (b *Builds) Pair(ctx context.Context, before, after string) (*Sides, error) {
	checkouts, err := b.checkOut(ctx, [2]string{before, after})
	if err != nil {
		return nil, err
	}
	if generated := cmp.Or(checkouts[record.Old].Generated, checkouts[record.New].Generated); generated != "" && before != after {
		const refusal = "the build needs %s, which git ignores, and both sides would get the working tree's: " +
			"pass --prepare with the command that generates it, or --prepare true to take it as it is"
		return nil, fmt.Errorf(refusal, generated)
	}
	sides := &Sides{LeftOut: checkouts[record.New].LeftOut}
	if checkouts, err = b.giveTests(ctx, checkouts, sides); err != nil {
		return nil, err
	}
	b.last = checkouts
	change := reach.Between(checkouts[record.Old].Top, checkouts[record.New].Top)
	change.IsMentioned, sides.IsOnlyEdited = checkouts[record.New].Mentions.ByTests, change.IsOnlyInTests()
	settings := filepath.Join(checkouts[record.New].Target.Dir, "bench.toml")
	isSettings := func(name string) bool { return filepath.Join(checkouts[record.New].Top, name) == settings }
	if slices.ContainsFunc(change.Files, isSettings) {
		sides.Warnings.Add(record.EditsSettings, "")
	}
	reaches, err := b.reaches(ctx, checkouts, change)
	if err != nil {
		return nil, err
	}
	if len(reaches) == 0 && b.OnlyReached {
		return sides, ctx.Err()
	}
	if err := build.Link(ctx, b.Progress("building"), checkouts[:]...); err != nil {
		return nil, err
	}
	if failure := checkouts[record.Old].Failure(); failure != "" && len(checkouts[record.Old].Tests()) == 0 {
		return nil, fmt.Errorf("%w, %s: %s", ErrOldSide, before, failure)
	}
	for _, folder := range folders(checkouts) {
		if reaches[folder] != nil {
			b.addPackage(sides, [2]*build.Built{checkouts[record.Old].In(folder), checkouts[record.New].In(folder)}, reaches[folder])
		}
	}
	return sides, nil
}

// NoMatch returns the error for a pattern that matched nothing in the last pair.
func (b *Builds) NoMatch(ctx context.Context) error {
	return build.NoMatch(ctx, cmp.Or(b.Options.Bench, "."), b.last[record.New].Tests()...)
}

func list(ctx context.Context, checkouts [2]*build.Checkout) {
	var lists sync.WaitGroup
	for _, c := range checkouts {
		lists.Go(func() { c.List(ctx) })
	}
	lists.Wait()
}

// giveTests returns the checkouts with the test files that they are to have, and notes the edits to the benchmarks.
func (b *Builds) giveTests(ctx context.Context, checkouts [2]*build.Checkout, sides *Sides) ([2]*build.Checkout, error) {
	if b.Tests == NewTests {
		if err := checkouts[record.Old].BorrowTests(ctx, checkouts[record.New]); err != nil {
			return checkouts, err
		}
	}
	list(ctx, checkouts)
	sides.Marks = reach.Edits(checkouts[record.Old], checkouts[record.New])
	isEdited := slices.ContainsFunc(sides.Marks, func(m record.Mark) bool { return m.Kind == record.Edited })
	for side := 0; b.Tests == LikeTests && isEdited && side < len(checkouts); side++ {
		if side == record.New && !checkouts[side].Compiles(ctx) { // other tests must not hide that
			break
		}
		borrower, err := b.CheckOut(ctx, checkouts[side].Revision, side)
		if err != nil {
			return checkouts, err
		}
		b.borrowers = append(b.borrowers, borrower)
		if err := borrower.BorrowTests(ctx, checkouts[1-side]); err != nil {
			return checkouts, err
		}
		if borrower.Compiles(ctx) {
			checkouts[side], sides.AreAlike = borrower, true
			break
		}
	}
	return checkouts, ctx.Err()
}

// folders lists those of the packages of either side.
func folders(checkouts [2]*build.Checkout) []string {
	all := slices.Clone(checkouts[record.New].Folders())
	for _, folder := range checkouts[record.Old].Folders() {
		if checkouts[record.New].In(folder) == nil {
			all = append(all, folder)
		}
	}
	return all
}

// reaches finds what the change reaches in each package that is to be run.
func (b *Builds) reaches(ctx context.Context, checkouts [2]*build.Checkout, change *reach.Change) (map[string]*reach.Reach, error) {
	found, all, progress := map[string]*reach.Reach{}, folders(checkouts), b.Progress("reading the change")
	for done, folder := range all {
		progress(float64(done) / float64(len(all)))
		before, after := checkouts[record.Old].In(folder), checkouts[record.New].In(folder)
		if err := b.checkToolchains(ctx, before, after); err != nil {
			return nil, err
		}
		switch {
		case b.All:
			found[folder] = reach.Doubt("--all is set")
		case b.hasConditions():
			found[folder] = reach.Doubt("the sides are built or run differently")
		case !before.Runs() || !after.Runs():
			found[folder] = reach.Doubt("one side lacks the package")
		default:
			found[folder] = change.Into(ctx, [2]*build.Tests{before.Tests, after.Tests})
		}
		if b.OnlyReached && !found[folder].ReachesAny() {
			delete(found, folder)
		}
	}
	return found, nil
}

// checkToolchains refuses a change of toolchain that both sides would ignore.
func (b *Builds) checkToolchains(ctx context.Context, before, after *build.Built) error {
	if !before.Runs() || !after.Runs() || b.hasConditions() {
		return nil
	}
	was, wasErr := before.Tests.IgnoredToolchain(ctx)
	is, isErr := after.Tests.IgnoredToolchain(ctx)
	if was == is || wasErr != nil || isErr != nil {
		return nil //nolint:nilerr // a module that cannot be read does not build, and that is reported
	}
	const refusal = "the toolchain line of go.mod changes from %s to %s, and GOTOOLCHAIN keeps both sides from heeding it: set GOTOOLCHAIN=auto"
	return fmt.Errorf(refusal, cmp.Or(was, "none"), cmp.Or(is, "none"))
}

func (b *Builds) addPackage(sides *Sides, built [2]*build.Built, r *reach.Reach) {
	wasBroken := built[record.Old] != nil && built[record.Old].Failure != ""
	if built[record.New] != nil && !wasBroken {
		sides.NewFailure = cmp.Or(sides.NewFailure, built[record.New].Failure)
	}
	for _, procs := range b.Options.Processors() {
		pkg := &Package{ImportPath: cmp.Or(built[record.New], built[record.Old]).ImportPath, Procs: procs, Reach: r}
		var inspectors [2]*profile.Inspector
		for side, p := range built {
			if p == nil {
				continue
			}
			if pkg.Failures[side] = p.Failure; !p.Runs() {
				continue
			}
			tests := p.Tests.On(procs)
			pkg.Sides[side], inspectors[side] = tests, &profile.Inspector{Tests: tests}
			b.inspectors = append(b.inspectors, inspectors[side])
			if !tests.TakesTurns() {
				sides.Warnings.Add(record.PlainRuns, tests.WhyPlain())
			}
		}
		pkg.Explain = func(ctx context.Context, q profile.Question) (profile.Difference, error) {
			return profile.Differ(ctx, inspectors, q)
		}
		sides.Packages = append(sides.Packages, pkg)
	}
}
