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
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/console"
)

// Main runs the command line for some problems, and exits.
func Main(problems ...bench.Any) { console.Main(Command(problems...)) }

// An app is the problems that the commands work on.
type app struct{ problems problem.Set }

// Command returns the command line that Main runs, for this module's own program to add its commands to.
func Command(problems ...bench.Any) *cobra.Command {
	set, err := problem.Open(problems...)
	a := &app{set}
	root := &cobra.Command{
		Use:               strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"),
		Short:             "Verify, time and profile the ways to solve a problem",
		Version:           host.Version(),
		PersistentPreRunE: func(*cobra.Command, []string) error { return err },
	}
	if err != nil {
		root.RunE = func(*cobra.Command, []string) error { return err }
		root.FParseErrWhitelist.UnknownFlags, root.Args = true, cobra.ArbitraryArgs
		return root
	}
	cobra.EnableCommandSorting = false
	AddGroup(root, "Compare strategies:", a.runCommand(), a.listCommand(), a.verifyCommand(), a.reportCommand(), a.machineCommand())
	AddGroup(root, "See why one costs what it does:", a.profileCommand(), a.explainCommand(), a.tuneCommand())
	if slices.ContainsFunc(set, func(p *problem.Problem) bool { return p.Name == tourProblem }) {
		AddGroup(root, "Look at a search:", a.treeCommand(), checkCommand())
	}
	AddGroup(root, "Gate any Go project's changes:", a.compareCommand(), a.bisectCommand(), a.historyCommand())
	root.AddCommand(&cobra.Command{
		Use:    worker.Command,
		Hidden: true,
		RunE:   func(cmd *cobra.Command, _ []string) error { return worker.Main(cmd.Context(), set) },
	})
	for _, cmd := range root.Commands() {
		killStraysAfter(cmd)
	}
	return root
}

// AddGroup adds commands that the help shows together, under a title.
func AddGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// killStraysAfter makes sure that nothing which a command started outlives it, whether it fails or not.
func killStraysAfter(cmd *cobra.Command) {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer host.KillStrays()
		return run(cmd, args)
	}
}

func (a *app) machineCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "machine", Short: "Describe this machine, and where its cycles come from", Args: console.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(*cobra.Command, []string) error {
		m := host.Describe(a.problems.Kernels())
		if *asJSON {
			return console.PrintJSON(m)
		}
		console.Print(view.Machine(m).Text(""))
		return nil
	}
	return cmd
}
