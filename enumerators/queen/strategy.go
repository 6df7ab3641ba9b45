package queen

import "context"

// A Strategy computes walks. Its methods may be called concurrently.
type Strategy interface {
	Info() Info
	// Supports returns nil if the strategy walks by r correctly, and otherwise the reason why not.
	Supports(r Rule) error
	// Walk walks until the piece is trapped or the limit of terms is reached. It fails soon after ctx ends.
	Walk(ctx context.Context, r Rule, o Options) (Walk, error)
}

// Info describes a strategy. Only Name is required.
type Info struct {
	Name string `json:"name"`
	Idea string `json:"idea"`
	// Improves names the strategy that it builds on.
	Improves string `json:"improves,omitempty"`
	// EveryRule says that Supports can judge any rule. Without it, a strategy is offered only the classic ones:
	// a queen, a rook, a bishop or a free jump, with no reach and no design, to primes or to any square.
	EveryRule bool `json:"-"`
}

// IsOffered reports whether a strategy may be asked about a rule.
func (info Info) IsOffered(r Rule) bool { return info.EveryRule || r.isClassic() }

// Options say how far to walk.
type Options struct {
	Terms    int                // the limit, up to 10^9; Rule.DefaultTerms if 0
	Progress func(done float64) // told of the fraction of the limit reached
}

// A Walk is the squares that a piece landed on.
type Walk struct {
	Rule     Rule
	Terms    []int64 // the start first
	Trapped  bool    // otherwise the limit stopped it, with a move still to make
	Examined uint64  // squares looked at; a word of a bitset counts as one
}

// Strategies returns the built-in strategies, from the plainest to the fastest. This one table
// drives the tests, the benchmarks, the verification and the command line.
func Strategies() []Strategy {
	return []Strategy{
		naive,
		sieve,
		bitboard,
	}
}

// Named returns the built-in strategy with the given name, or nil.
func Named(name string) Strategy {
	for _, s := range Strategies() {
		if s.Info().Name == name {
			return s
		}
	}
	return nil
}

// Fastest returns the built-in strategy to use when only the walk matters.
func Fastest() Strategy { return bitboard }
