package race

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/worker"
	"github.com/tourbench/tourbench/internal/human"
)

// Verified is a contender's verification, after it was set against the other variants.
type Verified struct {
	problem.Verification
	Quickest float64 // for a program, the seconds of its quickest call
}

// Verify verifies contenders in order. Where a problem has no suite of its own, all its variants
// are run, and must agree on the answers that are not known and on the work of each tree.
func Verify(
	ctx context.Context,
	run worker.Runner,
	contenders []*problem.Contender,
	effort problem.Effort,
	limit time.Duration,
) iter.Seq2[*problem.Contender, Verified] {
	done := map[string]problem.Verification{}
	verified := func(c *problem.Contender) problem.Verification {
		if _, ok := done[c.Label]; !ok {
			done[c.Label] = run.Verify(ctx, c, effort, limit)
		}
		return done[c.Label]
	}
	return func(yield func(*problem.Contender, Verified) bool) {
		for _, c := range contenders {
			v := Verified{Verification: verified(c)}
			if !c.Problem.OwnSuite && len(v.Failures) == 0 {
				v.crossCheck(c, verified)
			}
			if v.Passed == 0 && len(v.Failures) == 0 {
				v.Failures = []string{"every case: none has a known answer, or another variant to agree with"}
			}
			if c.Program != nil {
				v.Quickest = c.Program.Quickest().Seconds()
			}
			if ctx.Err() != nil || !yield(c, v) {
				return
			}
		}
	}
}

func (v *Verified) crossCheck(c *problem.Contender, verified func(*problem.Contender) problem.Verification) {
	for _, own := range v.Outcomes {
		votes := []vote{{&contender{Contender: c}, own.Answer}}
		treeSize := uint64(0) // by the plainest variant on the tree
		for _, other := range (problem.Set{c.Problem}).Contenders() {
			theirs := verified(other)
			at := slices.IndexFunc(theirs.Outcomes, func(o problem.Outcome) bool { return o.Case == own.Case })
			if at < 0 || len(theirs.Failures) > 0 {
				continue
			}
			if other.WalksTree() && other.Tree == c.Tree {
				treeSize = cmp.Or(treeSize, theirs.Outcomes[at].Work)
			}
			if other.Name != c.Name {
				votes = append(votes, vote{&contender{Contender: other}, theirs.Outcomes[at].Answer})
			}
		}
		agreeing := majority(c.Problem, votes)
		switch {
		case agreeing == nil:
			v.Failures = append(v.Failures, human.Line(own.Case+": "+describeSplit(votes)))
		case !c.Problem.Same(own.Answer, agreeing[0].answer):
			v.Failures = append(
				v.Failures,
				fmt.Sprintf("%s: %s, want %s (%s)", own.Case, own.Answer.Text, agreeing[0].answer.Text, agreeing[0].voter.Label),
			)
		case c.WalksTree() && own.Work != 0 && treeSize != 0 && own.Work != treeSize:
			v.Failures = append(v.Failures, fmt.Sprintf("%s: %d %ss, but the %s tree has %d", own.Case, own.Work, c.Problem.Unit, c.Tree, treeSize))
		case own.Answer.Source == "" && len(agreeing) > 1:
			v.Passed++
		}
	}
}
