package tour

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/internal/param"
)

// A Strategy counts tours. Its methods may be called concurrently.
type Strategy interface {
	Info() Info
	// Supports returns nil if the strategy counts b correctly, given memory and time, and
	// otherwise an *UnsupportedError or the error of [Board.Validate].
	Supports(b Board) error
	// Count counts the tours of b. It fails as Supports does, and soon after ctx ends.
	Count(ctx context.Context, b Board, o Options) (Result, error)
}

// Info describes a strategy. Only Name is required.
type Info struct {
	Name string `json:"name"`
	Idea string `json:"idea"` // one line
	// Improves names the strategy that it builds on. A report then sets the two side by side.
	Improves string  `json:"improves,omitempty"`
	Tree     Tree    `json:"tree"`   // empty for a tree of its own
	Boards   string  `json:"boards"` // which boards it supports, in a few words
	Threads  bool    `json:"threads"`
	Params   []Param `json:"params,omitempty"`
	Note     string  `json:"note,omitempty"` // a caveat that holds on this machine
}

// A Tree names the nodes that a strategy visits.
type Tree string

// The trees of the built-in strategies.
const (
	Full      Tree = "full"      // no pruning
	Womack    Tree = "womack"    // the split rule inside the call, after moves up or left only
	Split     Tree = "split"     // the split rule before the call
	Lookahead Tree = "lookahead" // the free cells stay connected, with at most one dead end, of the right colour
	Frontier  Tree = "frontier"  // no tree: a sweep, whose work is counted in state updates
)

// Unit names what [Result.Work] counts on this tree.
func (t Tree) Unit() string {
	if t == Frontier {
		return "update"
	}
	return "recursion"
}

// A Param is a setting that changes a strategy's speed but never its result.
type Param = param.Param

// Options say how to count. The zero value is one thread, all the memory there is and no checkpoint.
type Options struct {
	Threads    int
	Memory     uint64         // a limit in bytes, on top of the machine's and the control group's
	Checkpoint string         // a folder to save the count in, and to resume it from
	Confirm    bool           // a sweep over residues checks its count with a spare modulus
	Params     map[string]int // values for Info.Params
	// Progress is told of the estimated fraction done, by one goroutine at a time.
	Progress func(done float64)
	// Notify is told what the user should know, such as a checkpoint that could not be saved.
	Notify func(message string)
}

// Param returns the value chosen for p, or its default.
func (o Options) Param(p Param) int {
	if value, ok := o.Params[p.Name]; ok {
		return value
	}
	return p.Default
}

// CheckParams reports a setting that the strategy does not have, or a value that it does not allow.
func (info Info) CheckParams(params map[string]int) error {
	for name, value := range params {
		i := slices.IndexFunc(info.Params, func(p Param) bool { return p.Name == name })
		if i < 0 {
			return fmt.Errorf("%s has no parameter %q", info.Name, name)
		}
		if !slices.Contains(info.Params[i].Values, value) {
			return fmt.Errorf("the parameter %s of %s must be one of %v", name, info.Name, info.Params[i].Values)
		}
	}
	return nil
}

// A Result is an exact count and what it took.
type Result struct {
	Tours *big.Int
	Work  uint64 // in the Unit of the strategy's tree; 0 if it does not count its work
}

// An UnsupportedError says why a strategy refuses a board.
type UnsupportedError struct {
	Strategy string
	Board    Board
	Reason   string
	Try      string // a strategy that can do it, if there is one
}

func (e *UnsupportedError) Error() string {
	message := fmt.Sprintf("%s cannot count %s: %s", e.Strategy, e.Board.brief(), e.Reason)
	if e.Try != "" {
		message += "; try " + e.Try
	}
	return message
}
