package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tourbench/tourbench/bench/internal/meter"
	"github.com/tourbench/tourbench/bench/internal/problem"
	"github.com/tourbench/tourbench/bench/internal/process"
	"github.com/tourbench/tourbench/internal/human"
)

// Command is the hidden command that makes a program its own worker.
const Command = "worker"

// marker comes before the reply, in case a package printed something as it started.
const marker = "\ntourbench-reply "

// Main answers the request on standard input.
func Main(ctx context.Context, problems problem.Set) error {
	var r Request
	if err := json.NewDecoder(os.Stdin).Decode(&r); err != nil {
		return fmt.Errorf("a worker is started by the other commands, and got no request: %w", err)
	}
	replies := os.Stdout
	os.Stdout = os.Stderr // for what a contender prints
	go exitWithParent(os.Getppid())

	goroutines := runtime.NumGoroutine()
	reply := serve(ctx, problems, r)
	if reply.Failure == "" && !reply.TimedOut && r.Order != nil && r.Order.Pace && isSpinning(goroutines) {
		reply = Reply{Failure: "it left a goroutine running after it returned"}
	}
	if _, err := io.WriteString(replies, marker); err != nil {
		return err
	}
	return json.NewEncoder(replies).Encode(reply)
}

// exitWithParent serves the systems on which a child cannot ask to die with its parent.
func exitWithParent(parent int) {
	for os.Getppid() == parent {
		time.Sleep(time.Second)
	}
	os.Exit(1)
}

// isSpinning reports whether there are new goroutines, and the process keeps a core busy while it has nothing to do.
func isSpinning(goroutines int) bool {
	time.Sleep(time.Millisecond) // those that are finishing
	if runtime.NumGoroutine() <= goroutines {
		return false
	}
	const wait = 50 * time.Millisecond
	runtime.GC()
	before := meter.ProcessCPU()
	time.Sleep(wait)
	return meter.ProcessCPU()-before > wait/4
}

// Process returns a runner that starts a worker for each request, by a command line that ends in the program.
func Process(env []string, argv ...string) Runner {
	return func(ctx context.Context, r Request) (reply Reply, err error) {
		request, err := json.Marshal(r)
		if err != nil {
			return reply, err
		}
		var output bytes.Buffer
		var complaints process.Head
		cmd := process.Command(ctx, argv[0], append(slices.Clone(argv[1:]), Command)...)
		cmd.Env = append(cmd.Environ(), env...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(request), &output, &complaints
		runErr := process.Run(ctx, cmd)
		_, text, replied := bytes.Cut(output.Bytes(), []byte(marker))
		switch {
		case ctx.Err() != nil:
			return reply, ctx.Err()
		case !replied || json.Unmarshal(text, &reply) != nil:
			return reply, crash(runErr, complaints.String())
		}
		return reply, reply.err(r)
	}
}

var crashLine = regexp.MustCompile(`(?m)^(panic: |fatal error: ).*`)

func crash(exit error, complaints string) error {
	how := "exit status 0"
	if exit != nil {
		how = exit.Error()
	}
	message := fmt.Sprintf("it ended its process (%s)", how)
	if cause := cmp.Or(crashLine.FindString(complaints), strings.TrimSpace(complaints)); cause != "" {
		message += ": " + human.Line(cause)
	}
	return errors.New(message)
}

// Isolated returns a runner that uses this program as its own worker. Programs are processes already, and are started from here.
func Isolated(problems problem.Set) (Runner, error) {
	self, err := os.Executable()
	here, elsewhere := Here(problems), Process(nil, self)
	return func(ctx context.Context, r Request) (Reply, error) {
		if c, err := problems.Contender(r.Contender); err == nil && c.Program != nil {
			return here(ctx, r)
		}
		return elsewhere(ctx, r)
	}, err
}
