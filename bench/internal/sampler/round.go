package sampler

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tourbench/tourbench/bench/internal/record"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A round goes through the pairs of benchmarks of two suites, with a process for each side.
type round struct {
	*Comparison
	suites   [2]*Suite
	layout   int
	sessions [2]*session
	started  time.Duration // the sessions
}

func (r *round) take(ctx context.Context, pairs []*Pair) {
	defer r.close()
	for _, p := range pairs {
		if p.Turns == Apart || !r.hasTimeFor(ctx, p) {
			continue
		}
		began := r.Now()
		results, err := r.together(ctx, p, pairs)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			// Either may have failed only for the other's lock. By itself it will show whose fault it was.
			r.close()
			p.fallBack(Apart, "it cannot run beside the other side")
		default:
			p.add(results, r.layout, r.Now()-began)
		}
	}
	r.close()
	r.apart(ctx, slices.DeleteFunc(slices.Clone(pairs), func(p *Pair) bool { return p.Turns != Apart }))
}

func (r *round) close() {
	var both sync.WaitGroup
	for _, s := range r.sessions {
		if s != nil {
			both.Go(func() { s.Close() })
		}
	}
	both.Wait()
	r.sessions = [2]*session{}
}

// launch has what a side that takes no orders must know of the round.
func (r *round) launch(pairs []*Pair) Launch {
	l := Launch{Layout: r.layout, Length: duration(shortRoundWithoutSlices)}
	if slices.ContainsFunc(pairs, func(p *Pair) bool { return p.isNextWhole }) {
		l.Length = r.wholeLength
	}
	l.Limit = r.Timeout + 10*l.Length
	return l
}

