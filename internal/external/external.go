// Package external makes a strategy of a program in any language. The program is given the rows
// and the columns, and prints its count and, if it likes, its recursions.
package external

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/big"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/shlex"

	"github.com/tourbench/tourbench/enumerators/tour"
	"github.com/tourbench/tourbench/internal/process"
)

// maxOutput is the most that a program may print to each stream.
const maxOutput = 1 << 20

// A Program is a strategy for plain rectangles. After a crash, a hang or a flood it is not started again.
type Program struct {
	Timeout time.Duration // for one call; none if 0

	name   string
	argv   []string
	cpu    atomic.Int64
	broken atomic.Pointer[error]
}

// Parse reads NAME=PROGRAM ARGUMENTS, in which {rows} and {cols} stand for the board. Quotes
// group words as in a shell, but no shell runs and nothing is expanded.
func Parse(spec string) (*Program, error) {
	name, command, _ := strings.Cut(spec, "=")
	if runtime.GOOS == "windows" { // where a backslash is part of a path
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	argv, err := shlex.Split(command)
	if name = strings.TrimSpace(name); err != nil || name == "" || len(argv) == 0 {
		return nil, fmt.Errorf("%q is not a program to run: write 'NAME=PROGRAM {rows} {cols}', with any quotes closed", spec)
	}
	return &Program{name: name, argv: argv}, nil
}

// Info does not hold the command, whose paths would end up in reports.
func (p *Program) Info() tour.Info {
	return tour.Info{Name: p.name, Idea: "an external program", Boards: "plain rectangles"}
}

// Supports accepts the boards that rows and columns describe in full.
func (p *Program) Supports(b tour.Board) error {
	if err := b.Validate(); err != nil {
		return err
	}
	if b.String() != (tour.Board{Rows: b.Rows, Cols: b.Cols}).String() {
		return &tour.UnsupportedError{Strategy: p.name, Board: b, Reason: "a program is told only the rows and the columns"}
	}
	return nil
}

// CPU is the CPU time of all the calls so far.
func (p *Program) CPU() time.Duration { return time.Duration(p.cpu.Load()) }

// Count runs the program.
func (p *Program) Count(ctx context.Context, b tour.Board, _ tour.Options) (tour.Result, error) {
	if err := p.Supports(b); err != nil {
		return tour.Result{}, err
	}
	if err := p.broken.Load(); err != nil {
		return tour.Result{}, *err
	}
	output, err := p.run(ctx, b)
	if err != nil {
		p.broken.Store(&err)
		return tour.Result{}, err
	}
	return parseOutput(output)
}

func (p *Program) run(ctx context.Context, b tour.Board) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if timeout := p.Timeout; timeout > 0 {
		defer time.AfterFunc(timeout, func() { stop(fmt.Errorf("timed out after %v", timeout)) }).Stop()
	}
	size := strings.NewReplacer("{rows}", strconv.Itoa(b.Rows), "{cols}", strconv.Itoa(b.Cols))
	argv := make([]string, len(p.argv))
	for i, word := range p.argv {
		argv[i] = size.Replace(word)
	}
	stdout, stderr := &bounded{stop: stop}, &bounded{stop: stop}
	cmd := process.Command(ctx, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	err := process.Run(cmd)
	if state := cmd.ProcessState; state != nil {
		p.cpu.Add(int64(state.UserTime() + state.SystemTime()))
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrWaitDelay):
		return "", errors.New("it left a child process running")
	case err != nil && stderr.text.Len() > 0:
		return "", fmt.Errorf("it failed (%w): %.120q", err, strings.TrimSpace(stderr.text.String()))
	case err != nil:
		return "", fmt.Errorf("it failed (%w)", err)
	}
	return stdout.text.String(), nil
}

// bounded collects output, and stops the program if there is too much.
type bounded struct {
	text bytes.Buffer
	stop context.CancelCauseFunc
}

func (b *bounded) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxOutput {
		err := errors.New("it flooded its output with more than 1 MiB")
		b.stop(err)
		return 0, err
	}
	return b.text.Write(data)
}

func parseOutput(output string) (result tour.Result, err error) {
	fields := strings.Fields(strings.TrimPrefix(output, "\ufeff"))
	if len(fields) == 2 {
		result.Work, err = strconv.ParseUint(fields[1], 10, 64)
	}
	if err == nil && (len(fields) == 1 || len(fields) == 2) {
		if tours, ok := new(big.Int).SetString(fields[0], 10); ok {
			result.Tours = tours
			return result, nil
		}
	}
	return tour.Result{}, fmt.Errorf("it printed %.40q, and not a count with optional recursions", output)
}
