package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/history"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history A..B",
		Short: "Show how each benchmark moved over a range of commits, and at which",
		Long: "Follow the first parents from A to B, and measure each commit that reaches a benchmark against the one before.\n" +
			"With --out, the same command resumes, and a longer range measures only the new commits.",
		Example: "  bench history v1.2.0..HEAD --out history",
		Args:    console.Args(1, 1, "a range, as A..B"),
	}
	flags := a.gateFlags(cmd)
	cmd.Flags().Lookup("threshold").Usage = "the least change that is a step, in `PERCENT`"
	cmd.Flags().Lookup("gate").Usage = "the `UNITS` to follow besides time and allocations"
	cmd.Flags().Lookup("budget").Usage = "measure one commit for `DURATION`, and the two ends for four times that (default 1s a benchmark)"
	format := console.ChoiceFlag(cmd, "format", "how to print the result", "text", "markdown", "json")
	out := cmd.Flags().String("out", "", "keep the measurements and a page in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		h, err := walkHistory(cmd, flags, args[0], *out)
		if err != nil {
			return err
		}
		var writeErr error
		if *out != "" && len(h.Commits) > 0 {
			page := filepath.Join(*out, store.HistoryPageName)
			if writeErr = atomicfile.Write(page, view.HistoryPage(h, view.Machine(host.Describe(""))).WritePage); writeErr == nil {
				console.Note("the charts are in " + page)
			}
		}
		document := func(hasWarnings bool) view.Document { return view.History(h, hasWarnings) }
		return cmp.Or(printResult(format.Value, document, view.HistoryData(h), h.Ends.Warnings), console.Failure(writeErr))
	}
	return cmd
}

func walkHistory(cmd *cobra.Command, flags *gateFlags, revisions, dir string) (*history.History, error) {
	options, buildOptions, err := flags.options(cmd)
	if err != nil {
		return nil, err
	}
	builder, err := build.NewBuilder(cmd.Context(), "history", buildOptions)
	if err != nil {
		return nil, err
	}
	defer builder.Remove()
	commits, err := listCommits(cmd.Context(), builder.Repository, revisions)
	if err != nil {
		return nil, err
	}
	options.BudgetPerRow, options.CountThreshold = time.Second, history.CountThreshold
	silence := func(string) func(float64) { return func(float64) {} }
	walk := history.Walk{
		Options: options, Measured: new(record.Measurements), Save: func() error { return nil },
		Steps: &gate.Builds{Builder: builder, Tests: gate.LikeTests, All: flags.all, OnlyReached: true, Progress: silence},
		Ends:  &gate.Builds{Builder: builder, Tests: gate.LikeTests, All: flags.all, Progress: console.Progress},
	}
	if dir != "" {
		if walk.Measured, err = store.OpenHistory(dir, historySettings(options, buildOptions, flags.all)); err != nil {
			return nil, err
		}
		walk.Save = func() error { return console.Failure(store.SaveHistory(dir, walk.Measured)) }
	}
	return walk.Run(cmd.Context(), commits)
}

// listCommits returns A, and then the first parents up to B.
func listCommits(ctx context.Context, r *build.Repository, revisions string) ([]record.Commit, error) {
	from, to, hasDots := strings.Cut(revisions, "..")
	if !hasDots || from == "" || strings.HasPrefix(to, ".") {
		return nil, errors.New("history takes A..B, such as v1.0.0..HEAD")
	}
	first, last, err := r.Range(ctx, from, cmp.Or(to, "HEAD"))
	if err != nil {
		return nil, err
	}
	return r.FirstParents(ctx, first, last)
}

// historySettings are the choices that a stored history must share to be resumed. Their spellings are part of its format.
func historySettings(o gate.Options, b build.Options, timesAll bool) map[string]string {
	var rules, cpus []string
	for _, rule := range o.Rules {
		rules = append(rules, fmt.Sprintf("%s=%g", rule.Match, rule.Threshold))
	}
	for _, procs := range b.CPUs {
		cpus = append(cpus, fmt.Sprint(procs))
	}
	chosen := map[string]string{
		"package": b.Package, "bench": b.Bench, "skip": b.Skip, "prepare": b.Prepare, "cpu": strings.Join(cpus, " "),
		"threshold": fmt.Sprintf("%g%%", 100*o.Threshold), "thresholds": strings.Join(rules, " "), "gate": strings.Join(o.Gate, ","),
		"build flags": strings.Join(b.Flags, " "), "test flags": strings.Join(b.Args, " "), "cases": strings.Join(b.RunEnv, " "),
	}
	if timesAll {
		chosen["all"] = "true"
	}
	maps.DeleteFunc(chosen, func(_, value string) bool { return value == "" })
	return chosen
}
