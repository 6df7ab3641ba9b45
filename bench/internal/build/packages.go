package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tourbench/tourbench/internal/human"
)

// A Built is a package of a checkout that has benchmarks, or that does not build.
type Built struct {
	ImportPath string
	Tests      *Tests
	Failure    string
}

// Runs reports whether it is there, and has tests that have not failed to build. It may be nil.
func (p *Built) Runs() bool { return p != nil && p.Tests != nil && p.Failure == "" }

func buildFailure(importPath string, err error) string {
	return human.Line(fmt.Sprintf("cannot build %s: %v", importPath, err))
}

func (c *Checkout) fail(folder, importPath string, err error) {
	c.add(folder, &Built{ImportPath: importPath, Failure: buildFailure(importPath, err)})
}

func (c *Checkout) add(folder string, p *Built) {
	if c.packages[folder] == nil {
		c.folders = append(c.folders, folder)
	}
	c.packages[folder] = p
}

// Folders lists those of its packages. Two sides are matched by them, since a module may be renamed.
func (c *Checkout) Folders() []string { return c.folders }

// In returns the package of a folder, or nil.
func (c *Checkout) In(folder string) *Built { return c.packages[folder] }

// List finds the packages of every module, and compiles those without benchmarks, which must still do that.
func (c *Checkout) List(ctx context.Context) {
	if c.isListed {
		return
	}
	c.isListed = true
	targets, err := c.scratch.inModules(ctx, c.Target)
	if err != nil {
		c.fail(".", "the module", err)
	}
	for _, t := range targets {
		if err := c.listModule(ctx, t); err != nil {
			folder, _ := within(c.Top, t.Dir) // every module is in the checkout
			c.fail(folder, "the module in "+folder, err)
		}
	}
}

func (c *Checkout) listModule(ctx context.Context, t Target) error {
	packages, err := c.scratch.List(ctx, t)
	if err != nil {
		return err
	}
	folders := map[string]string{}
	var others []string
	for _, p := range packages {
		folder, isInside := within(c.Top, p.Dir)
		if !isInside {
			folder = p.ImportPath
		}
		if p.HasBenchmarks() || p.Error != nil {
			c.add(folder, &Built{ImportPath: p.ImportPath, Tests: c.scratch.Tests(t, p)})
		} else if len(p.GoFiles) > 0 {
			others, folders[p.ImportPath] = append(others, p.ImportPath), folder
		}
	}
	if len(others) == 0 {
		return nil
	}
	failures, err := c.scratch.Compile(ctx, t, others)
	for _, importPath := range others {
		if failures[importPath] != "" {
			c.fail(folders[importPath], importPath, errors.New(failures[importPath]))
		}
	}
	return err
}

// Link lists some checkouts, and links the first layout of each of their test binaries.
func Link(ctx context.Context, progress func(done float64), checkouts ...*Checkout) error {
	var all []*Built
	for _, c := range checkouts {
		c.List(ctx)
		for _, folder := range c.folders {
			if c.packages[folder].Runs() {
				all = append(all, c.packages[folder])
			}
		}
	}
	var done atomic.Int64
	var links errgroup.Group
	links.SetLimit(runtime.GOMAXPROCS(0))
	for _, p := range all {
		links.Go(func() error {
			if err := p.Tests.Link(ctx, 1); err != nil {
				p.Failure = buildFailure(p.ImportPath, err)
			}
			progress(float64(done.Add(1)) / float64(len(all)))
			return nil
		})
	}
	return cmp.Or(links.Wait(), ctx.Err())
}

// Failure says why the first package that does not build does not, or is empty.
func (c *Checkout) Failure() string {
	for _, folder := range c.folders {
		if failure := c.packages[folder].Failure; failure != "" {
			return failure
		}
	}
	return ""
}

// Compiles reports whether every package does, tests included.
func (c *Checkout) Compiles(ctx context.Context) bool {
	return Link(ctx, func(float64) {}, c) == nil && c.Failure() == ""
}

// Tests returns the test binaries that have not failed to build.
func (c *Checkout) Tests() (all []*Tests) {
	for _, folder := range c.folders {
		if p := c.packages[folder]; p.Runs() {
			all = append(all, p.Tests)
		}
	}
	return all
}
