package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/profile/pprofui"
	"github.com/tourbench/tourbench/bench/internal/race"
	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/view"
	"github.com/tourbench/tourbench/internal/console"
)

const anyPort = "localhost:0"

func (a *app) profileCommand() *cobra.Command {
	var out string
	cfg := raceConfig()
	cfg.ProfileOnly = true
	cmd := &cobra.Command{
		Use:     "profile NAME",
		Short:   "Profile one strategy or benchmark: its hottest functions and lines, a flame graph and files for pprof",
		Example: "  bench profile pruned --board 7x7\n  bench profile naive --http localhost:8080\n  bench profile Sort/quick --package ./sorting",
		Args:    console.Args(1, 2, "one strategy"),
	}
	cases := a.caseFlags(cmd, false, "the CASE to solve (default one that suits the strategy)")
	pkg := newPackageFlags(cmd, "NAME is a benchmark of the Go package `PKG`")
	cmd.Flags().StringVar(&out, "out", "", "write the files to `DIR` (default a new folder under results)")
	cmd.Flags().DurationVar(&cfg.ProfileTime, "time", 3*time.Second, "profile for `DURATION`")
	address := cmd.Flags().String("http", "", "then serve pprof's interface at a loopback `ADDR`")
	cmd.Flags().Lookup("http").NoOptDefVal = anyPort

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		args = pkg.arguments(args)
		if len(args) == 2 { // a flag whose value is optional leaves it among the arguments
			if *address != anyPort {
				return console.Args(1, 1, "one strategy")(cmd, args)
			}
			if _, _, err := net.SplitHostPort(args[0]); err == nil && !strings.Contains(args[0], "=") {
				slices.Reverse(args)
			}
			*address = args[1]
		}
		target, err := pkg.choose(cmd, cases.keys, nil)
		if err != nil {
			return err
		}
		var listener net.Listener
		if *address != "" {
			if listener, err = pprofui.Listen(cmd.Context(), *address); err != nil {
				return err
			}
			defer func() { _ = listener.Close() }()
		}
		folder := &view.Folder{Dir: out}
		cfg.Begin = folder.Reserve
		run, err := a.profile(cmd.Context(), cfg, args[0], cases, target)
		saveErr := folder.Finish(run)
		if run == nil {
			return err
		}
		if err := cmp.Or(err, saveErr, printProfiles(run, folder.Dir)); err != nil || listener == nil {
			return console.Failure(err)
		}
		console.Println(fmt.Sprintf("Serving pprof at http://%s/ until Ctrl-C.", listener.Addr()))
		_ = console.Flush()
		file := filepath.Join(folder.Dir, view.ProfileStem(run.Profiles[0])+".folded.pprof")
		return console.Failure(pprofui.Serve(cmd.Context(), listener, file))
	}
	return cmd
}

func (a *app) profile(ctx context.Context, cfg race.Config, name string, cases *caseFlags, target build.Target) (*record.Run, error) {
	if target.Package != "" {
		target.Bench = name
		return racePackage(ctx, cfg, target, race.Benchmarks{})
	}
	cfg.Timeout = target.Timeout
	c, err := a.problems.Contender(name)
	if err != nil {
		return nil, err
	}
	k, err := cases.one(c)
	if err != nil {
		return nil, err
	}
	return raceProblems(ctx, cfg, race.Choice{
		Problems: a.problems, Strategies: []string{name}, Cases: map[string][]problem.Case{c.Problem.Name: {k}},
	})
}

func printProfiles(run *record.Run, dir string) error {
	if len(run.Profiles) == 0 {
		return cmp.Or(run.Err(), errors.New(strings.Join(append([]string{"no profile could be taken"}, run.Notes...), ": ")))
	}
	for _, note := range run.Notes {
		console.Note(note)
	}
	console.Print(view.Profiles(run, dir).Text())
	return nil
}
