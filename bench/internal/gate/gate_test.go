package gate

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

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/bench/internal/turns/turnstest"
	"github.com/tourbench/tourbench/internal/console"
)

// These tests drive the whole gate with benchmarks of known cost.

type fake = turnstest.Benchmark

const microsecond = 1e-6

// outOfReach is a scope that reaches all but some benchmarks.
type outOfReach []string

func (outOfReach) Watching(_ int, run func()) { run() }

func (names outOfReach) Reaches(name string) (bool, string) {
	return !slices.Contains(names, name), "nothing changed"
}

type gate struct {
	*turnstest.Machine
	Options
	contender
	fakes [2]*turnstest.Side
}

func newGate(seed uint64, before, after []fake) *gate {
	g := &gate{Machine: turnstest.NewMachine(seed), contender: contender{importPath: "fake", scope: outOfReach{}}}
	g.Options = Options{Threshold: 0.05, Budget: 30 * time.Second, Progress: func(string) func(float64) { return func(float64) {} }}
	for side, benchmarks := range [2][]fake{before, after} {
		g.fakes[side] = &turnstest.Side{Machine: g.Machine, Benchmarks: benchmarks}
		g.sides[side] = g.fakes[side]
	}
	return g
}

func (g *gate) try(ctx context.Context) (*Comparison, error) {
	c := &Comparison{Options: g.Options}
	if err := c.measure(ctx, []contender{g.contender}, g.Now); err != nil {
		return nil, err
	}
	return c, c.checkGate()
}

