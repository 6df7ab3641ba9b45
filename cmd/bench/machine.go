package main

import (
	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/internal/machine"
	"github.com/tourbench/tourbench/internal/meter"
)

func (a *app) machineCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "machine", Short: "Describe this machine, and where its cycles come from", Args: noArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(*cobra.Command, []string) error {
		gauge := meter.Open()
		defer gauge.Close()
		m := machine.Describe(gauge)
		if *asJSON {
			return printJSON(a, m)
		}
		a.print(m.Table().Text(""))
		return nil
	}
	return cmd
}
