package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/param"
)

const profileTime = 3 * time.Second

// A source is a package that is built again for each trial.
type source struct {
	*build.Scratch
	target build.Target
	module string
	isTest bool
}

func (s source) profileFile() string { return filepath.Join(s.Dir, "cpu.pprof") }

func (s source) targetOf(t *Trial) build.Target {
	target := s.target
	target.Flags = slices.Concat(target.Flags, t.buildFlags(s.module, s.profileFile()))
	target.Env, target.RunEnv = t.buildEnv, t.runEnv
	return target
}

// keep saves a profile for the builds that it guides, and returns its hottest lines.
func (s source) keep(ctx context.Context, cpu *profile.Recording) ([]Line, error) {
	const hotLines = 12
	summary := cpu.Summary(record.CPU)
	remarks, err := s.compilerRemarks(ctx)
	if err != nil {
		return nil, err
	}
	lines := withRemarks(summary.Lines[:min(hotLines, len(summary.Lines))], remarks)
	return lines, atomicfile.WriteBytes(s.profileFile(), summary.Raw)
}

// lastingFlags are those of a winner. They name a copy of the profile that outlives the tuning, from where the go command runs.
func (s source) lastingFlags(t *Trial) ([]string, error) {
	name := filepath.Join("results", time.Now().Format("tune-20060102-150405"), "default.pgo")
	flags := slices.Concat(s.target.Flags, t.buildFlags(s.module, name))
	if !t.isGuided {
		return flags, nil
	}
	data, err := os.ReadFile(s.profileFile())
	if err = cmp.Or(err, os.MkdirAll(filepath.Join(s.target.Dir, filepath.Dir(name)), 0o777)); err != nil {
		return nil, err
	}
	return flags, atomicfile.WriteBytes(filepath.Join(s.target.Dir, name), data)
}

// A variant is a contender of this program.
type variant struct {
	source
	contender *problem.Contender
	input     problem.Case
	// answer is the known one, or else the default build's.
	answer *problem.Answer
}

// Contender tunes one of this program, which it builds again from the module round the current folder.
func Contender(ctx context.Context, scratch *build.Scratch, c *problem.Contender, k problem.Case, o Options) (*Report, error) {
	if err := c.Supports(k); err != nil {
		return nil, err
	}
	own, err := thisProgram(ctx, scratch)
	if err != nil {
		return nil, err
	}
	own.target.Timeout = o.Timeout
	report, err := Run(ctx, &variant{own, c, k, k.Known}, o)
	if report != nil {
		report.Name, report.Workload = c.Label, k.Name
	}
	return report, err
}

func (v *variant) Params() []param.Param { return v.contender.Params }

func (v *variant) Build(ctx context.Context, t *Trial) (*sampler.Benchmark, error) {
	place := worker.Program{Binaries: &build.Linker{Scratch: v.Scratch, Target: v.targetOf(t)}, Env: t.runEnv}
	if err := place.Link(ctx, 1); err != nil {
		return nil, err
	}
	set := *v.contender
	set.Label += t.settings
	verifier := worker.Verifier{Place: place, Effort: problem.Quick, Limit: time.Minute}
	if failures := verifier.Verify(ctx, &set).Failures; len(failures) > 0 {
		return nil, errors.New("failed verification on " + failures[0])
	}
	side := &worker.Side{Place: place, Job: worker.JobFor(&set, v.input), Check: func(got problem.Answer) error {
		v.answer = cmp.Or(v.answer, &got)
		return set.Problem.Check(got, *v.answer)
	}}
	side.Job.Limit = v.target.Limit()
	return runs(side.Survey(ctx, sampler.WallClock))
}

func runs(b *sampler.Benchmark) (*sampler.Benchmark, error) {
	if b.Fault != nil {
		return nil, b.Fault
	}
	return b, nil
}

func (v *variant) Profile(ctx context.Context, standard *sampler.Benchmark) ([]Line, error) {
	cpu, err := profile.Subject{Benchmark: standard, Code: profile.ThisProgram(), Timeout: v.target.Limit(), HasDeadline: true}.CPU(ctx, profileTime)
	if err != nil {
		return nil, err
	}
	return v.keep(ctx, cpu)
}

func (v *variant) Commands(t *Trial) ([]string, error) {
	flags, err := v.lastingFlags(t)
	binary := "bin/" + path.Base(cmp.Or(strings.TrimPrefix(v.target.Package, "."), v.module))
	return []string{
		shellLine(t.buildEnv, []string{"go", "build"}, flags, []string{"-o", binary, v.target.Package}),
		shellLine(t.runEnv, []string{binary, "run", "--strategy", v.contender.Label + t.settings}),
	}, err
}

// thisProgram looks for the source of the running program.
func thisProgram(ctx context.Context, scratch *build.Scratch) (source, error) {
	root, err := scratch.Root(ctx, "tune")
	if err != nil {
		return source{}, err
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return source{}, errors.New("tune needs the source, and this program does not know where it was built from")
	}
	target := build.Target{Dir: root, Package: strings.TrimSuffix(info.Path, ".test")}
	packages, err := scratch.List(ctx, target)
	if err != nil || len(packages) != 1 || packages[0].Error != nil {
		return source{}, fmt.Errorf("tune needs the source: run it inside the module of %s", target.Package)
	}
	if within, err := filepath.Rel(root, packages[0].Dir); err == nil && filepath.IsLocal(within) {
		target.Package = strings.TrimSuffix("./"+filepath.ToSlash(within), "/.")
	}
	return source{Scratch: scratch, target: target, module: packages[0].Module.Path}, nil
}

// An ordinary is one benchmark of a package.
type ordinary struct {
	source
	found build.Found
}

// Benchmark tunes the one that a target names.
func Benchmark(ctx context.Context, scratch *build.Scratch, target build.Target, o Options) (*Report, error) {
	found, err := scratch.FindOne(ctx, target)
	if _, fails := errors.AsType[*sampler.Fault](err); fails {
		err = fmt.Errorf("%w: %w", ErrWrong, err)
	}
	if err != nil {
		return nil, err
	}
	tests := found.Tests
	report, err := Run(ctx, ordinary{source{scratch, tests.Target, tests.Package.Module.Path, true}, found}, o)
	if report != nil {
		report.Name, report.Workload = found.Name, tests.Package.ImportPath
	}
	return report, err
}

func (ordinary) Params() []param.Param { return nil }

func (o ordinary) Build(ctx context.Context, t *Trial) (*sampler.Benchmark, error) {
	side := o.found.Tests.Rebuilt(o.targetOf(t)).On(o.found.Tests.Run.Procs)
	if err := side.Link(ctx, 1); err != nil {
		return nil, err
	}
	suite := sampler.Survey(ctx, side, sampler.WallClock, o.target.Limit())
	if b := suite.Find(o.found.Name); b != nil {
		return runs(b)
	}
	return nil, errors.New(cmp.Or(suite.Crash, "it gave no result"))
}

func (o ordinary) Profile(ctx context.Context, standard *sampler.Benchmark) ([]Line, error) {
	cpu, err := (&profile.Inspector{Tests: o.found.Tests}).CPU(ctx, standard, profileTime)
	if err != nil {
		return nil, err
	}
	return o.keep(ctx, cpu)
}

func (o ordinary) Commands(t *Trial) ([]string, error) {
	flags, err := o.lastingFlags(t)
	chosen := []string{"-bench", o.target.Bench, o.found.Tests.Package.ImportPath}
	return []string{shellLine(t.buildEnv, t.runEnv, []string{"go", "test"}, flags, chosen, o.target.Args)}, err
}
