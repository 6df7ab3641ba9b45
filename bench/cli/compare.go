package cli

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare (OLD NEW | BASE...HEAD)",
		Short: "Say whether NEW is worse than OLD, and fail if it is",
		Long: "Compare two run folders, two Go benchmark files, or two git revisions, with . for the working tree and - for standard input.\n" +
			"The exit status is 1 for a failure, a wrong count, or a real change for the worse past the threshold.",
		Example: "  bench compare old.txt new.txt\n  bench compare main...HEAD --package ./... --gate sec/op,allocs/op\n" +
			"  bench compare . . --new-env GOGC=400",
		Args: console.Args(1, 2, "two run folders, benchmark files or revisions, or BASE...HEAD"),
	}
	flags := a.gateFlags(cmd, 2*time.Minute)
	whatIf := newWhatIfFlags(cmd)
	strict := cmd.Flags().Bool("strict", false, "exit with status 3 if a row that can fail is undecided")
	format := console.ChoiceFlag(cmd, "format", "how to print the result", "text", "markdown", "json")
	out := cmd.Flags().String("out", "", "keep the samples and a page in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args = slices.Clone(flags.pkg.arguments(args))
		options, err := flags.options(cmd)
		if err == nil {
			err = whatIf.apply(&options)
		}
		if err == nil && len(args) == 1 {
			args = append(args, "")
			args[0], args[1], err = gate.MergeBase(cmd.Context(), args[0])
		}
		if !cmd.Flags().Changed("budget") {
			options.LostBudget = 40 * time.Second
		}
		options.Explained = 3
		if err == nil && *out != "" {
			options.Explained, options.Profiled = 10, true
			err = gate.CheckFolder(*out)
		}
		if err != nil {
			return err
		}
		comparison, err := gate.Run(cmd.Context(), args[0], args[1], options)
		if err != nil {
			return err
		}
		var writeErr error
		if *out != "" {
			writeErr = console.Failure(comparison.Write(*out))
		}
		printErr := printResult(comparison, format.Value, comparison.Warnings)
		return cmp.Or(writeErr, comparison.Err(*strict), printErr)
	}
	return cmd
}

// A result can be printed in every format. Its JSON and its Markdown hold its warnings.
type result interface {
	json.Marshaler
	Markdown() string
	Text() string
}

func printResult(r result, format string, warnings []string) error {
	switch format {
	case "json":
		return console.PrintJSON(r)
	case "markdown":
		console.Print(r.Markdown())
	default:
		for _, warning := range warnings {
			console.Note("warning: " + warning)
		}
		console.Print(r.Text())
	}
	return nil
}

func (a *app) bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bisect GOOD BAD",
		Short:   "Find the first commit that is a regression",
		Long:    "Print the first commit after GOOD that is a regression from it, in a benchmark in which BAD is one.\nIt touches neither the working tree nor the index.",
		Example: "  bench bisect v1.2.0 HEAD --bench Encode --package ./codec",
		Args:    console.Args(2, 2, "two revisions"),
	}
	flags := a.gateFlags(cmd, 30*time.Second)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options(cmd)
		if err != nil {
			return err
		}
		commit, err := gate.Bisect(cmd.Context(), args[0], args[1], options)
		if err == nil {
			console.Println(commit)
		}
		return err
	}
	return cmd
}
