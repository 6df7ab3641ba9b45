package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/meter"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/report"
	"github.com/tourbench/tourbench/bench/internal/runfile"
	"github.com/tourbench/tourbench/internal/console"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain NAME[,NAME]",
		Short:   "Say why a unit of work is cheap: its instructions and mispredicted branches",
		Long:    "Count instructions and mispredicted branches with the hardware counters, or else simulate them with valgrind.",
		Example: "  bench explain pruned,batch --board 6x6",
		Args:    console.Args(1, 1, "one strategy, or several with commas between"),
	}
	cases := a.caseFlags(cmd, false, "the CASE to solve (default one that suits each strategy)")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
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
		console.Print(report.ExplanationTable(rows).Text(""))
		if rows[0].Source != meter.Counters {
			console.Println("\n" + report.SimulationCaveat)
		}
		return nil
	}
	return cmd
}
