package race

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/benchtext"
	"github.com/tourbench/tourbench/bench/internal/flame"
	"github.com/tourbench/tourbench/bench/internal/gobuild"
	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// Benchmarks chooses ordinary Go benchmarks, and says how to read their names.
type Benchmarks struct {
	gobuild.Target
	Pattern string // as for go test -bench
	// By is the key of the part of a name that tells contenders apart. By default it is strategy, or else the last part.
	By   string
	Work string // the metric that counts the work, such as nodes/op
}

// Package races the benchmarks of a package. Their answers are not verified.
func Package(ctx context.Context, cfg Config, b Benchmarks) (*Result, error) {
	r, err := newRace(cfg, "")
	if err != nil {
		return nil, err
	}
	scratch, err := gobuild.NewScratch(ctx, "--package")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	tests, found, err := scratch.Benchmarks(ctx, b.Target, b.Pattern)
	if err != nil {
		return nil, err
	}
	if r.ProfileOnly && len(found) > 1 {
		if found, err = gobuild.One(found, b.Pattern); err != nil {
			return nil, err
		}
	}
	r.run.Package = tests.ImportPath
	workloads, err := b.group(tests, found)
	if err != nil {
		return nil, err
	}
	isBaseline := func(w *workload) bool {
		return slices.ContainsFunc(w.entrants, func(e *entrant) bool { return e.Strategy == r.Baseline })
	}
	if r.Baseline != "" && !slices.ContainsFunc(workloads, isBaseline) {
		return nil, fmt.Errorf("the baseline %q is not among the contenders of this run", r.Baseline)
	}
	enter := func(ctx context.Context) error {
		for _, w := range workloads {
			for _, e := range w.entrants {
				if e.subject.Err == nil {
					e.subject.FindPace(ctx, r.Timeout)
				}
				e.Work = e.subject.Pace.Work
				r.blame(w, e)
			}
			r.add(w)
		}
		return nil
	}
	return r.conduct(ctx, enter, func(context.Context) error { return nil })
}

// group makes a problem of each benchmark function, and a workload of each name without its contender.
func (b Benchmarks) group(tests *gobuild.Tests, found []*benchtext.Series) ([]*workload, error) {
	work := cmp.Or(b.Work, "recursions/op")
	if !strings.Contains(work, "/") {
		work += "/op"
	}
	reportsWork := func(s *benchtext.Series) bool { return len(s.Values[work]) > 0 }
	if b.Work != "" && !slices.ContainsFunc(found, reportsWork) {
		return nil, fmt.Errorf("no benchmark reports %s, which --work names", work)
	}
	hasKey := func(s *benchtext.Series) bool { return strings.Contains(s.Name, "/"+b.By+"=") }
	if b.By != "" && !slices.ContainsFunc(found, hasKey) {
		return nil, fmt.Errorf("no benchmark has %s= in its name, which --by names; the first is %s", b.By, found[0].Name)
	}

	var workloads []*workload
	problems, standings := map[string]*runfile.Problem{}, map[string]*standing{}
	for _, s := range found {
		kind, name, label := b.split(s.Name, path.Base(tests.ImportPath))
		if problems[kind] == nil {
			problems[kind] = &runfile.Problem{
				Name: kind, Key: "case", Unit: strings.TrimSuffix(strings.TrimSuffix(work, "/op"), "s"), Unverified: true,
				About: "These are ordinary Go benchmarks of " + tests.ImportPath + ". Nothing checked their answers.",
			}
		}
		at := slices.IndexFunc(workloads, func(w *workload) bool { return w.Name == name })
		if at < 0 {
			at = len(workloads)
			stored := &runfile.Workload{Kind: kind, Name: name, Size: sizeIn(name), Check: "answers not verified", Problem: problems[kind]}
			workloads = append(workloads, &workload{Workload: stored})
		}
		stem := kind + "." + label
		if standings[stem] == nil {
			standings[stem] = &standing{label: label, stem: stem}
		}
		e := &entrant{
			Entry: &runfile.Entry{Strategy: label, Benchmark: s.Name, Threads: 1}, subject: tests.Subject(s.Name, work), contender: standings[stem],
		}
		e.profile = func(ctx context.Context, length time.Duration) (_, _ *flame.Recording, _ error) {
			return tests.Profile(ctx, s.Name, e.subject.Pace.Seconds, length)
		}
		if s.Failure != "" {
			e.subject.Err = errors.New(s.Failure)
		}
		workloads[at].entrants = append(workloads[at].entrants, e)
	}
	return workloads, nil
}

// split reads a name such as Solve/n=10/impl=bits as the problem Solve, the workload Solve/n=10
// and the contender bits. Benchmarks without parts are contenders of one workload, the package.
func (b Benchmarks) split(name, pkg string) (kind, workload, contender string) {
	parts := strings.Split(name, "/")
	if len(parts) == 1 {
		return pkg, pkg, name
	}
	key := cmp.Or(b.By, "strategy") + "="
	at := slices.IndexFunc(parts, func(part string) bool { return strings.HasPrefix(part, key) })
	if at < 1 {
		at = len(parts) - 1
	}
	contender = parts[at]
	if _, value, keyed := strings.Cut(contender, "="); keyed && value != "" {
		contender = value
	}
	return parts[0], strings.Join(slices.Delete(slices.Clone(parts), at, at+1), "/"), contender
}

var lastNumber = regexp.MustCompile(`^[^/]+/(?:\w+=)?(\d{1,9})$`)

// sizeIn finds the size in a name such as Solve/n=10, or returns 0.
func sizeIn(workload string) (size int) {
	if match := lastNumber.FindStringSubmatch(workload); match != nil {
		size, _ = strconv.Atoi(match[1]) // nine digits always fit
	}
	return size
}
