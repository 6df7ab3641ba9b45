package build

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

	"github.com/tourbench/tourbench/bench/internal/host"
)

// WorkingTree is the revision that stands for the files as they now are.
const WorkingTree = "."

// Options say how the revisions of a repository are checked out and built.
type Options struct {
	// Target has the package, from the working folder, and how to build and run it.
	Target
	// Prepare is a shell command to run in each checkout.
	Prepare string
	// Copy, unless it is nil, has the patterns of the data to copy from what git ignores.
	Copy []string
	// Conditions are those of the old side and of the new.
	Conditions [2]Conditions
}

// Conditions are what one side has that the other need not.
type Conditions struct{ Env, Flags []string }

// A Builder checks revisions out. Every one is a copy, the working tree too. So both sides lie in like places, and
// nothing that they write reaches the user's files.
type Builder struct {
	*Scratch
	*Repository
	Options   Options
	checkouts int
}

// NewBuilder finds the repository round the current folder. Its errors say that purpose needs one.
func NewBuilder(ctx context.Context, purpose string, o Options) (*Builder, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	scratch, err := NewScratch(ctx, purpose)
	if err != nil {
		return nil, err
	}
	b := &Builder{Scratch: scratch, Options: o}
	root, err := scratch.Root(ctx, purpose)
	if err == nil {
		b.Repository, err = OpenRepository(ctx, root)
	}
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return b, nil
}

// A Checkout is the files of a revision, and its test binaries.
type Checkout struct {
	Revision string
	// Top is the copy of the repository.
	Top string
	// Target has the copy of the working folder for its Dir.
	Target Target
	// Mentions are the names in its source.
	Mentions Mentions
	// Generated is a file of its build that git ignores, and that no preparation has made for this revision. It may be empty.
	Generated string
	// LeftOut is what git ignores and it has no copy of.
	LeftOut []string

	scratch  *Scratch
	base     string
	folders  []string // of its packages, from Top
	packages map[string]*Built
	isListed bool
}

// CheckOut gets a revision ready to be the old side or the new.
func (b *Builder) CheckOut(ctx context.Context, revision string, side int) (*Checkout, error) {
	b.checkouts++
	m := mirror{filepath.Join(b.Dir, fmt.Sprintf("r%06d", b.checkouts)), b.top} // of one length, as a logged path costs by its length
	c := &Checkout{
		Revision: revision,
		Top:      m.of(b.top),
		Target:   b.Options.Target,
		scratch:  b.Scratch,
		base:     m.base,
		packages: map[string]*Built{},
	}
	if err := b.copyRevision(ctx, revision, c.Top, b.Scratch); err != nil {
		return nil, err
	}
	m.linkNeighbours()
	workspace, err := b.mirrorWorkspace(ctx, b.Scratch, m)
	if err != nil {
		return nil, err
	}
	own := append([]string{"GIT_CEILING_DIRECTORIES=" + m.base}, b.Options.Conditions[side].Env...)
	c.Target.Dir, c.Target.Package = m.of(b.RootDir()), b.pattern(m.of(b.RootDir()))
	c.Target.Flags = slices.Concat(c.Target.Flags, b.Options.Conditions[side].Flags)
	c.Target.Env, c.Target.RunEnv = slices.Concat(workspace, own), slices.Concat(c.Target.RunEnv, workspace, own)
	if err := b.prepare(ctx, c, m); err != nil {
		return nil, err
	}
	if c.trimsPaths() {
		c.Target, err = withHeaders(c.Target, c.Top)
	}
	return c, cmp.Or(ctx.Err(), err)
}

// trimsPaths reports whether the build shares its cache with other checkouts.
func (c *Checkout) trimsPaths() bool {
	flags := slices.Concat(c.scratch.goFlags, c.Target.Flags)
	return slices.ContainsFunc(flags, func(flag string) bool { return strings.Contains(flag, "-trimpath") })
}

// pattern is the --package of the go command: every package, unless the user has chosen.
func (b *Builder) pattern(checkout string) string {
	given := cmp.Or(b.Options.Package, "./...")
	for _, root := range []string{checkout, b.RootDir()} {
		if _, err := os.Stat(filepath.Join(root, strings.TrimSuffix(given, "/..."))); err == nil {
			return "./" + filepath.ToSlash(filepath.Clean(given))
		}
	}
	return given
}

// prepare adds what git ignores, and runs the user's command.
func (b *Builder) prepare(ctx context.Context, c *Checkout, m mirror) (err error) {
	if c.Mentions, err = MentionsIn(c.Top, b.Options.Prepare); err != nil {
		return err
	}
	ignored, err := b.findIgnored(ctx, c.Top, b.Dir, c.Mentions, b.Options.Copy)
	if err != nil {
		return err
	}
	c.LeftOut = ignored.left
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(c.Top, name))
		return err == nil
	}
	code := slices.DeleteFunc(ignored.code, exists) // this revision has them under version control
	isGo := func(name string) bool { return filepath.Ext(name) == ".go" }
	// Go files of the working tree could break a generator, or outlive it. So it starts without them.
	if err := b.copyIgnored(slices.Concat(ignored.data, slices.DeleteFunc(slices.Clone(code), isGo)), c.Top); err != nil {
		return err
	}
	if err := m.confine(); err != nil {
		return err
	}
	switch {
	case b.Options.Prepare != "":
		if err := shell(ctx, c.Target, b.Options.Prepare); err != nil {
			c.fail(".", "the module", fmt.Errorf("--prepare: %w", err))
			c.isListed = true
		}
	case len(code) > 0:
		c.Generated = code[max(0, slices.IndexFunc(code, isGo))]
	}
	if hasGenerated := slices.ContainsFunc(code, func(name string) bool { return isGo(name) && exists(name) }); hasGenerated {
		return nil
	}
	return errors.Join(b.copyIgnored(code, c.Top), m.confine())
}

func shell(ctx context.Context, t Target, command string) error {
	program, flag := "sh", "-c"
	if runtime.GOOS == "windows" {
		program, flag = "cmd", "/C"
	}
	if err := os.MkdirAll(t.Dir, 0o777); err != nil {
		return err
	}
	_, err := host.Output(ctx, t.Dir, t.Env, program, flag, command)
	return err
}

// Remove frees the space of the checkout and its binaries.
func (c *Checkout) Remove() {
	for _, tests := range c.Tests() {
		tests.Discard()
	}
	_ = os.RemoveAll(c.base) // the whole folder goes in the end
}

// BorrowTests replaces its test files and test data with those of another side.
func (c *Checkout) BorrowTests(ctx context.Context, from *Checkout) error {
	from.List(ctx)
	for folder, p := range from.packages {
		own := filepath.Join(c.Top, folder)
		entries, err := os.ReadDir(own)
		if err != nil || p.Tests == nil {
			continue // there is no old code to run them against
		}
		for _, entry := range entries {
			if isForTests(entry.Name()) {
				err = errors.Join(err, os.RemoveAll(filepath.Join(own, entry.Name())))
			}
		}
		theirs, listErr := os.ReadDir(p.Tests.Package.Dir)
		for _, entry := range theirs {
			if isForTests(entry.Name()) {
				err = errors.Join(err, copyTree(filepath.Join(p.Tests.Package.Dir, entry.Name()), filepath.Join(own, entry.Name())))
			}
		}
		if err := errors.Join(err, listErr); err != nil {
			return err
		}
	}
	return nil
}

func isForTests(name string) bool { return name == "testdata" || strings.HasSuffix(name, "_test.go") }
