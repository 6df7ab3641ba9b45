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

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/store"
)

// Benchmarks are ordinary Go benchmarks, and how to read their names.
type Benchmarks struct {
	Surveyed []Benchmark
	// By is the key of the part of a name that tells contenders apart. By default it is strategy, or else the last part that is no size.
	By string
	// Work is the metric that counts the work, such as nodes/op.
	Work string
}

// A Benchmark is one of them.
type Benchmark struct {
	*sampler.Benchmark
	Package, Module string
	// Procs is 0 for all the processors.
	Procs int
	// WhyPlain says why it cannot take turns, if it cannot.
	WhyPlain  string
	Inspector Inspector
}

// An Inspector looks into benchmarks, as profile.Inspector does.
type Inspector interface {
	CPU(ctx context.Context, b *sampler.Benchmark, length time.Duration) (*profile.Recording, error)
	Allocations(ctx context.Context, b *sampler.Benchmark, calls int) (*profile.Recording, error)
	Statements(ctx context.Context, b *sampler.Benchmark, calls int) ([]profile.CountedLine, error)
}

// A packageRace is a race of ordinary benchmarks.
type packageRace struct {
	*race
	Benchmarks
	origins    map[*entry]Benchmark
	contenders map[string]*contender
	// localShares have the part of each contender's profile that lies in code whose statements can be counted.
	localShares map[*contender]float64
}

// Package races some benchmarks. Their answers are not verified. If ctx ends, it returns the run so far with the error.
func Package(ctx context.Context, cfg Config, b Benchmarks) (*record.Run, error) {
	r, err := newRace(cfg)
	if err != nil {
		return nil, err
	}
	r.wholeRound = min(sampler.WholeLength, 5*r.share) // as long as a run of go test, unless the suite is quick
	r.pairShare = 4 * r.wholeRound
	p := &packageRace{r, b, map[*entry]Benchmark{}, map[string]*contender{}, map[*contender]float64{}}
	if err := p.check(); err != nil {
		return nil, err
	}
	p.group(p.withoutSkips())
	hasBaseline := func(w *workload) bool {
		return slices.ContainsFunc(w.entries, func(e *entry) bool { return e.Strategy == r.Baseline })
	}
	if r.Baseline != "" && !slices.ContainsFunc(r.workloads, hasBaseline) {
		return nil, fmt.Errorf("the baseline %q is not among the contenders of this run", r.Baseline)
	}
	if err := r.Begin(); err != nil {
		return nil, err
	}
	for _, w := range r.workloads {
		w.arrangeBenchmarks()
	}
	if err = r.measure(ctx); err == nil && !r.ProfileOnly {
		p.countStatements(ctx)
	}
	return r.run, cmp.Or(err, ctx.Err())
}

func (p *packageRace) workUnit() string {
	unit := cmp.Or(p.Work, "recursions/op")
	if !strings.Contains(unit, "/") {
		unit += "/op"
	}
	return unit
}

func (p *packageRace) check() error {
	reportsWork := func(b Benchmark) bool { _, ok := b.First.Reported[p.workUnit()]; return ok }
	if p.Work != "" && !slices.ContainsFunc(p.Surveyed, reportsWork) {
		return fmt.Errorf("no benchmark reports %s, which --work names", p.workUnit())
	}
	hasKey := func(b Benchmark) bool { return strings.Contains(b.Name, "/"+p.By+"=") }
	if p.By != "" && !slices.ContainsFunc(p.Surveyed, hasKey) {
		return fmt.Errorf("no benchmark has %s= in its name, which --by names; the first is %s", p.By, p.Surveyed[0].Name)
	}
	return nil
}

// withoutSkips also leaves out the benchmarks that measure nothing.
func (p *packageRace) withoutSkips() []Benchmark {
	return slices.DeleteFunc(slices.Clone(p.Surveyed), func(b Benchmark) bool {
		switch {
		case b.Fault != nil && b.Fault.Kind == sampler.Skipped:
			p.note(fmt.Sprintf("%s is skipped: %s.", b.Name, b.Fault.Message))
		case b.Fault == nil && b.IsHollow():
			p.note(b.Name + " is left out: it ignores b.N, so it measures nothing.")
		case b.Fault == nil && !b.UsesOwnClock && p.Machine.GHz > 0 && b.Pace.IsEmptyLoop(p.Machine.GHz):
			p.note(b.Name + " is left out: it costs what an empty loop does, so the compiler may have deleted its work.")
		default:
			if b.WhyPlain != "" {
				p.note("These were plain runs, which are noisier than turns: " + b.WhyPlain + ".")
			}
			return false
		}
		return true
	})
}

