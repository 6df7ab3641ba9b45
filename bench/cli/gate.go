package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/shlex"
	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/internal/console"
)

// gateFlags are those that compare, bisect and history share.
type gateFlags struct {
	threshold, bench, prepare string
	gate, copied              []string
	budget                    time.Duration
	all                       bool
	pkg                       *packageFlags
	cases                     *caseFlags
}

// budgetPerRow buys a whole round of a second a side, and some fifty short ones.
const budgetPerRow = 4 * time.Second

func (a *app) gateFlags(cmd *cobra.Command) *gateFlags {
	f, flags := new(gateFlags), cmd.Flags()
	flags.StringVar(&f.threshold, "threshold", "5%", "the change for the worse that fails, in `PERCENT`")
	flags.StringSliceVar(&f.gate, "gate", nil, "the `UNITS` that can fail, as sec/op,allocs/op (default sec/op)")
	flags.StringVar(&f.bench, "bench", ".", "revisions: run the benchmarks that match `REGEXP`, as for go test")
	flags.DurationVar(&f.budget, "budget", 0, "revisions: stop adding rounds after `DURATION` (default 4s for each benchmark that is timed)")
	flags.StringVar(&f.prepare, "prepare", "", "revisions: run the shell `COMMAND` in each checkout before it is built")
	flags.StringArrayVar(&f.copied, "copy", nil, "revisions: of what git ignores, give the checkouts the data that match `PATTERN`; may be repeated")
	flags.BoolVar(&f.all, "all", false, "revisions: time even the benchmarks that the change cannot reach")
	f.pkg = newPackageFlags(cmd, "revisions: the `PKG` of the benchmarks, from the module's root (default every package of every module)")
	f.cases = a.caseFlags(cmd, true, "revisions: have the problem's benchmarks run each CASE of a list")
	return f
}

// options joins the flags and the project's settings. A flag wins.
func (f *gateFlags) options(cmd *cobra.Command) (o gate.Options, b build.Options, err error) {
	given := cmd.Flags().Changed
	var threshold percent
	if err := threshold.UnmarshalText([]byte(f.threshold)); err != nil {
		return o, b, fmt.Errorf("--threshold %w", err)
	}
	if given("budget") && f.budget <= 0 {
		return o, b, errors.New("--budget must be positive")
	}
	project, err := findSettings(".")
	if err != nil {
		return o, b, err
	}
	if b.Target, err = f.pkg.target(cmd, project); err != nil {
		return o, b, err
	}
	o = gate.Options{
		Threshold:    threshold.Fraction,
		Gate:         f.gate,
		BudgetPerRow: budgetPerRow,
		GHz:          host.ClockGHz(),
		Progress:     console.Progress,
	}
	o.Sampling = sampler.Comparison{Budget: f.budget, Whole: b.Whole, WholeCalls: b.WholeCalls, Timeout: b.Limit(), Now: sampler.WallClock}
	b.Prepare, b.Copy, b.Bench, b.Package = f.prepare, f.copied, f.bench, cmp.Or(b.Package, project.Package)
	if !given("threshold") {
		for _, rule := range project.Benchmarks {
			o.Rules = append(o.Rules, gate.Rule{Match: rule.Match.Regexp, Threshold: rule.Threshold.Fraction})
		}
		if project.Threshold.Given {
			o.Threshold = project.Threshold.Fraction
		}
	}
	if !given("gate") {
		o.Gate = project.Gate
	}
	if !given("prepare") {
		b.Prepare = project.Prepare
	}
	if !given("copy") {
		b.Copy = project.Copy
	}
	b.RunEnv, err = f.caseEnv()
	return o, b, err
}

func (f *gateFlags) caseEnv() ([]string, error) {
	if f.cases.given() == 0 {
		return nil, nil
	}
	if _, err := f.cases.cases(); err != nil {
		return nil, err
	}
	for _, texts := range f.cases.texts {
		for i, text := range *texts {
			if _, err := os.Stat(text); err == nil { // a benchmark runs in its package's folder
				(*texts)[i], _ = filepath.Abs(text)
			}
		}
	}
	chosen, err := json.Marshal(f.cases.texts)
	return []string{problem.CasesVariable + "=" + string(chosen)}, err
}

// whatIfFlags give the two sides of a comparison different conditions.
type whatIfFlags struct {
	env   [2][]string
	flags [2]string
	from  string
}

func newWhatIfFlags(cmd *cobra.Command) *whatIfFlags {
	f := new(whatIfFlags)
	for side, word := range record.SideNames {
		cmd.Flags().StringArrayVar(&f.env[side], word+"-env", nil, "revisions: build and run the "+word+" side with `K=V`; may be repeated")
		cmd.Flags().StringVar(&f.flags[side], word+"-flags", "", "revisions: give go test -c the `FLAGS` for the "+word+" side")
	}
	cmd.Flags().StringVar(&f.from, "benchmarks-from", "", "revisions: with `new`, build the new side's test files against the old code too")
	return f
}

func (f *whatIfFlags) apply(o *build.Options) error {
	if f.from != "" && f.from != "new" {
		return fmt.Errorf("--benchmarks-from takes only new, not %q", f.from)
	}
	for side, word := range record.SideNames {
		for _, setting := range f.env[side] {
			if name, _, ok := strings.Cut(setting, "="); !ok || name == "" {
				return fmt.Errorf("--%s-env %q is not K=V", word, setting)
			}
		}
		words, err := shlex.Split(f.flags[side])
		if err != nil {
			return fmt.Errorf("--%s-flags: %w", word, err)
		}
		parsed, err := build.Target{}.WithTestFlags(words)
		if err == nil && len(parsed.Args) > 0 {
			err = fmt.Errorf("%s is not a build flag", parsed.Args[0])
		}
		if err != nil {
			return fmt.Errorf("--%s-flags: %w", word, err)
		}
		o.Conditions[side] = build.Conditions{Env: f.env[side], Flags: parsed.Flags}
	}
	return nil
}

func (f *whatIfFlags) tests() gate.Tests {
	if f.from == "new" {
		return gate.NewTests
	}
	return gate.OwnTests
}
