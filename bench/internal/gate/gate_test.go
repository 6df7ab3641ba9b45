package gate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/gate/gatetest"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/sampler/samplertest"
	"github.com/tourbench/tourbench/bench/internal/view"
)

// These tests drive the whole gate with benchmarks of known cost.

type fake = samplertest.Benchmark

const microsecond = 1e-6

var many = samplertest.Many

type trial struct {
	*gatetest.Repository
	options gate.Options
	// adjust, if it is set, may change the sides before they are measured.
	adjust func(*gate.Sides)
}

func newTrial(seed uint64, before, after []fake) *trial {
	r := gatetest.New(seed, before, after)
	return &trial{Repository: r, options: r.Options()}
}

func (g *trial) try(ctx context.Context) (*gate.Comparison, error) {
	sides, err := g.Pair(ctx, "old", "new")
	if err != nil {
		return nil, err
	}
	if g.adjust != nil {
		g.adjust(sides)
	}
	return gate.Measure(ctx, sides, g.options)
}

func (g *trial) run(t *testing.T) *gate.Comparison {
	t.Helper()
	c, err := g.try(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func rowOf(c *gate.Comparison, name, unit string) *gate.Row {
	return c.Select(func(r *gate.Row) bool { return r.Name == name && r.Unit == unit })[0]
}

func timeOf(c *gate.Comparison, name string) *gate.Row { return rowOf(c, name, record.TimeUnit) }

func text(c *gate.Comparison) string { return view.Comparison(c, true).Text() }

func near(got, want, tolerance float64) bool { return math.Abs(got/want-1) <= tolerance }

func TestTheColumnsAreTheCostOfACall(t *testing.T) {
	const more = 0.2 * microsecond
	onceFull := func(from, to, _ int) float64 { return 2 * more * float64(max(0, to-max(from, 500_000))) }
	sizedByN := func(from, to, n int) float64 { return more * float64(to-from) * min(1, float64(n)/5e5) }
	dearer := fake{Call: 1.2 * microsecond}
	for name, test := range map[string]struct {
		old, new fake
		turns    sampler.Turns
	}{
		"plain computing":        {fake{}, dearer, sampler.AtSlices},
		"a wait for a core":      {fake{Queueing: 3}, fake{Call: dearer.Call, Queueing: 1}, sampler.AtSlices},
		"untimed set-up":         {fake{SetUp: 0.1}, dearer, sampler.AtSlices},
		"a cost that comes late": {fake{}, fake{Call: microsecond, Extra: onceFull}, sampler.AtSlices},
		"data sized by b.N":      {fake{}, fake{Call: microsecond, Extra: sizedByN}, sampler.AtSlices},
		"no loop":                {fake{HasNoLoop: true}, dearer, sampler.ByClock},
		"a lock":                 {fake{Locks: true}, fake{Call: dearer.Call, Locks: true}, sampler.Apart},
		"work between the turns": {fake{}, fake{Call: dearer.Call, Spins: true}, sampler.Apart},
		"a cache lost in turns":  {fake{}, fake{Call: dearer.Call, Rewarming: 1}, sampler.NoTurns},
	} {
		test.old.Name, test.old.Call, test.old.Noise = "Work", microsecond, 0.01
		test.new.Name, test.new.Noise = "Work", 0.01
		c := newTrial(1, []fake{test.old}, []fake{test.new}).run(t)
		row := timeOf(c, "Work")
		isTrue := near(row.Old, microsecond, 0.03) && near(row.New, 1.2*microsecond, 0.03) && near(row.Ratio.Value, 1.2, 0.03)
		if !isTrue || !row.Regression || row.Method != test.turns.String() || c.Outcome().Status != gate.Failed {
			t.Errorf("%s: want 1 µs and 1.2 µs by %s, and got, by %s\n%s", name, test.turns, row.Method, text(c))
		}
	}
}

func TestALateCostOfParallelWorkersMustComeAgain(t *testing.T) {
	for rounds, isRegression := range map[int]bool{1: false, 100: true} {
		dearRounds := rounds
		sharesALine := func(from, to, n int) float64 {
			if from < 100_000 || dearRounds == 0 {
				return 0
			}
			if to == n {
				dearRounds--
			}
			return microsecond * float64(to-from)
		}
		before := fake{Name: "Work", Call: microsecond, Workers: 2, Noise: 0.01}
		after := before
		after.Extra = sharesALine
		c := newTrial(1, []fake{before}, []fake{after}).run(t)
		if row := timeOf(c, "Work"); row.Regression != isRegression || row.Verdict == record.Undecided {
			t.Errorf("with the cost in %d whole rounds:\n%s", rounds, text(c))
		}
	}
}

func TestADriftingMachineFallsOnBothSides(t *testing.T) {
	work := []fake{{Name: "Work", Call: 0.05, Locks: true}}
	g := newTrial(1, work, work)
	g.Slowdown = func(now time.Duration) float64 { return math.Exp(now.Seconds() / 5) }
	g.options.Sampling.Rounds, g.options.Sampling.Whole = 12, 50*time.Millisecond
	if row := timeOf(g.run(t), "Work"); !near(row.Ratio.Value, 1, 0.005) {
		t.Errorf("the ratio is %v", row.Ratio)
	}
}

func TestSidesMakeTheSameCallsUnlessTheyAreFarApart(t *testing.T) {
	for factor, wantSame := range map[float64]bool{3: true, 100: false} {
		g := newTrial(1, []fake{{Name: "Work", Call: microsecond}}, []fake{{Name: "Work", Call: factor * microsecond}})
		ratio := timeOf(g.run(t), "Work").Ratio
		before, after := g.Last[record.Old].Orders[1].Calls, g.Last[record.New].Orders[1].Calls
		if (before == after) != wantSame || !near(ratio.Value, factor, 0.001) {
			t.Errorf("%v times as slow: %d and %d calls, and the ratio %v", factor, before, after, ratio)
		}
	}
}

func TestEveryRoundHasALayoutOfItsOwn(t *testing.T) {
	g := newTrial(1, many(1, fake{Call: microsecond}), many(1, fake{Call: microsecond}))
	g.run(t)
	if want := []int{0, 0, 1, 2, 3, 4, 5}; !slices.Equal(g.Last[0].Layouts, want) || !slices.Equal(g.Last[1].Layouts, want) {
		t.Errorf("the layouts were %v and %v, want %v", g.Last[0].Layouts, g.Last[1].Layouts, want)
	}
}

func TestBothErrorRates(t *testing.T) {
	if testing.Short() {
		t.Skip("the simulation takes seconds")
	}
	noisy := fake{Call: 400 * microsecond, Noise: 0.03, Luck: 0.02, LayoutLuck: 0.01}
	for rows, trials := range map[int]int{1: 200, 20: 20} {
		var differences, missed, passedAsSame, decided int
		for seed := range uint64(trials) {
			identical := newTrial(seed, many(rows, noisy), many(rows, noisy)).run(t)
			differences += min(1, len(identical.Select(func(r *gate.Row) bool { return r.Verdict.IsDifference() })))
			decided += len(identical.Select(func(r *gate.Row) bool { return r.Gated && r.Verdict == record.Same }))

			slower := many(rows, noisy)
			slower[0].Call *= 1.1
			if !timeOf(newTrial(seed, many(rows, noisy), slower).run(t), "Row0").Regression {
				missed++
			}
			slower[0].Call = 1.051 * noisy.Call
			if timeOf(newTrial(seed, many(1, noisy), slower[:1]).run(t), "Row0").Verdict == record.Same {
				passedAsSame++
			}
		}
		mostByLuck := 1 + trials/20
		if max(differences, missed, passedAsSame) > mostByLuck || 100*decided < 90*rows*trials {
			t.Errorf("%d rows, %d trials: %d false differences, %d missed 10%%, %d passed 5.1%% as the same; %d rows decided",
				rows, trials, differences, missed, passedAsSame, decided)
		}
	}
}

func TestTheStatusSaysWhetherItCouldTell(t *testing.T) {
	for name, test := range map[string]struct {
		luck     float64
		isStrict bool
		want     gate.Status
		lastLine string
	}{
		"decided":          {0.005, true, gate.Passed, "It passes."},
		"bounded":          {0.1, false, gate.Passed, "It passes."},
		"bounded, strict":  {0.1, true, gate.CouldNotTell, "It could not tell."},
		"beyond any bound": {0.9, false, gate.CouldNotTell, "It could not tell."},
	} {
		rows := many(1, fake{Call: 0.2, Luck: test.luck})
		g := newTrial(3, rows, rows)
		g.options.Strict, g.options.Sampling.Budget = test.isStrict, 8*time.Second
		c := g.run(t)
		if c.Outcome().Status != test.want || !strings.HasSuffix(text(c), test.lastLine+"\n") || g.Now() > 9*time.Second+sampler.Grace {
			t.Errorf("%s: status %d after %v, with\n%s", name, c.Outcome().Status, g.Now(), text(c))
		}
	}
}

func TestOnlyTheDefaultBudgetIsOverrunForAnUnboundedRow(t *testing.T) {
	const budget = 20 * time.Second // the default for one row
	for given, isOverrun := range map[time.Duration]bool{0: true, budget: false} {
		lucky := many(1, fake{Call: 400 * microsecond, Luck: 0.8, SetUp: 0.3})
		g := newTrial(1, lucky, lucky)
		g.options.Sampling.Budget = given
		if took := g.run(t).Took; took > budget*3/2 != isOverrun {
			t.Errorf("with --budget %v it took %v", given, took)
		}
	}
}

func TestTheOverrunGrowsWithTheRows(t *testing.T) {
	const rows, budget = 30, 30 * 4 * time.Second
	lucky := many(rows, fake{Call: 400 * microsecond, Luck: 0.8, SetUp: 0.1})
	if took := newTrial(1, lucky, lucky).run(t).Took; took < budget*14/10 || took > budget*16/10 {
		t.Errorf("it took %v, want half as long again as %v", took, budget)
	}
}

func TestASmallRareCostIsConfirmed(t *testing.T) {
	flush := func(from, to, _ int) float64 { return 0.09 * microsecond * 40_000 * float64(to/40_000-from/40_000) }
	plain, flushing := many(8, fake{Call: microsecond}), many(8, fake{Call: microsecond, Extra: flush})
	for _, row := range newTrial(1, plain, flushing).run(t).Select(func(r *gate.Row) bool { return r.Unit == record.TimeUnit }) {
		if !row.Regression {
			t.Errorf("%s is %+v", row.Name, row.Finding)
		}
	}
}

func TestLongRoundsDoNotShareTheirProcesses(t *testing.T) {
	const rows, shortRounds = 8, 5
	g := newTrial(1, many(rows, fake{Call: microsecond}), many(rows, fake{Call: microsecond}))
	g.run(t)
	if processes := len(g.Last[record.New].Layouts); processes < rows+shortRounds {
		t.Errorf("a side had %d processes", processes)
	}
}

func TestAGrossChangeNeedsTwoCallsASide(t *testing.T) {
	g := newTrial(1, []fake{{Name: "Fetch", Call: 0.01}}, []fake{{Name: "Fetch", Call: 30}})
	g.options.Sampling.Budget = 5 * time.Second
	if c := g.run(t); c.Outcome().Status != gate.Failed || len(g.Last[record.New].Orders) != 1 {
		t.Errorf("after %d rounds:\n%s", len(g.Last[record.New].Orders), text(c))
	}
}

func TestProgressNeverGoesBackwardsAndAnInterruptKeepsTheRounds(t *testing.T) {
	rows := many(2, fake{Call: 0.01, Luck: 0.3})
	g := newTrial(1, rows, rows)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	told := map[string][]float64{}
	g.options.Progress = func(label string) func(float64) {
		return func(done float64) {
			if told[label] = append(told[label], done); g.Now() > 8*time.Second {
				interrupt()
			}
		}
	}
	c, err := g.try(ctx)
	if err != nil || !c.Interrupted || c.Rows[0].Samples < 2 || g.Now() > 11*time.Second {
		t.Fatalf("after %v: %+v, %v", g.Now(), c, err)
	}
	if len(told["comparing"]) < 4 || !slices.IsSorted(told["comparing"]) {
		t.Errorf("the progress was %v", told)
	}
}

func TestNothingVanishes(t *testing.T) {
	fine := fake{Name: "Fine", Call: microsecond}
	odd := func(kind sampler.FaultKind, from int) fake {
		return fake{Name: "Odd", Call: microsecond, Fault: &sampler.Fault{Kind: kind, Message: "the reason"}, FaultsFrom: from}
	}
	sound := fake{Name: "Odd", Call: microsecond}
	for name, test := range map[string]struct {
		old, new fake
		status   gate.Status
		want     string
	}{
		"a new failure":           {sound, odd(sampler.Failed, 0), 1, `Odd +FAILED: the reason`},
		"a new crash":             {sound, odd(sampler.Crashed, 0), 1, `Odd +FAILED: the reason`},
		"a new hang":              {sound, odd(sampler.TimedOut, 0), 1, `Odd +FAILED: `},
		"a later failure":         {sound, odd(sampler.Failed, 3), 1, `Odd +FAILED: the reason`},
		"an old crash":            {odd(sampler.Crashed, 0), sound, 0, `Odd failed on the old side.*the reason`},
		"a later one, on the old": {odd(sampler.Crashed, 3), sound, 0, `Odd failed on the old side.*the reason`},
		"a crash on both":         {odd(sampler.Crashed, 0), odd(sampler.Crashed, 0), 0, `Odd fails on both sides.*the reason`},
		"a new skip":              {sound, odd(sampler.Skipped, 0), 0, `Odd is skipped on the new side: the reason`},
		"a skip on both":          {odd(sampler.Skipped, 0), odd(sampler.Skipped, 0), 0, `Odd is skipped: the reason`},
		"another name":            {sound, fake{Name: "Even", Call: 1e-6}, 0, `(?s)old side only: Odd.*new side only: Even`},
		"it ignores b.N":          {sound, fake{Name: "Odd", Call: 1e-3, IgnoresCalls: true}, 3, `Odd +sec/op +- +- +- +- .*measures nothing`},
	} {
		c := newTrial(1, []fake{test.old, fine}, []fake{test.new, fine}).run(t)
		isRestCompared := timeOf(c, "Fine").Verdict == record.Same
		if c.Outcome().Status != test.status || !regexp.MustCompile(test.want).MatchString(text(c)) || !isRestCompared {
			t.Errorf("%s: %v, with\n%s\nwant status %d with %s", name, c.Outcome().Reason, text(c), test.status, test.want)
		}
	}
}

// stillborn is a side whose process dies before it names a benchmark.
type stillborn struct{ sampler.Side }

func (stillborn) Start(context.Context, sampler.Launch) (sampler.Process, error) {
	return nil, errors.New("panic: in init")
}

func TestAFailureOutsideTheBenchmarksFailsTheGate(t *testing.T) {
	work := many(2, fake{Call: microsecond})
	unbuilt, before, after := newTrial(1, work, nil), newTrial(1, work, work), newTrial(1, work, work)
	before.adjust = func(s *gate.Sides) { s.Packages[0].Sides[record.New] = stillborn{before.Last[record.New]} }
	after.adjust = func(*gate.Sides) { after.Last[record.New].CrashAtEnd = "panic: in teardown" }
	for want, g := range map[string]*trial{"cannot build": unbuilt, "in init": before, "in teardown": after} {
		if o := g.run(t).Outcome(); o.Status != gate.Failed || !strings.Contains(o.Reason.Error(), want) {
			t.Errorf("got %v, want %s", o.Reason, want)
		}
	}
}

func TestEachUnitHasItsOwnDirectionAndOnlyTheGatedFail(t *testing.T) {
	costing := func(value float64) []fake {
		reported := map[string]float64{"misses/op": value, "rows/s": value, "hit-%": value}
		return []fake{{Name: "Work", Call: value * microsecond, Allocs: value, Reported: reported}}
	}
	g := newTrial(1, costing(10), costing(20))
	g.adjust = func(*gate.Sides) {
		for _, side := range g.Last {
			side.Output = "Unit hit-% better=higher\n"
		}
	}
	g.options.Gate = []string{"misses/op", "rows/s", "hit-%"}
	c := g.run(t)
	for unit, want := range map[string]record.Verdict{
		"misses/op": record.Worse, "rows/s": record.Better, "hit-%": record.Better, record.AllocsUnit: record.Worse, record.TimeUnit: record.Worse,
	} {
		if row := rowOf(c, "Work", unit); row.Verdict != want || !near(row.Ratio.Value, 2, 0.01) || row.Regression != (unit == "misses/op") {
			t.Errorf("%s: %+v", unit, row)
		}
	}
	g.options.Gate = []string{"hits/op"}
	if _, err := g.try(t.Context()); err == nil || !strings.Contains(err.Error(), "hits/op") {
		t.Errorf("a gate on a unit that nothing reports gives %v", err)
	}
}

func TestLessThanOneAllocationACallCounts(t *testing.T) {
	g := newTrial(1, many(1, fake{Call: microsecond}), many(1, fake{Call: microsecond, Allocs: 0.9}))
	g.options.Gate = []string{record.AllocsUnit}
	if row := rowOf(g.run(t), "Row0", record.AllocsUnit); !row.Regression || row.New != 0.9 {
		t.Errorf("%+v", row)
	}
}

func TestTheLastMatchingRuleSetsTheThreshold(t *testing.T) {
	g := newTrial(1, many(2, fake{Call: microsecond}), many(2, fake{Call: 1.03 * microsecond}))
	g.options.Rules = []gate.Rule{{Match: regexp.MustCompile("Row"), Threshold: 0.5}, {Match: regexp.MustCompile("^Row1"), Threshold: 0.02}}
	if c := g.run(t); timeOf(c, "Row0").Verdict != record.Same || !timeOf(c, "Row1").Regression {
		t.Error(text(c))
	}
}

func TestAnUnchangedBenchmarkStillShowsAChangeAtTheThreshold(t *testing.T) {
	after := many(4, fake{Call: microsecond})
	after[1].Call *= 1.06
	after[2].Allocs = 1
	after[3].Fault = &sampler.Fault{Message: "wrong"}
	g := newTrial(1, many(4, fake{Call: microsecond}), after)
	g.OutOfReach, g.options.Gate = []string{"Row0", "Row1", "Row2", "Row3"}, []string{record.TimeUnit, record.AllocsUnit}
	c := g.run(t)
	if quiet := timeOf(c, "Row0"); !quiet.IsUnchanged || quiet.Samples != 2 || quiet.Verdict != record.Same {
		t.Errorf("%+v", quiet)
	}
	if !timeOf(c, "Row1").Regression || !rowOf(c, "Row2", record.AllocsUnit).Regression || !timeOf(c, "Row3").Failed() {
		t.Error(text(c))
	}
}

func TestThreadsThatWaitForCoresGetAnIntervalRoundBothAccounts(t *testing.T) {
	c := newTrial(1, []fake{{Name: "Work", Call: microsecond, Cores: 2, Queueing: 0.5}}, []fake{{Name: "Work", Call: microsecond}}).run(t)
	if ratio := c.Rows[0].Ratio; !near(ratio.Low, 1/1.5, 0.01) || !near(ratio.High, 1, 0.01) || c.Rows[0].Verdict != record.Undecided {
		t.Error(text(c))
	}
}

func TestASmallBudgetSaysHowManyCallsItCovered(t *testing.T) {
	rows := many(10, fake{Call: 100 * microsecond})
	for budget, want := range map[time.Duration]int{0: 0, 5 * time.Second: 2000} {
		g := newTrial(1, rows, rows)
		g.options.Sampling.Budget = budget
		if covered := timeOf(g.run(t), "Row0").Covered; covered < want*9/10 || covered > want {
			t.Errorf("with a budget of %v it covered %d calls, want about %d", budget, covered, want)
		}
	}
}

func TestBisectionFindsTheCommitAndSkipsWhatDoesNotBuild(t *testing.T) {
	r := gatetest.New(1, nil, nil)
	var commits []string
	for i, cost := range []float64{1, 1, 1.02, 0, 1.02, 1.3, 1.3, 1.3} {
		commits = append(commits, fmt.Sprint("c", i))
		if cost > 0 {
			r.Revisions[commits[i]] = many(2, fake{Call: cost * microsecond, Luck: 0.005})
		}
	}
	var skipped []string
	b := gate.Bisection{Options: r.Options(), Revisions: r, Good: []string{"c0"}, Bad: "c7"}
	b.Suspects = func(_ context.Context, bad string, good []string) ([]string, error) {
		return commits[slices.Index(commits, slices.Max(good))+1 : slices.Index(commits, bad)], nil
	}
	b.Tried = func(commit string, _ bool, _ []*gate.Row, err error) {
		if err != nil {
			skipped = append(skipped, commit)
		}
	}
	if err := b.Run(t.Context()); err != nil || b.Bad != "c5" || len(b.Skipped) > 0 || !slices.Equal(skipped, []string{"c3"}) {
		t.Errorf("it blames %s, having skipped %v: %v", b.Bad, skipped, err)
	}
	b = gate.Bisection{Options: r.Options(), Revisions: r, Good: commits[:1], Bad: "c2"}
	if err := b.Run(t.Context()); !errors.Is(err, gate.ErrNoRegression) {
		t.Errorf("a change of 2%% gives %v", err)
	}
}
