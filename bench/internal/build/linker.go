package build

import (
	"cmp"
	"context"
	"fmt"
	"go/version"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tourbench/tourbench/internal/human"
)

// A Linker builds one package again and again, each time with its functions in a new order.
//
// Where a function lies can change its speed by a tenth, mostly through whether it starts on a
// cache line. So every function is put on one, and the order is varied for the luck that remains.
type Linker struct {
	*Scratch
	Target
	// Tested is the package whose test binary to build. It is nil for a program.
	Tested *Package
	// Overlay, if it is set, has files to build in place of the package's own. Its loops are then not sliced.
	Overlay Overlay

	mu       sync.Mutex
	binaries []string // by layout
	command  []string // that built the first
	env      []string
	whyPlain string // why the tests have no agent in them
}

// Every linker goes through the same seeds. Two builds with the same functions then have them in the
// same order, and share most of a layout's luck, which their ratio is spared.
var firstSeed = 1 + rand.IntN(1<<30)

// Link adds layouts until there are n.
func (l *Linker) Link(ctx context.Context, n int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	tc, err := l.toolchain(ctx, l.Target)
	for err == nil && len(l.binaries) < n {
		if len(l.binaries) == 0 {
			err = l.linkFirst(ctx, tc)
		} else {
			err = l.link(ctx, tc)
		}
	}
	return cmp.Or(ctx.Err(), err)
}

// linkFirst finds the best command that works: with the agent and sliced loops, with the agent alone, or with neither.
func (l *Linker) linkFirst(ctx context.Context, tc toolchain) error {
	l.command, l.env = []string{"build"}, l.Env
	if l.Tested == nil {
		return l.link(ctx, tc)
	}
	plain := []string{"test", "-c", "-vet=off"}
	if own, _ := valueOf(l.Flags, "overlay"); own != "" {
		l.whyPlain = "the build has an overlay of its own"
	}
	if tc.refusal != "" {
		l.whyPlain = fmt.Sprintf("package testing of %s cannot be edited: %s", tc.version, tc.refusal)
	}
	if l.whyPlain == "" {
		err := l.linkWithAgent(ctx, tc, plain)
		if err == nil || l.Overlay != nil {
			return err
		}
		l.whyPlain = "package testing could not be edited: " + human.Line(err.Error())
	}
	l.command, l.env = plain, l.Env
	return l.link(ctx, tc)
}

func (l *Linker) linkWithAgent(ctx context.Context, tc toolchain, plain []string) (err error) {
	overlays := []Overlay{l.Overlay}
	if l.Overlay == nil {
		loops, err := l.sliceLoops(*l.Tested)
		if err != nil {
			return err
		}
		if len(loops) > 0 {
			overlays = []Overlay{loops, nil}
		}
	}
	for _, overlay := range overlays {
		flag, flagErr := l.overlayFlag(tc.overlay, overlay)
		if flagErr != nil {
			return flagErr
		}
		l.command, l.env = append(slices.Clone(plain), flag), slices.Concat(l.Env, tc.env)
		if err = l.link(ctx, tc); err == nil {
			break
		}
	}
	return err
}

func (l *Linker) link(ctx context.Context, tc toolchain) error {
	own, _ := valueOf(slices.Concat(l.goFlags, l.Flags), "ldflags")
	_, flags := valueOf(l.Flags, "ldflags")
	linkerFlags := "-ldflags=-s -w"
	if tc.isAtLeast("go1.23") {
		linkerFlags += fmt.Sprint(" -randlayout=", firstSeed+len(l.binaries))
	}
	if tc.isAtLeast("go1.25") {
		linkerFlags += " -funcalign=64"
	}
	linkerFlags += " " + strings.TrimPrefix(own, "all=")
	binary := l.NewFile("binary", ".exe") // every system runs that
	args := slices.Concat(l.command, []string{"-buildvcs=false", linkerFlags, "-o", binary}, flags, []string{l.Package})
	if _, err := l.Go(ctx, l.Target.Dir, l.env, args...); err != nil {
		return err
	}
	l.binaries = append(l.binaries, binary)
	return nil
}

// isAtLeast takes a toolchain that is no release for a new one.
func (tc toolchain) isAtLeast(release string) bool {
	own, _, _ := strings.Cut(tc.version, " ")
	return !version.IsValid(own) || version.Compare(own, release) >= 0
}

// Binary returns the file of a layout that has been linked.
func (l *Linker) Binary(layout int) string { return l.binaries[layout] }

// Discard frees the space of the binaries.
func (l *Linker) Discard() {
	for _, binary := range l.binaries {
		_ = os.Remove(binary) // the whole folder goes in the end
	}
	l.binaries = nil
}
