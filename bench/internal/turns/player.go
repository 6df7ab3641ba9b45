package turns

import (
	"context"
	"errors"
	"time"
)

// A player is one side's process in a round. It is started when it is needed, and again after a fault.
type player struct {
	suite   *Suite
	layout  int
	timeout time.Duration

	process Process
	at      *Benchmark
}

// arrive goes to a benchmark, and warms it up.
func (p *player) arrive(ctx context.Context, b *Benchmark) (first Turn, err error) {
	if p.process == nil {
		if p.process, err = p.suite.start(ctx, p.layout); err != nil {
			return first, err
		}
	}
	p.at = b
	first, err = p.process.Seek(b.Name, b.Pace.Whole, p.timeout)
	if errors.Is(err, ErrEnd) {
		err = &Fault{Kind: Failed, Name: b.Name, Message: "it did not run again under the same name"}
	}
	// RunParallel sizes its batches by the turn before, so it takes two to get them right. After a long first call, none is needed.
	const dear = 0.05
	for _, share := range []float64{0.1, 1} {
		length := share * b.Pace.warmUp()
		if err == nil && b.Pace.perCall() < length && b.Pace.Seconds(1) < dear {
			_, err = p.take(Order{Calls: b.Pace.CallsIn(length), Core: AnyCore})
		}
	}
	return first, err
}

func (p *player) take(o Order) (Turn, error) {
	return p.process.Take(o, p.at.Pace.Limit(o.Calls, p.timeout))
}

func (p *player) leave() error {
	_, err := p.process.Leave(p.timeout)
	return err
}

func (p *player) close() {
	if p.process != nil {
		p.process.Close()
		p.process = nil
	}
}

// orderFor collects first only before a long turn, as go test does. Short ones must meet the collector in its stride.
func orderFor(b *Benchmark, calls, core int) Order {
	const long, manyCalls = 0.1, 100
	return Order{
		Calls: calls, Core: core, Collect: float64(calls)*b.Pace.perCall() >= long,
		Wake: b.Pace.Threaded && calls >= manyCalls, // a few long calls may each have to wake them
	}
}
