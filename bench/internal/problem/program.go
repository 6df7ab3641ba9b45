package problem

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/shlex"
)

// maxOutput is the most that a program may print to each stream.
const maxOutput = 1 << 20

// A Program is a contender in any language. It is given a case as arguments, and prints its
// answer and, if it likes, its work. After a crash, a hang or a flood it is not started again.
type Program struct {
	Name     string
	Spec     string // as the user wrote it
	argv     []string
	broken   atomic.Pointer[error]
	quickest atomic.Int64
}

// ParseProgram reads NAME=PROGRAM ARGUMENTS, in which placeholders such as {rows} stand for the
// case. Quotes group words as in a shell, but no shell runs and nothing is expanded.
func ParseProgram(spec string) (*Program, error) {
	name, command, _ := strings.Cut(spec, "=")
	name = strings.TrimSpace(name)
	if runtime.GOOS == "windows" { // where a backslash is part of a path
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	argv, err := shlex.Split(command)
	if err != nil || name == "" || len(argv) == 0 {
		return nil, fmt.Errorf("%q is not a program to run: write 'NAME=PROGRAM ARGUMENTS', with any quotes closed", spec)
	}
	return &Program{Name: name, Spec: spec, argv: argv}, nil
}

func (p *Program) uses(placeholders []string) (used int) {
	for _, name := range placeholders {
		if strings.Contains(strings.Join(p.argv, " "), "{"+name+"}") {
			used++
		}
	}
	return used
}

// Quickest is the time of the quickest call so far, which is about what it takes to start the program.
func (p *Program) Quickest() time.Duration { return time.Duration(p.quickest.Load()) }

// Run runs the program with values for its placeholders.
func (p *Program) Run(ctx context.Context, values map[string]string) (answer string, work uint64, err error) {
	if err := p.broken.Load(); err != nil {
		return "", 0, *err
	}
	output, err := p.run(ctx, values)
	if err != nil {
		if ctx.Err() == nil {
			p.broken.Store(&err)
		}
		return "", 0, err
	}
	fields := strings.Fields(strings.TrimPrefix(output, "\ufeff"))
	if len(fields) == 2 {
		work, err = strconv.ParseUint(fields[1], 10, 64)
	}
	if err != nil || len(fields) == 0 || len(fields) > 2 {
		return "", 0, fmt.Errorf("it printed %.40q, and not an answer with optional work", output)
	}
	return fields[0], work, nil
}

func (p *Program) run(ctx context.Context, values map[string]string) (string, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var pairs []string
	for name, value := range values {
		pairs = append(pairs, "{"+name+"}", value)
	}
	filler, argv := strings.NewReplacer(pairs...), make([]string, len(p.argv))
	for i, word := range p.argv {
		argv[i] = filler.Replace(word)
	}

	stdout, stderr := &bounded{stop: stop}, &bounded{stop: stop}
	// It stays in its worker's process group, so that the two are paused and killed together.
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.WaitDelay = time.Second / 2 // a child may hold the pipes open
	cmd.Stdout, cmd.Stderr = stdout, stderr
	began := time.Now()
	err := cmd.Run()
	if took := time.Since(began); p.Quickest() == 0 || took < p.Quickest() {
		p.quickest.Store(int64(took))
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
