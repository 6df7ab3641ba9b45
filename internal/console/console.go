// Package console is what every command shares: its two streams, its signals and its exit status.
package console

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

// The exit statuses besides 0.
const (
	ExitFailure     = 1 // a wrong count, a regression or a failed run
	ExitBadInput    = 2
	ExitUndecided   = 3
	ExitInterrupted = 130
)

// A failed write to results shows when it is flushed.
var (
	results = bufio.NewWriter(os.Stdout)
	notes   = newStatus(os.Stderr)
)

// An exitError ends the program with a status other than that for bad input.
type exitError struct {
	error
	status int
}

func (e exitError) Unwrap() error { return e.error }

// WithStatus gives an error its exit status. It returns nil for nil.
func WithStatus(status int, err error) error {
	if err == nil {
		return nil
	}
	return exitError{err, status}
}

// Failure marks an error that the input is not to blame for.
func Failure(err error) error { return WithStatus(ExitFailure, err) }

// cleanUpTime is how long an interrupted command may take to stop. One that waits for input never does.
const cleanUpTime = 3 * time.Second

// Main runs a command, and exits.
func Main(root *cobra.Command) {
	interrupts := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		interrupts = append(interrupts, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), interrupts...)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // so that a closed pipe is a write error
	cancelExit := context.AfterFunc(ctx, func() {
		time.Sleep(cleanUpTime)
		os.Exit(ExitInterrupted)
	})
	root.SilenceErrors, root.SilenceUsage, root.DisableSuggestions = true, true, true
	root.SetOut(results)
	err := root.ExecuteContext(ctx)
	status := finish(ctx, err)
	cancelExit()
	stop()
	os.Exit(status)
}

func finish(ctx context.Context, err error) int {
	notes.clear()
	flushErr := results.Flush()
	if flushErr != nil && (err == nil || errors.Is(err, flushErr)) {
		if isClosedPipe(flushErr) {
			return 0
		}
		err = Failure(flushErr)
	}
	switch {
	case ctx.Err() != nil:
		Note("interrupted")
		return ExitInterrupted
	case err == nil:
		return 0
	}
	Note(strings.ReplaceAll(err.Error(), "\n", "; "))
	return Status(err)
}

// Status is the exit status that an error stands for.
func Status(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	return ExitBadInput
}

func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// Stdout clears the progress bar, and returns the stream for results.
func Stdout() io.Writer {
	notes.clear()
	return results
}

// Print writes results.
func Print(text string) { _, _ = io.WriteString(Stdout(), text) }

// Println writes a line of results.
func Println(line string) { Print(line + "\n") }

// Stream prints one line of many. Its error, such as a closed pipe, should end the command.
func Stream(line string) error {
	_, err := io.WriteString(Stdout(), line+"\n")
	return err
}

// PrintJSON writes a value on one line.
func PrintJSON[T any](value T) error {
	encoder := json.NewEncoder(Stdout())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Flush shows the results so far.
func Flush() error { return results.Flush() }

// Note writes a line to standard error.
func Note(message string) { notes.note(message) }

// Progress returns a function to tell of the fraction done. Short work shows nothing.
func Progress(label string) func(done float64) { return notes.progress(label) }
