package main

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

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/pprofui"
	"github.com/tourbench/tourbench/internal/report"
	"github.com/tourbench/tourbench/internal/runfile"
	"github.com/tourbench/tourbench/internal/workload"
)

// workloadFlags choose one board or one walk.
type workloadFlags struct{ board, walk string }

func (f *workloadFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.board, "board", "", "the `BOARD` to count (default one that suits the strategy)")
	cmd.Flags().StringVar(&f.walk, "walk", "", "the walk to take, as `A336402`")
}

// chosenBoard is nil if there is none.
func (f *workloadFlags) chosenBoard() (*tour.Board, error) {
	switch {
	case f.board == "":
		return nil, nil
	case f.walk != "":
		return nil, errors.New("give --board or --walk, not both")
	}
	b, err := readBoard(f.board)
	return &b, cmp.Or(err, b.Validate())
}

func (a *app) profileCommand() *cobra.Command {
	var flags workloadFlags
	cfg := bench.Config{ProfileOnly: true, Notify: a.status.note}
	cmd := &cobra.Command{
		Use:     "profile NAME",
		Short:   "Profile one strategy: its hottest lines, a flame graph and files for pprof",
		Example: "  bench profile pruned --board 7x7\n  bench profile naive --http localhost:8080",
		Args:    someArgs(1, 2, "one strategy"),
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&cfg.Dir, "out", "", "write the files to `DIR` (default a new folder under results)")
	cmd.Flags().DurationVar(&cfg.ProfileTime, "time", 3*time.Second, "profile for `DURATION`")
	const anyPort = "localhost:0"
	address := cmd.Flags().String("http", "", "then serve pprof's interface at a loopback `ADDR`")
	cmd.Flags().Lookup("http").NoOptDefVal = anyPort
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 2 { // a flag whose value is optional leaves it among the arguments
			if *address != anyPort {
				return oneArg("one strategy")(cmd, args)
			}
			if _, _, err := net.SplitHostPort(args[0]); err == nil && !strings.Contains(args[0], "=") {
				slices.Reverse(args)
			}
			*address = args[1]
		}
		if err := flags.configure(&cfg, args[0]); err != nil {
			return err
		}
		var listener net.Listener
		if *address != "" {
			var err error
			if listener, err = pprofui.Listen(cmd.Context(), *address); err != nil {
				return err
			}
			defer func() { _ = listener.Close() }()
		}
		cfg.Progress = a.status.progress("profiling")
		stem, err := a.profile(cmd.Context(), cfg)
		if err != nil || listener == nil {
			return err
		}
		a.println(fmt.Sprintf("Serving pprof at http://%s/ until Ctrl-C.", listener.Addr()))
		_ = a.out.Flush()
		return asFailure(pprofui.Serve(cmd.Context(), listener, stem+".folded.pprof"))
	}
	return cmd
}

// configure narrows a run to one strategy and one workload.
func (f *workloadFlags) configure(cfg *bench.Config, strategy string) error {
	c, err := workload.Find(workload.Builtin(), strategy)
	if err != nil {
		return err
	}
	board, err := f.chosenBoard()
	cfg.Strategies = []string{strategy}
	switch {
	case board != nil:
		cfg.Boards = []tour.Board{*board}
	case f.walk != "" || c.Walker != nil:
		cfg.Walks = []string{cmp.Or(f.walk, c.Typical().Name)}
	default:
		cfg.Boards = []tour.Board{c.Typical().Board}
	}
	return err
}

// profile runs and prints a profile, and returns where the files of the CPU's are.
func (a *app) profile(ctx context.Context, cfg bench.Config) (string, error) {
	results, err := bench.Run(ctx, cfg)
	if err != nil {
		return "", err
	}
	run, err := runfile.Load(results.Dir())
	if err = cmp.Or(results.Err(), err); err != nil || len(run.Profiles) == 0 {
		return "", failure{cmp.Or(err, errors.New("no profile could be taken"))}
	}
	for _, p := range run.Profiles {
		stem := filepath.Join(results.Dir(), report.ProfileStem(p))
		a.println(fmt.Sprintf("The hottest lines of %s on %s, in the %s profile:\n%s  flame graph: %s.html\n  for pprof:   %[5]s.pprof\n", p.Strategy, p.Workload, p.Kind, report.LinesTable(p).Text("  "), stem))
	}
	return filepath.Join(results.Dir(), report.ProfileStem(run.Profiles[0])), nil
}
