package main

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/tourbench/tourbench/enumerators/tour"
)

// deadEnd gives up on a path once two free cells are dead ends, since only the last cell can be one.
// The board is one word, with an unused bit after each row. Each call is a recursion.
type deadEnd struct{}

func (deadEnd) Info() tour.Info {
	return tour.Info{Name: "deadend", Idea: "stop at two dead ends", Boards: "plain rectangles that fit a word"}
}

func (deadEnd) Supports(b tour.Board) error {
	if err := b.Validate(); err != nil {
		return err
	}
	if b.String() != (tour.Board{Rows: b.Rows, Cols: b.Cols}).String() || b.Rows*(b.Cols+1) > 64 {
		return &tour.UnsupportedError{Strategy: "deadend", Board: b, Reason: "it takes plain rectangles that fit a word"}
	}
	return nil
}

func (d deadEnd) Count(ctx context.Context, b tour.Board, _ tour.Options) (tour.Result, error) {
	if err := d.Supports(b); err != nil {
		return tour.Result{}, err
	}
	s := deadEndSearch{ctx: ctx, stride: uint(b.Cols + 1)}
	var cells uint64
	for range b.Rows {
		cells = cells<<s.stride | (1<<b.Cols - 1)
	}
	s.visit(1, cells&^1)
	return tour.Result{Tours: new(big.Int).SetUint64(s.tours), Work: s.recursions}, s.err
}

type deadEndSearch struct {
	ctx               context.Context
	err               error
	stride            uint
	tours, recursions uint64
}

func (s *deadEndSearch) visit(head, free uint64) {
	s.recursions++
	if s.recursions%(1<<12) == 0 {
		s.err = s.ctx.Err()
	}
	if free == 0 {
		s.tours++
	}
	if s.err != nil || bits.OnesCount64(free&^s.passable(free|head)) > 1 {
		return
	}
	for moves := s.around(head) & free; moves != 0; moves &= moves - 1 {
		s.visit(moves&-moves, free^moves&-moves)
	}
}

func (s *deadEndSearch) around(cell uint64) uint64 {
	return cell<<1 | cell>>1 | cell<<s.stride | cell>>s.stride
}

// passable marks the cells that have at least two neighbours in open.
func (s *deadEndSearch) passable(open uint64) uint64 {
	left, right, up, down := open<<1, open>>1, open<<s.stride, open>>s.stride
	return left&right | up&down | (left|right)&(up|down)
}
