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

// boardFlags change the board that an argument names.
type boardFlags struct {
	start, end string
	closed     bool
}

func (f *boardFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.start, "start", "", "start on the cell `ROW,COL`, counted from 1 (default 1,1)")
	cmd.Flags().StringVar(&f.end, "end", "", "end on the cell `ROW,COL` (default anywhere)")
	cmd.Flags().BoolVar(&f.closed, "closed", false, "undirected cycles")
}

func (f *boardFlags) board(argument string) (tour.Board, error) {
	b, err := tour.OpenBoard(argument)
	if err != nil {
		return b, err
	}
	b.Closed = f.closed
	if f.start != "" {
		if b.Start, err = parseCell("--start", f.start); err != nil {
			return b, err
		}
	}
	if f.end != "" {
		if b.End, err = parseCell("--end", f.end); err != nil {
			return b, err
		}
	}
	return b, b.Validate()
}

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

func tourStrategy(name string) (tour.Strategy, error) {
	if s := tour.Named(name); s != nil {
		return s, nil
	}
	return nil, unknownStrategy("tour strategy", name)
}
