package cli

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/history"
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
	flags := a.gateFlags(cmd, 15*time.Second)
	cmd.Flags().Lookup("threshold").Usage = "the least change that is a step, in `PERCENT`"
	cmd.Flags().Lookup("gate").Usage = "the `UNITS` to follow besides time and allocations"
	cmd.Flags().Lookup("budget").Usage = "confirm one commit's steps for `DURATION`; the two ends get four times that"
	format := console.ChoiceFlag(cmd, "format", "how to print the result", "text", "markdown", "json")
	out := cmd.Flags().String("out", "", "keep the measurements and a page in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options(cmd)
		if err != nil {
			return err
		}
		h, err := history.Run(cmd.Context(), args[0], *out, options)
		if h == nil {
			return err
		}
		if *out != "" && err == nil && len(h.Commits) > 0 {
			console.Note(fmt.Sprintf("the charts are in %s", filepath.Join(*out, history.PageName)))
		}
		if printErr := printResult(h, format.Value, h.Warnings()); printErr != nil {
			return printErr
		}
		return console.Failure(err)
	}
	return cmd
}
