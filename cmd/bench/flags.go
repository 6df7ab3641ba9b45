package main

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/console"
)

// parsePair reads two positive numbers with a separator between them.
func parsePair(text, separator string) (first, second int64, ok bool) {
	left, right, _ := strings.Cut(text, separator)
	first, firstErr := strconv.ParseInt(strings.TrimSpace(left), 10, 64)
	second, secondErr := strconv.ParseInt(strings.TrimSpace(right), 10, 64)
	return first, second, firstErr == nil && secondErr == nil && first > 0 && second > 0
}

const maxInt32 = 1<<31 - 1

func parseCell(flag, text string) (tour.Cell, error) {
	row, col, ok := parsePair(text, ",")
	if !ok || max(row, col) > maxInt32 {
		return tour.Cell{}, fmt.Errorf("%s %q is not a cell: write ROW,COL, counted from 1", flag, text)
	}
	return tour.Cell{Row: int(row), Col: int(col)}, nil
}

func threadsFlag(cmd *cobra.Command) *console.Count {
	threads := console.Count(runtime.GOMAXPROCS(0))
	cmd.Flags().Var(&threads, "threads", "threads to use")
	return &threads
}

func unknownStrategy(kind, name string) error {
	return fmt.Errorf("there is no %s %q: bench list shows them all", kind, name)
}
