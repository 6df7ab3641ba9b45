package queen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Pick says which candidate is taken.
type Pick string

// The picks.
const (
	Nearest Pick = "nearest" // by Euclidean distance, ties going to the lower number
	Lowest  Pick = "lowest"
)

// A Target says which squares the piece lands on.
type Target string

// The targets.
const (
	Prime     Target = "prime"
	Composite Target = "composite" // 1 is none
	Any       Target = "any"
	// PreferPrime takes a prime if there is one, and otherwise any square. It is for the pieces that leap.
	PreferPrime Target = "prefer-prime"
)

const (
	maxStart = 1_000_000_000_000_000
	// MostTerms is the limit of any walk.
	MostTerms = 1_000_000_000
	// maxReach bounds a leap and a reach. A king then has 40,000 squares to look at.
	maxReach = 100
)

// A Rule defines a walk. The zero value of each field is that of A336402: a queen that starts on 1 and takes the nearest prime.
// A piece that leaps takes the lowest by default.
type Rule struct {
	Piece  Piece  `json:"piece"`
	Pick   Pick   `json:"pick"`
	Target Target `json:"target"`
	Start  int64  `json:"start"` // up to 10^15
	// Reach, if it is set, is the most squares that a piece slides. A king may then land anywhere within so many rows and columns.
	Reach int64 `json:"reach,omitempty"`
	// Own, if it is set, replaces some of the above.
	Own *Design `json:"-"`
}

// A Design is moves, targets or a choice of one's own. What it leaves out is as the rest of its Rule says.
type Design struct {
	Name string
	// Leaps are jumps, which nothing blocks. Lines are steps that are repeated, up to the first square that is a target or is visited.
	// If there are any of either, they replace the moves of the piece.
	Leaps, Lines []Point
	// IsTarget reports whether the piece may land on a number.
	IsTarget func(number int64) bool
	// Key ranks the candidates. The least wins, and then the least number.
	Key func(from, to Point) int64
}

func (r Rule) design() Design {
	if r.Own == nil {
		return Design{}
	}
	return *r.Own
}

// Normal returns r with its defaults filled in, or an error if it is not a rule.
func (r Rule) Normal() (Rule, error) {
	if r.Piece.Leaps() {
		r.Pick, r.Piece = cmp.Or(r.Pick, Lowest), r.Piece.normal()
	}
	r.Piece, r.Pick, r.Target, r.Start = cmp.Or(r.Piece, Queen), cmp.Or(r.Pick, Nearest), cmp.Or(r.Target, Prime), cmp.Or(r.Start, 1)
	isFar := func(d Point) bool { return d == Point{} || d.ring() > maxReach }
	switch own := r.design(); {
	case r.Piece != Free && !r.Piece.Leaps() && r.Piece.directions() == nil:
		return r, fmt.Errorf("there is no piece %q: choose queen, rook, bishop, free, knight, king, or A,B up to %d for a leaper", r.Piece, maxReach)
	case r.Pick != Nearest && r.Pick != Lowest:
		return r, fmt.Errorf("there is no pick %q: choose nearest or lowest", r.Pick)
	case r.Target == PreferPrime && !r.Piece.Leaps():
		return r, errors.New("the target prefer-prime is for the knight, the king and the other leapers")
	case !slices.Contains([]Target{Prime, Composite, Any, PreferPrime}, r.Target):
		return r, fmt.Errorf("there is no target %q: choose prime, composite, any or prefer-prime", r.Target)
	case r.Start < 1 || r.Start > maxStart:
		return r, errors.New("the start must be from 1 to 10^15")
	case r.Reach < 0 || r.Piece == King && r.Reach > maxReach:
		return r, fmt.Errorf("a reach cannot be negative, and that of a king is at most %d", maxReach)
	case r.Reach > 0 && r.Piece != King && r.Piece.directions() == nil:
		return r, errors.New("a reach is for the king and the pieces that slide")
	case r.Own != nil && r.Piece == Free:
		return r, errors.New("a free jump takes no design, since nothing would bound its search")
	case slices.ContainsFunc(slices.Concat(own.Leaps, own.Lines), isFar):
		return r, fmt.Errorf("a move must go somewhere, and at most %d squares along either axis", maxReach)
	}
	return r, nil
}

func (r Rule) String() string {
	r, _ = r.Normal()
	if r.Own != nil {
		return fmt.Sprintf("%s, from %d", cmp.Or(r.Own.Name, "a design of one's own"), r.Start)
	}
	piece := string(r.Piece)
	if _, isNumbered := r.Piece.sides(); isNumbered {
		piece = "(" + piece + ")-leaper"
	}
	if r.Reach > 0 {
		piece += fmt.Sprint(" with a reach of ", r.Reach)
	}
	target := cmp.Or(map[Target]string{Any: "square", PreferPrime: "prime or else square"}[r.Target], string(r.Target))
	return fmt.Sprintf("%s, %s %s, from %d", piece, r.Pick, target, r.Start)
}

// isClassic is true of a piece that slides as far as it likes, or jumps freely, to primes or to any square.
func (r Rule) isClassic() bool {
	return !r.Piece.Leaps() && (r.Target == "" || r.Target == Prime || r.Target == Any) && r.Reach == 0 && r.Own == nil
}

// isBlock is true of a king that takes the lowest prime within its reach, as in A336494.
func (r Rule) isBlock() bool {
	return r.Piece == King && r.Reach > 0 && r.Target == Prime && r.Pick == Lowest && r.Own == nil
}

// DefaultTerms is where a walk stops if it is given no limit: soon for the rules that tend to go on for ever.
func (r Rule) DefaultTerms() int {
	switch r, _ := r.Normal(); {
	case r.tendsToGoOn():
		return 20_000
	case r.isBlock():
		return MostTerms
	}
	return 1_000_000
}

func (r Rule) tendsToGoOn() bool {
	hasManyTargets := r.Target == Any || r.Target == Composite
	return r.Piece == Free || hasManyTargets && (r.Piece == King || !r.Piece.Leaps())
}

// boardRule is the rule that a strategy builds its board for. Any but a classic one needs only the visited squares from it.
func (r Rule) boardRule() Rule {
	if !r.isClassic() {
		return Rule{Piece: Free, Pick: r.Pick, Target: Any, Start: r.Start}
	}
	return r
}
