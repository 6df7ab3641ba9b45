// Package cli gives problems a command line: list, verify, run, profile, tune, explain, report,
// compare, bisect, history and machine.
//
//	func main() { cli.Main(queens) }
//
// The program starts itself again as a worker for each sample, so it must state the same problems
// every time, and do nothing slow before it calls Main.
package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/console"
)

// Main runs the command line for some problems, and exits.
func Main(problems ...bench.Any) { console.Main(Command(problems...)) }

// An app is the problems that the commands work on.
type app struct{ problems problem.Set }

// Command returns the command line, for a program that adds commands of its own.
func Command(problems ...bench.Any) *cobra.Command {
	var sealed []problem.Sealed
	for _, p := range problems {
		sealed = append(sealed, p.Seal())
	}
	set, err := problem.Open(sealed...)
	a := &app{set}
	root := &cobra.Command{
		Use: strings.TrimSuffix(
			filepath.Base(os.Args[0]),
			".exe",
		),
		Short:              "Verify, time and profile the ways to solve a problem",
		Version:            host.Version(),
		PersistentPreRunE:  func(*cobra.Command, []string) error { return err },
		PersistentPostRunE: func(*cobra.Command, []string) error { return flushUnlessMain() },
	}
	if err != nil {
		root.RunE = func(*cobra.Command, []string) error { return err }
		root.FParseErrWhitelist.UnknownFlags, root.Args = true, cobra.ArbitraryArgs
		return root
	}
	root.AddCommand(
		a.listCommand(),
		a.verifyCommand(),
		a.machineCommand(),
		a.runCommand(),
		a.reportCommand(),
		a.profileCommand(),
		a.explainCommand(),
		a.tuneCommand(),
		a.compareCommand(),
		a.bisectCommand(),
		a.historyCommand(),
		&cobra.Command{
			Use:    worker.Command,
			Hidden: true,
			RunE:   func(cmd *cobra.Command, _ []string) error { return worker.Main(cmd.Context(), set) },
		},
	)
	for _, cmd := range root.Commands() {
		killStraysAfter(cmd)
	}
	return root
}

// killStraysAfter makes sure that nothing which a command started outlives it, whether it fails or not.
func killStraysAfter(cmd *cobra.Command) {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer host.KillStrays()
		return run(cmd, args)
	}
}

// flushUnlessMain serves a program that executes the command itself. Main flushes again, and reports the error.
func flushUnlessMain() error {
	_ = console.Flush()
	return nil
}

func (a *app) machineCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "machine", Short: "Describe this machine, and where its cycles come from", Args: console.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(*cobra.Command, []string) error {
		m := host.Describe(a.problems.Kernels())
		if *asJSON {
			return console.PrintJSON(m)
		}
		console.Print(m.Table().Text(""))
		return nil
	}
	return cmd
}
