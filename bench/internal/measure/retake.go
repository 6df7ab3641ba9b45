package measure

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// A retaker is a sliced subject that may need more samples on a quiet core.
type retaker struct {
	*Subject
	disturbed []int // the rounds that have no quiet sample
	tries     int
}

func (r *retaker) quietRounds() int { return len(r.Rounds) - len(r.disturbed) }

// standing is least for the subject to try next. Tries count, so that a hopeless one does not use up the time.
func (r *retaker) standing() int {
	const triesPerRound = 4
	return triesPerRound*r.quietRounds() + r.tries
}

// Retake samples the sliced subjects again, until each has so many rounds on a quiet core or the time is up.
//
// A busy spell often outlasts a sample. A cost on a quiet core does not depend on when it was found,
// so it need not be interleaved. Only the probes decide what is kept, and the typical times stay those of the rounds.
func (l *Loop) Retake(ctx context.Context, subjects []*Subject, wanted int, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	var retakers []*retaker
	for _, s := range subjects {
		if s.method == (sliced{}) {
			retakers = append(retakers, &retaker{Subject: s})
		}
	}
	isDone := func(r *retaker) bool {
		outOfTime := r.RoundSeconds(l.SampleTime) > time.Until(deadline).Seconds()
		return r.Err != nil || outOfTime || r.quietRounds() >= min(wanted, len(r.Rounds))
	}
	for floor := -1.0; ctx.Err() == nil; {
		if latest := l.loads.floor(); latest != floor {
			floor = latest
			for _, r := range retakers {
				r.findDisturbed(floor)
			}
		}
		open := slices.DeleteFunc(slices.Clone(retakers), isDone)
		if len(open) == 0 {
			break
		}
		next := slices.MinFunc(open, func(a, b *retaker) int { return cmp.Compare(a.standing(), b.standing()) })
		l.retake(ctx, next, floor)
		if l.Stepped != nil {
			l.Stepped()
		}
	}
	return ctx.Err()
}

func (r *retaker) findDisturbed(floor float64) {
	r.disturbed = nil
	for round, reading := range r.quietest() {
		if !reading.Slices.hasQuiet(floor) {
			r.disturbed = append(r.disturbed, round)
		}
	}
}

func (l *Loop) retake(ctx context.Context, r *retaker, floor float64) {
	r.tries++
	reading := l.take(ctx, r.Subject, Order{Time: l.SampleTime, Cut: r.cut(floor)})
	if r.Err != nil || ctx.Err() != nil {
		return
	}
	l.loads.add(reading.Slices)
	if !reading.Slices.hasQuiet(l.loads.floor()) {
		return
	}
	if r.retaken == nil {
		r.retaken = map[int]Reading{}
	}
	r.retaken[r.disturbed[0]] = reading
	r.disturbed = r.disturbed[1:]
}

// quietest returns the rounds, with each retake in the place of the round that it stands for.
func (s *Subject) quietest() []Reading {
	readings := slices.Clone(s.Rounds)
	for round, reading := range s.retaken {
		readings[round] = reading
	}
	return readings
}
