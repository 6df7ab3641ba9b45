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
func (p *player) arrive(ctx context.Context, m *Match, side int) (first Turn, err error) {
	b := m.Sides[side]
	if p.process == nil {
		if p.process, err = p.suite.start(ctx, p.layout); err != nil {
			return first, err
		}
	}
	p.at = b
	first, err = p.process.Seek(b.Name, m.pace(side).Whole, p.timeout)
	if errors.Is(err, ErrEnd) {
		err = &Fault{Kind: Failed, Name: b.Name, Message: "it did not run again under the same name"}
	}
	for _, calls := range m.warmUps(side) {
		if err == nil {
			_, err = p.take(Order{Calls: calls, Core: AnyCore})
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
