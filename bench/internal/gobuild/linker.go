package gobuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// A Linker builds one package again and again, each time with its functions in a new order.
//
// Where a function lies can change its speed by a tenth, mostly through whether it starts on a
// cache line. So every function is put on one, and the order is varied for the luck that remains.
type Linker struct {
	*Scratch
	Target
	Test bool // build the package's test binary

	binaries []string // by layout
}

// Every linker goes through the same seeds. Two builds with the same functions then have them in the
// same order, and share most of a layout's luck, which their ratio is spared.
var firstSeed = 1 + rand.IntN(1<<30)

// Link adds layouts until there are n.
func (l *Linker) Link(ctx context.Context, n int) error {
	for len(l.binaries) < n {
		binary := filepath.Join(l.Scratch.Dir, fmt.Sprint("binary-", l.Scratch.binaries.Add(1), ".exe")) // every system runs that
		build := []string{"build"}
		if l.Test {
			build = []string{"test", "-c", "-vet=off"}
		}
		layout := fmt.Sprintf("-ldflags=-s -w -funcalign=64 -randlayout=%d %s", firstSeed+len(l.binaries), l.linkerFlags)
		args := slices.Concat(build, []string{"-buildvcs=false", layout, "-o", binary}, l.Flags, []string{l.Package})
		if _, err := l.Go(ctx, l.Target.Dir, l.Env, args...); err != nil {
			return err
		}
		l.binaries = append(l.binaries, binary)
	}
	return nil
}

// Binary returns the layout for a round.
func (l *Linker) Binary(round int) string { return l.binaries[round%len(l.binaries)] }

// LinkAll gives each linker n layouts, on all the cores.
func LinkAll(ctx context.Context, linkers []*Linker, n int) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, l := range linkers {
		group.Go(func() error { return l.Link(ctx, n) })
	}
	return group.Wait()
}

// Watch returns a function that fails if the target's compiled code has changed since.
func (s *Scratch) Watch(ctx context.Context, t Target) (unchanged func() error) {
	identify := func() string {
		args := slices.Concat([]string{"list", "-e", "-export", "-test", "-buildvcs=false", "-f={{.BuildID}}"}, t.Flags, []string{t.Package})
		identity, _ := s.Go(ctx, t.Dir, t.Env, args...) // a failed build is reported when it is linked
		return identity
	}
	before := identify()
	return func() error {
		if identify() != before {
			return cmp.Or(ctx.Err(), errors.New("the source changed while it was being timed: run the command again"))
		}
		return nil
	}
}
