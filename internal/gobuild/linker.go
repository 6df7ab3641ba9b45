package gobuild

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Linker builds one package again and again, each time with its functions in a new order.
type Linker struct {
	Dir        string // the module's root
	Package    string
	Test       bool // build the package's test binary
	Flags, Env []string
	Scratch    string // the folder for the binaries
	Name       string // unique in Scratch

	Binaries []string // by layout
	source   string   // identifies the compiled code of the first
}

// add links one more layout. It fails if the source is no longer that of the first.
func (l *Linker) add(ctx context.Context) error {
	binary := Executable(l.Scratch, fmt.Sprint(l.Name, "-", len(l.Binaries)))
	build, list := []string{"build"}, []string{"list", "-export", "-f={{.BuildID}}"}
	if l.Test {
		build, list = []string{"test", "-c", "-vet=off"}, append(list, "-test")
	}
	layout := fmt.Sprintf("-ldflags=-s -w -randlayout=%d", 1+rand.Int32N(1<<30))
	common := slices.Concat([]string{"-buildvcs=false"}, l.Flags, []string{l.Package})
	if _, err := Go(ctx, l.Dir, l.Env, slices.Concat(build, []string{layout, "-o", binary}, common)...); err != nil {
		return err
	}
	source, err := Go(ctx, l.Dir, l.Env, slices.Concat(list, common)...)
	if err != nil {
		return err
	}
	if len(l.Binaries) > 0 && source != l.source {
		return errors.New("the source changed while it was being timed: run the command again")
	}
	l.Binaries, l.source = append(l.Binaries, binary), source
	return nil
}

// Link adds layouts until there are n.
func (l *Linker) Link(ctx context.Context, n int) (err error) {
	for len(l.Binaries) < n && err == nil {
		err = l.add(ctx)
	}
	return err
}
