package agent

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/turns"
	"github.com/tourbench/tourbench/internal/human"
)

// prefix starts every name inside the binary, and none outside it.
const prefix = "Benchmark"

// A Process is a running test binary with the agent in it.
type Process struct {
	cmd    *exec.Cmd
	kill   context.CancelFunc
	orders *os.File
	events *os.File
	lines  *bufio.Reader
	log    host.Log

	running []string // the benchmarks that have been entered, the innermost last
	seeking bool     // the last seek has yet to arrive
	ended   bool
}

// Start runs the command that it is given a context for.
func Start(ctx context.Context, command func(context.Context) *exec.Cmd, omit []string) (*Process, error) {
	theirOrders, orders, ordersErr := os.Pipe()
	events, theirEvents, eventsErr := os.Pipe()
	defer func() { _, _ = theirOrders.Close(), theirEvents.Close() }()
	ctx, kill := context.WithCancel(ctx)
	p := &Process{cmd: command(ctx), kill: kill, orders: orders, events: events, lines: bufio.NewReader(events)}
	omitted := "TOURBENCH_OMIT="
	for _, name := range omit {
		omitted += prefix + name + " "
	}
	p.cmd.Env = append(p.cmd.Env, omitted)
	p.cmd.ExtraFiles = []*os.File{theirOrders, theirEvents}
	p.cmd.Stdout, p.cmd.Stderr = &p.log, &p.log
	err := cmp.Or(ordersErr, eventsErr)
	if err == nil {
		err = host.Start(p.cmd)
	}
	if err != nil {
		p.ended = true
		p.Close()
		return nil, err
	}
	return p, nil
}

// Seek is that of turns.Process.
func (p *Process) Seek(name string, whole bool, limit time.Duration) (turns.Turn, error) {
	if !p.seeking {
		wanted := ""
		if name != "" {
			wanted = prefix + name
		}
		p.send("seek\t%s\t%t", wanted, whole)
		p.seeking = true
	}
	for {
		kind, turn, err := p.next(limit)
		fault, isFault := errors.AsType[*turns.Fault](err)
		isPassed := isFault && fault.Kind < turns.Crashed && name != "" && !strings.HasPrefix(name+"/", fault.Name+"/")
		switch {
		case isPassed:
		case err != nil:
			return turn, err
		case kind == "turn":
			p.seeking = false
			return turn, nil
		}
	}
}

// Take is that of turns.Process.
func (p *Process) Take(o turns.Order, limit time.Duration) (turns.Turn, error) {
	p.send("turn\t%d\t%t\t%d\t%s\t%s\t%t", o.Calls, o.Collect, o.Core, o.Probe, o.File, o.Wake)
	kind, turn, err := p.next(limit)
	if err == nil && kind != "turn" {
		err = &turns.Fault{Kind: turns.Crashed, Name: turn.Name, Message: "it ended in the middle of a turn"}
	}
	return turn, err
}

// Leave is that of turns.Process.
func (p *Process) Leave(limit time.Duration) (turns.Turn, error) {
	p.send("leave")
	for depth := len(p.running); ; { // it may go on to run benchmarks of its own
		if _, turn, err := p.next(limit); err != nil || len(p.running) < depth {
			return turn, err
		}
	}
}

// Close lets the binary clean up, and kills it if it takes long.
func (p *Process) Close() {
	_ = p.orders.Close()
	_ = p.wait(5 * time.Second)
	_ = p.events.Close()
	p.kill()
}

func (p *Process) wait(patience time.Duration) error {
	if p.ended {
		return nil
	}
	p.ended = true
	defer time.AfterFunc(patience, p.kill).Stop()
	return host.Wait(p.cmd)
}

func (p *Process) send(format string, args ...any) {
	_, _ = fmt.Fprintf(p.orders, format+"\n", args...) // if the binary is gone, the next read says why
}

func (p *Process) innermost() string {
	if len(p.running) == 0 {
		return ""
	}
	return p.running[len(p.running)-1]
}

// next returns the next event, which is an error if it is a fault.
func (p *Process) next(limit time.Duration) (kind string, turn turns.Turn, err error) {
	_ = p.events.SetReadDeadline(time.Now().Add(limit)) // every system with an agent has deadlines on pipes
	line, err := p.lines.ReadString('\n')
	if err != nil {
		return "", turn, p.lost(err, limit)
	}
	kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	name, rest, _ := strings.Cut(rest, "\t")
	name = strings.TrimPrefix(name, prefix)
	switch kind {
	case "end":
		return kind, turn, turns.ErrEnd
	case "enter":
		p.running = append(p.running, name)
		return kind, turn, nil
	case "exit", "fail", "skip":
		p.running = p.running[:max(0, len(p.running)-1)]
	}
	if faultKind, isFault := map[string]turns.FaultKind{"fail": turns.Failed, "skip": turns.Skipped}[kind]; isFault {
		message, _ := strconv.Unquote(rest) // the agent quoted it
		return kind, turn, &turns.Fault{Kind: faultKind, Name: name, Message: human.Line(message)}
	}
	turn, err = parseTurn(rest)
	turn.Name = name
	return kind, turn, err
}

// lost explains why no event came.
func (p *Process) lost(readErr error, limit time.Duration) error {
	if errors.Is(readErr, os.ErrDeadlineExceeded) {
		_ = p.wait(0)
		message := fmt.Sprintf("timed out after %v", limit.Round(time.Second/10))
		return &turns.Fault{Kind: turns.Hung, Name: p.innermost(), Message: message}
	}
	exit := p.wait(time.Second)
	if exit == nil && len(p.running) == 0 { // TestMain chose to run nothing
		return turns.ErrEnd
	}
	message := fmt.Sprintf("%s (%v)", cmp.Or(p.log.Cause(), "it ended its process"), p.cmd.ProcessState)
	return &turns.Fault{Kind: turns.Crashed, Name: p.innermost(), Message: message}
}

func parseTurn(text string) (t turns.Turn, err error) {
	fields := strings.Split(text, "\t")
	_, err = fmt.Sscan(fields[0],
		&t.Calls, &t.Total, &t.Wall, &t.Queued, &t.CPU, &t.Demand, &t.WasReset,
		&t.Allocs, &t.Bytes, &t.Processed, &t.HeapGoal, &t.Waited, &t.Busy, &t.Core, &t.Procs,
	)
	t.Reported = map[string]float64{}
	for i := 1; i+1 < len(fields) && err == nil; i += 2 {
		t.Reported[fields[i]], err = strconv.ParseFloat(fields[i+1], 64)
	}
	return t, err
}
