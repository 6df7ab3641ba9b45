package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench/internal/build"
)

// packageFlags choose the ordinary benchmarks of a package, in place of the problems, and say how to run them.
type packageFlags struct {
	path, tags, skip string
	cpus             []int
	timeout          time.Duration
	testFlags        []string // the words after --
}

// newPackageFlags also takes the test flags out of the command's arguments, so it must follow cmd.Args.
func newPackageFlags(cmd *cobra.Command, usage string) *packageFlags {
	f := new(packageFlags)
	cmd.Flags().StringVar(&f.path, "package", "", usage)
	cmd.Flags().StringVar(&f.tags, "tags", "", "build that package with the `TAGS`, as for go test")
	cmd.Flags().StringVar(&f.skip, "skip", "", "leave out its benchmarks that match `REGEXP`, as for go test")
	cmd.Flags().IntSliceVar(&f.cpus, "cpu", nil, "run them on each number of processors in a `LIST`, as for go test")
	cmd.Flags().DurationVar(&f.timeout, "timeout", 0, "fail a call that takes longer than `DURATION` (default 1m for a package's benchmark)")
	cmd.Use += " [flags] [-- TEST FLAGS]"
	check := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		own := ownArguments(cmd, args, check)
		f.testFlags = args[own:]
		return check(cmd, args[:own])
	}
	return f
}

// ownArguments counts the arguments that are not test flags. As ever, -- may also protect a name that starts with a dash.
func ownArguments(cmd *cobra.Command, args []string, check cobra.PositionalArgs) int {
	own := cmd.ArgsLenAtDash()
	if own < 0 {
		return len(args)
	}
	for own < len(args) && !strings.HasPrefix(args[own], "-") {
		own++
	}
	lacksSide := cmd.Name() == "compare" && own == 1 && !strings.Contains(args[0], "...")
	if lacksSide || check(cmd, args[:own]) != nil {
		return len(args)
	}
	return own
}

func (f *packageFlags) arguments(args []string) []string { return args[:len(args)-len(f.testFlags)] }

// target joins the flags and a project's settings. A flag wins.
func (f *packageFlags) target(cmd *cobra.Command, project settings) (build.Target, error) {
	t := build.Target{Package: f.path, Run: build.Run{Skip: f.skip, Timeout: f.timeout}}
	for _, procs := range f.cpus {
		if procs < 1 || procs > 1<<12 {
			return t, fmt.Errorf("--cpu %d is not a number of processors", procs)
		}
		if !slices.Contains(t.CPUs, procs) {
			t.CPUs = append(t.CPUs, procs)
		}
	}
	if f.timeout < 0 {
		return t, errors.New("--timeout cannot be negative")
	}
	if !cmd.Flags().Changed("skip") && project.Skip.Regexp != nil {
		t.Skip = project.Skip.Regexp.String()
	}
	flags := f.testFlags
	if cmd.ArgsLenAtDash() < 0 {
		flags = project.TestFlags
	}
	if f.tags != "" {
		flags = append(slices.Clone(flags), "-tags="+f.tags)
	}
	return t.WithTestFlags(flags)
}

// choose refuses a flag that would have no effect: one for problems beside --package, or one for packages without it.
// With --package it returns the target.
func (f *packageFlags) choose(cmd *cobra.Command, forProblems, forPackages []string) (build.Target, error) {
	idle, reason := slices.Concat(forPackages, []string{"tags", "skip", "cpu"}), "needs --package"
	if f.path != "" {
		idle, reason = forProblems, "does not go with --package"
	}
	if at := slices.IndexFunc(idle, cmd.Flags().Changed); at >= 0 {
		return build.Target{}, fmt.Errorf("--%s %s", idle[at], reason)
	}
	if f.path == "" {
		if len(f.testFlags) > 0 {
			return build.Target{}, errors.New("test flags need --package")
		}
		return f.target(cmd, settings{})
	}
	project, err := findSettings(".")
	if err != nil {
		return build.Target{}, err
	}
	return f.target(cmd, project)
}
