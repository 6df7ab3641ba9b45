package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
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
	Test bool // build the package's test binary

	// Overlay has files to build in place of the package's own.
	Overlay map[string]string

	mu       sync.Mutex
	binaries []string // by layout
	lacks    []string // the flags that the linker does not know
	refusal  string   // why the tests have no agent in them
}

// Every linker goes through the same seeds. Two builds with the same functions then have them in the
// same order, and share most of a layout's luck, which their ratio is spared.
var firstSeed = 1 + rand.IntN(1<<30)

// Link adds layouts until there are n.
func (l *Linker) Link(ctx context.Context, n int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.binaries) < n {
		binary := l.NewFile("binary", ".exe") // every system runs that
		if err := l.linkSomehow(ctx, binary); err != nil {
			return err
		}
		l.binaries = append(l.binaries, binary)
	}
	return nil
}

// linkSomehow gives up what the toolchain cannot do: a flag that is too new for it, or the agent.
func (l *Linker) linkSomehow(ctx context.Context, binary string) error {
	for {
		err := l.link(ctx, binary)
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		unknown := unknownFlag.FindStringSubmatch(err.Error())
		switch {
		case unknown != nil && !slices.Contains(l.lacks, unknown[1]):
			l.lacks = append(l.lacks, unknown[1])
		case l.Test && l.refusal == "" && aboutAgent.MatchString(err.Error()):
			l.refusal = "package testing could not be edited: " + human.Line(err.Error())
		default:
			return err
		}
	}
}

var (
	unknownFlag = regexp.MustCompile(`not defined: (-funcalign|-randlayout)`)
	aboutAgent  = regexp.MustCompile(`# testing\b|overlay`)
)

func (l *Linker) link(ctx context.Context, binary string) error {
	own, _ := valueOf(slices.Concat(l.goFlags, l.Flags), "ldflags")
	_, flags := valueOf(l.Flags, "ldflags")
	layout := []string{"-funcalign=64", fmt.Sprint("-randlayout=", firstSeed+len(l.binaries))}
	layout = slices.DeleteFunc(layout, func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return slices.Contains(l.lacks, name)
	})
	linkerFlags := fmt.Sprintf("-ldflags=-s -w %s %s", strings.Join(layout, " "), strings.TrimPrefix(own, "all="))

	build, env := []string{"build"}, l.Env
	if l.Test {
		agentFlags, agentEnv, err := l.agent(ctx)
		if err != nil {
			return err
		}
		build, env = append([]string{"test", "-c", "-vet=off"}, agentFlags...), slices.Concat(env, agentEnv)
	}
	_, err := l.Go(ctx, l.Target.Dir, env, slices.Concat(build, []string{"-buildvcs=false", linkerFlags, "-o", binary}, flags, []string{l.Package})...)
	return err
}

// agent returns the flags and the environment that put the agent into a test binary, or notes why there are none.
func (l *Linker) agent(ctx context.Context) (flags, env []string, err error) {
	tc, err := l.toolchain(ctx, l.Target)
	if err != nil {
		return nil, nil, err
	}
	if own, _ := valueOf(l.Flags, "overlay"); own != "" {
		l.refusal = "the build has an overlay of its own"
	}
	if tc.refusal != "" {
		l.refusal = fmt.Sprintf("package testing of %s cannot be edited: %s", tc.version, tc.refusal)
	}
	if l.refusal != "" {
		return nil, nil, nil
	}
	flag, err := l.overlayFlag(tc.overlay, l.Overlay)
	return []string{flag}, tc.env, err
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

// Watch returns a function that fails if the target's compiled code has changed since.
func (s *Scratch) Watch(ctx context.Context, t Target) (unchanged func() error) {
	identify := func() string {
		args := slices.Concat([]string{"list", "-e", "-export", "-test", "-buildvcs=false", "-f={{.BuildID}}"}, t.listFlags(), []string{t.Package})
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
