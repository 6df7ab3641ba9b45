package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/human"
)

// A listing is the JSON form of a strategy of either problem.
type listing struct {
	tour.Info
	Problem string `json:"problem"`
	Unit    string `json:"unit"`
}

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the strategies, their trees and what they support", Args: noArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(*cobra.Command, []string) error {
		var all []listing
		for _, s := range tour.Strategies() {
			all = append(all, listing{s.Info(), "tour", s.Info().Tree.Unit()})
		}
		for _, s := range queen.Strategies() {
			all = append(all, listing{tour.Info{Name: s.Info().Name, Idea: s.Info().Idea}, "walk", "step"})
		}
		if *asJSON {
			return printJSON(a, all)
		}
		table, notes := human.Table{Header: []string{"strategy", "tree", "supports", "idea"}}, ""
		for _, l := range all {
			if l.Problem == "walk" {
				l.Boards = "walks"
			}
			if table.Add(l.Name, cmp.Or(string(l.Tree), "-"), l.Boards, l.Idea); l.Note != "" {
				notes += l.Name + ": " + l.Note + "\n"
			}
		}
		a.print(table.Text("") + notes)
		return nil
	}
	return cmd
}
