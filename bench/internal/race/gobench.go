package race

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/probe"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/store"
)

// Benchmarks chooses ordinary Go benchmarks, and says how to read their names.
type Benchmarks struct {
	build.Target
	// By is the key of the part of a name that tells contenders apart. By default it is strategy, or else the last part that is no size.
	By   string
	Work string // the metric that counts the work, such as nodes/op
}

// A packageRace is a race of ordinary benchmarks.
type packageRace struct {
	*race
	Benchmarks
	found     map[*entrant]build.Found
	standings map[string]*standing
	taken     map[*entrant][]runfile.Sample
}

// Package races the benchmarks of some packages. Their answers are not verified.
func Package(ctx context.Context, cfg Config, b Benchmarks) (*Result, error) {
	r, err := newRace(cfg, "")
	if err != nil {
		return nil, err
	}
	scratch, err := build.NewScratch(ctx, "--package")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	found, err := scratch.Find(ctx, b.Target)
	if err != nil {
		return nil, err
	}
	if r.ProfileOnly {
		one, err := build.One(found, b.Bench)
		if err != nil {
			return nil, err
		}
		found = []build.Found{one}
	}
	p := &packageRace{r, b, map[*entrant]build.Found{}, map[string]*standing{}, map[*entrant][]runfile.Sample{}}
	r.sampler = p
	if err := p.check(found); err != nil {
		return nil, err
	}
	workloads := p.group(p.withoutSkips(found))
	isBaseline := func(w *workload) bool {
		return slices.ContainsFunc(w.entrants, func(e *entrant) bool { return e.Strategy == r.Baseline })
	}
	if r.Baseline != "" && !slices.ContainsFunc(workloads, isBaseline) {
		return nil, fmt.Errorf("the baseline %q is not among the contenders of this run", r.Baseline)
	}
	enter := func(ctx context.Context) error {
		for _, w := range workloads {
			r.add(w)
		}
		p.findWork(ctx)
		return nil
	}
	return r.conduct(ctx, enter, func(context.Context) error { return nil })
}

func (p *packageRace) workUnit() string {
	unit := cmp.Or(p.Work, "recursions/op")
	if !strings.Contains(unit, "/") {
		unit += "/op"
	}
	return unit
}

func (p *packageRace) check(found []build.Found) error {
	reportsWork := func(f build.Found) bool { _, ok := f.Glance.Values[p.workUnit()]; return ok }
	if p.Work != "" && !slices.ContainsFunc(found, reportsWork) {
		return fmt.Errorf("no benchmark reports %s, which --work names", p.workUnit())
	}
	hasKey := func(f build.Found) bool { return strings.Contains(f.Name, "/"+p.By+"=") }
	if p.By != "" && !slices.ContainsFunc(found, hasKey) {
		return fmt.Errorf("no benchmark has %s= in its name, which --by names; the first is %s", p.By, found[0].Name)
	}
	return nil
}

func (p *packageRace) withoutSkips(found []build.Found) []build.Found {
	return slices.DeleteFunc(found, func(f build.Found) bool {
		if reason := f.Tests.WhyPlain(); reason != "" {
			p.note("These were plain runs, which are noisier than turns: " + reason + ".")
		}
		if f.Skip != "" {
			p.note(fmt.Sprintf("%s is skipped: %s.", f.Name, f.Skip))
		}
		return f.Skip != ""
	})
}

// group makes the workloads, package by package.
func (p *packageRace) group(found []build.Found) (workloads []*workload) {
	var paths []string
	byPackage := map[string][]build.Found{}
	for _, f := range found {
		importPath := f.Tests.Package.ImportPath
		if byPackage[importPath] == nil {
			paths = append(paths, importPath)
		}
		byPackage[importPath] = append(byPackage[importPath], f)
	}
	p.run.Package = paths[0]
	if len(paths) > 1 {
		p.run.Package = found[0].Tests.Package.Module.Path
	}
	for _, importPath := range paths {
		workloads = append(workloads, p.groupPackage(byPackage[importPath], len(paths) > 1)...)
	}
	return workloads
}

