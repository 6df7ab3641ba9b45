package queen_test

import (
	"errors"
	"math/big"
	"slices"
	"testing"

	"github.com/tourbench/tourbench/enumerators/queen"
)

const terms = 300

// byDefinition walks along lines of at most so many steps, and shares nothing with the strategies but the spiral.
func byDefinition(steps []queen.Point, reach int64, isTarget func(int64) bool) []int64 {
	for walk := []int64{1}; ; {
		var candidates []int64
		for _, d := range steps {
			for at, t := queen.Locate(walk[len(walk)-1]), int64(1); t <= reach; t++ {
				n := queen.Point{X: at.X + t*d.X, Y: at.Y + t*d.Y}.Number()
				if slices.Contains(walk, n) {
					break
				}
				if isTarget(n) {
					candidates = append(candidates, n)
					break
				}
			}
		}
		if len(candidates) == 0 || len(walk) == terms {
			return walk
		}
		walk = append(walk, slices.Min(candidates))
	}
}

func TestOpenRulesFollowTheirDefinitions(t *testing.T) {
	isPrime := func(n int64) bool { return big.NewInt(n).ProbablyPrime(0) }
	isComposite := func(n int64) bool { return n > 1 && !isPrime(n) }
	rook := []queen.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}
	rider := []queen.Point{{X: 1, Y: 2}, {X: 2, Y: -1}, {X: -1, Y: -2}, {X: -2, Y: 1}}
	for rule, want := range map[queen.Rule][]int64{
		{Piece: queen.Rook, Reach: 6}:                byDefinition(rook, 6, isPrime),
		{Piece: queen.Rook, Target: queen.Composite}: byDefinition(rook, 1000, isComposite),
		{Piece: "0,1", Target: queen.Any}:            byDefinition(rook, 1, func(int64) bool { return true }),
		{Reach: 9, Own: &queen.Design{Lines: rider}}: byDefinition(rider, 9, isPrime),
	} {
		rule.Pick = queen.Lowest
		for _, s := range queen.Strategies() {
			if !s.Info().EveryRule || s.Supports(rule) != nil {
				continue
			}
			w, err := s.Walk(t.Context(), rule, queen.Options{Terms: terms})
			isOpen := slices.ContainsFunc(w.Lines(), func(line queen.Line) bool { return line.Candidate != 0 })
			if err != nil || !slices.Equal(w.Terms, want) || w.Trapped == isOpen {
				t.Errorf("%s, %v: got %v, want %v (%v)", s.Info().Name, rule, w.Terms, want, err)
			}
		}
	}
}

func TestALineThatMayHoldATargetIsNoTrap(t *testing.T) {
	far := queen.Rule{Own: &queen.Design{IsTarget: func(n int64) bool { return n > 1e15 }}}
	if _, err := queen.Fastest().Walk(t.Context(), far, queen.Options{}); !errors.Is(err, queen.ErrUnproved) {
		t.Errorf("got %v", err)
	}
	far.Reach = 50
	if w, err := queen.Fastest().Walk(t.Context(), far, queen.Options{}); err != nil || !w.Trapped {
		t.Errorf("with a reach: %+v, %v", w, err)
	}
}
