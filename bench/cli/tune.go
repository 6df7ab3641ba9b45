package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/sampler"
	"github.com/tourbench/tourbench/bench/internal/tune"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) tuneCommand() *cobra.Command {
	options := tune.Options{Now: sampler.WallClock, Progress: console.Progress}
	cmd := &cobra.Command{
		Use:   "tune NAME",
		Short: "Try the build flags and settings that may speed a strategy or a benchmark up",
		Long:  "Try profile-guided optimisation, GOAMD64, bounds checks off, GOGC and the strategy's parameters.\nIt needs the Go toolchain and the source.",
		Args:  console.Args(1, 1, "one strategy"),
	}
	cases := a.caseFlags(cmd, false, "the CASE to solve (default one that suits the strategy)")
	pkg := newPackageFlags(cmd, "NAME is a benchmark of the Go package `PKG`")
	cmd.Flags().DurationVar(&options.Budget, "budget", 30*time.Second, "confirm the winner for at most `DURATION`")
	cmd.Flags().StringSliceVar(&options.Families, "try", nil, "try only these `KINDS`, of "+strings.Join(tune.Families, ","))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if at := slices.IndexFunc(options.Families, func(family string) bool { return !slices.Contains(tune.Families, family) }); at >= 0 {
			return fmt.Errorf("--try %q is none of %s", options.Families[at], strings.Join(tune.Families, ", "))
		}
		target, err := pkg.choose(cmd, cases.keys, nil)
		if err != nil {
			return err
		}
		options.Timeout = target.Limit()
		report, err := a.tune(cmd.Context(), args[0], cases, target, options)
		if errors.Is(err, tune.ErrWrong) {
			return console.Failure(err)
		}
		if report != nil && (err == nil || cmd.Context().Err() != nil) {
			console.Print(view.Tuning(report).Text())
		}
		return err
	}
	return cmd
}

func (a *app) tune(ctx context.Context, name string, cases *caseFlags, target build.Target, o tune.Options) (*tune.Report, error) {
	scratch, err := build.NewScratch(ctx, "tune")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	if target.Package != "" {
		target.Bench = name
		return tune.Benchmark(ctx, scratch, target, o)
	}
	c, err := a.problems.Contender(name)
	if err != nil {
		return nil, err
	}
	k, err := cases.one(c)
	if err != nil {
		return nil, err
	}
	return tune.Contender(ctx, scratch, c, k, o)
}
