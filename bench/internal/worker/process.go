package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/tourbench/tourbench/bench/internal/host"
	"github.com/tourbench/tourbench/bench/internal/problem"
)

// Command is the hidden command that makes a program its own worker.
const Command = "worker"

// marker comes before the reply, in case a package printed something as it started.
const marker = "\ntourbench-reply "

// Main answers the requests on standard input.
func Main(ctx context.Context, problems problem.Set) error {
	requests, replies := json.NewDecoder(os.Stdin), os.Stdout
	var r Request
	if err := requests.Decode(&r); err != nil {
		return fmt.Errorf("a worker is started by the other commands, and got no request: %w", err)
	}
	os.Stdout = os.Stderr // for what a contender prints
	go exitWithParent(os.Getppid())
	for more := true; more; more = requests.Decode(&r) == nil {
		goroutines := runtime.NumGoroutine()
		reply := serve(ctx, problems, r)
		if reply.Failure == "" && !reply.TimedOut && r.Order != nil && r.Order.Pace && isSpinning(goroutines) {
			reply = Reply{Failure: "it left a goroutine running after it returned"}
		}
		text, err := json.Marshal(reply)
		if err == nil {
			_, err = fmt.Fprintf(replies, "%s%s\n", marker, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// exitWithParent serves the systems on which a child cannot ask to die with its parent.
func exitWithParent(parent int) {
	for os.Getppid() == parent {
		time.Sleep(time.Second)
	}
	os.Exit(1)
}

// isSpinning reports whether there are new goroutines, and one is ready to run whenever it is looked at.
// CPU time would not tell, since a busy machine may give it none.
func isSpinning(goroutines int) bool {
	const looks, pause = 10, 5 * time.Millisecond
	for range looks {
		time.Sleep(pause)
		if runtime.NumGoroutine() <= goroutines {
			return false
		}
		stacks := make([]byte, 1<<20)
		stacks = stacks[:runtime.Stack(stacks, true)]
		const itself = 1
		if len(readyGoroutine.FindAll(stacks, -1)) <= itself {
			return false
		}
	}
	return true
}

var readyGoroutine = regexp.MustCompile(`(?m)^goroutine \d+ .*\[(running|runnable)`)

// Process returns a runner that starts a worker for each request, by a command line that ends in the program.
func Process(env []string, argv ...string) Runner {
	return func(ctx context.Context, r Request) (reply Reply, err error) {
		request, err := json.Marshal(r)
		if err != nil {
			return reply, err
		}
		var output bytes.Buffer
		var complaints host.Log
		cmd := host.Command(ctx, argv[0], append(slices.Clone(argv[1:]), Command)...)
		cmd.Env = append(cmd.Environ(), env...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(request), &output, &complaints
		runErr := host.Run(ctx, cmd)
		_, text, replied := bytes.Cut(output.Bytes(), []byte(marker))
		switch {
		case ctx.Err() != nil:
			return reply, ctx.Err()
		case !replied || json.Unmarshal(text, &reply) != nil:
			return reply, crash(runErr, complaints.Cause())
		}
		return reply, reply.err(r)
	}
}

func crash(exit error, cause string) error {
	how := "exit status 0"
	if exit != nil {
		how = exit.Error()
	}
	message := fmt.Sprintf("it ended its process (%s)", how)
	if cause != "" {
		message += ": " + cause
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
