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
	"cmp"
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
	states  stateSet
	firsts  []uint32 // for each state that has been expanded, where its successors start in targets
	targets []uint32
}

func (s *stage) successors(index int) []uint32 { return s.targets[s.firsts[index]:s.firsts[index+1]] }

func (s *stage) expanded() int { return len(s.firsts) - 1 }

func newStages(n int) []*stage {
	stages := make([]*stage, n)
	for i := range stages {
		stages[i] = &stage{firsts: []uint32{0}}
	}
	return stages
}

// ErrTooWide means that a state does not fit its two words.
var ErrTooWide = fmt.Errorf("a strip's frontier holds at most %d vertices", maxWidth)

// New lists the states of a strip, within so many bytes of memory unless that is 0.
func New(ctx context.Context, s Strip, memoryLimit uint64) (*Matrix, error) {
	steps, err := plan(s.Problem)
	if err != nil {
		return nil, err
	}
	m := &Matrix{head: newStages(s.Head), column: newStages(s.Column), tail: newStages(len(steps) - s.Head - s.Column + 1)}
	e := expander{ctx: ctx, account: &memory.Account{Limit: memoryLimit}}
	m.head[0].states.add(state{})
	for i, from := range m.head {
		e.expand(&steps[i], from, append(m.head[1:], m.column[0])[i])
	}
	for m.column[0].expanded() < m.column[0].states.len() && e.err == nil {
		for i, from := range m.column {
			e.expand(&steps[s.Head+i], from, m.column[(i+1)%s.Column])
		}
	}
	m.tail[0].states = m.column[0].states
	for i, from := range m.tail[:len(m.tail)-1] {
		e.expand(&steps[s.Head+s.Column+i], from, m.tail[i+1])
	}
	if e.err != nil {
		return nil, e.err
	}
	m.trim()
	return m, nil
}

type expander struct {
	ctx     context.Context
	account *memory.Account
	err     error
}

// expand finds the successors of the states that have none yet.
func (e *expander) expand(st *step, from, to *stage) {
	const batch, bytesEach = 1 << 7, 120 // with its moves, its counts and the garbage of growing
	var next []state
	for from.expanded() < from.states.len() && e.err == nil {
		waiting := from.states.all[from.expanded():]
		waiting = waiting[:min(batch, len(waiting))]
		next = next[:0]
		for _, each := range waiting {
			next = st.successors(each, next)
			from.firsts = append(roomFor(1, from.firsts), uint32(len(from.targets)+len(next)))
		}
		from.targets = to.states.addAll(next, roomFor(len(next), from.targets))
		e.err = cmp.Or(e.ctx.Err(), e.account.Take(uint64(len(waiting)*bytesEach)))
	}
}

// roomFor doubles a slice that is full. What append does by itself would copy a large one five times over.
func roomFor[T any](more int, slice []T) []T {
	if len(slice)+more <= cap(slice) {
		return slice
	}
	return slices.Grow(slice, max(more, len(slice)))
}

// trim drops the states from which no tour can be finished, numbers the rest anew, and frees the states themselves.
func (m *Matrix) trim() {
	last := m.tail[len(m.tail)-1]
	alive := map[*stage][]bool{last: make([]bool, last.states.len())}
	last.firsts = make([]uint32, last.states.len()+1)
	for index, s := range last.states.all {
		alive[last][index] = s == finished
	}
	revive := func(from, to *stage) (changed bool) {
		if alive[from] == nil {
			alive[from] = make([]bool, from.expanded())
		}
		own, theirs := alive[from], alive[to]
		for index := range own {
			if !own[index] && theirs != nil && slices.ContainsFunc(from.successors(index), func(target uint32) bool { return theirs[target] }) {
				own[index], changed = true, true
			}
		}
		return changed
	}
	for i := len(m.tail) - 2; i >= 0; i-- {
		revive(m.tail[i], m.tail[i+1])
	}
	alive[m.column[0]] = alive[m.tail[0]] // one slice, since they are the same states
	for changed := true; changed; {
		for i, from := range slices.Backward(m.column) {
			changed = revive(from, m.column[(i+1)%len(m.column)])
		}
	}
	for i, from := range slices.Backward(m.head) {
		revive(from, append(m.head[1:], m.column[0])[i])
	}
	alive[m.head[0]][0] = true
	for from, to := range m.pairs {
		from.keep(alive[from], alive[to])
	}
	last.keep(alive[last], nil)
}

// pairs yields each stage with the one that its moves lead to.
func (m *Matrix) pairs(yield func(from, to *stage) bool) {
	for _, chain := range [][]*stage{append(slices.Clone(m.head), m.column[0]), append(slices.Clone(m.column), m.column[0]), m.tail} {
		for i := range len(chain) - 1 {
			if !yield(chain[i], chain[i+1]) {
				return
			}
		}
	}
}

func (s *stage) keep(own, theirs []bool) {
	numbers, kept := make([]uint32, len(theirs)), uint32(0)
	for index, isAlive := range theirs {
		if numbers[index] = kept; isAlive {
			kept++
		}
	}
	small := stage{firsts: s.firsts[:1], targets: s.targets[:0]} // in place, since the writing lags the reading
	var first uint32
	for index, isAlive := range own {
		successors := s.targets[first:s.firsts[index+1]]
		first = s.firsts[index+1]
		if !isAlive {
			continue
		}
		for _, target := range successors {
			if theirs[target] {
				small.targets = append(small.targets, numbers[target])
			}
		}
		small.firsts = append(small.firsts, uint32(len(small.targets)))
	}
	*s = small
}

// States is the size of the matrix that takes one column to the next.
func (m *Matrix) States() int { return m.column[0].expanded() }

// Moves is the number of additions that a column takes.
func (m *Matrix) Moves() (moves int) {
	for _, s := range m.column {
		moves += len(s.targets)
	}
	return moves
}

// Counts returns the tours of the strips with no column in the middle, with one, and so on.
func (m *Matrix) Counts(ctx context.Context, terms int, progress func(done float64)) ([]*big.Int, error) {
	// The ways to finish are carried back through the columns, so that each count is a short sum over the head.
	ways := vector{planes: [][]uint64{slices.Repeat([]uint64{1}, m.tail[len(m.tail)-1].expanded())}}
	var spare, head, headSpare vector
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
