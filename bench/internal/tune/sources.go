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

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/probe"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/bench/internal/worker"
)

const profileTime = 3 * time.Second

// Contender tunes a contender of this program, which it builds again from the module round the current folder.
func Contender(ctx context.Context, c *problem.Contender, k problem.Case, o Options) (*Report, error) {
	if err := c.Supports(k); err != nil {
		return nil, err
	}
	scratch, err := build.NewScratch(ctx, "tune")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	t := &tuner{Options: o, Scratch: scratch, source: source{name: c.Label, benchmark: worker.ResidentName, workload: k.Name, params: c.Params}}
	if err := t.findProgram(ctx); err != nil {
		return nil, err
	}

	t.target.Timeout = o.Timeout
	answer := k.Known
	check := func(got problem.Answer) error {
		answer = cmp.Or(answer, &got) // the default's
		if !c.Problem.Same(got, *answer) {
			return fmt.Errorf("%w: %s, want %s", problem.ErrWrong, got.Text, answer.Text)
		}
		return nil
	}
	var standard *build.Linker
	t.open = func(ctx context.Context, each *trial, target build.Target) error {
		linker := &build.Linker{Scratch: scratch, Target: target}
		standard = cmp.Or(standard, linker)
		if err := linker.Link(ctx, 1); err != nil {
			return err
		}
		set := *c
		set.Label += each.settings
		if failures := worker.Process(each.runEnv, linker.Binary(0)).Verify(ctx, &set, problem.Quick, time.Minute).Failures; len(failures) > 0 {
			return errors.New("failed verification on " + failures[0])
		}
		each.side = &workerSide{linker, worker.Request{Contender: set.Label, Threads: c.Settings.Threads, Case: k}, check}
		return nil
	}
	t.profile = func(ctx context.Context) (*profile.Recording, error) {
		request := worker.Request{Contender: c.Label, Threads: c.Settings.Threads, Case: k, Profile: profileTime}
		reply, err := worker.Process(nil, standard.Binary(0))(ctx, request)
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

// A workerSide is one build of this program, which times one contender.
type workerSide struct {
	*build.Linker
	request worker.Request
	check   func(problem.Answer) error
}

func (s *workerSide) Start(ctx context.Context, layout int, _ []string) (turns.Process, error) {
	resident, err := worker.StartResident(ctx, s.Binary(layout), s.RunEnv, s.request, s.check)
	if err != nil {
		return nil, err
	}
	return resident, nil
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
	packages, err := t.List(ctx, build.Target{Dir: root, Package: main})
	if err != nil || len(packages) != 1 || packages[0].Error != nil {
		return fmt.Errorf("tune needs the source: run it inside the module of %s", main)
	}
	t.module, t.target = packages[0].Module.Path, build.Target{Dir: root, Package: main}
	if within, err := filepath.Rel(root, packages[0].Dir); err == nil && filepath.IsLocal(within) {
		t.target.Package = strings.TrimSuffix("./"+filepath.ToSlash(within), "/.")
	}
	return nil
}

// Benchmark tunes one ordinary benchmark of a package.
func Benchmark(ctx context.Context, target build.Target, pattern string, o Options) (*Report, error) {
	scratch, err := build.NewScratch(ctx, "tune")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	target.Bench = pattern
	all, err := scratch.Find(ctx, target)
	if err != nil {
		return nil, err
	}
	found, err := build.One(all, pattern)
	if err != nil {
		return nil, err
	}
	if found.Failure != "" {
		return nil, fmt.Errorf("%w: %s", ErrWrong, found.Failure)
	}
	tests := found.Tests
	t := &tuner{Options: o, Scratch: scratch, source: source{
		name: found.Name, benchmark: found.Name, workload: tests.Package.ImportPath,
		target: tests.Target, test: true, module: tests.Package.Module.Path,
	}}
	t.open = func(ctx context.Context, each *trial, target build.Target) error {
		each.side = tests.Rebuilt(target).On(tests.Run.Procs)
		return each.side.Link(ctx, 1)
	}
	t.profile = func(ctx context.Context) (*profile.Recording, error) { return probe.CPU(ctx, found, profileTime, 0) }
	t.commands = func(each *trial, flags []string) []string {
		return []string{
			shellLine(slices.Concat(each.buildEnv, each.runEnv, []string{"go", "test"}, flags, []string{"-bench", pattern, tests.Package.ImportPath}, tests.Run.Args)),
		}
	}
	return t.run(ctx)
}
