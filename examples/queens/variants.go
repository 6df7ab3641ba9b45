package main

import (
	"context"

	"github.com/tourbench/tourbench/bench"
)

// A search counts what it finds.
type search struct {
	ctx              context.Context
	n                int
	solutions, nodes uint64
	err              error
}

// enter counts a node, and reports whether to search below it.
func (s *search) enter(row int) bool {
	s.nodes++
	if s.nodes%1024 == 0 { // often enough for the harness to cut the call into slices
		s.err = s.ctx.Err()
	}
	if row == s.n {
		s.solutions++
	}
	return row < s.n && s.err == nil
}

func scan(ctx context.Context, n int, _ bench.Options) (uint64, uint64, error) {
	s := search{ctx: ctx, n: n}
	s.scan(make([]int, 0, n))
	return s.solutions, s.nodes, s.err
}

func (s *search) scan(placed []int) {
	if !s.enter(len(placed)) {
		return
	}
	for column := range s.n {
		if !isAttacked(placed, column) {
			s.scan(append(placed, column))
		}
	}
}

func isAttacked(placed []int, column int) bool {
	for row, other := range placed {
		distance := len(placed) - row
		if other == column || other == column-distance || other == column+distance {
			return true
		}
	}
	return false
}

func marks(ctx context.Context, n int, _ bench.Options) (uint64, uint64, error) {
	s := search{ctx: ctx, n: n}
	columns, rising, falling := make([]bool, n), make([]bool, 2*n), make([]bool, 2*n)
	var visit func(row int)
	visit = func(row int) {
		if !s.enter(row) {
			return
		}
		for column := range n {
			if columns[column] || rising[row+column] || falling[n+row-column] {
				continue
			}
			columns[column], rising[row+column], falling[n+row-column] = true, true, true
			visit(row + 1)
			columns[column], rising[row+column], falling[n+row-column] = false, false, false
		}
	}
	visit(0)
	return s.solutions, s.nodes, s.err
}

func bits(ctx context.Context, n int, _ bench.Options) (uint64, uint64, error) {
	s := search{ctx: ctx, n: n}
	s.bits(0, 0, 0, 0)
	return s.solutions, s.nodes, s.err
}

// bits has a word for each kind of line, with the squares of this row that such lines attack.
func (s *search) bits(row int, columns, rising, falling uint) {
	if !s.enter(row) {
		return
	}
	for free := (1<<s.n - 1) &^ (columns | rising | falling); free != 0; free &= free - 1 {
		queen := free & -free
		s.bits(row+1, columns|queen, (rising|queen)<<1, (falling|queen)>>1)
	}
}

func mirror(ctx context.Context, n int, _ bench.Options) (uint64, uint64, error) {
	s := search{ctx: ctx, n: n, nodes: 1}
	startAt := func(column int) { s.bits(1, 1<<column, 1<<column<<1, 1<<column>>1) }
	for column := range n / 2 {
		startAt(column)
	}
	s.solutions *= 2
	if n%2 == 1 {
		startAt(n / 2)
	}
	return s.solutions, s.nodes, s.err
}
