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
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/settings"
	"github.com/tourbench/tourbench/internal/console"
)

// gateFlags are those that compare, bisect and history share.
type gateFlags struct {
	gate.Options
	threshold, bench string
	pkg              *packageFlags
	cases            *caseFlags
}

func (a *app) gateFlags(cmd *cobra.Command, budget time.Duration) *gateFlags {
	f := &gateFlags{Options: gate.Options{Progress: console.Progress, Notify: console.Note}}
	cmd.Flags().StringVar(&f.threshold, "threshold", "5%", "the change for the worse that fails, in `PERCENT`")
	cmd.Flags().StringSliceVar(&f.Gate, "gate", nil, "the `UNITS` that can fail, as sec/op,allocs/op (default sec/op)")
	cmd.Flags().StringVar(&f.bench, "bench", ".", "revisions: run the benchmarks that match `REGEXP`, as for go test")
	cmd.Flags().DurationVar(&f.Budget, "budget", budget, "revisions: stop adding rounds to a comparison after `DURATION`")
	cmd.Flags().StringVar(&f.Prepare, "prepare", "", "revisions: run the shell `COMMAND` in each checkout before it is built")
	cmd.Flags().BoolVar(&f.All, "all", false, "revisions: time even the benchmarks that the change cannot reach")
	f.pkg = newPackageFlags(cmd, "revisions: the `PKG` of the benchmarks, from the module's root (default ./bench, or else ./...)")
	f.cases = a.caseFlags(cmd, true, "revisions: have the problem's benchmarks run each CASE of a list")
	return f
}

// options joins the flags and the project's settings. A flag wins.
func (f *gateFlags) options(cmd *cobra.Command) (gate.Options, error) {
	o, given := f.Options, cmd.Flags().Changed
	var threshold settings.Percent
	if err := threshold.UnmarshalText([]byte(f.threshold)); err != nil {
		return o, fmt.Errorf("--threshold %w", err)
	}
	if o.Budget <= 0 {
		return o, errors.New("--budget must be positive")
	}
	project, err := settings.Find(".")
	if err != nil {
		return o, err
	}
	if o.Target, err = f.pkg.target(cmd, project); err != nil {
		return o, err
	}
	if !given("threshold") && project.Threshold.Given {
		threshold = project.Threshold
	}
	if !given("gate") {
		o.Gate = project.Gate
	}
	if !given("prepare") {
		o.Prepare = project.Prepare
	}
	for _, b := range project.Benchmarks {
		o.Rules = append(o.Rules, gate.Rule{Match: b.Match.Regexp, Threshold: b.Threshold.Fraction})
	}
	if given("threshold") {
		o.Rules = nil
	}
	o.Threshold, o.Bench, o.Package = threshold.Fraction, f.bench, cmp.Or(o.Package, project.Package)
	o.RunEnv, err = f.caseEnv()
	return o, err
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

var sideWords = [2]string{"old", "new"}

func newWhatIfFlags(cmd *cobra.Command) *whatIfFlags {
	f := new(whatIfFlags)
	for side, word := range sideWords {
		cmd.Flags().StringArrayVar(&f.env[side], word+"-env", nil, "revisions: build and run the "+word+" side with `K=V`; may be repeated")
		cmd.Flags().StringVar(&f.flags[side], word+"-flags", "", "revisions: give go test -c the `FLAGS` for the "+word+" side")
	}
	cmd.Flags().StringVar(&f.from, "benchmarks-from", "", "revisions: with `new`, build the new side's test files against the old code too")
	return f
}

func (f *whatIfFlags) apply(o *gate.Options) error {
	if f.from != "" && f.from != "new" {
		return fmt.Errorf("--benchmarks-from takes only new, not %q", f.from)
	}
	o.BenchmarksFromNew = f.from == "new"
	for side, word := range sideWords {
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
		o.Variants[side] = gate.Variant{Env: f.env[side], Flags: parsed.Flags}
	}
	return nil
}
