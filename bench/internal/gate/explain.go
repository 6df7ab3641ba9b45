package gate

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tourbench/tourbench/bench/internal/profile"
	"github.com/tourbench/tourbench/bench/internal/record"
)

// IsPastThreshold reports whether the row has really moved by more than its threshold, either way.
func (r *Row) IsPastThreshold() bool {
	return r.Verdict.IsDifference() && r.Size() > math.Log1p(r.Threshold)
}

// Size is how far its ratio is from 1, either way, as a logarithm.
func (r *Row) Size() float64 { return math.Abs(math.Log(r.Ratio.Value)) }

// explain looks into the largest regressions, and then into the largest improvements.
func (c *Comparison) explain(ctx context.Context, isOnlyEdited bool) {
	var pairs []*pair
	for _, verdict := range []record.Verdict{record.Worse, record.Better} {
		rows := c.Select(func(r *Row) bool {
			isFollowed := r.Gated || c.CountThreshold > 0 && r.Role.IsCount()
			return isFollowed && r.Verdict == verdict && r.IsPastThreshold() && r.pair.in.Explain != nil
		})
		slices.SortStableFunc(rows, func(a, b *Row) int { return cmp.Compare(b.Size(), a.Size()) })
		most := len(pairs) + c.Explained
		for _, row := range rows {
			if len(pairs) < most && !slices.Contains(pairs, row.pair) {
				pairs = append(pairs, row.pair)
			}
		}
	}
	progress := c.Progress("explaining")
	for done, p := range pairs {
		if ctx.Err() != nil {
			return
		}
		progress(float64(done) / float64(len(pairs)))
		question := c.questionAbout(p)
		difference, err := p.in.Explain(ctx, question)
		if err != nil && ctx.Err() == nil {
			c.Warnings.Add(record.NotExplained, err.Error(), p.label)
		}
		if isOnlyEdited {
			isLibrarys := func(line record.LineChange) bool { return !strings.Contains(line.Place, "_test.go:") }
			difference.Counted = slices.DeleteFunc(difference.Counted, isLibrarys)
			difference.Lines = slices.DeleteFunc(difference.Lines, isLibrarys)
		}
		isWorse := len(c.Select(func(r *Row) bool { return r.pair == p && r.Verdict == record.Worse && r.IsPastThreshold() })) > 0
		ratio := question.Seconds[record.New] / question.Seconds[record.Old]
		c.Explanations = append(c.Explanations, Explanation{p.label, ratio, isWorse, difference})
	}
}

func (c *Comparison) questionAbout(p *pair) profile.Question {
	q := profile.Question{Benchmarks: p.measured.Sides, Calls: p.measured.WholeCalls(), Sampling: c.Profiles, Seconds: [2]float64{1, 1}}
	for _, row := range c.Select(func(r *Row) bool { return r.pair == p }) {
		switch {
		case row.Role == record.Time:
			q.Seconds, q.TimeMoved = [2]float64{row.Old, row.New}, row.Verdict.IsDifference()
		case row.Role.IsCount():
			q.AllocsMoved = q.AllocsMoved || row.Verdict.IsDifference()
		}
	}
	var cores [2]float64
	for side, s := range p.sides {
		cores[side] = s.Samples[0].CPUSeconds / s.Samples[0].Seconds
	}
	const alike = 1.15
	q.IsBusyAlike = cores[record.Old] < alike*cores[record.New] && cores[record.New] < alike*cores[record.Old]
	return q
}
