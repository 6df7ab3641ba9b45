package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/gate"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/probe"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain NAME[,NAME]",
		Short: "Say why a unit of work is cheap: its instructions and mispredicted branches",
		Long: "Count instructions and mispredicted branches with the hardware counters, or else simulate them with valgrind.\n" +
			"With --package, also count the statements and the allocations of one call of a benchmark, line by line.",
		Example: "  bench explain pruned,batch --board 6x6\n  bench explain Sort/quick --package ./sorting",
		Args:    console.Args(1, 1, "one strategy, or several with commas between"),
	}
	cases := a.caseFlags(cmd, false, "the CASE to solve (default one that suits each strategy)")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	pkg := newPackageFlags(cmd, "NAME is a benchmark of the Go package `PKG`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := pkg.choose(cmd, cases.keys, []string{"timeout"})
		if err != nil {
			return err
		}
		if target.Package != "" {
			target.Bench = args[0]
			return explainBenchmark(cmd.Context(), target, *asJSON)
		}
		contenders, err := a.contenders(strings.Split(args[0], ","))
		if err != nil {
			return err
		}
		var rows []runfile.Explanation
		progress := console.Progress("explaining")
		for i, c := range contenders {
			progress(float64(i) / float64(len(contenders)))
			k, err := cases.one(c)
			if err != nil {
				return err
			}
			row, err := race.Explain(cmd.Context(), c, k)
			switch {
			case errors.Is(err, race.ErrNoSource):
				return err
			case err != nil:
				return console.Failure(fmt.Errorf("%s: %w", c.Label, err))
			}
			rows = append(rows, row)
		}
		if *asJSON {
			return console.PrintJSON(map[string][]runfile.Explanation{"rows": rows})
		}
		console.Print(view.ExplanationTable(rows).Text(""))
		if rows[0].Source != host.Counters {
			console.Println("\n" + view.SimulationCaveat)
		}
		return nil
	}
	return cmd
}

func explainBenchmark(ctx context.Context, target build.Target, asJSON bool) error {
	a, err := race.ExplainBenchmark(ctx, target)
	if err != nil {
		return err
	}
	if asJSON {
		return console.PrintJSON(map[string][]*race.Anatomy{"rows": {a}})
	}
	console.Println(fmt.Sprintf("One call of %s runs %s statements, and makes %s allocations, in about %s.",
		human.Printable(a.Benchmark), gate.FormatCount(a.Statements), gate.FormatCount(a.Allocs), human.Seconds(a.Seconds)))
	printLines("statements", a.Lines)
	printLines("allocations", a.Allocating)
	console.Println("\n" + probe.StatementCaveat)
	if a.Instructions > 0 {
		console.Println(fmt.Sprintf("Simulated, with untimed code included: %s instructions and %.3f mispredicted branches a call. %s",
			human.Figure(a.Instructions), a.Mispredictions, view.SimulationCaveat))
	}
	return nil
}

func printLines(heading string, lines []race.CountedLine) {
	const most = 12
	t := human.Table{Header: []string{heading, "line", "source"}, Align: "rll"}
	for _, line := range lines[:min(most, len(lines))] {
		t.Add(gate.FormatCount(line.Count), line.Place, fmt.Sprintf("%.80s", line.Source))
	}
	if len(t.Rows) > 0 {
		console.Print("\n" + t.Text("  "))
	}
}
