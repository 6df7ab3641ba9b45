package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/memory"
)

func countCommand() *cobra.Command {
	var (
		flags                  boardFlags
		strategy, limit, shard string
		asJSON                 bool
		options                = tour.Options{Notify: console.Note}
	)
	cmd := &cobra.Command{
		Use:     "count BOARD",
		Short:   "Count the tours of a board",
		Long:    "Count the tours of a board: ROWSxCOLS, a board file, or - for standard input.",
		Example: "  bench count 14x14\n  bench count 7x7 --strategy pruned --json\n  bench count 20x20 --checkpoint ckpt --confirm",
		Args:    console.Args(1, 1, "one board, such as 7x7"),
	}
	flags.register(cmd)
	threads := threadsFlag(cmd)
	cmd.Flags().StringVar(&strategy, "strategy", "", "the strategy `NAME` (default the fastest that applies)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the count, the work and the time as JSON")
	cmd.Flags().StringVar(&limit, "memory", "", "use at most `SIZE`, such as 512MiB")
	cmd.Flags().StringVar(&options.Checkpoint, "checkpoint", "", "save progress in `DIR`, and resume from it")
	cmd.Flags().StringVar(&shard, "shard", "", "do part `K/N` and print it as JSON, for bench merge")
	cmd.Flags().BoolVar(&options.Confirm, "confirm", false, "check the frontier sweep's count with a spare modulus")
	cmd.Flags().StringToIntVar(&options.Params, "param", nil, "set a strategy's parameter, as `NAME=N`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		b, err := flags.board(args[0])
		if err != nil {
			return err
		}
		var s tour.Strategy
		if strategy == "" {
			s = tour.Fastest(b)
		} else if s, err = tourStrategy(strategy); err != nil {
			return err
		}
		if limit != "" {
			if options.Memory, err = memory.Parse(limit); err != nil {
				return err
			}
		}
		info := s.Info()
		if options.Confirm && info.Name != "frontier" {
			return fmt.Errorf("--confirm needs --strategy frontier: %s uses no moduli", info.Name)
		}
		if info.Note != "" && strategy != "" {
			console.Note(info.Name + ": " + info.Note)
		}
		if !info.Threads && *threads > 1 && cmd.Flags().Changed("threads") {
			console.Note(info.Name + " uses one thread")
		}
		options.Threads, options.Progress = int(*threads), console.Progress("counting")
		if shard != "" {
			return countShard(cmd, s, b, options, shard)
		}
		began := time.Now()
		result, err := s.Count(cmd.Context(), b, options)
		if err != nil {
			return err
		}
		return printCount(info, result, time.Since(began), asJSON)
	}
	return cmd
}

func countShard(cmd *cobra.Command, s tour.Strategy, b tour.Board, options tour.Options, which string) error {
	k, n, ok := parsePair(which, "/")
	if !ok || k > n || n > maxInt32 {
		return fmt.Errorf("--shard %q is not a shard: write K/N, with K from 1 to N", which)
	}
	shard, err := tour.CountShard(cmd.Context(), s, b, options, int(k), int(n))
	if err != nil {
		return err
	}
	if shard.Idle {
		console.Note(fmt.Sprintf("shard %d/%d has nothing to do; merge it with the others all the same", k, n))
	}
	return console.PrintJSON(shard)
}

// A countReport is the JSON form of a count.
type countReport struct {
	Count      string  `json:"count"`
	Recursions *uint64 `json:"recursions,omitempty"`
	Updates    *uint64 `json:"updates,omitempty"`
	Strategy   string  `json:"strategy"`
	Seconds    float64 `json:"seconds,omitempty"`
}

func printCount(info tour.Info, result tour.Result, took time.Duration, asJSON bool) error {
	if !asJSON {
		console.Println(result.Tours.String())
		return nil
	}
	report := countReport{Count: result.Tours.String(), Recursions: &result.Work, Strategy: info.Name, Seconds: took.Seconds()}
	if info.Tree == tour.Frontier {
		report.Recursions, report.Updates = nil, &result.Work
	}
	return console.PrintJSON(report)
}
