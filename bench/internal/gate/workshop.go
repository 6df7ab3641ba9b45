package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/settings"
	"github.com/tourbench/tourbench/internal/human"
)

// A Workshop is where revisions are built.
type Workshop struct {
	*build.Scratch
	Repository *build.Repository
	options    Options
}

// OpenWorkshop finds the repository round the current folder. Its errors say that purpose needs one.
func OpenWorkshop(ctx context.Context, purpose string, o Options) (*Workshop, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	scratch, err := build.NewScratch(ctx, purpose)
	if err != nil {
		return nil, err
	}
	w := &Workshop{Scratch: scratch, options: o}
	root, err := scratch.ModuleRoot(ctx, purpose)
	if err == nil {
		w.Repository, err = build.OpenRepository(ctx, root)
	}
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return w, nil
}

// A Build is one side's checkout and test binaries.
type Build struct {
	build.Checkout
	Revision string

	scratch  *build.Scratch
	folders  []string // of its packages, from the module's root
	packages map[string]*builtPackage
	listed   bool
}

// A builtPackage has a failure, or tests, or neither if it only had to compile.
type builtPackage struct {
	importPath string
	tests      *build.Tests
	failure    string
}

func (p *builtPackage) isLinked() bool { return p != nil && p.tests != nil && p.failure == "" }

// CheckOut gets a revision ready to be the old side or the new.
func (w *Workshop) CheckOut(ctx context.Context, revision string, side int) (*Build, error) {
	o := w.options
	borrows := o.BenchmarksFromNew && side == 0
	checkout, err := w.Repository.Checkout(ctx, w.Scratch, revision,
		build.CheckoutOptions{WillChange: o.Prepare != "" || borrows, Regenerates: o.Prepare != ""})
	if err != nil {
		return nil, err
	}
	b := &Build{Checkout: checkout, Revision: revision, scratch: w.Scratch, packages: map[string]*builtPackage{}}
	b.Run, b.Flags = o.Run, slices.Concat(o.Flags, o.Variants[side].Flags)
	b.Env, b.RunEnv = slices.Concat(b.Env, o.Variants[side].Env), slices.Concat(b.RunEnv, o.Variants[side].Env)
	if o.Prepare != "" {
		if err := build.Prepare(ctx, b.Target, o.Prepare); err != nil {
			b.fail(".", "the module", fmt.Errorf("--prepare: %w", err))
			b.listed = true
		}
	}
	b.Package = packagePattern(o.Package, b.Dir, w.Repository.ModuleDir())
	return b, ctx.Err()
}

// packagePattern gives both sides the same default, which it takes from the working tree.
func packagePattern(given, checkout, workingTree string) string {
	if given == "" {
		if found, _ := filepath.Glob(filepath.Join(workingTree, "bench", "*_test.go")); len(found) > 0 {
			return "./bench"
		}
		return "./..."
	}
	for _, root := range []string{checkout, workingTree} {
		if _, err := os.Stat(filepath.Join(root, strings.TrimSuffix(given, "/..."))); err == nil {
			return "./" + filepath.ToSlash(filepath.Clean(given))
		}
	}
	return given
}

func (b *Build) fail(folder, importPath string, err error) {
	b.add(folder, &builtPackage{importPath: importPath, failure: human.Line(fmt.Sprintf("cannot build %s: %v", importPath, err))})
}

func (b *Build) add(folder string, p *builtPackage) {
	b.folders = append(b.folders, folder)
	b.packages[folder] = p
}

// List finds the packages, and compiles those without tests, which must still do that.
func (b *Build) List(ctx context.Context) {
	if b.listed {
		return
	}
	b.listed = true
	if b.lacksPackage() {
		return
	}
	packages, err := b.scratch.List(ctx, b.Target)
	var untested []string
	for _, p := range packages {
		if !p.HasTests() && p.Error == nil {
			untested = append(untested, p.ImportPath)
		}
	}
	var failures map[string]string
	if len(untested) > 0 {
		failures, err = b.scratch.Compile(ctx, b.Target, untested)
	}
	if err != nil {
		b.fail(".", "the module", err)
		return
	}
	for _, p := range packages {
		folder := p.ImportPath
		if within, err := filepath.Rel(b.Dir, p.Dir); err == nil && filepath.IsLocal(within) {
			folder = within
		}
		switch {
		case p.HasTests() || p.Error != nil:
			b.add(folder, &builtPackage{importPath: p.ImportPath, tests: b.scratch.Tests(b.Target, p)})
		case failures[p.ImportPath] != "":
			b.fail(folder, p.ImportPath, errors.New(failures[p.ImportPath]))
		}
	}
}

