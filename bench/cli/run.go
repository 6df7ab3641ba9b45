package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
)

// A printing says how to print a run.
type printing struct{ json, brief bool }

func printingFlags(cmd *cobra.Command) *printing {
	v := new(printing)
	cmd.Flags().BoolVar(&v.json, "json", false, "print the figures as JSON")
	cmd.Flags().BoolVar(&v.brief, "brief", false, "print only the first tables")
	return v
}

func (v *printing) print(run *record.Run, dir string, saved bool) error {
	figures := stats.FiguresOf(run)
	switch {
	case v.json:
		return console.PrintJSON(view.RunData(figures, dir))
	case v.brief:
		console.Print(view.Brief(figures).Text())
	default:
		console.Print(view.Run(figures).Text())
	}
	if saved {
		console.Println(fmt.Sprintf("The files are in %s: open %s.", dir, filepath.Join(dir, store.HTMLName)))
	}
	return nil
}

func (a *app) runCommand() *cobra.Command {
	var rounds, threads console.Count
	var benchmarks race.Benchmarks
	var out string
	cfg, choice := raceConfig(), race.Choice{Problems: a.problems}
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
	flags.StringVar(&out, "out", "", "write the run to `DIR` (default a new folder under results)")
	flags.BoolVar(&choice.Simulates, "explain", false, "add each strategy's instructions, from valgrind if there are no counters")
	pkg := newPackageFlags(cmd, "race the ordinary benchmarks of the Go packages `PKG`, such as ./...")
	pattern := flags.String("bench", ".", "with --package: the benchmarks that match `REGEXP`")
	flags.StringVar(&benchmarks.By, "by", "", "with --package: the `KEY` that names the contenders (default strategy, or the last that is no size)")
	flags.StringVar(&benchmarks.Work, "work", "", "with --package: the `UNIT` that counts the work (default recursions/op, or statements)")
	printing := printingFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		forProblems := append([]string{"strategy", "exec", "threads", "explain"}, cases.keys...)
		target, err := pkg.choose(cmd, forProblems, []string{"bench", "by", "work"})
		if err != nil {
			return err
		}
		if choice.Cases, err = cases.cases(); err != nil {
			return err
		}
		cfg.Suite, cfg.Rounds, cfg.Progress = suite.Value, int(rounds), console.Progress("measuring")
		cfg.Timeout = pkg.timeout
		choice.Threads = int(threads)
		target.Bench = *pattern
		folder := &view.Folder{Dir: out}
		cfg.Begin, cfg.Checkpoint = folder.Reserve, folder.Checkpoint
		var run *record.Run
		if pkg.path != "" {
			run, err = racePackage(cmd.Context(), cfg, target, benchmarks)
		} else {
			run, err = raceProblems(cmd.Context(), cfg, choice)
		}
		saveErr := folder.Finish(run)
		if run == nil {
			return err
		}
		printErr := printing.print(run, folder.Dir, saveErr == nil)
		return cmp.Or(console.Failure(cmp.Or(errors.Join(err, saveErr), run.Err())), printErr)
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
		run, err := store.Load(dir)
		var base *record.Run
		if err == nil && *baseDir != "" {
			base, err = store.Load(*baseDir)
		}
		if err != nil {
			return err
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		writeErr := (&view.Folder{Dir: dir}).WriteReport(run, base)
		return cmp.Or(printing.print(run, dir, writeErr == nil), console.Failure(writeErr))
	}
	return cmd
}
