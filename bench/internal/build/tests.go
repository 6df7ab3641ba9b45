package build

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/sampler"
)

// Tests is a package's test binary, under one layout or more. It is a sampler.Side.
type Tests struct {
	*Linker
	Package Package
	Run     Run
}

// Tests prepares to link the tests of a package that List returned.
func (s *Scratch) Tests(t Target, p Package) *Tests {
	t.Package = p.ImportPath
	t.Args = slices.Concat(s.testArgs(), t.Args)
	return &Tests{Linker: &Linker{Scratch: s, Target: t, Tested: &p}, Package: p, Run: t.Run}
}

// Rebuilt returns the same tests under another target. It shares the binaries if the build is the same.
func (t *Tests) Rebuilt(target Target) *Tests {
	other := t.Tests(target, t.Package)
	if slices.Equal(target.Flags, t.Flags) && slices.Equal(target.Env, t.Env) {
		other.Linker = t.Linker
	}
	return other
}

// On returns the same binaries, to be run on so many processors, or on all if that is 0.
func (t *Tests) On(procs int) *Tests {
	other := *t
	other.Run.Procs = procs
	return &other
}

func (t *Tests) command(ctx context.Context, layout int, args ...string) *exec.Cmd {
	own := []string{"-test.run=^$", "-test.bench=" + cmp.Or(t.Run.Bench, "."), "-test.skip=" + t.Run.Skip}
	cmd := host.Command(ctx, t.Binary(layout), slices.Concat(own, args, t.Run.Args)...)
	host.InDir(cmd, t.Package.Dir, t.Run.RunEnv...)
	if t.Run.Procs > 0 {
		cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", t.Run.Procs))
	}
	return cmd
}

// WhyPlain says why the binary has no agent in it. It is empty if it has.
func (t *Tests) WhyPlain() string { return t.whyPlain }

// TakesTurns is that of sampler.Side.
func (t *Tests) TakesTurns() bool { return t.whyPlain == "" }

// Start is that of sampler.Side.
func (t *Tests) Start(ctx context.Context, l sampler.Launch) (sampler.Process, error) {
	if t.whyPlain != "" {
		return t.runPlain(ctx, l), nil
	}
	return sampler.Command{New: func(ctx context.Context) *exec.Cmd { return t.command(ctx, l.Layout) }}.Start(ctx, l)
}

// With returns the same tests, to be built with other text for some files.
func (t *Tests) With(overlay Overlay) *Tests {
	other := *t
	other.Linker = &Linker{Scratch: t.Scratch, Target: t.Target, Tested: t.Tested, Overlay: overlay}
	return &other
}