// lacksPackage is true of a revision from before its folder held any Go.
func (b *Build) lacksPackage() bool {
	folder, isTree := strings.CutSuffix(b.Package, "/...")
	if !strings.HasPrefix(folder, ".") {
		return false
	}
	entries, err := os.ReadDir(filepath.Join(b.Dir, folder))
	return err != nil || !isTree && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
}

// Link lists some builds, and links the first layout of each of their test binaries.
func Link(ctx context.Context, progress func(done float64), builds ...*Build) error {
	var all []*builtPackage
	for _, b := range builds {
		b.List(ctx)
		for _, folder := range b.folders {
			if b.packages[folder].isLinked() {
				all = append(all, b.packages[folder])
			}
		}
	}
	var done atomic.Int64
	var links errgroup.Group
	links.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range all {
		links.Go(func() error {
			if err := p.tests.Link(ctx, 1); err != nil {
				p.failure = human.Line(fmt.Sprintf("cannot build %s: %v", p.importPath, err))
			}
			progress(float64(done.Add(1)) / float64(len(all)))
			return nil
		})
	}
	return cmp.Or(links.Wait(), ctx.Err())
}

// Failure says why the first package that does not build does not, or is empty.
func (b *Build) Failure() string {
	for _, folder := range b.folders {
		if failure := b.packages[folder].failure; failure != "" {
			return failure
		}
	}
	return ""
}

// NewFailure is Failure for the packages that build on an older side.
func (b *Build) NewFailure(old *Build) string {
	for _, folder := range b.folders {
		wasBroken := old.packages[folder] != nil && old.packages[folder].failure != ""
		if failure := b.packages[folder].failure; failure != "" && !wasBroken {
			return failure
		}
	}
	return ""
}

// Compiles reports whether every package does, tests included.
func (b *Build) Compiles(ctx context.Context) bool {
	return Link(ctx, func(float64) {}, b) == nil && b.Failure() == ""
}

// Packages returns those with tests, by their folders.
func (b *Build) Packages(ctx context.Context) map[string]build.Package {
	b.List(ctx)
	found := map[string]build.Package{}
	for folder, p := range b.packages {
		if p.tests != nil {
			found[folder] = p.tests.Package
		}
	}
	return found
}

// Tests returns the test binaries that have not failed to build.
func (b *Build) Tests() (all []*build.Tests) {
	for _, folder := range b.folders {
		if p := b.packages[folder]; p.isLinked() {
			all = append(all, p.tests)
		}
	}
	return all
}

// Remove frees the space of the checkout and its binaries.
func (b *Build) Remove() {
	for _, tests := range b.Tests() {
		tests.Discard()
	}
	b.Checkout.Remove()
}

func (b *Build) settingsFile() string {
	within, _ := filepath.Rel(b.Top, filepath.Join(b.Dir, settings.FileName)) // the module is under the top
	return filepath.ToSlash(within)
}

// BorrowTests replaces the test files and test data of a copy with those of another side.
func (b *Build) BorrowTests(ctx context.Context, from *Build) error {
	from.List(ctx)
	for folder, p := range from.packages {
		own := filepath.Join(b.Dir, folder)
		entries, err := os.ReadDir(own)
		if err != nil || p.tests == nil {
			continue // there is no old code to run them against
		}
		for _, entry := range entries {
			if isForTests(entry.Name()) {
				err = errors.Join(err, os.RemoveAll(filepath.Join(own, entry.Name())))
			}
		}
		theirs, listErr := os.ReadDir(p.tests.Package.Dir)
		for _, entry := range theirs {
			if name := entry.Name(); isForTests(name) {
				err = errors.Join(err, build.CopyTree(filepath.Join(p.tests.Package.Dir, name), filepath.Join(own, name), func(string) bool { return true }))
			}
		}
		if err := errors.Join(err, listErr); err != nil {
			return err
		}
	}
	return nil
}

func isForTests(name string) bool { return name == "testdata" || strings.HasSuffix(name, "_test.go") }
