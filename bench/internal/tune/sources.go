package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/gobuild"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/worker"
)

const profileTime = 3 * time.Second

// Contender tunes a contender of this program, which it builds again from the module round the current folder.
func Contender(ctx context.Context, c *problem.Contender, k problem.Case, o Options) (*Report, error) {
	if err := c.Supports(k); err != nil {
		return nil, err
	}
	scratch, err := gobuild.NewScratch(ctx, "tune")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	t := &tuner{Options: o, Scratch: scratch, source: source{name: c.Label, workload: k.Name, params: c.Params}}
	if err := t.findProgram(ctx); err != nil {
		return nil, err
	}

	answer := k.Known
	check := func(got problem.Answer) error {
		answer = cmp.Or(answer, &got) // the default's
		if !c.Problem.Same(got, *answer) {
			return fmt.Errorf("%w: %s, want %s", problem.ErrWrong, got.Text, answer.Text)
		}
		return nil
	}
	runner := func(each *trial) worker.Runner {
		return func(ctx context.Context, r worker.Request) (worker.Reply, error) {
			round := 0
			if r.Order != nil {
				round = r.Order.Round
			}
			r.Contender += each.settings
			return worker.Process(each.runEnv, each.linker.Binary(round))(ctx, r)
		}
	}
	t.open = func(ctx context.Context, each *trial, target gobuild.Target) error {
		each.linker = &gobuild.Linker{Scratch: scratch, Target: target}
		if err := each.linker.Link(ctx, 1); err != nil {
			return err
		}
		if failures := runner(each).Verify(ctx, c, problem.Quick, time.Minute).Failures; len(failures) > 0 {
			return errors.New("failed verification on " + failures[0])
		}
		each.subject = runner(each).Subject(c, k, check)
		each.subject.Isolated = true
		return nil
	}
	t.profile = func(ctx context.Context, each *trial) (*flame.Recording, error) {
		reply, err := runner(each)(ctx, worker.Request{Contender: c.Label, Threads: c.Settings.Threads, Case: k, Profile: profileTime})
		return reply.CPU, err
	}
	t.commands = func(each *trial, flags []string) []string {
		binary := "bin/" + path.Base(cmp.Or(strings.TrimPrefix(t.target.Package, "."), t.module))
		return []string{
			shellLine(slices.Concat(each.buildEnv, []string{"go", "build"}, flags, []string{"-o", binary, t.target.Package})),
			shellLine(slices.Concat(each.runEnv, []string{binary, "run", "--strategy", c.Label + each.settings})),
		}
	}
	return t.run(ctx)
}

// findProgram looks for the source of the running program.
func (t *tuner) findProgram(ctx context.Context) error {
	root, err := t.ModuleRoot(ctx, "tune")
	if err != nil {
		return err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("tune needs the source, and this program does not know where it was built from")
	}
	main := strings.TrimSuffix(info.Path, ".test")
	packages, err := t.List(ctx, gobuild.Target{Dir: root, Package: main})
	if err != nil || len(packages) != 1 || packages[0].Error != nil {
		return fmt.Errorf("tune needs the source: run it inside the module of %s", main)
	}
	t.module, t.target = packages[0].Module.Path, gobuild.Target{Dir: root, Package: main}
	if within, err := filepath.Rel(root, packages[0].Dir); err == nil && filepath.IsLocal(within) {
		t.target.Package = strings.TrimSuffix("./"+filepath.ToSlash(within), "/.")
	}
	return nil
}

// Benchmark tunes one ordinary benchmark of a package.
func Benchmark(ctx context.Context, target gobuild.Target, pattern string, o Options) (*Report, error) {
	scratch, err := gobuild.NewScratch(ctx, "tune")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	tests, found, err := scratch.Benchmarks(ctx, target, pattern)
	if err != nil {
		return nil, err
	}
	if found, err = gobuild.One(found, pattern); err != nil {
		return nil, err
	}
	name := found[0].Name
	if found[0].Failure != "" {
		return nil, fmt.Errorf("%w: %s", ErrWrong, found[0].Failure)
	}
	t := &tuner{
		Options: o,
		Scratch: scratch,
		source:  source{name: name, workload: tests.ImportPath, target: tests.Target, test: true, module: tests.Module},
	}
	t.open = func(ctx context.Context, each *trial, target gobuild.Target) error {
		rebuilt := tests.Rebuilt(target)
		each.linker, each.subject = &rebuilt.Linker, rebuilt.Subject(name, "")
		return rebuilt.Link(ctx, 1)
	}
	t.profile = func(ctx context.Context, each *trial) (*flame.Recording, error) {
		cpu, _, err := tests.Profile(ctx, name, each.subject.Pace.Seconds, profileTime)
		return cpu, err
	}
	t.commands = func(each *trial, flags []string) []string {
		return []string{
			shellLine(slices.Concat(each.buildEnv, each.runEnv, []string{"go", "test"}, flags, []string{"-bench", pattern, tests.ImportPath})),
		}
	}
	return t.run(ctx)
}
