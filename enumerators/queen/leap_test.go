package queen_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/tourbench/tourbench/enumerators/known"
	"github.com/tourbench/tourbench/enumerators/queen"
	"github.com/tourbench/tourbench/enumerators/verify"
)

// released is a strategy from before there were leapers. It would accept any rule that is valid.
type released struct {
	queen.Strategy
	t *testing.T
}

func (s released) Supports(r queen.Rule) error {
	if r.Piece.Leaps() || r.Target == queen.PreferPrime {
		s.t.Errorf("it was offered %v", r)
	}
	return nil
}

func (released) Info() queen.Info { return queen.Info{Name: "released"} }

func TestLeapsAreOfferedOnlyToStrategiesThatJudgeEveryRule(t *testing.T) {
	plain, leaper := verify.Walks(
		t.Context(),
		released{queen.Fastest(), t},
		verify.Quick,
	), verify.Walks(
		t.Context(),
		queen.Fastest(),
		verify.Quick,
	)
	if plain.Err() != nil || leaper.Err() != nil || leaper.Passed <= plain.Passed {
		t.Errorf("%+v, and as a leaper %+v", plain, leaper)
	}
}

func TestTrappedKnightGivesThePublishedFile(t *testing.T) {
	w, err := queen.Fastest().Walk(t.Context(), queen.Rule{Piece: queen.Knight, Target: queen.Any}, queen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var file []byte
	for i, term := range w.Terms {
		file = fmt.Appendln(file, i+1, term)
	}
	if want, _, _ := known.BFileSHA256("A316667"); fmt.Sprintf("%x", sha256.Sum256(file)) != want {
		t.Error("the b-file differs from that of A316667")
	}
}

func TestSurveysOfLeapersAgreeWithSingleWalks(t *testing.T) {
	rule := queen.Rule{Piece: queen.Knight, Target: queen.PreferPrime, Start: 1}
	for outcome, err := range queen.Survey(t.Context(), rule, 300, 2, queen.Options{}) {
		rule.Start = outcome.Start
		w, walkErr := queen.Named("queen-naive").Walk(t.Context(), rule, queen.Options{})
		if err != nil || walkErr != nil || len(w.Terms) != outcome.Terms || w.Terms[len(w.Terms)-1] != outcome.Last {
			t.Fatalf("%+v, %v; a single walk has %d terms, %v", outcome, err, len(w.Terms), walkErr)
		}
	}
}