func (g *gate) run(t *testing.T) *Comparison {
	t.Helper()
	c, err := g.try(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *Comparison) row(name, unit string) *Row {
	return c.Rows[slices.IndexFunc(c.Rows, func(r *Row) bool { return r.Name == name && r.Unit == unit })]
}

func near(got, want, tolerance float64) bool { return math.Abs(got/want-1) <= tolerance }

func TestTheColumnsAreTheCostOfACall(t *testing.T) {
	coldCache := func(calls int) float64 { return 1 + 500/float64(calls) }
	for name, test := range map[string]struct {
		old, new fake
		method   string
	}{
		"plain computing":        {fake{}, fake{}, "turns of 2 ms"},
		"a wait for a core":      {fake{Queueing: 3}, fake{Queueing: 1}, "turns of 2 ms"},
		"a lazy first call":      {fake{Lazy: 0.2}, fake{Lazy: 2}, "turns of 2 ms"},
		"untimed set-up":         {fake{Overhead: 0.1}, fake{}, "turns of 50 ms"},
		"set-up on the timer":    {fake{Opening: 0.004}, fake{Opening: 0.004}, "turns of 200 ms"},
		"a lock":                 {fake{Locks: true}, fake{Locks: true}, "one side at a time"},
		"work between the turns": {fake{}, fake{Spins: true}, "one side at a time"},
		"a dear start":           {fake{}, fake{Factor: func(calls int) float64 { return min(2, coldCache(calls)) }}, "turns of "},
		"a cost of long runs":    {fake{Factor: func(calls int) float64 { return min(1, 0.5+float64(calls)/2e5) }}, fake{}, "one side at a time"},
	} {
		test.old.Name, test.old.Call, test.old.Noise = "Work", microsecond, 0.01
		test.new.Name, test.new.Call, test.new.Noise = "Work", 1.2*microsecond, 0.01
		c := newGate(1, []fake{test.old}, []fake{test.new}).run(t)
		row := c.row("Work", record.TimeUnit)
		isTrue := near(row.Old, microsecond, 0.03) && near(row.New, 1.2*microsecond, 0.03) && near(row.Ratio.Value, 1.2, 0.03)
		if !isTrue || !row.Regression || !strings.HasPrefix(row.Method, test.method) || console.Status(c.Err(false)) != console.ExitFailure {
			t.Errorf("%s: want 1 µs and 1.2 µs by %s, and got\n%s", name, test.method, c.Text())
		}
	}
}

func TestADriftingMachineFallsOnBothSides(t *testing.T) {
	g := newGate(1, []fake{{Name: "Work", Call: 0.05}}, []fake{{Name: "Work", Call: 0.05}})
	g.Slowdown = func(now time.Duration) float64 { return math.Exp(now.Seconds() / 5) }
	g.Budget = time.Second
	if row := g.run(t).row("Work", record.TimeUnit); !near(row.Ratio.Value, 1, 0.003) {
		t.Errorf("the ratio is %v", row.Ratio)
	}
}

func TestSidesMakeTheSameCallsUnlessTheyAreFarApart(t *testing.T) {
	for factor, wantSame := range map[float64]bool{3: true, 100: false} {
		c := newGate(1, []fake{{Name: "Work", Call: microsecond}}, []fake{{Name: "Work", Call: factor * microsecond}}).run(t)
		p := c.pairs[0]
		if same := p.old.Samples[0].Calls == p.new.Samples[0].Calls; same != wantSame || !near(c.Rows[0].Ratio.Value, factor, 0.001) {
			t.Errorf("%v times as slow: %d and %d calls, and the ratio %v", factor, p.old.Samples[0].Calls, p.new.Samples[0].Calls, c.Rows[0].Ratio)
		}
	}
}

func TestEveryRoundHasALayoutOfItsOwn(t *testing.T) {
	g := newGate(1, []fake{{Name: "Work", Call: microsecond}}, []fake{{Name: "Work", Call: microsecond}})
	g.run(t)
	if want := []int{0, 0, 1, 2, 3, 4, 5}; !slices.Equal(g.fakes[0].Started, want) || !slices.Equal(g.fakes[1].Started, want) {
		t.Errorf("the layouts were %v and %v, want %v", g.fakes[0].Started, g.fakes[1].Started, want)
	}
}

func TestTheIntervalIsAsWideAsTheNoiseEarns(t *testing.T) {
	noisy := []fake{{Name: "Work", Call: microsecond, Luck: 0.01}}
	var widths []float64
	for seed := range uint64(40) {
		g := newGate(seed, noisy, noisy)
		widths = append(widths, g.run(t).Rows[0].Ratio.Spread(1))
	}
	// Six ratios with a deviation of 1.4% give 3.36 · 1.4% / √6, and their mean adds a little.
	if width := stats.Middle(widths); width < 0.017 || width > 0.028 {
		t.Errorf("the typical interval reaches %.1f%%, want about 2.2%%", 100*width)
	}
}

func many(rows int, like fake) (all []fake) {
	for row := range rows {
		like.Name = fmt.Sprint("Row", row)
		all = append(all, like)
	}
	return all
}

func TestBothErrorRates(t *testing.T) {
	noisy := fake{Call: 100 * microsecond, Noise: 0.03, Luck: 0.02, LayoutLuck: 0.01}
	for rows, trials := range map[int]int{1: 300, 40: 60} {
		var differences, missed, passedAsSame, decided int
		for seed := range uint64(trials) {
			identical := newGate(seed, many(rows, noisy), many(rows, noisy)).run(t)
			differences += min(1, identical.count(func(r *Row) bool { return r.Verdict == stats.Worse || r.Verdict == stats.Better }))
			decided += identical.count(func(r *Row) bool { return r.Gated && r.Verdict == stats.Same })

			slower := many(rows, noisy)
			slower[0].Call *= 1.1
			if !newGate(seed, many(rows, noisy), slower).run(t).row("Row0", record.TimeUnit).Regression {
				missed++
			}
			slower[0].Call = 1.051 * noisy.Call
			if newGate(seed, many(1, noisy), slower[:1]).run(t).Rows[0].Verdict == stats.Same {
				passedAsSame++
			}
		}
		if 20*differences > trials || 20*missed > trials || 14*passedAsSame > trials || 100*decided < 95*rows*trials {
			t.Errorf("%d rows, %d trials: %d false differences, %d missed 10%%, %d passed 5.1%% as the same; %d rows decided",
				rows, trials, differences, missed, passedAsSame, decided)
		}
	}
}

func TestTheBudgetGoesToTheRowsNearestAVerdict(t *testing.T) {
	rows := append(many(20, fake{Call: 0.005, Luck: 0.04}), fake{Name: "Hopeless", Call: 0.2, Luck: 0.5})
	g := newGate(1, rows, rows)
	g.Budget, g.LinkTime = 25*time.Second, 50*time.Millisecond
	c := g.run(t)
	decided := c.count(func(r *Row) bool { return r.Gated && r.Verdict == stats.Same })
	if hopeless := c.row("Hopeless", record.TimeUnit); g.Now() > g.Budget+time.Second || decided < 15 || hopeless.Samples > 9 {
		t.Errorf("after %v:\n%s", g.Now(), c.Text())
	}
}

func TestASlowSuiteStopsAndSaysThatItIsNoPass(t *testing.T) {
	rows := many(3, fake{Call: 2, Luck: 0.01})
	g := newGate(1, rows, rows)
	c := g.run(t)
	if g.Now() > g.Budget+turns.Grace+4*time.Second || !strings.Contains(c.Summary(), "no pass") {
		t.Errorf("after %v:\n%s", g.Now(), c.Text())
	}
	if lenient, strict := console.Status(c.Err(false)), console.Status(c.Err(true)); lenient != 0 || strict != console.ExitUndecided {
		t.Errorf("the statuses are %d, and %d with --strict", lenient, strict)
	}
}

func TestAnInterruptKeepsTheRoundsSoFar(t *testing.T) {
	rows := many(2, fake{Call: 0.01, Luck: 0.3})
	g := newGate(1, rows, rows)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	g.Slowdown = func(now time.Duration) float64 {
		if now > 3*time.Second {
			interrupt()
		}
		return 1
	}
	c, err := g.try(ctx)
	if err != nil || !c.Interrupted || c.Rows[0].Samples < 2 || g.Now() > 4*time.Second {
		t.Fatalf("after %v: %+v, %v", g.Now(), c, err)
	}
}

func TestNothingVanishes(t *testing.T) {
	fine := fake{Name: "Fine", Call: microsecond}
	odd := func(kind turns.FaultKind, from int) fake {
		return fake{Name: "Odd", Call: microsecond, Fault: &turns.Fault{Kind: kind, Message: "the reason"}, FaultsFrom: from}
	}
	sound := fake{Name: "Odd", Call: microsecond}
	for name, test := range map[string]struct {
		old, new fake
		status   int
		want     string
	}{
		"a new failure":           {sound, odd(turns.Failed, 0), 1, `Odd +FAILED: the reason`},
		"a new crash":             {sound, odd(turns.Crashed, 0), 1, `Odd +FAILED: the reason`},
		"a new hang":              {sound, odd(turns.Hung, 0), 1, `Odd +FAILED: the reason`},
		"a later failure":         {sound, odd(turns.Failed, 3), 1, `Odd +FAILED: the reason`},
		"an old crash":            {odd(turns.Crashed, 0), sound, 0, `Odd failed on the old side.*the reason`},
		"a later one, on the old": {odd(turns.Crashed, 3), sound, 0, `Odd failed on the old side.*the reason`},
		"a crash on both":         {odd(turns.Crashed, 0), odd(turns.Crashed, 0), 0, `Odd fails on both sides.*the reason`},
		"a new skip":              {sound, odd(turns.Skipped, 0), 0, `Odd is skipped on the new side: the reason`},
		"a skip on both":          {odd(turns.Skipped, 0), odd(turns.Skipped, 0), 0, `Odd is skipped: the reason`},
		"another name":            {sound, fake{Name: "Even", Call: 1e-6}, 0, `(?s)old side only: Odd.*new side only: Even`},
	} {
		g := newGate(1, []fake{test.old, fine}, []fake{test.new, fine})
		g.Timeout = time.Second
		c := g.run(t)
		got := c.Text() + strings.Join(c.Warnings, "\n")
		isRestCompared := c.row("Fine", record.TimeUnit).Verdict == stats.Same
		if console.Status(c.Err(false)) != test.status || !regexp.MustCompile(test.want).MatchString(got) || !isRestCompared {
			t.Errorf("%s: %v, with\n%s\nwant status %d with %s", name, c.Err(false), got, test.status, test.want)
		}
	}
}

func TestAPackageThatDoesNotBuildFailsTheGate(t *testing.T) {
	g := newGate(1, many(2, fake{Call: microsecond}), nil)
	g.sides[1], g.failures[1] = nil, "cannot build fake"
	if c := g.run(t); console.Status(c.Err(false)) != console.ExitFailure || len(c.Warnings) > 0 {
		t.Errorf("%v, with %q", c.Err(false), c.Warnings)
	}
}

func TestEachUnitHasItsOwnDirection(t *testing.T) {
	// The reported values differ from turn to turn, so that they are not taken for counts.
	wobbling := func(value float64, units ...string) fake {
		reported := map[string]float64{}
		b := fake{Name: "Work", Call: microsecond, Allocs: value, Reported: reported}
		b.Factor = func(calls int) float64 {
			for _, unit := range units {
				reported[unit] = value * (1 + float64(calls%7)/1e4)
			}
			return 1
		}
		return b
	}
	g := newGate(1, []fake{wobbling(10, "misses/op", "rows/s")}, []fake{wobbling(20, "misses/op", "rows/s")})
	g.Gate = []string{"misses/op", "rows/s"}
	c := g.run(t)
	for unit, want := range map[string]stats.Verdict{"misses/op": stats.Worse, "rows/s": stats.Better, record.AllocsUnit: stats.Worse} {
		if row := c.row("Work", unit); row.Verdict != want || !near(row.Ratio.Value, 2, 0.01) || row.Regression != (unit == "misses/op") {
			t.Errorf("%s: %+v", unit, row)
		}
	}
	g.Gate = []string{"hits/op"}
	if _, err := g.try(t.Context()); err == nil || !strings.Contains(err.Error(), "hits/op") {
		t.Errorf("a gate on a unit that nothing reports gives %v", err)
	}
}

func TestTheLastMatchingRuleSetsTheThreshold(t *testing.T) {
	g := newGate(1, many(2, fake{Call: microsecond}), many(2, fake{Call: 1.03 * microsecond}))
	g.Rules = []Rule{{regexp.MustCompile("Row"), 0.5}, {regexp.MustCompile("^Row1"), 0.02}}
	if c := g.run(t); c.row("Row0", record.TimeUnit).Verdict != stats.Same || !c.row("Row1", record.TimeUnit).Regression {
		t.Error(c.Text())
	}
}

func TestAnUnchangedBenchmarkStillShowsWhatIsGross(t *testing.T) {
	after := many(4, fake{Call: microsecond})
	after[1].Call *= 2
	after[2].Allocs = 1
	after[3].Fault = &turns.Fault{Message: "wrong"}
	g := newGate(1, many(4, fake{Call: microsecond}), after)
	g.scope, g.Gate = outOfReach{"Row0", "Row1", "Row2", "Row3"}, []string{record.TimeUnit, record.AllocsUnit}
	c := g.run(t)
	quiet := c.row("Row0", record.TimeUnit)
	if quiet.Unchanged == "" || quiet.Samples != 1 || quiet.Verdict != stats.Same {
		t.Errorf("%+v", quiet)
	}
	if !c.row("Row1", record.TimeUnit).Regression || !c.row("Row2", record.AllocsUnit).Regression || !c.row("Row3", record.TimeUnit).failed() {
		t.Error(c.Text())
	}
}

func TestThreadsThatWaitForCoresGetAnIntervalRoundBothAccounts(t *testing.T) {
	c := newGate(1, []fake{{Name: "Work", Call: microsecond, Threads: 2, Queueing: 0.5}}, []fake{{Name: "Work", Call: microsecond}}).run(t)
	if ratio := c.Rows[0].Ratio; !near(ratio.Low, 1/1.5, 0.01) || !near(ratio.High, 1, 0.01) || c.Rows[0].Verdict != stats.Undecided {
		t.Error(c.Text())
	}
}

func TestPlainRunsServeASideThatCannotTakeTurns(t *testing.T) {
	crashes := fake{Name: "Odd", Call: microsecond, Fault: &turns.Fault{Kind: turns.Crashed, Message: "panic"}}
	g := newGate(1, []fake{crashes, {Name: "Work", Call: microsecond}}, []fake{crashes, {Name: "Work", Call: 2 * microsecond}})
	g.fakes[0].Plain = true
	if row := g.run(t).row("Work", record.TimeUnit); row.Method != "plain runs" || !near(row.Ratio.Value, 2, 0.001) || !row.Regression {
		t.Errorf("%+v", row)
	}
}

func TestRegressionsComeFirstAndQuietRowsAreFolded(t *testing.T) {
	after := many(60, fake{Call: microsecond})
	after[50].Call *= 1.1
	after[55].Call *= 2
	g := newGate(1, many(60, fake{Call: microsecond}), after)
	g.Gate = []string{record.TimeUnit, record.AllocsUnit}
	const want = `^benchmark .*\nRow55 .*\nRow50 .*\n\n118 rows .*\n` +
		`sec/op: 2 worse, 0 better, 58 same, 0 undecided; allocs/op: 0 worse, 0 better, 60 same, 0 undecided; 0 failed; 2 regressions.\n$`
	if text := g.run(t).Text(); !regexp.MustCompile(want).MatchString(text) {
		t.Error(text)
	}
}

func TestALostGateStopsEarly(t *testing.T) {
	elapsed := func(slowdown float64) time.Duration {
		noisy := fake{Name: "Noisy", Call: 0.05, Luck: 0.15}
		g := newGate(1, []fake{noisy, {Name: "Plain", Call: microsecond}}, []fake{noisy, {Name: "Plain", Call: slowdown * microsecond}})
		g.Budget, g.LostBudget = 30*time.Second, 5*time.Second
		g.run(t)
		return g.Now()
	}
	if lost, open := elapsed(1.5), elapsed(1); lost > 7*time.Second || open < 10*time.Second {
		t.Errorf("it took %v with a regression, and %v without", lost, open)
	}
}

// stillborn is a side whose process dies before it names a benchmark.
type stillborn struct{ turns.Side }

func (stillborn) Start(context.Context, int, []string) (turns.Process, error) {
	return nil, errors.New("panic: in init")
}

func TestAPanicBeforeAnyBenchmarkFailsTheGate(t *testing.T) {
	work := []fake{{Name: "Work", Call: microsecond}}
	g := newGate(1, work, work)
	g.sides[1] = stillborn{g.sides[1]}
	if err := g.run(t).Err(false); err == nil || !strings.Contains(err.Error(), "panic: in init") {
		t.Errorf("got %v", err)
	}
}

func noisySuite(size int, noise float64) (suite []fake) {
	for i := range size {
		suite = append(suite, fake{Name: fmt.Sprint("Work", i), Call: microsecond, Noise: noise})
	}
	return suite
}

func TestNoiseSeldomSwaysTheReferee(t *testing.T) {
	g := newGate(1, noisySuite(200, 0.25), noisySuite(200, 0.25))
	lengthened := slices.DeleteFunc(g.run(t).Rows, func(row *Row) bool { return row.Role != record.Time || row.Method == "turns of 2 ms" })
	if len(lengthened) > 20 {
		t.Errorf("%d of 200 benchmarks were given longer turns", len(lengthened))
	}
}

func TestASieveKeepsOnlyWhatMayDiffer(t *testing.T) {
	after := noisySuite(10, 0.005)
	after[3].Call, after[6].Allocs = 1.1*microsecond, 1
	g := newGate(1, noisySuite(10, 0.005), after)
	g.Rounds, g.Sieve = 3, turns.Screening
	for _, row := range g.run(t).Rows {
		differs := row.Name == "Work3" || row.Name == "Work6"
		if row.Dismissed() == differs || differs != (row.Samples == 3) {
			t.Errorf("%s in %s: dismissed %t after %d rounds", row.Name, row.Unit, row.Dismissed(), row.Samples)
		}
	}
}

// Each commit of a history is confirmed like this. Here none changes anything, on a very noisy host.
func TestFiftyConfirmationsShareOneChanceOfError(t *testing.T) {
	const histories, commits = 40, 50
	noisy := fake{Call: 100 * microsecond, Noise: 0.1, Luck: 0.1}
	wrong := map[uint64]bool{}
	for seed := range uint64(histories * commits) {
		g := newGate(seed, many(3, noisy), many(3, noisy))
		g.Budget, g.Sieve, g.Repeats = 5*time.Second, turns.Confirming, commits
		if g.run(t).count(func(r *Row) bool { return r.Verdict == stats.Worse || r.Verdict == stats.Better }) > 0 {
			wrong[seed/commits] = true
		}
	}
	const mostByLuck = 5 // at a rate of one in twenty
	if len(wrong) > mostByLuck {
		t.Errorf("%d of %d histories have a false step", len(wrong), histories)
	}
}
