package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a run's report.html, report.md and report.csv again, and print its table",
		Args:  oneArg("one run folder"),
	}
	baseDir := cmd.Flags().String("base", "", "add the profiles of the run in `DIR` to the difference view")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir := args[0]
		run, err := runfile.Load(dir)
		var base *runfile.Run
		if err == nil && *baseDir != "" {
			base, err = runfile.Load(*baseDir)
		}
		if err != nil {
			return err
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		if err := report.Write(dir, run, base); err != nil {
			return err
		}
		a.println(report.Text(run) + "Wrote " + filepath.Join(dir, runfile.HTMLName) + ".")
		return nil
	}
	return cmd
}
