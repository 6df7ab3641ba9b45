package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
)

// A printing says how to print a run.
type printing struct{ json, brief bool }

func printingFlags(cmd *cobra.Command) *printing {
	v := new(printing)
	cmd.Flags().BoolVar(&v.json, "json", false, "print the figures as JSON")
	cmd.Flags().BoolVar(&v.brief, "brief", false, "print one table for each problem")
	return v
}

func (v *printing) print(run *runfile.Run, dir string, saved bool) error {
	figures := view.Work(run)
	switch {
	case v.json:
		return console.PrintJSON(figures.Summary(dir))
	case v.brief:
		console.Print(figures.Brief())
	default:
		console.Print(figures.Text())
	}
	if saved {
		console.Println(fmt.Sprintf("The files are in %s: open %s.", dir, filepath.Join(dir, runfile.HTMLName)))
	}
	return nil
}

func (a *app) runCommand() *cobra.Command {
	var rounds, threads console.Count
	var benchmarks race.Benchmarks
	cfg, choice := race.Config{Notify: console.Note}, race.Choice{Problems: a.problems, Isolate: true}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify, time and profile the strategies, and write a report",
		Example: "  bench run --suite quick\n  bench run --board 7x7 --strategy pruned,batch,batch:threads=2\n" +
			"  bench run --board 6x6 --exec 'mine=./count {rows} {cols}'\n  bench run --package ./sorting --by impl",
		Args: console.NoArgs,
	}
	flags := cmd.Flags()
	suite := console.ChoiceFlag(cmd, "suite", "the workloads and the time to spend", "default", "quick", "historic", "full")
	cases := a.caseFlags(cmd, true, "run each CASE of a list in place of the suite's")
	flags.StringSliceVar(&choice.Strategies, "strategy", nil, "run only these, as `A,B`; settings may follow a name, as in batch:threads=2")
	flags.StringArrayVar(&choice.Programs, "exec", nil, "also run a program, as `'NAME=PROGRAM {rows} {cols}'`; may be repeated")
	flags.StringVar(&cfg.Baseline, "baseline", "", "give speed-ups over `NAME` (default the plainest on each workload)")
	flags.Var(&rounds, "rounds", "interleaved rounds (default the suite's)")
	flags.Var(&threads, "threads", "threads for the strategies that have them (default 1)")
	flags.StringVar(&cfg.Dir, "out", "", "write the run to `DIR` (default a new folder under results)")
	flags.BoolVar(&choice.Explain, "explain", false, "add each strategy's instructions and mispredicted branches")
	pkg := newPackageFlags(cmd, "race the ordinary benchmarks of the Go packages `PKG`, such as ./...")
	pattern := flags.String("bench", ".", "with --package: the benchmarks that match `REGEXP`")
	flags.StringVar(&benchmarks.By, "by", "", "with --package: the `KEY` that names the contenders (default strategy, or the last that is no size)")
	flags.StringVar(&benchmarks.Work, "work", "", "with --package: the `UNIT` that counts the work (default recursions/op, or statements)")
	printing := printingFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		forProblems := append([]string{"strategy", "exec", "threads", "explain"}, cases.keys...)
		if benchmarks.Target, err = pkg.choose(cmd, forProblems, []string{"bench", "by", "work"}); err != nil {
			return err
		}
		if choice.Cases, err = cases.cases(); err != nil {
			return err
		}
		cfg.Suite, cfg.Rounds, cfg.Progress = suite.Value, int(rounds), console.Progress("measuring")
		cfg.Timeout, choice.Threads, benchmarks.Bench = pkg.timeout, int(threads), *pattern
		var result *race.Result
		if pkg.path != "" {
			result, err = race.Package(cmd.Context(), cfg, benchmarks)
		} else {
			result, err = race.Problems(cmd.Context(), cfg, choice)
		}
		if result == nil {
			return err
		}
		printErr := printing.print(result.Run, result.Dir, !errors.Is(err, race.ErrNotSaved))
		return cmp.Or(console.Failure(cmp.Or(err, result.Run.Err())), printErr)
	}
	return cmd
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a run's report.html, report.md and report.csv again, and print its tables",
		Args:  console.Args(1, 1, "one run folder"),
	}
	baseDir := cmd.Flags().String("base", "", "add the profiles of the run in `DIR` to the difference view")
	printing := printingFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir := args[0]
		run, err := runfile.Load(dir)
		var base *runfile.Run
		if err == nil && *baseDir != "" {
			base, err = runfile.Load(*baseDir)
		}
		if err != nil {
			return err
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		writeErr := view.Write(dir, run, base)
		return cmp.Or(printing.print(run, dir, writeErr == nil), console.Failure(writeErr))
	}
	return cmd
}
