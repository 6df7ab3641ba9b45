package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/solve"
	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
	"github.com/tourbench/tourbench/internal/textfile"
)

func mergeCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Combine the shards of a count",
		Long:  "Combine the output of bench count --shard. A file may hold several shards; - is standard input.",
		Args:  console.Args(1, math.MaxInt, "the files of the shards"),
		RunE: func(_ *cobra.Command, args []string) error {
			var shards []tour.Shard
			for _, argument := range args {
				input, name, err := textfile.Open(argument)
				if err != nil {
					return err
				}
				more, err := tour.ReadShards(input)
				_ = input.Close()
				if err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				shards = append(shards, more...)
			}
			result, err := tour.Merge(shards)
			if err != nil {
				return err
			}
			info := tour.Info{Name: shards[0].Strategy}
			if s := tour.Named(info.Name); s != nil {
				info = s.Info()
			}
			return printCount(solve.Answer{Result: result, By: info}, 0, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the count and the work as JSON")
	return cmd
}
