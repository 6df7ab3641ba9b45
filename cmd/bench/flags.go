package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/workload"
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
	b, err := readBoard(argument)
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

// readBoard takes a size, the name of a board file, or - for standard input.
func readBoard(argument string) (tour.Board, error) {
	b, err := tour.ParseSize(argument)
	if !errors.Is(err, tour.ErrNotSize) {
		return b, err
	}
	input, name, err := openInput(argument)
	if errors.Is(err, fs.ErrNotExist) {
		return b, fmt.Errorf("%q is neither a board size, such as 7x7, nor a file", argument)
	}
	if err != nil {
		return b, err
	}
	defer func() { _ = input.Close() }()
	if b, err = tour.ReadBoard(input); err != nil {
		return b, fmt.Errorf("%s: %w", name, err)
	}
	return b, nil
}

// openInput opens a file, or standard input for -, and returns the name to use in messages.
func openInput(argument string) (io.ReadCloser, string, error) {
	if argument == "-" {
		return io.NopCloser(os.Stdin), "standard input", nil
	}
	file, err := os.Open(argument)
	return file, argument, err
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

// A count is a flag for a whole number of at least 1. It stays 0 when it is not given and has no default.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (c *count) Type() string   { return "N" }

func (c *count) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return fmt.Errorf("it must be a whole number from 1 to %d", maxInt32)
	}
	*c = count(n)
	return nil
}

func threadsFlag(cmd *cobra.Command) *count {
	threads := count(runtime.GOMAXPROCS(0))
	cmd.Flags().Var(&threads, "threads", "threads to use")
	return &threads
}

// A choice is a flag with a fixed set of values.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = text
	return nil
}

// choiceFlag adds a flag whose default is the first of its values.
func choiceFlag(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	c := &choice{allowed[0], allowed}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func tourStrategy(name string) (tour.Strategy, error) {
	if s := tour.Named(name); s != nil {
		return s, nil
	}
	return nil, workload.UnknownStrategy("tour strategy", name)
}

func printJSON[T any](a *app, value T) error {
	encoder := json.NewEncoder(a.stdout())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
