package sampler

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/sampler/agent"
)

// A Command is a program with the agent in it.
type Command struct {
	// New returns a host.Command that ends with the context.
	New func(context.Context) *exec.Cmd
	// Greeting, if it is set, makes it a worker: it is sent first, and orders and events go over the standard streams.
	Greeting []byte
}

// A child is a Process of the system's.
type child struct {
	cmd     *exec.Cmd
	kill    context.CancelFunc
	orders  io.WriteCloser
	events  *os.File
	decoder *json.Decoder
	log     host.Log

	hasFailure bool // a benchmark has failed, so the binary will exit with status 1
	hasEnded   bool
	exit       error
}

// EventsFollow ends whatever a worker printed as it started.
const EventsFollow = "\ntourbench events\n"

// Start starts the program.
func (c Command) Start(ctx context.Context, l Launch) (Process, error) {
	theirOrders, orders, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer closeAll(theirOrders)
	events, theirEvents, err := os.Pipe()
	if err != nil {
		closeAll(orders)
		return nil, err
	}
	defer closeAll(theirEvents)

	ctx, kill := context.WithCancel(ctx)
	p := &child{cmd: c.New(ctx), kill: kill, orders: orders, events: events, decoder: json.NewDecoder(events)}
	p.cmd.Stderr = &p.log
	if l.FromPeer != nil {
		p.cmd.ExtraFiles = []*os.File{l.FromPeer, l.ToPeer}
	}
	if c.Greeting != nil {
		p.cmd.Stdin, p.cmd.Stdout = theirOrders, theirEvents
		p.decoder = json.NewDecoder(&afterMarker{source: events, marker: EventsFollow})
	} else {
		p.cmd.Stdout, p.cmd.ExtraFiles = &p.log, []*os.File{l.FromPeer, l.ToPeer, theirOrders, theirEvents}
		p.cmd.Env = append(p.cmd.Env, agent.Variable+"=1")
	}
	if err := host.Start(p.cmd); err != nil {
		p.hasEnded = true
		p.Close()
		return nil, err
	}
	_, _ = orders.Write(c.Greeting) // if it is gone, Next says why
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a pipe has nothing to flush
	}
}

// afterMarker reads what follows a marker.
type afterMarker struct {
	source  io.Reader
	marker  string
	matched int
}

func (r *afterMarker) Read(data []byte) (int, error) {
	for next := make([]byte, 1); r.matched < len(r.marker); {
		if _, err := io.ReadFull(r.source, next); err != nil {
			return 0, err
		}
		switch next[0] {
		case r.marker[r.matched]:
			r.matched++
		case r.marker[0]:
			r.matched = 1
		default:
			r.matched = 0
		}
	}
	return r.source.Read(data)
}

func (p *child) PID() int { return p.cmd.Process.Pid }

func (p *child) Send(o agent.Order) {
	_ = json.NewEncoder(p.orders).Encode(o) // if it is gone, Next says why
}

func (p *child) Next(limit time.Duration) (event agent.Event, err error) {
	deadline := time.AfterFunc(limit, p.kill)
	err = p.decoder.Decode(&event)
	if isInTime := deadline.Stop(); !isInTime {
		p.wait(0)
		return event, &Fault{Kind: TimedOut}
	}
	if err == nil {
		p.hasFailure = p.hasFailure || event.Kind == agent.Failed
		return event, nil
	}
	p.wait(limit)
	const failedStatus = 1
	endedWell := p.exit == nil || errors.Is(p.exit, exec.ErrWaitDelay)
	if endedWell || p.hasFailure && p.cmd.ProcessState.ExitCode() == failedStatus {
		return event, ErrEnd
	}
	return event, &Fault{Kind: Crashed, Message: fmt.Sprintf("%s (%v)", cmp.Or(p.log.Cause(), "it ended its process"), p.cmd.ProcessState)}
}

func (p *child) wait(patience time.Duration) {
	if p.hasEnded {
		return
	}
	p.hasEnded = true
	defer time.AfterFunc(patience, p.kill).Stop()
	p.exit = host.Wait(p.cmd)
}

func (p *child) Close() string {
	const cleanUp = 5 * time.Second
	_ = p.orders.Close() // which tells it to stop
	p.wait(cleanUp)
	closeAll(p.events)
	p.kill()
	return p.log.String()
}