func (p *packageRace) groupPackage(found []build.Found, qualify bool) (workloads []*workload) {
	pkg := found[0].Tests.Package
	var names []string
	for _, f := range found {
		names = append(names, f.Name)
	}
	problems := map[string]*runfile.Problem{}
	for i, at := range placeNames(names, p.By, path.Base(pkg.ImportPath)) {
		if qualify {
			prefix := strings.TrimPrefix(pkg.ImportPath, path.Dir(pkg.Module.Path)+"/") + ": "
			at.kind, at.workload = prefix+at.kind, prefix+at.workload
		}
		if problems[at.kind] == nil {
			problems[at.kind] = &runfile.Problem{
				Name: at.kind, Key: "case", Unit: strings.TrimSuffix(strings.TrimSuffix(p.workUnit(), "/op"), "s"), Unverified: true, Scales: true,
				About: "These are ordinary Go benchmarks of " + pkg.ImportPath + ". Nothing checked their answers.",
			}
		}
		own := slices.IndexFunc(workloads, func(w *workload) bool { return w.Name == at.workload })
		if own < 0 {
			own = len(workloads)
			stored := &runfile.Workload{Kind: at.kind, Name: at.workload, Size: at.size, Check: "answers not verified", Problem: problems[at.kind]}
			if qualify {
				stored.Package = pkg.ImportPath
			}
			workloads = append(workloads, &workload{Workload: stored})
		}
		workloads[own].entrants = append(workloads[own].entrants, p.enter(found[i], at))
	}
	return workloads
}

func (p *packageRace) enter(f build.Found, at place) *entrant {
	label := at.contender
	if len(p.CPUs) > 1 {
		label += store.Suffix(f.Tests.Run.Procs)
	}
	stem := at.kind + "." + label
	p.standings[stem] = cmp.Or(p.standings[stem], &standing{label: label, stem: stem})
	e := &entrant{
		Entry:     &runfile.Entry{Strategy: label, Benchmark: f.Name, Threads: max(1, f.Tests.Run.Procs)},
		contender: p.standings[stem], callSeconds: f.Pace.Call,
	}
	e.Work = uint64(max(0, math.Round(f.Glance.Values[p.workUnit()])))
	e.profile = func(ctx context.Context, length time.Duration) (_, _ *profile.Recording, _ error) {
		return p.profile(ctx, f, length)
	}
	if f.Failure != "" {
		p.fail(e.contender, fmt.Sprintf("on %s: %s", at.workload, f.Failure))
	}
	p.found[e] = f
	return e
}

// profile takes more trouble when a profile is all that was asked for.
func (p *packageRace) profile(ctx context.Context, f build.Found, length time.Duration) (cpu, allocs *profile.Recording, err error) {
	if !p.ProfileOnly {
		cpu, err = probe.CPU(ctx, f, length, 0)
		return cpu, nil, err
	}
	if cpu, err = probe.CPU(ctx, f, length, probe.EnoughSamples); err != nil {
		return nil, nil, err
	}
	if cpu.Events() < probe.EnoughSamples {
		p.note(fmt.Sprintf("The profile has only %d samples of timed code, too few to trust its shares: give a longer --time.", cpu.Events()))
	}
	if f.Glance.Values[record.BytesUnit] > 0 && f.Tests.WhyPlain() == "" {
		allocs, err = probe.Allocations(ctx, f, probe.CountedCalls(f))
	}
	return cpu, allocs, err
}

// findWork counts the statements in each problem whose benchmarks report no work.
func (p *packageRace) findWork(ctx context.Context) {
	reportsWork := map[*runfile.Problem]bool{}
	for _, w := range p.workloads {
		reportsWork[w.Problem] = reportsWork[w.Problem] || slices.ContainsFunc(w.entrants, func(e *entrant) bool { return e.Work > 0 })
	}
	counters := map[*build.Tests]*probe.Counter{}
	var last *probe.Counter
	for _, w := range p.workloads {
		for _, e := range w.entrants {
			if p.ProfileOnly || reportsWork[w.Problem] || !e.isRunning() {
				continue
			}
			f := p.found[e]
			counter, tried := counters[f.Tests]
			if !tried {
				counter = p.newCounter(ctx, f.Tests)
				counters[f.Tests] = counter
			}
			if counter == nil {
				continue
			}
			if last != nil && last != counter {
				last.Close()
			}
			last = counter
			if counts, err := counter.Count(ctx, f, probe.CountedCalls(f)); err == nil {
				e.Work, w.Problem.Unit = uint64(math.Round(counts.Total())), "statement"
				p.note(probe.StatementCaveat)
			}
		}
	}
	if last != nil {
		last.Close()
	}
}

func (p *packageRace) newCounter(ctx context.Context, tests *build.Tests) *probe.Counter {
	counter, err := probe.NewCounter(ctx, tests)
	if err != nil {
		p.note(fmt.Sprintf("The statements of %s were not counted: %v.", tests.Package.ImportPath, err))
		return nil
	}
	return counter
}
