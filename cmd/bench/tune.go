package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/internal/tune"
	"github.com/tourbench/tourbench/internal/worker"
)

func (a *app) tuneCommand() *cobra.Command {
	var flags workloadFlags
	cmd := &cobra.Command{
		Use:   "tune NAME",
		Short: "Try the build flags and settings that may speed a strategy up",
		Long:  "Try profile-guided optimisation, GOAMD64, bounds checks off, GOGC and the strategy's parameters.\nIt needs the Go toolchain and a checkout.",
		Args:  oneArg("one strategy"),
	}
	flags.register(cmd)
	budget := cmd.Flags().Duration("budget", 30*time.Second, "confirm the winner for at most `DURATION`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		board, err := flags.chosenBoard()
		if err != nil {
			return err
		}
		report, err := tune.Run(cmd.Context(), worker.Request{Strategy: args[0], Board: board, Walk: flags.walk}, max(*budget, time.Second), a.status.progress)
		if errors.Is(err, tune.ErrWrong) {
			return failure{err}
		}
		if err == nil {
			a.print(report.String())
		}
		return err
	}
	return cmd
}
