package queen

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// An Outcome is how the walk from one start ended.
type Outcome struct {
	Start   int64 `json:"start"`
	Terms   int   `json:"terms"`
	Last    int64 `json:"last"`
	Trapped bool  `json:"trapped"`
}

func outcomeOf(w Walk) Outcome {
	return Outcome{w.Rule.Start, len(w.Terms), w.Terms[len(w.Terms)-1], w.Trapped}
}

// surveyTiles is how many tiles a thread keeps from one walk for the next.
const surveyTiles = 1 << 13

// Survey walks by r from every start from r.Start to last, on several threads, and gives the
// outcomes in order. Progress counts starts. An error, if there is one, comes last.
func Survey(ctx context.Context, r Rule, last int64, threads int, o Options) iter.Seq2[Outcome, error] {
	return func(yield func(Outcome, error) bool) {
		r, err := r.Normal()
		if err == nil && (last < r.Start || last > maxStart) {
			err = errors.New("the starts must run upwards, from 1 to at most 10^15")
		}
		farthest := r
		farthest.Start = min(max(1, last), maxStart)
		boards := make([]*bitBoard, threadsThatFit(farthest, o.Terms, min(max(1, threads), 1024)))
		for first := r; err == nil && first.Start <= last; {
			outcomes := make([]Outcome, min(last-first.Start+1, 128*int64(len(boards))))
			if err = surveyBlock(ctx, first, o.Terms, boards, outcomes); err != nil {
				break
			}
			for _, outcome := range outcomes {
				if !yield(outcome, nil) {
					return
				}
			}
			first.Start += int64(len(outcomes))
			if o.Progress != nil {
				o.Progress(float64(first.Start-r.Start) / float64(last-r.Start+1))
			}
		}
		if err != nil {
			yield(Outcome{}, err)
		}
	}
}

// surveyBlock fills outcomes from the start of first on, with a thread for each board.
func surveyBlock(ctx context.Context, first Rule, terms int, boards []*bitBoard, outcomes []Outcome) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for thread := range boards {
		group.Go(func() error {
			for i := taken.Add(1) - 1; i < int64(len(outcomes)); i = taken.Add(1) - 1 {
				r := first
				r.Start += i
				if r.fitsBlockBoard() {
					walk, err := bitboard.Walk(ctx, r, Options{Terms: terms})
					if err != nil {
						return err
					}
					outcomes[i] = outcomeOf(walk)
					continue
				}
				if boards[thread] == nil || len(boards[thread].tiles) > surveyTiles {
					boards[thread] = newBitBoard(r.boardRule())
				}
				w, err := bitboard.newWalker(ctx, r, Options{Terms: terms})
				if err != nil {
					return err
				}
				walk, err := w.runOn(boards[thread], Options{})
				if err != nil {
					return err
				}
				boards[thread].undo(walk.Terms)
				outcomes[i] = outcomeOf(walk)
			}
			return nil
		})
	}
	return group.Wait()
}
