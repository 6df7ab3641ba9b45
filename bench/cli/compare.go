package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/compare"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/internal/console"
)

// gateFlags are those that compare and bisect share.
type gateFlags struct {
	compare.Options
	threshold string
	pkg       *packageFlags
	cases     *caseFlags
}

func (a *app) gateFlags(cmd *cobra.Command, budget time.Duration) *gateFlags {
	f := &gateFlags{Options: compare.Options{Progress: console.Progress, Notify: console.Note}}
	cmd.Flags().StringVar(&f.threshold, "threshold", "5%", "the change for the worse that fails, in `PERCENT`")
	cmd.Flags().StringSliceVar(&f.Gate, "gate", nil, "the `UNITS` that can fail, as sec/op,allocs/op (default sec/op)")
	cmd.Flags().StringVar(&f.Bench, "bench", ".", "revisions: run the benchmarks that match `REGEXP`, as for go test")
	cmd.Flags().DurationVar(&f.Budget, "budget", budget, "revisions: stop adding rounds after `DURATION`")
	f.pkg = newPackageFlags(cmd, "revisions: the `PKG` of the benchmarks, from the module's root (default ./bench, or else ./...)")
	f.cases = a.caseFlags(cmd, true, "revisions: have the problem's benchmarks run each CASE of a list")
	return f
}

func (f *gateFlags) options() (compare.Options, error) {
	o := f.Options
	digits, marked := strings.CutSuffix(strings.TrimSpace(f.threshold), "%")
	percent, err := strconv.ParseFloat(digits, 64)
	ambiguous := !marked && percent > 0 && percent < 1 // a bare 0.05 could mean 5%
	if err != nil || !(percent >= 0 && percent < 1e6) || ambiguous {
		return o, fmt.Errorf("--threshold %q is not a percentage: write one such as 5%%", f.threshold)
	}
	if o.Budget <= 0 {
		return o, errors.New("--budget must be positive")
	}
	o.Threshold, o.Package, o.Flags = percent/100, f.pkg.path, f.pkg.target().Flags
	if f.cases.given() == 0 {
		return o, nil
	}
	if _, err := f.cases.cases(); err != nil {
		return o, err
	}
	for _, texts := range f.cases.texts {
		for i, text := range *texts {
			if _, err := os.Stat(text); err == nil { // a benchmark runs in its package's folder
				(*texts)[i], _ = filepath.Abs(text)
			}
		}
	}
	chosen, err := json.Marshal(f.cases.texts)
	o.RunEnv = []string{problem.CasesVariable + "=" + string(chosen)}
	return o, err
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare (OLD NEW | BASE...HEAD)",
		Short: "Say whether NEW is worse than OLD, and fail if it is",
		Long: "Compare two run folders, two Go benchmark files, or two git revisions, with . for the working tree and - for standard input.\n" +
			"The exit status is 1 for a failure, a wrong count, or a real change for the worse past the threshold.",
		Example: "  bench compare old.txt new.txt\n  bench compare main...HEAD --package ./... --gate sec/op,allocs/op",
		Args:    console.Args(1, 2, "two run folders, benchmark files or revisions, or BASE...HEAD"),
	}
	flags := a.gateFlags(cmd, 2*time.Minute)
	strict := cmd.Flags().Bool("strict", false, "exit with status 3 if a row that can fail is undecided")
	format := console.ChoiceFlag(cmd, "format", "how to print the result", "text", "markdown", "json")
	out := cmd.Flags().String("out", "", "keep the samples and a page in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options()
		if err == nil && len(args) == 1 {
			args = append(args, "")
			args[0], args[1], err = compare.MergeBase(cmd.Context(), args[0])
		}
		options.Profiled = 3
		if err == nil && *out != "" {
			options.Profiled, err = math.MaxInt, compare.CheckFolder(*out)
		}
		if err != nil {
			return err
		}
		comparison, err := compare.Run(cmd.Context(), args[0], args[1], options)
		if err != nil {
			return err
		}
		var writeErr error
		if *out != "" {
			writeErr = console.Failure(comparison.Write(*out))
		}
		printErr := printComparison(comparison, format.Value)
		return cmp.Or(writeErr, comparison.Err(*strict), printErr)
	}
	return cmd
}

func printComparison(c *compare.Comparison, format string) error {
	switch format {
	case "json":
		return console.PrintJSON(c)
	case "markdown":
		console.Print(c.Markdown())
	default:
		for _, warning := range c.Notes() {
			console.Note("warning: " + warning)
		}
		console.Print(c.Text())
	}
	return nil
}

func (a *app) bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "bisect GOOD BAD",
		Short:   "Find the first commit that is a regression",
		Long:    "Print the first commit after GOOD that compare would fail. It touches neither the working tree nor the index.",
		Example: "  bench bisect v1.2.0 HEAD --bench Encode --package ./codec",
		Args:    console.Args(2, 2, "two revisions"),
	}
	flags := a.gateFlags(cmd, 30*time.Second)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options()
		if err != nil {
			return err
		}
		commit, err := compare.Bisect(cmd.Context(), args[0], args[1], options)
		if err == nil {
			console.Println(commit)
		}
		return err
	}
	return cmd
}
