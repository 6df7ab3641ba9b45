package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/stats"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/atomicfile"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain NAME[,NAME]",
		Short: "Say why one strategy costs more than another, from measurements",
		Long: "Divide each one's cycles among allocation, mispredicted branches and the rest.\n" +
			"Instructions come from the hardware counters, or else from valgrind if it is installed.\n" +
			"With --package, count the statements and the allocations of one call of a benchmark, line by line.",
		Example: "  bench explain naive,bytegrid\n" +
			"  bench explain bitboard,iterative --board 6x6\n" +
			"  bench explain Sort/quick --package ./sorting",
		Args: console.Args(1, 1, "one strategy, or several with commas between"),
	}
	cases := a.caseFlags(cmd, false, "the CASE to solve (default one that suits the strategies)")
	output := newOutputFlags(cmd)
	pkg := newPackageFlags(cmd, "NAME is a benchmark of the Go package `PKG`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := pkg.choose(cmd, cases.keys, []string{"timeout"})
		if err != nil {
			return err
		}
		if target.Package != "" {
			target.Bench = args[0]
			return explainBenchmark(cmd.Context(), target, output)
		}
		labels := strings.Split(args[0], ",")
		run, err := a.explain(cmd.Context(), labels, cases)
		if err != nil {
			return err
		}
		slices.SortStableFunc(run.Explanations, func(a, b record.Explanation) int {
			return slices.Index(labels, a.Contender) - slices.Index(labels, b.Contender)
		})
		data := map[string][]record.Explanation{"rows": run.Explanations}
		return cmp.Or(console.Failure(run.Err()), show(output, view.Explanation(stats.FiguresOf(run), labels), data))
	}
	return cmd
}

// explain runs the contenders of each problem on one case: the one that suits the plainest of them, unless the flags give one.
func (a *app) explain(ctx context.Context, labels []string, cases *caseFlags) (*record.Run, error) {
	contenders, err := a.contenders(labels)
	if err != nil {
		return nil, err
	}
	rank := func(c *problem.Contender) int { return slices.Index(c.Problem.Variants, c.Variant) }
	slices.SortStableFunc(contenders, func(a, b *problem.Contender) int { return rank(a) - rank(b) })
	choice := race.Choice{Problems: a.problems, Strategies: labels, Cases: map[string][]problem.Case{}, Simulates: true}
	for _, c := range contenders {
		k, err := cases.one(c)
		if err != nil {
			return nil, err
		}
		if c.Settings.Threads > 1 {
			return nil, errors.New("explain takes strategies on one thread")
		}
		if choice.Cases[c.Problem.Name] == nil {
			choice.Cases[c.Problem.Name] = []problem.Case{k}
		}
	}
	cfg := raceConfig()
	cfg.Progress = console.Progress("explaining")
	return raceProblems(ctx, cfg, choice)
}

func explainBenchmark(ctx context.Context, target build.Target, output *outputFlags) error {
	scratch, err := build.NewScratch(ctx, "--package")
	if err != nil {
		return err
	}
	defer scratch.Remove()
	found, err := scratch.FindOne(ctx, target)
	if err != nil {
		return err
	}
	anatomy, err := (&profile.Inspector{Tests: found.Tests}).Anatomy(ctx, found.Benchmark)
	if err != nil {
		return err
	}
	return show(output, view.Anatomy(anatomy), map[string][]*profile.Anatomy{"rows": {anatomy}})
}

// outputFlags are those of a command that can print JSON, and write a page.
type outputFlags struct {
	json bool
	page string
}

func newOutputFlags(cmd *cobra.Command) *outputFlags {
	f := new(outputFlags)
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.Flags().StringVar(&f.page, "out", "", "also write a page to `FILE.html`")
	return f
}

// show prints a document or its data, and writes its page if one is asked for.
func show[T any](f *outputFlags, d view.Document, data T) (err error) {
	if f.json {
		err = console.PrintJSON(data)
	} else {
		console.Print(d.Text())
	}
	if f.page != "" {
		return cmp.Or(console.Failure(atomicfile.Write(f.page, d.WritePage)), err)
	}
	return err
}