// group makes the workloads, package by package.
func (p *packageRace) group(all []Benchmark) {
	var paths []string
	byPackage := map[string][]Benchmark{}
	for _, b := range all {
		if byPackage[b.Package] == nil {
			paths = append(paths, b.Package)
		}
		byPackage[b.Package] = append(byPackage[b.Package], b)
	}
	p.run.Package = p.Surveyed[0].Package
	if len(paths) > 1 {
		p.run.Package = p.Surveyed[0].Module
	}
	for _, importPath := range paths {
		for _, w := range p.groupPackage(byPackage[importPath], len(paths) > 1) {
			p.add(w)
		}
	}
}

func (p *packageRace) groupPackage(all []Benchmark, isQualified bool) (workloads []*workload) {
	pkg := all[0].Package
	var names []string
	for _, b := range all {
		names = append(names, b.Name)
	}
	problems := map[string]*record.Problem{}
	for i, at := range placeNames(names, p.By, path.Base(pkg)) {
		if isQualified {
			prefix := strings.TrimPrefix(pkg, path.Dir(all[0].Module)+"/") + ": "
			at.kind, at.workload = prefix+at.kind, prefix+at.workload
		}
		if problems[at.kind] == nil {
			problems[at.kind] = &record.Problem{
				Name: at.kind, Key: "case", Unit: strings.TrimSuffix(strings.TrimSuffix(p.workUnit(), "/op"), "s"), Unverified: true, Scales: true,
				About: "These are ordinary Go benchmarks of " + pkg + ". Nothing checked their answers.",
			}
		}
		own := slices.IndexFunc(workloads, func(w *workload) bool { return w.Name == at.workload })
		if own < 0 {
			own = len(workloads)
			stored := &record.Workload{Kind: at.kind, Name: at.workload, Size: at.size, Check: "answers not verified", Problem: problems[at.kind]}
			if isQualified {
				stored.Package = pkg
			}
			workloads = append(workloads, &workload{Workload: stored})
		}
		workloads[own].entries = append(workloads[own].entries, p.newEntry(all[i], at))
	}
	return workloads
}

func (p *packageRace) newEntry(b Benchmark, at place) *entry {
	label := at.contender
	if slices.ContainsFunc(p.Surveyed, func(other Benchmark) bool { return other.Procs != b.Procs }) {
		label += store.Suffix(b.Procs)
	}
	stem := at.kind + "." + label
	p.contenders[stem] = cmp.Or(p.contenders[stem], &contender{label: label, stem: stem})
	e := &entry{Entry: &record.Entry{Strategy: label, Benchmark: b.Name, Threads: max(1, b.Procs)}, of: p.contenders[stem], benchmark: b.Benchmark}
	e.Work = uint64(max(0, math.Round(b.First.Reported[p.workUnit()])))
	e.profile = func(ctx context.Context, length time.Duration) (cpu, allocs *profile.Recording, err error) {
		if cpu, err = b.Inspector.CPU(ctx, b.Benchmark, length); err != nil {
			return nil, nil, err
		}
		p.localShares[e.of] = cpu.LocalShare()
		if p.ProfileOnly && b.First.Bytes > 0 && b.WhyPlain == "" {
			allocs, err = b.Inspector.Allocations(ctx, b.Benchmark, b.Pace.CallsIn(length.Seconds()))
		}
		return cpu, allocs, err
	}
	if b.Fault != nil {
		p.fail(e.of, fmt.Sprintf("on %s: %s", at.workload, b.Fault.Message))
	}
	p.origins[e] = b
	return e
}

// countStatements takes those for the work, in each problem whose benchmarks report none.
func (p *packageRace) countStatements(ctx context.Context) {
	reportsWork := map[*record.Problem]bool{}
	for _, w := range p.workloads {
		reportsWork[w.Problem] = reportsWork[w.Problem] || slices.ContainsFunc(w.entries, func(e *entry) bool { return e.Work > 0 })
	}
	for _, w := range p.workloads {
		for _, e := range w.running() {
			const mostOfItsTime = 0.5
			switch b := p.origins[e]; {
			case reportsWork[w.Problem] || ctx.Err() != nil:
			case p.localShares[e.of] < mostOfItsTime:
				p.note("No statements are given for " + e.Strategy + ": most of its time is in code whose statements cannot be counted.")
			default:
				lines, err := b.Inspector.Statements(ctx, b.Benchmark, e.Samples[0].Calls)
				if err != nil {
					p.note(fmt.Sprintf("%s has no work: %v.", b.Package, err))
					continue
				}
				e.Work, w.Problem.Unit = uint64(math.Round(profile.Total(lines))), "statement"
				p.note(profile.StatementCaveat)
			}
		}
	}
}
