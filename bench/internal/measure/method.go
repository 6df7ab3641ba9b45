package measure

import (
	"context"

	"github.com/tourbench/tourbench/bench/internal/runfile"
)

// A method is a way to take a subject's sample in a round.
type method interface {
	name() runfile.Method
	// seconds estimates what a sample of a length adds to a round.
	seconds(s *Subject, length float64) float64
	sample(ctx context.Context, l *Loop, s *Subject) Reading
}

// Choose gives a subject the best method that is true of it, beside an anchor unless that is nil.
func (l *Loop) Choose(ctx context.Context, s, anchor *Subject) runfile.Method {
	switch {
	case anchor == nil && s.Sliceable():
		s.method = sliced{}
	case anchor == nil:
		s.method = wall{}
	case (sharedCore{anchor}).suits(ctx, l, s):
		s.method = sharedCore{anchor}
	default:
		s.method = alternated{anchor}
	}
	return s.method.name()
}