// start starts both sides, with a pipe from each to the other.
func (r *round) start(ctx context.Context, pairs []*Pair) (err error) {
	launches := [2]Launch{r.launch(pairs), r.launch(pairs)}
	r.started = r.Now()
	for side := range launches {
		if !r.takesTurns() {
			break
		}
		if launches[1-side].FromPeer, launches[side].ToPeer, err = os.Pipe(); err != nil {
			return err
		}
		defer closeAll(launches[1-side].FromPeer, launches[side].ToPeer)
	}
	for side, suite := range r.suites {
		if r.sessions[side], err = suite.open(ctx, launches[side]); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) takesTurns() bool {
	return r.suites[record.Old].Side.TakesTurns() && r.suites[record.New].Side.TakesTurns()
}

// canAffordRestart is true once new processes would add little time. The luck of a process's heap lasts as long as it does,
// so one bad pair would otherwise leave every benchmark that allocates in need of another whole round.
func (r *round) canAffordRestart() bool {
	const surveys = 5 // a process that finds its place again does less than a survey does
	return r.takesTurns() && r.Now()-r.started > surveys*max(r.suites[record.Old].took, r.suites[record.New].took)
}

// together takes a round of one pair while both processes are alive.
func (r *round) together(ctx context.Context, p *Pair, pairs []*Pair) (results [2]agent.Result, err error) {
	hasPassed := func(side int) bool { return r.sessions[side] == nil || r.sessions[side].passed[p.Sides[side].Name] }
	wantsFreshProcesses := p.isNextWhole && r.canAffordRestart()
	if hasPassed(record.Old) || hasPassed(record.New) || wantsFreshProcesses {
		r.close()
		if err := r.start(ctx, pairs); err != nil {
			return results, err
		}
	}
	// A side that waits for the other's lock would wait for ever, so the limits are tight. Apart, it gets the whole timeout.
	const least, slack = 2 * time.Second, 10
	sides := [2]int{p.firstSide(), 1 - p.firstSide()}
	for _, side := range sides {
		wait := least + slack*r.suites[side].took
		if !r.suites[side].Side.TakesTurns() {
			wait += r.Timeout
		}
		if err := r.sessions[side].seek(p.Sides[side].Name, limit{wait, r.Timeout}); err != nil {
			return results, err
		}
	}
	l := limit{least + slack*duration(p.seconds(p.isNextWhole)), r.Timeout}
	if p.Turns == NoTurns {
		for _, side := range sides {
			r.sessions[side].order(p.Sides[side].Name, p.order(side, p.isNextWhole))
			if results[side], err = r.sessions[side].result(l); err != nil {
				return results, err
			}
		}
		return results, nil
	}
	return r.inTurns(p, sides, l)
}

func (r *round) inTurns(p *Pair, sides [2]int, l limit) (results [2]agent.Result, err error) {
	var clock turnClock
	if p.Turns == ByClock {
		clock = newTurnClock(r.sessions, sides[1])
	}
	core := agent.CurrentCore() // which is likely to be idle, since the harness was woken on it
	for _, side := range sides {
		o := p.order(side, p.isNextWhole)
		// Each core has its own disturbances, so they cancel only on one.
		o.IsPinned, o.Core = p.Turns == ByClock && p.canShareACore(), core
		r.sessions[side].order(p.Sides[side].Name, o)
	}
	var errs [2]error
	ended := make(chan struct{}, len(sides))
	var both sync.WaitGroup
	for side, s := range r.sessions {
		both.Go(func() {
			results[side], errs[side] = s.result(l)
			ended <- struct{}{}
		})
	}
	if p.Turns == ByClock {
		clock.alternateUntil(ended)
	}
	both.Wait()
	for side := range results {
		if errs[side] != nil {
			return results, errs[side]
		}
		clock.discount(side, &results[side])
	}
	return results, nil
}

// apart takes all the pairs on one side, and only then starts the other.
func (r *round) apart(ctx context.Context, pairs []*Pair) {
	pairs = slices.DeleteFunc(pairs, func(p *Pair) bool { return !r.hasTimeFor(ctx, p) })
	if len(pairs) == 0 {
		return
	}
	results, began := make([][2]agent.Result, len(pairs)), r.Now()
	for _, side := range [2]int{pairs[0].firstSide(), 1 - pairs[0].firstSide()} {
		for i, p := range pairs {
			var err error
			for p.Faults[side] == nil {
				results[i][side], err = r.alone(ctx, p, side, pairs)
				if ctx.Err() != nil {
					return
				}
				if err == nil {
					break
				}
				r.blame(p, side, asFault(err))
				r.close()
			}
		}
		r.close()
	}
	for i, p := range pairs {
		if !p.HasFault() {
			p.add(results[i], r.layout, (r.Now()-began)/time.Duration(len(pairs)))
		}
	}
}

// blame ends the pair whose fault it was. That may be an earlier one, which crashed on the way to p.
func (r *round) blame(p *Pair, side int, fault *Fault) {
	isCulprit := func(other *Pair) bool {
		b := other.Sides[side]
		return b.Suite == r.suites[side] && b.Name == fault.Name && other.Faults[side] == nil
	}
	if at := slices.IndexFunc(r.Pairs, isCulprit); at >= 0 && !isCulprit(p) {
		p = r.Pairs[at]
	}
	p.Faults[side], p.isDone = fault, true
	if b := p.Sides[side]; fault.endsProcess() { // or it would take the later benchmarks with it
		b.Suite.omit = append(b.Suite.omit, b.Name)
	}
}

func (r *round) alone(ctx context.Context, p *Pair, side int, pairs []*Pair) (_ agent.Result, err error) {
	b, o := p.Sides[side], p.order(side, p.isNextWhole)
	if r.sessions[side] == nil || r.sessions[side].passed[b.Name] {
		r.close()
		if r.sessions[side], err = b.Suite.open(ctx, r.launch(pairs)); err != nil {
			return agent.Result{}, err
		}
	}
	s, l := r.sessions[side], limit{r.Timeout + b.Pace.patience(o.Calls), r.Timeout}
	if err := s.seek(b.Name, l); err != nil {
		return agent.Result{}, err
	}
	s.order(b.Name, o)
	return s.result(l)
}
