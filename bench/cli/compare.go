package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/store"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare (OLD NEW | BASE...HEAD)",
		Short: "Say whether NEW is worse than OLD, and fail if it is",
		Long: "Compare two run folders, two Go benchmark files, or two git revisions, with . for the working tree and - for standard input.\n" +
			"The exit status is 1 for a failure, a wrong count, or a real change for the worse past the threshold.\n" +
			"It is 3 if a row is undecided, and leans to a regression or may be a quarter slower.",
		Example: "  bench compare old.txt new.txt\n  bench compare main...HEAD --package ./... --gate sec/op,allocs/op\n" +
			"  bench compare . . --new-env GOGC=400",
		Args: console.Args(1, 2, "two run folders, benchmark files or revisions, or BASE...HEAD"),
	}
	flags := a.gateFlags(cmd)
	whatIf := newWhatIfFlags(cmd)
	strict := cmd.Flags().Bool("strict", false, "exit with status 3 if any row that can fail is undecided")
	format := console.ChoiceFlag(cmd, "format", "how to print the result", "text", "markdown", "json")
	out := cmd.Flags().String("out", "", "keep the samples and a page in `DIR`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		r := request{builds: gate.Builds{Tests: whatIf.tests(), All: flags.all, Progress: console.Progress}}
		if r.Options, r.build, err = flags.options(cmd); err != nil {
			return err
		}
		if err := whatIf.apply(&r.build); err != nil {
			return err
		}
		r.Strict, r.Explained, r.Sampling.StopsAtRegression = *strict, 3, !cmd.Flags().Changed("budget")
		if *out != "" {
			r.Explained, r.Profiles = 10, profile.SampleAlways
			if err := view.CheckComparisonFolder(*out); err != nil {
				return err
			}
		}
		c, err := r.compare(cmd.Context(), flags.pkg.arguments(args))
		if err != nil {
			return err
		}
		var writeErr error
		if *out != "" {
			writeErr = console.Failure(view.WriteComparison(*out, c, r.title(c.IsMeasured), host.Describe("")))
		}
		document := func(hasWarnings bool) view.Document { return view.Comparison(c, hasWarnings) }
		printErr := printResult(format.Value, document, view.ComparisonData(c), c.Warnings.Strings())
		outcome := c.Outcome()
		return cmp.Or(writeErr, console.WithStatus(int(outcome.Status), outcome.Reason), printErr)
	}
	return cmd
}

// A request is what compare was asked.
type request struct {
	gate.Options
	build  build.Options
	builds gate.Builds
	sides  [2]string
}

// compare takes two stored results, or else two revisions.
func (r *request) compare(ctx context.Context, args []string) (*gate.Comparison, error) {
	copy(r.sides[:], args)
	before, after := r.sides[record.Old], r.sides[record.New]
	if before == "-" && after == "-" {
		return nil, errors.New("only one side can be standard input")
	}
	var storedErr error
	if store.Holds(before) && store.Holds(after) {
		sets, err := r.load()
		if storedErr = err; err == nil {
			return gate.Stored(sets, r.Options)
		}
	}
	// A file may have the name of a branch, so it is git that has the last word.
	builder, err := build.NewBuilder(ctx, "compare", r.build)
	if err == nil {
		defer builder.Remove()
		err = r.resolve(ctx, builder, len(args) == 1)
	}
	if err != nil {
		return nil, cmp.Or(storedErr, r.mixed(), err)
	}
	r.builds.Builder = builder
	sides, err := r.builds.Pair(ctx, r.sides[record.Old], r.sides[record.New])
	if err != nil {
		return nil, err
	}
	c, err := gate.Measure(ctx, sides, r.Options)
	if err == nil && len(c.Rows) == 0 && len(c.Alone[record.New]) == 0 {
		err = r.builds.NoMatch(ctx)
	}
	return c, err
}

func (r *request) load() (sets [2]*record.Set, err error) {
	for side, argument := range r.sides {
		if sets[side], err = store.LoadSet(argument); err != nil {
			return sets, fmt.Errorf("%s: %w", argument, err)
		}
	}
	return sets, nil
}

// resolve checks that both sides are revisions. BASE...HEAD stands for HEAD and its merge base.
func (r *request) resolve(ctx context.Context, builder *build.Builder, isRange bool) (err error) {
	if isRange {
		base, head, hasDots := strings.Cut(r.sides[record.Old], "...")
		if !hasDots || base == "" {
			return errors.New("compare takes two sides, or BASE...HEAD")
		}
		if head == "" || head == build.WorkingTree {
			r.sides[record.New], head = cmp.Or(head, "HEAD"), "HEAD"
		} else {
			r.sides[record.New] = head
		}
		if r.sides[record.Old], err = builder.MergeBase(ctx, base, head); err != nil {
			return err
		}
	}
	for _, revision := range r.sides {
		if revision == build.WorkingTree {
			continue
		}
		if _, err := builder.Commit(ctx, revision); err != nil {
			return err
		}
	}
	return nil
}

// mixed is the error for stored results beside something else. It is nil if neither side holds results.
func (r *request) mixed() error {
	for side, argument := range r.sides {
		if argument == build.WorkingTree || !store.Holds(argument) || r.sides[1-side] == "" {
			continue
		}
		if _, err := store.LoadSet(argument); err == nil {
			return fmt.Errorf("%s is not a run folder or a benchmark file, as the other side is", r.sides[1-side])
		}
	}
	return nil
}

var fullHash = regexp.MustCompile(`^[0-9a-f]{40,}$`)

// title names the sides on a page, which is passed on and so needs no folders.
func (r *request) title(areRevisions bool) string {
	var names [2]string
	for side, name := range r.sides {
		switch {
		case name == "-":
			name = "standard input"
		case !areRevisions:
			name = filepath.Base(name)
		case name == build.WorkingTree:
			name = "the working tree"
		case fullHash.MatchString(name):
			name = fmt.Sprintf("%.12s", name)
		}
		own := r.build.Conditions[side]
		names[side] = strings.Join(slices.Concat([]string{name}, own.Env, own.Flags), " ")
	}
	return names[record.New] + " against " + names[record.Old]
}

// printResult puts the warnings in JSON and Markdown, and for a terminal on standard error.
func printResult[T any](format string, document func(hasWarnings bool) view.Document, data T, warnings []string) error {
	switch format {
	case "json":
		return console.PrintJSON(data)
	case "markdown":
		console.Print(document(true).Markdown())
	default:
		for _, warning := range warnings {
			console.Note("warning: " + warning)
		}
		console.Print(document(false).Text())
	}
	return nil
}
