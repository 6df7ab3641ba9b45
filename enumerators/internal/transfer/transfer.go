// Package transfer counts the tours of a strip of every length in one sweep.
//
// A long strip is a head, one column again and again, and a tail:
//
//	head | column column column ... | tail
//
// The vertices are taken in order, and a state says how the edges so far meet the vertices to come. Those
// are numbered by their order among themselves, so the same states come before every column of the middle.
// They are listed once, with the moves between them. States from which no tour can be finished are dropped.
// After that a column costs only additions, and the count for a length is the sum, over the states, of the
// ways to get there times the ways to finish the tail from there.
//
// Nothing here knows what the graph is. On a cylinder the tail is joined to the head, and its vertices
// are simply in every state.
//
// The number of states bounds the order of the counts' recurrence, which is what proves one.
package transfer

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/tourbench/tourbench/enumerators/internal/graphsweep"
	"github.com/tourbench/tourbench/internal/memory"
)

// A Strip is a graph whose middle is one column long. The graph with more columns there must look the same from each of them.
// With both ends free a path counts once, and it must have an edge.
type Strip struct {
	graphsweep.Problem
	Head, Column int // in vertices
}

// A Matrix is the states of a strip, and the moves between them.
type Matrix struct {
	head, column, tail []*stage
}

// A stage is the states before one vertex is taken, and where each can go.
type stage struct {
	firsts  []uint32 // for each state, where its successors start in targets, and then their end
	targets []uint32
}

func (s *stage) states() int { return len(s.firsts) - 1 }

// ErrTooWide means that a state does not fit its two words.
var ErrTooWide = fmt.Errorf("a strip's frontier holds at most %d vertices", maxWidth)

// New lists the states of a strip, within so many bytes of memory unless that is 0.
func New(ctx context.Context, s Strip, memoryLimit uint64) (*Matrix, error) {
	steps, err := plan(s.Problem)
	if err != nil {
		return nil, err
	}
	l := newListing(s.Head, s.Column, len(steps)-s.Head-s.Column+1)
	defer l.free()
	if err := l.list(ctx, steps, &memory.Account{Limit: memoryLimit}); err != nil {
		return nil, err
	}
	return l.trimmed(), nil
}

// States is the size of the matrix that takes one column to the next.
func (m *Matrix) States() int { return m.column[0].states() }

// Moves is the number of additions that a column takes.
func (m *Matrix) Moves() (moves int) {
	for _, s := range m.column {
		moves += len(s.targets)
	}
	return moves
}

func mostStates(stages []*stage) (most int) {
	for _, s := range stages {
		most = max(most, s.states())
	}
	return most
}

// Counts returns the tours of the strips with no column in the middle, with one, and so on.
func (m *Matrix) Counts(ctx context.Context, terms int, progress func(done float64)) ([]*big.Int, error) {
	// The ways to finish are carried back through the columns, so that each count is a short sum over the head.
	room, headRoom := mostStates(slices.Concat(m.column, m.tail)), mostStates(m.head)
	ways := vector{room: room, planes: [][]uint64{slices.Repeat([]uint64{1}, m.tail[len(m.tail)-1].states())}}
	spare, head, headSpare := vector{room: room}, vector{room: headRoom}, vector{room: headRoom}
	back := func(stages []*stage, v, other *vector) {
		for _, s := range slices.Backward(stages) {
			other.gather(s, v)
			*v, *other = *other, *v
		}
	}
	back(m.tail[:len(m.tail)-1], &ways, &spare)
	var counts []*big.Int
	for len(counts) < terms && ctx.Err() == nil {
		if len(counts) > 0 {
			back(m.column, &ways, &spare)
		}
		last := len(m.head) - 1
		head.gather(m.head[last], &ways)
		back(m.head[:last], &head, &headSpare)
		if counts = append(counts, head.first()); progress != nil {
			progress(float64(len(counts)) / float64(terms))
		}
	}
	return counts, ctx.Err()
}
