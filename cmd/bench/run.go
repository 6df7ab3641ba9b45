package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/internal/runfile"
)

func (a *app) runCommand() *cobra.Command {
	var rounds, threads count
	cfg := bench.Config{Notify: a.status.note}
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Verify, time and profile the strategies, and write a report",
		Example: "  bench run --suite quick\n  bench run --board 7x7 --strategy pruned,batch,batch:threads=2\n" +
			"  bench run --board 6x6 --exec 'mine=./count {rows} {cols}'",
		Args: noArgs,
	}
	flags := cmd.Flags()
	suite := choiceFlag(cmd, "suite", "the workloads and the time to spend", "default", "quick", "historic", "full")
	boards := flags.StringSlice("board", nil, "run these boards in place of the suite's, as `6x6,10x4`")
	flags.StringSliceVar(&cfg.Walks, "walk", nil, "run these walks in place of the suite's, as `A336402,A330979:1000000`")
	flags.StringSliceVar(&cfg.Strategies, "strategy", nil, "run only these, as `A,B`; settings may follow a name, as in batch:threads=2")
	flags.StringArrayVar(&cfg.Programs, "exec", nil, "also run a program, as `'NAME=PROGRAM {rows} {cols}'`; may be repeated")
	flags.StringVar(&cfg.Baseline, "baseline", "", "give speed-ups over `NAME` (default the plainest on each board)")
	flags.Var(&rounds, "rounds", "interleaved rounds (default the suite's)")
	flags.Var(&threads, "threads", "threads for the strategies that have them (default 1)")
	flags.DurationVar(&cfg.Timeout, "timeout", 0, "stop a call that takes longer than `DURATION` (default 1m for programs, else none)")
	flags.StringVar(&cfg.Dir, "out", "", "write the run to `DIR` (default a new folder under results)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for _, argument := range *boards {
			b, err := readBoard(argument)
			if err != nil {
				return err
			}
			cfg.Boards = append(cfg.Boards, b)
		}
		cfg.Suite, cfg.Rounds, cfg.Threads, cfg.Progress = suite.value, int(rounds), int(threads), a.status.progress("measuring")
		results, err := bench.Run(cmd.Context(), cfg)
		if results == nil {
			return err
		}
		_ = results.WriteTable(a.stdout())
		a.println(fmt.Sprintf("The files are in %s: open %s.", results.Dir(), filepath.Join(results.Dir(), runfile.HTMLName)))
		return asFailure(cmp.Or(err, results.Err()))
	}
	return cmd
}
