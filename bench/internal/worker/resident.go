package worker

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/measure"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/turns"
)

// ResidentName is that of the one benchmark of a Resident.
const ResidentName = "contender"

// A Resident is a worker that stays for one turn after another. It is a turns.Process with a single benchmark.
type Resident struct {
	request Request
	check   func(problem.Answer) error

	cmd        *exec.Cmd
	kill       context.CancelFunc
	requests   io.WriteCloser
	replies    *bufio.Reader
	complaints host.Log
	visited    bool
}

// StartResident starts a worker for the contender and the case of a request. Each answer is handed to check.
func StartResident(ctx context.Context, binary string, env []string, r Request, check func(problem.Answer) error) (*Resident, error) {
	ctx, kill := context.WithCancel(ctx)
	w := &Resident{request: r, check: check, cmd: host.Command(ctx, binary, Command), kill: kill}
	w.cmd.Env, w.cmd.Stderr = append(w.cmd.Env, env...), &w.complaints
	requests, requestsErr := w.cmd.StdinPipe()
	replies, repliesErr := w.cmd.StdoutPipe()
	err := cmp.Or(requestsErr, repliesErr)
	if err == nil {
		err = host.Start(w.cmd)
	}
	if err != nil {
		kill()
		return nil, err
	}
	w.requests, w.replies = requests, bufio.NewReader(replies)
	return w, nil
}

// Seek is that of turns.Process.
func (w *Resident) Seek(name string, _ bool, limit time.Duration) (turns.Turn, error) {
	if name == "" && w.visited {
		return turns.Turn{}, turns.ErrEnd
	}
	w.visited = true
	return w.Take(turns.Order{Calls: 1}, limit)
}

// Take is that of turns.Process.
func (w *Resident) Take(o turns.Order, limit time.Duration) (turns.Turn, error) {
	r, began := w.request, time.Now()
	r.Turn, r.Limit = &o, limit
	reply, err := w.ask(r)
	if err == nil {
		err = cmp.Or(reply.err(r), w.check(reply.Answer))
	}
	if err != nil {
		return turns.Turn{}, &turns.Fault{Kind: turns.Failed, Name: ResidentName, Message: err.Error()}
	}
	reply.Turn.Name, reply.Turn.Total = ResidentName, time.Since(began)
	return reply.Turn, nil
}

func (w *Resident) ask(r Request) (reply Reply, err error) {
	_ = json.NewEncoder(w.requests).Encode(r) // if the worker is gone, the read says why
	for {
		line, err := w.replies.ReadString('\n')
		if err != nil {
			exit := host.Wait(w.cmd)
			return reply, crash(exit, w.complaints.Cause())
		}
		if text, isReply := strings.CutPrefix("\n"+line, marker); isReply {
			return reply, json.Unmarshal([]byte(text), &reply)
		}
	}
}

// Leave is that of turns.Process.
func (w *Resident) Leave(time.Duration) (turns.Turn, error) { return turns.Turn{}, nil }

// Close is that of turns.Process.
func (w *Resident) Close() {
	w.kill()
	_ = host.Wait(w.cmd) // it has been killed, or has been waited for
}

// takeTurn is the worker's side of Take.
func takeTurn(ctx context.Context, o turns.Order, call measure.Call) (t turns.Turn, err error) {
	if o.Collect {
		runtime.GC()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	cpu, queued, began := host.ProcessCPU(), host.Queued(), time.Now()
	for ; t.Calls < o.Calls && err == nil; t.Calls++ {
		_, err = call(ctx)
	}
	t.Wall = time.Since(began)
	t.Queued, t.CPU = min(host.Queued()-queued, t.Wall), host.ProcessCPU()-cpu
	t.Demand, t.Core = t.CPU+t.Queued, turns.AnyCore
	runtime.ReadMemStats(&after)
	t.Allocs, t.Bytes = float64(after.Mallocs-before.Mallocs), float64(after.TotalAlloc-before.TotalAlloc)
	t.HeapGoal = float64(after.NextGC)
	return t, err
}
