package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/human"
)

// A listing is the JSON form of a variant.
type listing struct {
	Name     string        `json:"name"`
	Idea     string        `json:"idea"`
	Tree     string        `json:"tree"`
	Inputs   string        `json:"boards"`
	Threads  bool          `json:"threads"`
	Params   []bench.Param `json:"params,omitempty"`
	Note     string        `json:"note,omitempty"`
	Problem  string        `json:"problem"`
	Unit     string        `json:"unit"`
	Improves string        `json:"improves,omitempty"`
}

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the strategies, their trees and what they support", Args: console.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(*cobra.Command, []string) error {
		var listings []listing
		table, notes := human.Table{Header: []string{"strategy", "problem", "tree", "supports", "idea"}}, ""
		for _, c := range a.problems.Contenders() {
			unit := cmp.Or(c.Unit, c.Problem.Unit)
			if c.Problem.InSteps {
				unit = "step"
			}
			listings = append(listings, listing{c.Name, c.Idea, c.Tree, c.Inputs, c.Threads, c.Params, c.Note, c.Problem.Name, unit, c.Improves})
			table.Add(c.Name, c.Problem.Name, cmp.Or(c.Tree, "-"), cmp.Or(c.Inputs, "-"), c.Idea)
			if c.Note != "" {
				notes += c.Name + ": " + c.Note + "\n"
			}
		}
		if *asJSON {
			return console.PrintJSON(listings)
		}
		console.Print(table.Text("") + notes)
		return nil
	}
	return cmd
}
