package queen

import (
	"cmp"
	"errors"
	"fmt"
)

// A Piece says which squares can be reached.
type Piece string

// The pieces.
const (
	Queen  Piece = "queen"
	Rook   Piece = "rook"
	Bishop Piece = "bishop"
	Free   Piece = "free" // jumps to any square, and nothing blocks it
	Knight Piece = "knight"
	King   Piece = "king"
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
	Prime Target = "prime"
	Any   Target = "any"
	// PreferPrime takes a prime if there is one, and otherwise any square. It is for the knight and the king.
	PreferPrime Target = "prefer-prime"
)

const (
	maxStart = 1_000_000_000_000_000
	maxTerms = 100_000_000
)

// A Rule defines a walk. The zero value of each field is that of A336402: a queen that starts on 1 and takes the nearest prime.
// The knight and the king take the lowest by default.
type Rule struct {
	Piece  Piece  `json:"piece"`
	Pick   Pick   `json:"pick"`
	Target Target `json:"target"`
	Start  int64  `json:"start"` // up to 10^15
}

// Normal returns r with its defaults filled in, or an error if it is not a rule.
func (r Rule) Normal() (Rule, error) {
	if r.Piece.Leaps() {
		r.Pick = cmp.Or(r.Pick, Lowest)
	}
	r = Rule{cmp.Or(r.Piece, Queen), cmp.Or(r.Pick, Nearest), cmp.Or(r.Target, Prime), cmp.Or(r.Start, 1)}
	switch {
	case r.Piece != Free && !r.Piece.Leaps() && r.Piece.directions() == nil:
		return r, fmt.Errorf("there is no piece %q", r.Piece)
	case r.Pick != Nearest && r.Pick != Lowest:
		return r, fmt.Errorf("there is no pick %q", r.Pick)
	case r.Target == PreferPrime && !r.Piece.Leaps():
		return r, errors.New("the target prefer-prime is for the knight and the king")
	case r.Target != Prime && r.Target != Any && r.Target != PreferPrime:
		return r, fmt.Errorf("there is no target %q", r.Target)
	case r.Start < 1 || r.Start > maxStart:
		return r, errors.New("the start must be from 1 to 10^15")
	}
	return r, nil
}

func (r Rule) String() string {
	r, _ = r.Normal()
	target := cmp.Or(map[Target]string{Any: "square", PreferPrime: "prime or else square"}[r.Target], "prime")
	return fmt.Sprintf("%s, %s %s, from %d", r.Piece, r.Pick, target, r.Start)
}

// DefaultTerms is where a walk stops if it is given no limit: soon for the rules that tend to go on for ever.
func (r Rule) DefaultTerms() int {
	if r.tendsToGoOn() {
		return 20_000
	}
	return 1_000_000
}

func (r Rule) tendsToGoOn() bool { return r.Piece == Free || r.Target == Any && r.Piece != Knight }

// compass runs anticlockwise from east.
var (
	compass      = []Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
	compassNames = []string{"east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"}
)

func (p Piece) directions() []Point {
	switch p {
	case Queen:
		return compass
	case Rook:
		return []Point{compass[0], compass[2], compass[4], compass[6]}
	case Bishop:
		return []Point{compass[1], compass[3], compass[5], compass[7]}
	default:
		return nil
	}
}
