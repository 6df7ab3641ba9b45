// Bench counts tours, walks the prime spiral, and compares the strategies that do so.
// Run "bench help" for its commands.
package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/bench"
	"github.com/tourbench/tourbench/bench/cli"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/lazy"
)

func main() {
	root := cli.Command(bench.Tours(), bench.Walks(), bench.Graphs(), bench.Paths())
	root.Use, root.Short = "bench", "Compare, profile and check the strategies that count tours and walk the prime spiral"
	counting := []*cobra.Command{countCommand(), mergeCommand(), toursCommand(), sequenceCommand(), recurrenceCommand()}
	for _, cmd := range counting {
		cmd.RunE = markInconsistency(cmd.RunE)
	}
	cli.AddGroup(root, "Count tours and paths:", counting...)
	cli.AddGroup(root, "Walk the prime spiral:", walkCommand(), surveyCommand())
	checkProblems := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		return cmp.Or(tour.CheckKernel(), checkProblems(cmd, args))
	}
	root.SetFlagErrorFunc(explainNegativeSize)
	console.Main(root)
}

// markInconsistency tells parts of a count that contradict each other from bad input.
func markInconsistency(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if errors.Is(err, tour.ErrInconsistent) {
			return console.Failure(err)
		}
		return err
	}
}

var negativeSize = lazy.Regexp(`^unknown shorthand flag: '\d' in (.*)`)

// explainNegativeSize reports -3x4 as the bad board that it is, and not as a flag.
func explainNegativeSize(_ *cobra.Command, err error) error {
	if match := negativeSize().FindStringSubmatch(err.Error()); match != nil {
		if _, sizeErr := tour.ParseSize(match[1]); sizeErr != nil {
			return sizeErr
		}
	}
	return err
}
