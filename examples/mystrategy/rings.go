package main

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/tourbench/tourbench/enumerators/queen"
)

// rings walks one rule, the free jump to the nearest prime, by looking at ever larger rings round the piece.
type rings struct{}

func (rings) Info() queen.Info { return queen.Info{Name: "rings", Idea: "search ring by ring"} }

func (rings) Supports(r queen.Rule) error {
	r, err := r.Normal()
	if err == nil && (r.Piece != queen.Free || r.Pick != queen.Nearest || r.Target != queen.Prime) {
		return errors.New("rings only jumps to the nearest prime")
	}
	return err
}

func (s rings) Walk(ctx context.Context, r queen.Rule, o queen.Options) (queen.Walk, error) {
	if err := s.Supports(r); err != nil {
		return queen.Walk{}, err
	}
	w, next := queen.Walk{Rule: r}, cmp.Or(r.Start, 1)
	closed := map[int64]bool{} // visited, or known not to be prime
	for len(w.Terms) < cmp.Or(o.Terms, r.DefaultTerms()) && ctx.Err() == nil {
		w.Terms, closed[next] = append(w.Terms, next), true
		next = nearestPrime(queen.Locate(next), closed)
	}
	return w, ctx.Err()
}

func nearestPrime(from queen.Point, closed map[int64]bool) (best int64) {
	least := int64(math.MaxInt64)
	for radius := int64(1); radius*radius <= least; radius++ {
		for i := -radius; i < radius; i++ {
			for _, d := range [4][2]int64{{radius, i}, {-i, radius}, {-radius, -i}, {i, -radius}} {
				number, distance := queen.Point{X: from.X + d[0], Y: from.Y + d[1]}.Number(), radius*radius+i*i
				isBetter := distance < least || distance == least && number < best
				switch {
				case !isBetter || closed[number]:
				case big.NewInt(number).ProbablyPrime(0):
					best, least = number, distance
				default:
					closed[number] = true
				}
			}
		}
	}
	return best
}
