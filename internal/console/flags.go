package console

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// A Count is a flag for a whole number of at least 1. It stays 0 when it is not given and has no default.
type Count int

func (c *Count) String() string { return strconv.Itoa(int(*c)) }

// Type names the value in the help.
func (c *Count) Type() string { return "N" }

// Set reads the value.
func (c *Count) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return fmt.Errorf("it must be a whole number from 1 to %d", math.MaxInt32)
	}
	*c = Count(n)
	return nil
}

// A Whole is a flag for a whole number from 0 up. It is decimal, where pflag's own would read 010 as 8.
type Whole uint64

func (w *Whole) String() string { return strconv.FormatUint(uint64(*w), 10) }

// Type names the value in the help.
func (w *Whole) Type() string { return "N" }

// Set reads the value.
func (w *Whole) Set(text string) error {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("it must be a whole number, and not negative")
	}
	*w = Whole(n)
	return nil
}

// A Choice is a flag with a fixed set of values.
type Choice struct {
	Value   string
	allowed []string
}

func (c *Choice) String() string { return c.Value }

// Type names the value in the help.
func (c *Choice) Type() string { return strings.Join(c.allowed, "|") }

// Set reads the value.
func (c *Choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return fmt.Errorf("it must be one of %s", strings.Join(c.allowed, ", "))
	}
	c.Value = text
	return nil
}

// ChoiceFlag adds a flag whose default is the first of its values.
func ChoiceFlag(cmd *cobra.Command, name, usage string, allowed ...string) *Choice {
	c := &Choice{allowed[0], allowed}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return c
}

// Args is cobra.RangeArgs, with a message that says what is wanted.
func Args(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%s takes %s; see %s --help", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

// NoArgs refuses any argument.
var NoArgs = Args(0, 0, "no arguments")
