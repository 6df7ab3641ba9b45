package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/internal/compare"
)

func (a *app) compareCommand() *cobra.Command {
	options := compare.Options{Progress: a.status.progress}
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Say whether NEW is slower than OLD, and fail if it is",
		Long: "Compare two run folders, two Go benchmark files, or two git revisions, with . for the working tree.\n" +
			"The exit status is 1 for a wrong count, or for a significant slowdown past the threshold.",
		Example: "  bench compare old.txt new.txt\n  bench compare HEAD . --bench 'Tour/10x4/pruned'",
		Args:    someArgs(2, 2, "two run folders, benchmark files or revisions"),
	}
	threshold := cmd.Flags().String("threshold", "5%", "the slowdown that fails, in `PERCENT`")
	cmd.Flags().StringVar(&options.Bench, "bench", ".", "revisions: run the benchmarks that match `REGEXP`, as for go test")
	cmd.Flags().StringVar(&options.Package, "package", "./bench", "revisions: the `DIR` of the benchmarks, from the module's root")
	cmd.Flags().DurationVar(&options.Budget, "budget", 2*time.Minute, "revisions: stop adding rounds after `DURATION`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		digits, marked := strings.CutSuffix(strings.TrimSpace(*threshold), "%")
		percent, err := strconv.ParseFloat(digits, 64)
		// A bare 0.05 could mean 5%.
		if err != nil || !(percent >= 0 && percent < 1e6) || !marked && percent > 0 && percent < 1 {
			return fmt.Errorf("--threshold %q is not a percentage: write one such as 5%%", *threshold)
		}
		if options.Threshold = percent / 100; options.Budget <= 0 {
			return errors.New("--budget must be positive")
		}
		comparison, err := compare.Run(cmd.Context(), args[0], args[1], options)
		if err != nil {
			return err
		}
		for _, warning := range comparison.Warnings {
			a.status.note("warning: " + warning)
		}
		a.print(comparison.Table().Text(""))
		return asFailure(comparison.Err())
	}
	return cmd
}
