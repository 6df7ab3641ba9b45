package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect GOOD BAD",
		Short: "Find the first commit that is a regression",
		Long: "Print the first commit after GOOD that is a regression from it, in a benchmark in which BAD is one.\n" +
			"It touches neither the working tree nor the index.",
		Example: "  bench bisect v1.2.0 HEAD --bench Encode --package ./codec",
		Args:    console.Args(2, 2, "two revisions"),
	}
	flags := a.gateFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		options, buildOptions, err := flags.options(cmd)
		if err != nil {
			return err
		}
		builder, err := build.NewBuilder(ctx, "bisect", buildOptions)
		if err != nil {
			return err
		}
		defer builder.Remove()
		good, bad, err := builder.Range(ctx, args[0], args[1])
		if err != nil {
			return err
		}
		options.Sampling.StopsAtRegression = true
		b := gate.Bisection{
			Options: options, Revisions: &gate.Builds{Builder: builder, All: flags.all, Progress: console.Progress},
			Suspects: builder.Suspects, Tried: noteTried, Good: []string{good}, Bad: bad,
		}
		switch err := b.Run(ctx); {
		case ctx.Err() != nil:
			console.Note(fmt.Sprintf("so far, %.12s is good and %.12s is bad", b.Good[len(b.Good)-1], b.Bad))
			return err
		case errors.Is(err, gate.ErrNoRegression):
			return console.Failure(err)
		case err != nil:
			return err
		}
		if len(b.Skipped) > 0 {
			console.Note("warning: the slowdown may also have come with a commit that was skipped: " + strings.Join(b.Skipped, ", "))
		}
		console.Println(b.Bad)
		return nil
	}
	return cmd
}

func noteTried(commit string, isBad bool, watched []*gate.Row, skipped error) {
	if skipped != nil {
		console.Note(fmt.Sprintf("%.12s is skipped: %v", commit, skipped))
		return
	}
	state, row := "good", watched[0]
	if isBad {
		state = "bad"
	}
	console.Note(fmt.Sprintf("%.12s is %s: %s %s %s, %s", commit, state, row.Name, row.Unit, view.Change(row.Ratio.Value), view.Verdict(row)))
}
